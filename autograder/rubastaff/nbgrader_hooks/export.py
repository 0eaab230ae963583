"""`nbgrader export`: nbgrader's columns, properly quoted, with each status. Only a final grade has a score."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Status
from rubaengine.core.words import printable

from ..authoring.plans import own_homeworks
from ..course.files import csv_text, write_whole
from ..course.folder import Course
from ..course.lock import only_writer
from ..course.output_kinds import GRADES
from ..course.outputs import Output, writing
from ..policy.standing import Hold, Standing
from ..policy.waiting import on_holds, some
from ..store.columns import Total, stock_totals
from ..store.connection import open_gradebook
from ..store.results import class_now
from ..store.students import contact_details
from .adapting import course_of

COLUMNS = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score", "status", "needs_manual_grade", "flags", "notes",
    "held_back", "automatic_score",
)  # fmt: skip
Row = dict[str, object]


def _ours(own: Standing) -> Row:
    row: Row = {"timestamp": own.timestamp, "status": own.status, "needs_manual_grade": own.needs_marking}
    row |= {"flags": " ".join(own.flags), "notes": " ".join(own.notes), "held_back": "; ".join(own.holds)}
    if own.so_far is not None:
        row |= {"raw_score": own.raw_score, "late_submission_penalty": own.penalty}
    return row | {"score": own.final, "automatic_score": own.automatic.final}


def _stock(total: Total) -> Row:
    row: Row = {"timestamp": total.timestamp, "status": Status.GRADED, "needs_manual_grade": total.unmarked}
    row |= {"raw_score": total.raw_score, "late_submission_penalty": total.penalty}
    return row | (
        {"held_back": Hold.UNMARKED} if total.unmarked else {"score": max(0.0, total.raw_score - total.penalty)}
    )


class StatusExport(ExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: api.Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        try:
            course = course_of(CourseDirectory(config=self.config))
            with only_writer(course, self.log), writing(course, Output(GRADES, path, "--to")):
                write_whole(path, csv_text([COLUMNS, *self._every_row(course)]))
        except Refusal as problem:
            raise SystemExit(str(problem)) from None
        except OSError as error:
            raise SystemExit(f"{path} cannot be written: {error.strerror}. Choose another place with --to.") from None
        self.log.info("Exported grades to %s", path)

    def _every_row(self, course: Course) -> Iterator[Sequence[object]]:
        ours = own_homeworks(course)
        with open_gradebook(course) as gradebook:
            for name in [each.name for each in gradebook.assignments]:
                if self.assignment and name not in map(str, self.assignment):
                    continue
                if name in ours:
                    now = class_now(course, gradebook, name)
                    rows, remarks = {student: _ours(own) for student, own in now.standings.items()}, on_holds(now)
                else:
                    rows = {student: _stock(total) for student, total in stock_totals(gradebook, name).items()}
                    held = [student for student, row in rows.items() if "held_back" in row]
                    remarks = [f"Held back from {name}, until marked in Formgrader: {some(held)}"] if held else []
                if remarks:
                    self.log.warning("%s", "\n".join(map(printable, remarks)))
                yield from self._rows(gradebook, name, rows)

    def _rows(self, gradebook: api.Gradebook, name: str, rows: Mapping[str, Row]) -> Iterator[Sequence[object]]:
        students, assignment = contact_details(gradebook), gradebook.find_assignment(name)
        common = {"assignment": name, "duedate": assignment.duedate, "max_score": float(assignment.max_score)}
        for student in dict.fromkeys([*students, *rows]):
            if not self.student or student in map(str, self.student):
                own = rows.get(student, {"status": Status.NO_HAND_IN})
                row = {**common, "student_id": student, **students.get(student, {}), **own}
                yield [row.get(column) for column in COLUMNS]
