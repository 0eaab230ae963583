"""nbgrader's generate_assignment, autograde and generate_feedback. Plain assignments go to stock nbgrader."""

import gc
from functools import partial
from typing import Any

from nbgrader import converters
from nbgrader.utils import temp_attrs
from rubaengine.refusal import Refusal
from traitlets import Integer

from ..classwork.counting import count_hand_ins
from ..classwork.results import Results, results_now
from ..course.assignment import write_assignment
from ..course.plans import own_homeworks, plan_of, written_homeworks
from ..course.source import read_notebook
from ..marking.whole_class import Options, grade_class
from ..pages.stored import note_shown, page_of, remove_page, shows
from .adapting import course_of, in_words, is_selected, matches


class GenerateAssignment(converters.GenerateAssignment):  # type: ignore[misc]
    """nbgrader's own notebook, with the course's rules and points put in."""

    def start(self) -> None:
        course = course_of(self.coursedir)
        with in_words(course, self.log, converters.NbGraderException):
            wanted = [name for name in written_homeworks(course) if matches(name, self.coursedir.assignment_id)]
            self._plans = {name: plan_of(course, name) for name in wanted}
            course.settings()  # a fault in them is told before anything is written
            super().start()

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each assignment."""
        course = course_of(self.coursedir)
        if assignment_id in self._plans and matches(assignment_id, self.coursedir.notebook_id):
            notebook = read_notebook(course.notebook("release", assignment_id))
            write_assignment(course, self._plans[assignment_id], notebook)
        super().set_permissions(assignment_id, student_id)


class Autograde(converters.Autograde):  # type: ignore[misc]
    workers = Integer(0, min=0, help="How many hand-ins to grade at once. 0 means one for each core.").tag(config=True)

    def start(self) -> None:
        course, pattern = course_of(self.coursedir), self.coursedir.assignment_id
        ours = own_homeworks(course)
        homeworks = [
            name for name in ours if name == pattern or (matches(name, pattern) and count_hand_ins(course, name))
        ]
        if not homeworks:
            super().start()
            return
        others = [name for name in course.assignments() if name not in ours and matches(name, pattern)]
        gc.freeze()  # or every full collection, and the exit, would walk all that nbgrader imported
        with in_words(course, self.log, converters.NbGraderException):
            for homework in homeworks:
                self._grade(homework)
        for name in sorted(name for name in others if count_hand_ins(course, name)):
            with temp_attrs(self.coursedir, assignment_id=name):
                super().start()

    def _grade(self, homework: str) -> None:
        if self.config.get("Execute", {}).get("enabled") is False:
            raise Refusal("--no-execute would give points for outputs saved in a hand-in. Run without it.")
        if not matches(homework, self.coursedir.notebook_id):
            raise Refusal(f"{homework} has no notebook called {self.coursedir.notebook_id}. Leave out --notebook.")
        self.run_pre_convert_hook()
        mode, selected = int(str(self.permissions), 8), partial(is_selected, self.coursedir)
        options = Options(self.force, self.create_student, self.workers, mode, selected)
        grade_class(course_of(self.coursedir), homework, options, self.log)
        self.run_post_convert_hook()


class GenerateFeedback(converters.GenerateFeedback):  # type: ignore[misc]
    """nbgrader's own pages, but from settled marks, and made again whenever those have changed."""

    def start(self) -> None:
        self._results: dict[str, Results] = {}
        self._course = course_of(self.coursedir)
        self._ours = own_homeworks(self._course)
        with in_words(self._course, self.log, converters.NbGraderException):
            super().start()

    def init_destination(self, assignment_id: str, student_id: str) -> Any:
        if assignment_id not in self._ours:
            return super().init_destination(assignment_id, student_id)
        if assignment_id not in self._results:
            self._results[assignment_id] = results_now(self._course, assignment_id)
        results = self._results[assignment_id]
        own = results.now.standings.get(student_id)
        if own is None or own.score is None:
            self.log.warning("No page for %s: their %s has no score yet. Autograde it.", student_id, assignment_id)
            remove_page(self._course, assignment_id, student_id)
            return False
        if not shows(page_of(self._course, assignment_id, student_id), results.digest(student_id)):
            remove_page(self._course, assignment_id, student_id)
        return super().init_destination(assignment_id, student_id)

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each page."""
        if results := self._results.get(assignment_id):
            note_shown(page_of(self._course, assignment_id, student_id), results.digest(student_id))
        super().set_permissions(assignment_id, student_id)
