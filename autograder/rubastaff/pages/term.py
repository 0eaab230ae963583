"""The term on one page, and as a CSV."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

from rubaengine.core.outline import title_of

from ..policy.people import NO_SECTION
from .progress import Milestone, Term, lasting_mistakes
from .rendering import rendered

EVERYONE = "Whole class"


class Reach(NamedTuple):
    """How far some students got at one milestone."""

    counts: dict[str, int]  # by the classes of term.css
    passed: float | None  # exercises, on average, of those who uploaded
    by_exercise: dict[str, int]


def _reach(milestone: Milestone, students: Sequence[str]) -> Reach:
    attempts = [milestone.attempts[student] for student in students if student in milestone.attempts]
    done = sum(len(own.passed) == len(own.failures) for own in attempts)
    none = sum(bool(own.failures) and not own.passed for own in attempts)
    return Reach(
        {"all": done, "some": len(attempts) - done - none, "none": none, "absent": len(students) - len(attempts)},
        mean(len(own.passed) for own in attempts) if attempts else None,
        {name: sum(name in own.passed for own in attempts) for name in milestone.exercises},
    )


def _groups(term: Term) -> dict[str, list[str]]:
    sections = defaultdict(list)
    for student in term.people.by_id if term.sections else ():
        sections[term.sections.get(student, NO_SECTION)].append(student)
    return {EVERYONE: list(term.people.by_id), **dict(sorted(sections.items()))}


def term_rows(term: Term, behind: Mapping[str, list[str]]) -> Iterator[Sequence[object]]:
    fields = "status", "exercises passed", "automatic points"
    yield (
        "student",
        "name",
        "section",
        "behind",
        "why",
        *(f"{s.title} {field}" for s in term.milestones for field in fields),
    )
    for student in dict.fromkeys([*behind, *sorted(term.people.by_id)]):
        row: list[object] = [student, term.people.by_id[student].full_name, term.sections.get(student, "")]
        row += "yes" if student in behind else "no", " ".join(behind.get(student, ()))
        for milestone in term.milestones:
            own, absence = milestone.attempts.get(student), milestone.absence_of(student)
            row += (own.status, len(own.passed), f"{own.score:g}") if own else (absence, "", "")
        yield row


def term_page(term: Term, behind: Mapping[str, list[str]]) -> str:
    anchors = {student: f"student-{number}" for number, student in enumerate(sorted(term.people.by_id))}
    values = {"term": term, "groups": _groups(term), "behind": behind, "lasting": lasting_mistakes(term)}
    helpers = {"anchors": anchors, "reach": _reach, "title_of": title_of}
    return rendered("term.html", "The term", ("page.css", "term.css"), **values, **helpers)
