"""Changes to the lists that `ruba collect` keeps, in a form that can be taken back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import insert, select

from .tables import ALIASES, PAIRS, PARTICIPANTS, SECTIONS, STUDENTS, SUBMISSIONS

_TABLES = {table.name: table for table in (STUDENTS, ALIASES, PAIRS, PARTICIPANTS, SECTIONS)}
Lists = dict[str, set[tuple[Any, ...]]]


class Change(NamedTuple):
    table: str
    added: list[dict[str, Any]]
    removed: list[dict[str, Any]]


def lists_in(gradebook: Gradebook) -> Lists:
    return {name: set(map(tuple, gradebook.db.execute(select(table)))) for name, table in _TABLES.items()}


def changes_since(before: Lists, gradebook: Gradebook) -> list[Change]:
    def named(table: str, rows: set[tuple[Any, ...]]) -> list[dict[str, Any]]:
        return [dict(zip(_TABLES[table].c.keys(), row, strict=True)) for row in rows]

    return [
        Change(table, named(table, now - before[table]), named(table, before[table] - now))
        for table, now in lists_in(gradebook).items()
        if now != before[table]
    ]


def _take_back_students(gradebook: Gradebook, change: Change) -> None:
    """One who has since been graded in another homework stays."""
    earlier = {row["id"]: row for row in change.removed}
    graded = set(gradebook.db.scalars(select(SUBMISSIONS.c.student_id)))
    for student in (row["id"] for row in change.added):
        if student in earlier:
            gradebook.db.execute(STUDENTS.update().filter_by(id=student), earlier[student])
        elif student not in graded:
            gradebook.db.execute(STUDENTS.delete().filter_by(id=student))


def take_back(gradebook: Gradebook, changes: Sequence[Change]) -> None:
    for change in reversed(changes):
        table = _TABLES[change.table]
        if table is STUDENTS:
            _take_back_students(gradebook, change)
            continue
        for row in (*change.added, *change.removed):  # so that doing it twice doubles nothing
            gradebook.db.execute(table.delete().filter_by(**row))
        if change.removed:
            gradebook.db.execute(insert(table), change.removed)
    gradebook.db.commit()
