"""Results in nbgrader's gradebook: one transaction for a hand-in, and one extra table for its status.

nbgrader's own API commits after every cell, which is slow and can be cut off half-way.
"""

import json
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from nbgrader import api
from rubaengine.calls.records import Fault
from rubaengine.results import Failure, Status
from rubamazzetto.pictures import as_tiles
from sqlalchemy import Column, MetaData, String, Table, Text, bindparam, insert, select, update
from sqlalchemy.engine import Connection

from ..marking.marker import Marked
from .cells import points_by_cell

RESULTS = Table(
    "ruba_result",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("content", String(64), nullable=False),  # a digest of the student's files
    Column("checks", String(64), nullable=False),  # a digest of all else that decides the score
    Column("status", String(32), nullable=False),
    Column("details", Text, nullable=False),  # JSON: notes, flags and each exercise's first failure
)
STUDENTS, SUBMISSIONS, NOTEBOOKS = (m.__table__ for m in (api.Student, api.SubmittedAssignment, api.SubmittedNotebook))
NO_RESPONSE = "No response."
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__


class Stamp(NamedTuple):
    """A hand-in is graded again when either half has changed."""

    content: str
    checks: str


def _on_overrides(details: dict[str, Any]) -> list[str]:
    return [
        f"The override of {cell} ({score:g}) was given to an earlier answer, and no longer counts."
        for cell, (_, score) in details.get("set_aside", {}).items()
    ]


class Entry(NamedTuple):
    stamp: Stamp
    status: Status
    details: dict[str, Any]

    @property
    def review(self) -> dict[str, Any]:
        """What review.py added, about lateness and partners."""
        review: dict[str, Any] = self.details.get(
            "review", {"flags": [], "notes": [], "refused": False, "partner": None}
        )
        return review

    @property
    def flags(self) -> list[str]:
        return [*self.details["flags"], *self.review["flags"], *_on_overrides(self.details)]

    @property
    def notes(self) -> list[str]:
        return [*self.review["notes"], *self.details["notes"]]

    @property
    def failures(self) -> dict[str, Failure | None]:
        return {name: stored and _failure_from(stored) for name, stored in self.details["failures"].items()}


def _failure_from(stored: dict[str, Any]) -> Failure:
    failure = Failure(**{name: value for name, value in stored.items() if name != "cards"})
    # Of a fault, only its kind and its name have had the same place in every release.
    failure = failure._replace(fault=Fault(*stored["fault"][:2]) if stored.get("fault") else None)
    # Earlier releases kept the picture as cards.
    return failure._replace(picture=as_tiles(stored["cards"])) if "cards" in stored else failure


def entries(gradebook: api.Gradebook, assignment: str) -> dict[str, Entry]:
    """What the kit recorded for each student."""
    RESULTS.create(gradebook.engine, checkfirst=True)
    query = (
        select(SUBMISSIONS.c.student_id, RESULTS)
        .join(RESULTS, RESULTS.c.submission_id == SUBMISSIONS.c.id)
        .where(SUBMISSIONS.c.assignment_id == gradebook.find_assignment(assignment).id)
    )
    with gradebook.engine.connect() as db:
        return {
            r.student_id: Entry(Stamp(r.content, r.checks), Status(r.status), json.loads(r.details))
            for r in db.execute(query)
        }


