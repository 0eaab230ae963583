"""`ruba report` with no homework: the term on one page, and as a CSV."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from rubaengine.outline import title_of
from rubaengine.refusal import Refusal

from ..by_hand.pieces import NO_SECTION
from ..course.folder import Course
from ..files import write_whole
from ..lms.sheet import csv_text
from ..progress.term import Stage, Term, falling_behind, lasting_mistakes, term_of
from .rendering import rendered

EVERYONE = "Whole class"


class Reach(NamedTuple):
    """How far some students got at one stage."""

    counts: dict[str, int]  # by the classes of term.css
    passed: float | None  # exercises, on average, of those who uploaded
    by_exercise: dict[str, int]


def _reach(stage: Stage, students: Sequence[str]) -> Reach:
    attempts = [stage.attempts[student] for student in students if student in stage.attempts]
    done = sum(len(own.passed) == len(own.failures) for own in attempts)
    none = sum(bool(own.failures) and not own.passed for own in attempts)
    return Reach(
        {"all": done, "some": len(attempts) - done - none, "none": none, "absent": len(students) - len(attempts)},
        mean(len(own.passed) for own in attempts) if attempts else None,
        {name: sum(name in own.passed for own in attempts) for name in stage.exercises},
    )


def _groups(term: Term) -> dict[str, list[str]]:
    sections = defaultdict(list)
    for student in term.people.by_id if term.sections else ():
        sections[term.sections.get(student, NO_SECTION)].append(student)
    return {EVERYONE: list(term.people.by_id), **dict(sorted(sections.items()))}


def _rows(term: Term, behind: Mapping[str, list[str]]) -> Iterator[Sequence[object]]:
    fields = "status", "exercises passed", "automatic points"
    yield (
        "student",
        "name",
        "section",
        "behind",
        "why",
        *(f"{s.title} {field}" for s in term.stages for field in fields),
    )
    for student in dict.fromkeys([*behind, *sorted(term.people.by_id)]):
        row: list[object] = [student, term.people.by_id[student].full_name, term.sections.get(student, "")]
        row += "yes" if student in behind else "no", " ".join(behind.get(student, ()))
        for stage in term.stages:
            own, absence = stage.attempts.get(student), stage.absence_of(student)
            row += (own.status, len(own.passed), f"{own.score:g}") if own else (absence, "", "")
        yield row


def write_term(course: Course, out: Path) -> list[str]:
    """Returns the lines of a summary."""
    if (table := out.with_suffix(".csv")) == out:
        raise Refusal(f"--out names the page, such as {out.with_suffix('.html')}. The CSV is written beside it.")
    term = term_of(course)
    if not term.stages:
        remedy = "Run `nbgrader autograde`, or `ruba collect HOMEWORK DOWNLOAD --checkpoint NAME`, first."
        raise Refusal(f"Nothing is graded or checked yet. {remedy}")
    behind, lasting = falling_behind(term), lasting_mistakes(term)
    anchors = {student: f"student-{number}" for number, student in enumerate(sorted(term.people.by_id))}
    values = {"term": term, "groups": _groups(term), "behind": behind, "lasting": lasting, "anchors": anchors}
    write_whole(
        out, rendered("term.html", "The term", ("page.css", "term.css"), reach=_reach, title_of=title_of, **values)
    )
    write_whole(table, csv_text(_rows(term, behind)))
    return [*term.warnings, f"Falling behind: {len(behind)}. Wrote {table.resolve()} and {out.resolve()}"]
