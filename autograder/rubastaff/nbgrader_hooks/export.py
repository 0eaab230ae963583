"""`nbgrader export`: nbgrader's columns, properly quoted, with each hand-in's status."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from rubaengine.refusal import Refusal
from rubaengine.render import printable
from rubaengine.results import Status

from ..classwork.standing import Class, class_now, on_stale_grades
from ..course.lock import only_writer
from ..files import write_whole
from ..gradebook.students import contact_details
from ..lms.sheet import csv_text
from .adapting import course_of

COLUMNS = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score", "status", "needs_manual_grade", "flags", "notes",
)  # fmt: skip


class StatusExport(ExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: api.Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        names = [each.name for each in gradebook.assignments]
        wanted = [name for name in names if not self.assignment or name in map(str, self.assignment)]
        try:
            course = course_of(CourseDirectory(config=self.config))
            with only_writer(course, self.log):
                classes = [class_now(course, gradebook, name) for name in wanted]
            write_whole(path, csv_text([COLUMNS, *(row for now in classes for row in self._rows(gradebook, now))]))
        except Refusal as problem:
            raise SystemExit(str(problem)) from None
        except OSError as error:
            raise SystemExit(f"{path} cannot be written: {error.strerror}. Choose another place with --to.") from None
        for warning in (warning for now in classes for warning in on_stale_grades(now)):
            self.log.warning("%s", printable(warning))
        self.log.info("Exported grades to %s", path)

    def _rows(self, gradebook: api.Gradebook, now: Class) -> Iterator[Sequence[object]]:
        students = contact_details(gradebook)
        due = gradebook.find_assignment(now.homework).duedate
        for name in dict.fromkeys([*students, *now.standings]):
            if self.student and name not in map(str, self.student):
                continue
            row: dict[str, object] = {"assignment": now.homework, "duedate": due, "max_score": now.most}
            row |= {"student_id": name, "status": Status.NO_HAND_IN}
            row |= students.get(name, {})
            if own := now.standings.get(name):
                row |= {"timestamp": own.timestamp, "status": own.status, "needs_manual_grade": own.needs_marking}
                row |= {"flags": " ".join(own.flags), "notes": " ".join(own.notes)}
                if own.score is not None:
                    row |= {"raw_score": own.raw_score, "late_submission_penalty": own.penalty, "score": own.score}
            yield [row.get(column) for column in COLUMNS]
