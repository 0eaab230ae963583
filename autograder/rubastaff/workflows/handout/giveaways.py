"""A homework's given code may answer another's exercises. Then it must wait until that one is over."""

import ast
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from rubaengine.core.refusal import Refusal
from rubaengine.core.syntax import parameter_names

from ...authoring.plans import homeworks_of, written_homeworks
from ...authoring.statements import nodes_in
from ...course.folder import Course
from ...course.source import Source, is_answer
from ...policy.lateness import NEVER, last_paid_moment
from ...policy.settings import SETTINGS_FILE
from ...store.cells import due_dates, is_entered
from ...store.connection import open_gradebook
from ...store.notes import Pulled, read_note


def _given_away(course: Course, source: Source) -> Iterator[tuple[str, list[str]]]:
    """Each other homework, with those of its exercises that students would get ready made."""
    cells = (cell for cell in source.notebook["cells"] if cell["cell_type"] == "code" and not is_answer(cell))
    nodes = (node for cell in cells for node in nodes_in(source.hidden.removed(cell["source"])))
    given = {node.name: parameter_names(node) for node in nodes if isinstance(node, ast.FunctionDef)}
    outlines = homeworks_of(course).outlines
    for other in (name for name in written_homeworks(course) if name != source.homework and name in outlines):
        asked = outlines[other]
        if names := [name for name in asked.entries if name in given and given[name] == asked.functions.get(name)]:
            yield other, names


def _last_deadline(course: Course, homework: str) -> datetime | None:
    """The latest that any student has, in ruba.toml, in nbgrader, or in Canvas when it was last read."""
    own = course.settings().homeworks[homework]
    due, put_off = own.due, dict[str, timedelta]()
    if course.config:
        with open_gradebook(course) as gradebook:
            if is_entered(gradebook, homework):
                nbgraders, put_off = due_dates(gradebook, homework)
                due = due or nbgraders
    deadlines = [due, *(due + extra for extra in put_off.values())] if due else []
    pulled = read_note(course, homework, Pulled)
    deadlines += [date for lms_id, date in pulled.due_dates().items() if date and lms_id not in pulled.excused]
    return max([*deadlines, *own.extensions.values()], default=None)


def refuse_if_too_early(course: Course, source: Source, to_insist: str) -> list[str]:
    """Returns a warning for each homework that it answers, and of which it cannot be known whether it is over."""
    settings, unknown = course.settings(), []
    for other, names in _given_away(course, source):
        cause = f"{source.homework}'s given code answers {', '.join(names)} in {other}"
        if (deadline := _last_deadline(course, other)) is None:
            unknown.append(f"{cause}, which has no due date in {SETTINGS_FILE}. Keep it back until {other} is over.")
        elif (end := last_paid_moment(settings.late, deadline)) > datetime.now(UTC):
            until = "at any time" if end == NEVER else f"until {end.astimezone(deadline.tzinfo):%Y-%m-%d %H:%M %Z}"
            raise Refusal(
                f"{cause}, which can earn points {until}, counting extensions and late work. "
                f"So nothing was handed out. Wait until {other} is over, or {to_insist}."
            )
    return unknown
