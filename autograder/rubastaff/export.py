"""`nbgrader export`: nbgrader's columns, properly quoted, with each hand-in's status."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from rubacheck.exercises import STAGES
from sqlalchemy import func, select

from .classwork import Classwork, classwork
from .course import only_writer
from .files import write_whole
from .ledger import GRADES, NOTEBOOKS, SUBMISSIONS, Entry, entries
from .lms.sheet import csv_text
from .marking.marker import GRADER_FAULT
from .problems import Problem
from .settle import settle

NO_HAND_IN, NOT_GRADED = "no hand-in", "not graded"
COLUMNS = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score", "status", "needs_manual_grade", "flags", "notes",
)  # fmt: skip


class Standing(NamedTuple):
    """Where one student stands on one assignment."""

    timestamp: datetime | None
    raw_score: float
    penalty: float
    unmarked: bool
    entry: Entry | None  # None where stock nbgrader did the grading

    @property
    def status(self) -> str:
        if self.entry is None:
            return "graded"
        return "late" if self.entry.review["refused"] else self.entry.status

    @property
    def score(self) -> float | None:
        return None if self.status == GRADER_FAULT and self.unmarked else max(0.0, self.raw_score - self.penalty)


def standings(gradebook: api.Gradebook, assignment: str) -> dict[str, Standing]:
    """In one query, since nbgrader's own properties cost several for each student."""
    sums = (
        select(
            GRADES.c.notebook_id,
            func.sum(api.Grade.score).label("score"),
            func.count().filter(GRADES.c.needs_manual_grade).label("unmarked"),
        )
        .group_by(GRADES.c.notebook_id)
        .subquery()
    )
    totals = (func.sum(sums.c.score), func.sum(NOTEBOOKS.c.late_submission_penalty), func.sum(sums.c.unmarked))
    query = (
        select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp, *totals)
        .join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
        .outerjoin(sums, sums.c.notebook_id == NOTEBOOKS.c.id)
        .where(SUBMISSIONS.c.assignment_id == gradebook.find_assignment(assignment).id)
        .group_by(SUBMISSIONS.c.id)
    )
    recorded = entries(gradebook, assignment)
    return {
        student: Standing(timestamp, score or 0.0, penalty or 0.0, bool(unmarked), recorded.get(student))
        for student, timestamp, score, penalty, unmarked in gradebook.db.execute(query)
    }


class StatusExport(ExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: api.Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        try:
            course = CourseDirectory(config=self.config)
            with only_writer(course, self.log):
                stages = STAGES.keys() & {each.name for each in gradebook.assignments if each.notebooks}
                work = {stage: classwork(course, gradebook, stage) for stage in stages}
                for stage, own in work.items():
                    settle(gradebook, stage, own)
            write_whole(path, csv_text([COLUMNS, *self._rows(gradebook, work)]))
        except Problem as problem:
            raise SystemExit(str(problem)) from None
        except OSError as error:
            raise SystemExit(f"{path} cannot be written: {error.strerror}. Choose another place with --to.") from None
        self.log.info("Exported grades to %s", path)

    def _rows(self, gradebook: api.Gradebook, work: dict[str, Classwork]) -> Iterator[Sequence[object]]:
        students = [s for s in gradebook.students if not self.student or s.id in map(str, self.student)]
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            known, most = standings(gradebook, assignment.name), assignment.max_score
            handed_in = work[assignment.name].work if assignment.name in work else {}
            for student in students:
                row: dict[str, object] = {
                    "assignment": assignment.name,
                    "duedate": assignment.duedate,
                    "max_score": most,
                }
                row |= {"student_id": student.id, "last_name": student.last_name, "first_name": student.first_name}
                row |= {"email": student.email, "status": NOT_GRADED if student.id in handed_in else NO_HAND_IN}
                if own := known.get(student.id):
                    row |= {"timestamp": own.timestamp, "status": own.status, "needs_manual_grade": own.unmarked}
                    if own.score is not None:
                        row |= {"raw_score": own.raw_score, "late_submission_penalty": own.penalty, "score": own.score}
                    if own.entry:
                        row |= {"flags": " ".join(own.entry.flags), "notes": " ".join(own.entry.notes)}
                yield [row.get(column) for column in COLUMNS]