def details_of(marked: Marked) -> dict[str, Any]:
    failures = {
        name: failure and {field: value for field, value in failure._asdict().items() if field != "case"}
        for name, failure in marked.report.first_failures().items()
    }
    remarks = {"notes": marked.report.notes, "flags": marked.report.flags}
    return {**remarks, "failures": failures, "header": marked.header, "work": marked.work, "basis": marked.basis}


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
        notebook = gradebook.find_notebook(homework, homework)
        graded = [*notebook.grade_cells, *notebook.task_cells]
        self.entries = entries(gradebook, homework)
        self.points = points_by_cell(gradebook, homework)
        self.students: set[str] = set(gradebook.db.scalars(select(STUDENTS.c.id)))
        self._graded = {cell.id: cell.name for cell in graded}
        self._commented = {cell.id: cell.name for cell in (*notebook.solution_cells, *notebook.task_cells)}
        self._engine, self._notebook, self._assignment = gradebook.engine, notebook.id, notebook.assignment_id
        gradebook.db.rollback()  # or its read would stay open beside our writes

    def record(
        self, student: str, marked: Marked, stamp: Stamp, timestamp: datetime | None, before_commit: Callable[[], None]
    ) -> None:
        """Manual marks, comments and a flag set by hand all stay. Only an override goes with its answer."""
        earlier, details = self.entries.get(student), details_of(marked)
        before = earlier.details if earlier else {}
        details |= {key: before[key] for key in ("review", "copies", "set_aside") if key in before}
        if marked.report.status == Status.GRADER_FAULT and earlier:
            # Nothing was learnt, so the next run must still compare with the work that was marked.
            details |= {key: before[key] for key in ("work", "basis") if key in before}
            stamp = earlier.stamp
        with self._engine.begin() as db:
            _row_id(db, STUDENTS, id=student)
            submission, _ = _row_id(db, SUBMISSIONS, assignment_id=self._assignment, student_id=student)
            notebook, new = _row_id(db, NOTEBOOKS, notebook_id=self._notebook, assignment_id=submission)
            if timestamp:
                db.execute(update(SUBMISSIONS).filter_by(id=submission), {"timestamp": timestamp})
            changed = not earlier or earlier.stamp.content != stamp.content
            grades = {} if new else self._rows(db, GRADES, notebook)
            self._save(db, GRADES, notebook, grades, self._grades(grades, marked, changed))
            if changed and earlier and before.get("work") != marked.work:
                details["set_aside"] = self._move_overrides(db, grades, marked, before)
            flags = Entry(stamp, marked.report.status, details).flags
            if flags != (earlier.flags if earlier else []):
                db.execute(update(NOTEBOOKS).filter_by(id=notebook), {"flagged": bool(flags)})
            old = {} if new else self._rows(db, COMMENTS, notebook)
            remarks = {
                c: {"auto_comment": NO_RESPONSE if n in marked.unanswered else None} for c, n in self._commented.items()
            }
            self._save(db, COMMENTS, notebook, old, remarks)
            if not new:
                db.execute(RESULTS.delete().filter_by(submission_id=submission))
            row = {"submission_id": submission, "status": marked.report.status, "details": json.dumps(details)}
            db.execute(insert(RESULTS), row | stamp._asdict())
            before_commit()

    def _grades(self, old: dict[str, Any], marked: Marked, changed: bool) -> dict[str, dict[str, Any]]:
        values = {}
        for cell, name in self._graded.items():
            earned = marked.earned.get(name)
            needs_look = earned is None
            if cell in old and old[cell].manual_score is not None and name not in marked.results:
                needs_look = changed or old[cell].needs_manual_grade  # the mark was given to other work
            values[cell] = {
                "auto_score": None if earned is None else self.points[name] * earned,
                "needs_manual_grade": needs_look,
            }
        return values

    def _move_overrides(
        self, db: Connection, grades: dict[str, Any], marked: Marked, before: dict[str, Any]
    ) -> dict[str, Any]:
        """An override of a test cell judged one answer. It is set aside with that answer, and comes back with it."""
        set_aside = dict(before.get("set_aside", {}))
        for cell, name in self._graded.items():
            was, now = before.get("basis", {}).get(name), marked.basis.get(name)
            if cell not in grades or now is None or was == now:
                continue
            basis, score = set_aside.get(name, (None, None))
            if basis == now:
                del set_aside[name]
            if grades[cell].manual_score is not None:
                set_aside[name] = was, grades[cell].manual_score
            db.execute(update(GRADES).filter_by(id=grades[cell].id), {"manual_score": score if basis == now else None})
        return set_aside

    def _rows(self, db: Connection, table: Table, notebook: str) -> dict[str, Any]:
        # Naming the cells lets the database use nbgrader's index, which starts with them.
        query = select(table).where(
            table.c.cell_id.in_([*self._graded, *self._commented]), table.c.notebook_id == notebook
        )
        return {row.cell_id: row for row in db.execute(query)}

    @staticmethod
    def _save(
        db: Connection, table: Table, notebook: str, old: dict[str, Any], values: dict[str, dict[str, Any]]
    ) -> None:
        if fresh := [
            {"cell_id": cell, "notebook_id": notebook, **row} for cell, row in values.items() if cell not in old
        ]:
            db.execute(insert(table), fresh)
        if known := [{"row": old[cell].id, **row} for cell, row in values.items() if cell in old]:
            db.execute(update(table).where(table.c.id == bindparam("row")), known)
