"""Formgrader shows nbgrader's own columns, and saves into them. This says what they should hold, and what was typed.

It touches no file or database.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .facts import Entry, Mark, MarkKind
from .marks import Subject, answered, kept_current, subject_of
from .standing import Class, Facts, Grade, Hold, Standing


class Boxes(NamedTuple):
    """Of one cell."""

    score: float | None = None
    extra: float | None = None
    comment: str | None = None
    needs_look: bool = False


class Columns(NamedTuple):
    """Of one hand-in."""

    cells: Mapping[str, Boxes]
    flagged: bool = False
    penalty: float = 0.0


class Shown(NamedTuple):
    """What the kit last put in the columns, and of which work. Whatever differs from it was typed since."""

    columns: Columns
    uploads: Mapping[str, str]
    works: Mapping[str, str]  # by cell
    points: Mapping[str, float | None]  # by cell
    reasons: Sequence[str] | None = ()  # the keys of the standing's; None where an earlier release showed others


def _boxes(grade: Grade) -> Boxes:
    needs_look = grade.hold in (Hold.GRADER_FAULT, Hold.UNMARKED, Hold.OLD_MARK, Hold.OVER_MAXIMUM)
    return Boxes(grade.manual, grade.extra, grade.comment or None, needs_look)


def _shown(student: str, own: Standing, entries: Mapping[str, Entry], flagged: bool, seen: Shown | None) -> Shown:
    """A flag that was set or cleared by hand stays so, until there is a new reason or none is left."""
    before = () if seen is None else list(own.reasons) if seen.reasons is None else seen.reasons
    reasons = before if own.waiting else list(own.reasons)
    flagged = bool(set(reasons) - set(before)) or (flagged and bool(reasons or not before))
    subjects = {cell: subject_of(student, own.partner, cell, entries) for cell in own.grades}
    return Shown(
        Columns({cell: _boxes(grade) for cell, grade in own.grades.items()}, flagged, own.penalty),
        next((subject.uploads for subject in subjects.values()), {}),
        {cell: subject.work for cell, subject in subjects.items()},
        {cell: grade.most for cell, grade in own.grades.items()},
        list(reasons),
    )


def after_sync(
    facts: Facts, now: Class, columns: Mapping[str, Columns], shown: Mapping[str, Shown]
) -> tuple[list[Mark], dict[str, Shown]]:
    """The marks to store, and what to put in the columns."""
    fresh = {}
    for student in facts.entries:
        if own := now.standings.get(student):
            fresh[student] = _shown(student, own, facts.entries, columns[student].flagged, shown.get(student))
        elif student in shown:  # they have no hand-in any more, so their columns stay as they are
            fresh[student] = shown[student]._replace(columns=columns[student])
    partners = {student: own.partner for student, own in now.standings.items() if own.partner}
    return kept_current(facts.marks, facts.entries, partners), fresh


def _never_shown(student: str, entry: Entry, points: Mapping[str, float | None]) -> Shown:
    works = {cell: entry.work_in(cell) for cell in points}
    return Shown(Columns({}), {student: entry.stamp.content}, works, points)


def _typed(student: str, now: Columns, shown: Shown) -> Iterator[Mark]:
    for cell, boxes in now.cells.items():
        was, subject = shown.columns.cells.get(cell, Boxes()), Subject(student, shown.uploads, "", cell)
        if boxes == was:
            continue
        subject = subject._replace(work=shown.works.get(cell, ""))
        is_resolved = was.needs_look and not boxes.needs_look and boxes.score is not None
        if boxes.score != was.score or is_resolved:
            yield subject.new_mark(MarkKind.SCORE)._replace(points=boxes.score, out_of=shown.points.get(cell) or 0.0)
        if boxes.extra != was.extra:
            yield subject.new_mark(MarkKind.EXTRA)._replace(points=boxes.extra)
        if (boxes.comment or "") != (was.comment or ""):
            yield subject.new_mark(MarkKind.COMMENT)._replace(text=boxes.comment or "")


def with_typed(facts: Facts, columns: Mapping[str, Columns], shown: Mapping[str, Shown]) -> Facts:
    """After the stored marks comes what was typed in Formgrader. Clearing its flag closes a marker's question."""
    before = {s: shown.get(s) or _never_shown(s, entry, facts.points) for s, entry in sorted(facts.entries.items())}
    cleared = [student for student, own in before.items() if own.columns.flagged and not columns[student].flagged]
    typed = (mark for student, own in before.items() for mark in _typed(student, columns[student], own))
    return facts._replace(marks=[*answered(facts.marks, cleared), *typed])
