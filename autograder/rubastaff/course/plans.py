"""Which of a course's assignments are for the kit's grader, and the plan of each one's checks."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path

from rubacheck.finding import Homeworks, packaged_plans, with_packaged
from rubacheck.plan import Plan, as_text, checks_from, file_label, is_own_file, run_file
from rubaengine.checks import Checks
from rubaengine.exercise import HIDDEN, Exercise
from rubaengine.outline import Outline
from rubaengine.reader.text import decoded
from rubaengine.refusal import Refusal

from ..marking.hidden import with_hidden_cases
from ..workers.client import Workers
from .folder import Course, course_around, unconfigured
from .freezing import frozen
from .kit import IN_PAIRS, kit_solutions
from .outlining import IMPORT, bare_outline, module_of, outline_of
from .settings import SETTINGS_FILE
from .source import Source, read_notebook, read_source

Files = tuple[tuple[str, str], ...]  # the name and source of each of a homework's own files of checks


def nearest_course(place: Path) -> Course:
    """Outside any course, the kit's own notebooks play the part."""
    return course_around(place) or unconfigured(place.resolve(), kit_solutions())


def _is_ours(course: Course, name: str, listed: frozenset[str]) -> bool:
    path = course.notebook("source", name)
    if not path.is_file():
        # One of the kit's that has lost its notebook must not fall to stock nbgrader, which would run it unconfined.
        return name in IN_PAIRS and not any(path.parent.glob("*.ipynb"))
    if course.own_checks(name).is_dir() or IMPORT.search(decoded(path.read_bytes())[0]):
        return True
    if name not in IN_PAIRS:
        return name in listed
    with suppress(Refusal):
        return not read_notebook(path)
    return True


def own_homeworks(course: Course) -> list[str]:
    """Those that the kit grades. The rest are left to stock nbgrader."""
    # If the settings cannot be read, any might be listed there. Whatever needs them will say what is wrong.
    listed = frozenset(course.assignments())
    with suppress(Refusal):
        listed = course.settings().listed
    return [name for name in sorted({*IN_PAIRS, *course.assignments()}) if _is_ours(course, name, listed)]


def written_homeworks(course: Course) -> list[str]:
    return [name for name in own_homeworks(course) if course.notebook("source", name).is_file()]


def homework_named(course: Course, typed: str) -> str:
    """Its name as the course writes it."""
    homeworks, assignments = written_homeworks(course), course.assignments()
    name = typed if typed in assignments else next((n for n in assignments if n.lower() == typed.lower()), typed)
    if name in homeworks:
        return name
    notebook = course.shown(course.notebook("source", name))
    if name not in assignments:
        course.settings()  # a fault in them may be the cause
        add = "`ruba init .` adds it" if name in IN_PAIRS else f"`ruba new {name} FUNCTION` adds one"
        raise Refusal(
            f"There is no {notebook}, so no such homework. There are {', '.join(homeworks) or 'none'}; {add}."
        )
    if not course.notebook("source", name).is_file():
        cause = f"There is no {notebook}, so {name} is a plain assignment, for nbgrader's own commands"
        raise Refusal(f"{cause}. For the kit's, it must be one notebook of that name: see docs/exercises.md.")
    course.settings()
    remedy = f"Put `from {module_of(name)} import check, checkFile` in it, or a line [{name}] in {SETTINGS_FILE}."
    raise Refusal(f"{notebook} is a plain nbgrader assignment, which stock nbgrader grades. {remedy}")


def own_files(course: Course, homework: str) -> Files:
    paths = sorted(course.own_checks(homework).glob("[!.]*.py"))
    return tuple((path.stem, decoded(path.read_bytes())[0]) for path in paths)


@contextmanager
def blaming_own_files() -> Iterator[None]:
    """An error in a course's own file of checks is the instructor's to mend, and needs no traceback."""
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        if not (own := [place for place in places if is_own_file(place[0])]):
            raise
        told = error.msg if isinstance(error, SyntaxError) else error
        raise Refusal("{}, line {}: {}: {}. Mend that line.".format(*own[-1], type(error).__name__, told)) from None


def _without_tests(plan: Plan) -> Checks:
    """Its exercises alone, since a test cell may name one that is not there."""
    return checks_from(plan._replace(outline=plan.outline._replace(tests=())))


def _refuse_unknown_checks(source: Source, plan: Plan) -> None:
    known = _without_tests(plan).exercises
    for cell in plan.outline.tests:
        for name, part in cell.parts:
            lead = f"The test cell {cell.id} in {source.label} calls an unknown check: {name}{part and ', '}{part}."
            if name not in known:
                raise Refusal(f"{lead} Mend its name, or write {file_label(source.homework, name)}.")
            parts = [each.name for each in known[name].public_parts]
            if part not in ("", HIDDEN, *parts):
                raise Refusal(f"{lead} Its parts are {', '.join(parts)}.")


@lru_cache(maxsize=16)
def _plan(source: Source, files: Files, seed: str | None) -> Plan:
    outline = outline_of(source, seed is not None)
    plan, simple = Plan(outline, {}, {}), {}
    for name, text in (file for file in files if file[0] in outline.entries):
        file = run_file(label := file_label(source.homework, name), text)
        if not hasattr(file, "EXERCISE"):
            simple[name] = text
        elif isinstance(file.EXERCISE, Exercise) and file.EXERCISE.name == name and file.EXERCISE.parts:
            plan.files[name] = text
        else:
            raise Refusal(f"{label}: EXERCISE must be an Exercise with the name {name!r} and at least one part.")
    if simple:
        checks = _without_tests(plan)
        # Nothing may stand in for a function that the course has redefined.
        checks = checks._replace(outline=outline, own=checks.own.union(simple))
        with Workers() as workers:
            for name, text in simple.items():
                plan.frozen[name] = as_text(frozen(source, checks, name, text, seed, workers.open))
    _refuse_unknown_checks(source, plan)
    return plan


def plan_of(course: Course, homework: str, with_hidden: bool = False) -> Plan:
    if homework in packaged_plans() and not course.notebook("source", homework).is_file():
        course = unconfigured(course.root, kit_solutions())
    seed = course.settings().seed if with_hidden else None
    with blaming_own_files(), redirect_stdout(sys.stderr):
        return _plan(read_source(course, homework), own_files(course, homework), seed)


def full_checks(course: Course, homework: str) -> Checks:
    return with_hidden_cases(plan_of(course, homework, with_hidden=True), course.settings().seed)


def _outline(course: Course, homework: str) -> Outline:
    try:
        return outline_of(read_source(course, homework))
    except Refusal:
        return bare_outline(homework)


def homeworks_of(course: Course) -> Homeworks:
    outlines = {name: _outline(course, name) for name in written_homeworks(course)}
    return with_packaged(outlines, lambda homework: plan_of(course, homework))


def homeworks_around(place: Path) -> Homeworks | None:
    """For rubacheck, when a notebook runs inside a course folder."""
    course = course_around(place)
    return course and homeworks_of(course)
