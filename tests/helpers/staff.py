"""A course that is run as Formgrader runs it, through nbgrader's API, with students who use the exchange."""

import contextlib
import html
import logging
import re
import shutil
from unittest.mock import patch

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default
from rubastaff.course.folder import course_at
from rubastaff.nbgrader_hooks import install
from rubastaff.nbgrader_hooks.export import StatusExport
from rubastaff.store.results import read_results
from rubastaff.workflows.collect import collect
from rubastaff.workflows.export import write_feedback
from support import as_bytes, read_csv

ON_TIME, LATE = "2027-02-19 10:00:{:02}.000000 UTC", "2027-02-21 10:00:{:02}.000000 UTC"


class Staff:
    def __init__(self, root, homework, settings=""):
        """The exchange is set up as the instructors' page says."""
        self.root, self.homework, self.uploads = root, homework, 0
        (root.parent / "exchange").mkdir()
        config = root / "nbgrader_config.py"
        lines = f'c.CourseDirectory.course_id = "cs1"\nc.Exchange.root = "{root.parent / "exchange"}"\n'
        config.write_text(config.read_text() + lines)
        (root / "ruba.toml").write_text(f'seed = "tests"\n{settings}\n')
        self.course = course_at(root)
        install(self.course.config)
        self.course.config.ExchangeCollect.check_owner = False
        self.api = NbGraderAPI(config=self.course.config)
        self.api.log.handlers.clear()
        assert self.api.release_assignment(homework)["success"]

    def _as_student(self, student, app, **attributes):
        home = self.root.parent / "homes" / student
        (home / self.homework).mkdir(parents=True, exist_ok=True)
        course = CourseDirectory(config=self.course.config)
        course.assignment_id, course.student_id = self.homework, student
        made = app(coursedir=course, authenticator=self.api.authenticator, config=course.config)
        made.cache, made.assignment_dir = str(home / "cache"), str(home)
        vars(made).update(attributes)
        return made, home / self.homework

    def submit(self, student, notebook, late=False):
        self.uploads += 1
        time = (LATE if late else ON_TIME).format(self.uploads)
        app, folder = self._as_student(student, default.ExchangeSubmit, set_timestamp=lambda: None, timestamp=time)
        app.coursedir.student_id = "*"
        (folder / f"{self.homework}.ipynb").write_bytes(as_bytes(notebook))
        with patch("nbgrader.exchange.default.submit.get_username", return_value=student):
            app.start()

    def fetched(self, student):
        """The text of each feedback page that this student can get."""
        app, folder = self._as_student(student, default.ExchangeFetchFeedback)
        shutil.rmtree(folder / "feedback", ignore_errors=True)
        app.start()
        return [text_of(page) for page in folder.glob("feedback/*/*.html")]

    def collect(self, download=None, roster=None, pairs=None):
        return "\n".join(collect(self.course, self.homework, download, roster, pairs))

    def autograde(self, student="*", force=False):
        return self.api.autograde(self.homework, student, force=force)

    @contextlib.contextmanager
    def gradebook(self):
        with Gradebook(self.course.db_url, "cs1") as book:
            yield book
            book.db.commit()

    def mark(self, student, cell, score, column="manual_score"):
        """As Formgrader opens the hand-in, and saves."""
        self.api.get_notebook_submission_indices(self.homework, self.homework)
        with self.gradebook() as book:
            grade = book.find_grade(cell, self.homework, self.homework, student)
            setattr(grade, column, score)
            grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None

    def comment(self, student, cell, text):
        with self.gradebook() as book:
            book.find_comment(cell, self.homework, self.homework, student).manual_comment = text

    def exported(self):
        with self.gradebook() as book:
            to = str(self.root / "grades.csv")
            StatusExport(config=self.course.config, to=to, assignment=[self.homework], log=logging.Logger("")).export(
                book
            )
        return {row["student_id"]: row for row in read_csv(self.root / "grades.csv")}

    def scores(self):
        """So far, which the export and Formgrader's list must agree on."""
        listed = {row["student"]: row["score"] for row in self.api.get_submissions(self.homework) if row["autograded"]}
        rows = {student: row for student, row in self.exported().items() if row["raw_score"]}
        earned = {s: float(row["raw_score"]) - float(row["late_submission_penalty"]) for s, row in rows.items()}
        assert listed == pytest.approx(earned)
        assert all(row["score"] == ("" if row["held_back"] else str(listed[s])) for s, row in rows.items())
        return listed

    def page(self, student):
        return self.root / "feedback" / student / self.homework / f"{self.homework}.html"

    def write_pages(self, automatic_only=False):
        results = read_results(self.course, self.homework)
        write_feedback(results.automatic if automatic_only else results)


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page.read_text(encoding="utf-8")))
