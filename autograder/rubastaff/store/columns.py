"""The columns of nbgrader's that Formgrader shows and saves into, and a note of what the kit last put there."""

import json
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import Table, bindparam, case, func, insert, select, update
from sqlalchemy.engine import Connection

from ..course.source import full_id
from ..policy.boxes import Boxes, Columns, Shown
from .tables import ASSIGNMENTS, CELLS, COMMENTS, GRADES, HAND_INS, NOTEBOOKS, SHOWN, SOURCES, SUBMISSIONS

_NOTEBOOKS = HAND_INS.join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
_BOXES = {
    "score": GRADES.c.manual_score,
    "extra": GRADES.c.extra_credit,
    "needs_look": GRADES.c.needs_manual_grade,
    "comment": COMMENTS.c.manual_comment,
}


def cell_rows(db: Connection, homework: str, table: Table) -> dict[tuple[str, str], Any]:
    """Of grades or of comments, by student and cell."""
    joined = _NOTEBOOKS.join(table, table.c.notebook_id == NOTEBOOKS.c.id).join(CELLS, CELLS.c.id == table.c.cell_id)
    query = select(SUBMISSIONS.c.student_id, SOURCES.c.name.label("notebook"), CELLS.c.name, table)
    query = query.select_from(joined.join(SOURCES, SOURCES.c.id == CELLS.c.notebook_id))
    rows = db.execute(query.where(ASSIGNMENTS.c.name == homework))
    return {(row.student_id, full_id(homework, row.notebook, row.name)): row for row in rows}


def _notebook_rows(db: Connection, homework: str) -> dict[str, list[Any]]:
    query = select(SUBMISSIONS.c.student_id, NOTEBOOKS).select_from(_NOTEBOOKS).where(ASSIGNMENTS.c.name == homework)
    rows = defaultdict(list)
    for row in db.execute(query.order_by(NOTEBOOKS.c.notebook_id)):
        rows[row.student_id].append(row)
    return rows


def read_columns(db: Connection, homework: str) -> dict[str, Columns]:
    cells: dict[str, dict[str, Boxes]] = defaultdict(dict)
    for (student, cell), row in cell_rows(db, homework, GRADES).items():
        cells[student][cell] = Boxes(row.manual_score, row.extra_credit, None, row.needs_manual_grade)
    for (student, cell), row in cell_rows(db, homework, COMMENTS).items():
        cells[student][cell] = cells[student].get(cell, Boxes())._replace(comment=row.manual_comment)
    return {
        student: Columns(
            cells[student], any(row.flagged for row in rows), sum(row.late_submission_penalty or 0.0 for row in rows)
        )
        for student, rows in _notebook_rows(db, homework).items()
    }


def columns_in(gradebook: api.Gradebook, homework: str) -> dict[str, Columns]:
    """By student."""
    return read_columns(gradebook.db.connection(), homework)


def _shown_from(columns: list[Any], *rest: Any) -> Shown:
    cells = {cell: Boxes(*boxes) for cell, boxes in columns[0].items()}
    return Shown(Columns(cells, *columns[1:]), *rest)


def shown_in(gradebook: api.Gradebook, homework: str) -> dict[str, Shown]:
    rows = gradebook.db.execute(select(SHOWN).filter_by(assignment=homework))
    return {row.student: _shown_from(*json.loads(row.record)) for row in rows}


def _replace(db: Connection, column: Any, changes: list[dict[str, Any]]) -> None:
    """Only where the old value still stands, since Formgrader takes no lock. What it saved meanwhile is read later."""
    if changes:
        rows = update(column.table).where(
            column.table.c.id == bindparam("row"), column.is_not_distinct_from(bindparam("old", type_=column.type))
        )
        db.execute(rows.values({column: bindparam("new")}), changes)


def write_columns(db: Connection, homework: str, before: Mapping[str, Columns], shown: Mapping[str, Shown]) -> None:
    if not shown:
        return
    rows = {table: cell_rows(db, homework, table) for table in (GRADES, COMMENTS)}
    for field, column in _BOXES.items():
        changes = []
        for student, own in shown.items():
            for cell, boxes in own.columns.cells.items():
                old, new = getattr(before[student].cells.get(cell, Boxes()), field), getattr(boxes, field)
                if old != new and (row := rows[column.table].get((student, cell))):
                    changes.append({"row": row.id, "old": old, "new": new})
        _replace(db, column, changes)
    notebooks = _notebook_rows(db, homework)
    flags = [
        {"row": row.id, "old": before[student].flagged, "new": own.columns.flagged}
        for student, own in shown.items()
        for row in notebooks[student]
    ]
    _replace(db, NOTEBOOKS.c.flagged, flags)
    penalties = [
        {"row": row.id, "late_submission_penalty": 0.0 if number else own.columns.penalty}  # nbgrader adds them up
        for student, own in shown.items()
        for number, row in enumerate(notebooks[student])
    ]
    db.execute(update(NOTEBOOKS).where(NOTEBOOKS.c.id == bindparam("row")), penalties)
    db.execute(SHOWN.delete().where(SHOWN.c.assignment == homework, SHOWN.c.student.in_(shown)))
    db.execute(insert(SHOWN), [{"assignment": homework, "student": s, "record": json.dumps(shown[s])} for s in shown])


class Total(NamedTuple):
    timestamp: datetime | None
    raw_score: float
    penalty: float
    unmarked: bool


def stock_totals(gradebook: api.Gradebook, assignment: str) -> dict[str, Total]:
    """For an assignment that stock nbgrader grades. In one query, where its own properties cost several a student."""
    sums = (
        select(
            GRADES.c.notebook_id,
            func.sum(api.Grade.score).label("score"),
            func.sum(case((GRADES.c.needs_manual_grade, 1), else_=0)).label("unmarked"),
        )
        .group_by(GRADES.c.notebook_id)
        .subquery()
    )
    totals = (sums.c.score, NOTEBOOKS.c.late_submission_penalty, sums.c.unmarked)
    query = (
        select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp, *map(func.sum, totals))
        .select_from(_NOTEBOOKS.outerjoin(sums, sums.c.notebook_id == NOTEBOOKS.c.id))
        .where(ASSIGNMENTS.c.name == assignment)
        .group_by(SUBMISSIONS.c.id)
    )
    return {
        student: Total(timestamp, score or 0.0, penalty or 0.0, bool(unmarked))
        for student, timestamp, score, penalty, unmarked in gradebook.db.execute(query)
    }
