"""The grader's results in the gradebook, each wholly within one transaction.

nbgrader's own API commits after every cell, which is slow and can be cut off half-way.
"""

import json
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

from nbgrader import api
from rubaengine.core.calls import Fault
from rubaengine.core.results import Failure, Status
from sqlalchemy import Table, bindparam, insert, select, update
from sqlalchemy.engine import Connection

from ..course.source import full_id
from ..policy.facts import NO_RESPONSE, Entry, Stamp
from ..policy.standing import plain_grades
from .cells import cells_in
from .tables import ASSIGNMENTS, COMMENTS, GRADES, HAND_INS, NOTEBOOKS, RESULTS, SHOWN, STUDENTS, SUBMISSIONS


def _failure_from(stored: dict[str, Any]) -> Failure:
    # Of a fault, only its kind and its name are needed once it has been put in words.
    return Failure(**stored)._replace(fault=Fault(*stored["fault"][:2]) if stored.get("fault") else None)


def entry_from(row: Any, details: dict[str, Any]) -> Entry:
    failures = {name: stored and _failure_from(stored) for name, stored in details["failures"].items()}
    return Entry(Stamp(row.content, row.checks), Status(row.status), **details)._replace(failures=failures)


def _as_stored(failure: Failure) -> dict[str, Any]:
    fields = failure._replace(case=None)._asdict()
    return {name: value for name, value in fields.items() if name not in ("values", "progress", "slip")}


def row_of(entry: Entry) -> dict[str, str]:
    failures = {name: own and _as_stored(own) for name, own in entry.failures.items()}
    details = {name: value for name, value in entry._asdict().items() if name not in ("stamp", "status")}
    return {**entry.stamp._asdict(), "status": entry.status, "details": json.dumps(details | {"failures": failures})}


def result_rows(db: Connection, assignment: str) -> list[Any]:
    joined = HAND_INS.join(RESULTS, RESULTS.c.submission_id == SUBMISSIONS.c.id)
    query = select(SUBMISSIONS.c.student_id, RESULTS).select_from(joined).where(ASSIGNMENTS.c.name == assignment)
    return list(db.execute(query))


def entries_in(gradebook: api.Gradebook, assignment: str) -> dict[str, Entry]:
    """By student."""
    rows = result_rows(gradebook.db.connection(), assignment)
    return {row.student_id: entry_from(row, json.loads(row.details)) for row in rows}


def forget(gradebook: api.Gradebook, homework: str, students: Iterable[str]) -> None:
    """Their results go. The marks that they were given are kept, in case the work comes back."""
    for student in students:
        submission = gradebook.find_submission(homework, student)
        gradebook.db.execute(RESULTS.delete().filter_by(submission_id=submission.id))
        gradebook.db.execute(SHOWN.delete().filter_by(assignment=homework, student=student))
        gradebook.remove_submission(homework, student)


@cache
def _finding(table: Table, *keys: str) -> Any:
    """Built once, since that takes longer than running it."""
    return select(table.c.id).where(*(table.c[key] == bindparam(key) for key in keys))


def _row_id(db: Connection, table: Table, **keys: str) -> tuple[str, bool]:
    """The id of the row with these keys, and whether it had to be made."""
    found = db.scalar(_finding(table, *keys), keys)
    if found is not None:
        return found, False
    values = {"id": api.new_uuid(), **keys}
    db.execute(insert(table), values)
    return values["id"], True


class Recorder:
    def __init__(self, gradebook: api.Gradebook, homework: str) -> None:
        def by_id(notebook: api.Notebook, *cells: Any) -> dict[str, str]:
            return {cell.id: full_id(homework, notebook.name, cell.name) for cell in (*cells, *notebook.task_cells)}

        assignment = gradebook.find_assignment(homework)
        self.students: set[str] = set(gradebook.db.scalars(select(STUDENTS.c.id)))
        self._points = cells_in(gradebook, homework)
        # For each notebook: its id, its cells that take a grade, and those that take a comment.
        self._notebooks = [(n.id, by_id(n, *n.grade_cells), by_id(n, *n.solution_cells)) for n in assignment.notebooks]
        self._assignment = assignment.id
        self.transaction = gradebook.engine.begin
        gradebook.db.rollback()  # or its read would stay open beside our writes

    def record(self, db: Connection, student: str, entry: Entry, timestamp: datetime | None) -> None:
        """Only nbgrader's automatic columns are written. The others are for `sync_marks`."""
        grades = plain_grades(entry, self._points)
        _row_id(db, STUDENTS, id=student)
        submission, is_first = _row_id(db, SUBMISSIONS, assignment_id=self._assignment, student_id=student)
        if timestamp:
            db.execute(update(SUBMISSIONS).filter_by(id=submission), {"timestamp": timestamp})
        for source, graded, commented in self._notebooks:
            notebook, is_new = _row_id(db, NOTEBOOKS, notebook_id=source, assignment_id=submission)
            scores = {cell: grades[name].automatic for cell, name in graded.items()}
            remarks = {cell: NO_RESPONSE if name in entry.unanswered else None for cell, name in commented.items()}
            _save(db, GRADES, "auto_score", notebook, scores, is_new)
            _save(db, COMMENTS, "auto_comment", notebook, remarks, is_new)
        if not is_first:
            db.execute(RESULTS.delete().filter_by(submission_id=submission))
        db.execute(insert(RESULTS), {"submission_id": submission, **row_of(entry)})


def _save(db: Connection, table: Table, column: str, notebook: str, values: dict[str, Any], is_new: bool) -> None:
    """`values` are by the id of the cell."""
    # Naming the cells lets the database use nbgrader's index, which starts with them.
    query = select(table.c.cell_id, table.c.id).where(table.c.cell_id.in_(values), table.c.notebook_id == notebook)
    old = {} if is_new else dict(db.execute(query).all())
    fresh = [
        {"cell_id": cell, "notebook_id": notebook, column: value} for cell, value in values.items() if cell not in old
    ]
    if fresh:
        db.execute(insert(table), [row | _to_mark(row) for row in fresh])
    if known := [{"row": old[cell], column: value} for cell, value in values.items() if cell in old]:
        db.execute(update(table).where(table.c.id == bindparam("row")), known)


def _to_mark(row: dict[str, Any]) -> dict[str, bool]:
    return {"needs_manual_grade": row["auto_score"] is None} if "auto_score" in row else {}
