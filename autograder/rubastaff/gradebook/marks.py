"""Marks from packets: what each packet showed, who gave what, and writing that into nbgrader's own columns."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import BigInteger, Column, Float, MetaData, String, Table, Text, insert, select, update

from .connection import Gradebook
from .results import COMMENTS, GRADES, NOTEBOOKS, SUBMISSIONS

_TABLES = MetaData()
ITEMS = Table("ruba_item", _TABLES, *(Column(name, String(128)) for name in ("assignment", "item", "student", "work")))
GIVEN = Table(
    "ruba_mark",
    _TABLES,
    *(Column(name, String(128)) for name in ("assignment", "student", "cell", "marker", "item", "fate")),
    Column("score", Float),
    Column("comment", Text),
    Column("question", Text),
    Column("time", BigInteger),
)
Item = dict[str, str]  # one piece of work in a packet: a digest of it, for each student whose it is
Place = tuple[str, str]  # a student and a cell


class Fate(StrEnum):
    COUNTS = "counts"
    HELD = "held"  # it clashed, was given to other work, or was replaced
    SAMPLE = "sample"  # a second opinion, for comparing markers


class Given(NamedTuple):
    student: str
    cell: str
    marker: str
    item: str
    fate: Fate
    score: float | None
    comment: str
    question: str  # for the instructor
    time: int  # in milliseconds, by the marker's clock


class Mark(NamedTuple):
    """As Formgrader shows it."""

    score: float | None
    comment: str | None
    needs_look: bool


def items_in(gradebook: Gradebook, homework: str) -> dict[str, Item]:
    _TABLES.create_all(gradebook.engine)
    items: dict[str, Item] = defaultdict(dict)
    for row in gradebook.db.execute(select(ITEMS).filter_by(assignment=homework)):
        items[row.item][row.student] = row.work
    return dict(items)


def keys_for(gradebook: Gradebook, homework: str, items: Sequence[Item]) -> list[str]:
    """A key is random, so it gives no name away. The same work keeps its key, and so its marks in a browser."""
    known = {frozenset(item.items()): key for key, item in items_in(gradebook, homework).items()}
    keys = []
    for item in items:
        if not (key := known.get(frozenset(item.items()))):
            key = secrets.token_hex(8)
            rows = [{"assignment": homework, "item": key, "student": s, "work": work} for s, work in item.items()]
            gradebook.db.execute(insert(ITEMS), rows)
        keys.append(key)
    gradebook.db.commit()
    return keys


def given_marks(gradebook: Gradebook, homework: str) -> list[Given]:
    """Oldest first."""
    _TABLES.create_all(gradebook.engine)
    query = select(*(GIVEN.c[field] for field in Given._fields)).where(GIVEN.c.assignment == homework)
    rows = gradebook.db.execute(query.order_by(GIVEN.c.time, GIVEN.c.marker, GIVEN.c.student, GIVEN.c.cell))
    return [Given(*row)._replace(fate=Fate(row.fate)) for row in rows]


def giver(given: Sequence[Given], student: str, cell: str, score: float | None) -> Given | None:
    """Whose a mark in the gradebook is. None means that it was typed in Formgrader."""
    wanted = student, cell, Fate.COUNTS, score
    return next((row for row in given if (row.student, row.cell, row.fate, row.score) == wanted), None)


def _row_ids(gradebook: Gradebook, homework: str, table: Table) -> dict[Place, str]:
    notebook = gradebook.find_notebook(homework, homework)
    cells = {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)}
    query = (
        select(SUBMISSIONS.c.student_id, table.c.cell_id, table.c.id)
        .join(NOTEBOOKS, NOTEBOOKS.c.id == table.c.notebook_id)
        .join(SUBMISSIONS, SUBMISSIONS.c.id == NOTEBOOKS.c.assignment_id)
        .where(table.c.cell_id.in_(cells))
    )
    return {(student, cells[cell]): row for student, cell, row in gradebook.db.execute(query)}


def manual_marks(gradebook: Gradebook, homework: str) -> dict[Place, Mark]:
    grades, comments = (_row_ids(gradebook, homework, table) for table in (GRADES, COMMENTS))
    columns = GRADES.c.id, GRADES.c.manual_score, GRADES.c.needs_manual_grade
    scores = {row.id: row for row in gradebook.db.execute(select(*columns))}
    texts = dict(gradebook.db.execute(select(COMMENTS.c.id, COMMENTS.c.manual_comment)).all())
    return {
        place: Mark(scores[row].manual_score, texts.get(comments.get(place)), scores[row].needs_manual_grade)
        for place, row in grades.items()
    }


def write_marks(gradebook: Gradebook, homework: str, marks: Mapping[Place, Mark], given: Collection[Given]) -> None:
    """In one transaction. `given` replaces all that is recorded for the homework."""
    db, (grades, comments) = gradebook.db, (_row_ids(gradebook, homework, table) for table in (GRADES, COMMENTS))
    for place, mark in marks.items():
        needs_look = GRADES.c.auto_score.is_(None) if mark.score is None else mark.needs_look
        db.execute(
            update(GRADES).filter_by(id=grades[place]).values(manual_score=mark.score, needs_manual_grade=needs_look)
        )
        db.execute(update(COMMENTS).filter_by(id=comments.get(place)).values(manual_comment=mark.comment))
    db.execute(GIVEN.delete().filter_by(assignment=homework))
    if given:
        db.execute(insert(GIVEN), [{"assignment": homework, **row._asdict()} for row in given])
    db.commit()
