"""nbgrader's generate_assignment, autograde and generate_feedback."""

import gc
from collections.abc import Callable
from functools import partial
from typing import Any

from nbgrader import converters
from nbgrader.utils import temp_attrs
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import printable
from traitlets import Integer

from ..authoring.assignment import write_assignment
from ..authoring.meanings import refuse_other_notebooks
from ..authoring.plans import homework_named, own_homeworks, plan_of, written_homeworks
from ..course.beside import PRIVATE, notebooks_of
from ..course.privacy import making_private
from ..course.source import has_checks, read_notebook, read_source
from ..policy.waiting import on_holds
from ..store.cells import keep_in_step, reshaped_too_late
from ..store.connection import open_gradebook
from ..store.folders import count_hand_ins
from ..store.results import read_results
from ..workflows.autograde import Options, grade_class
from ..workflows.export import write_feedback
from .adapting import course_of, in_words, is_selected, matches


class GenerateAssignment(converters.GenerateAssignment):  # type: ignore[misc]
    """nbgrader's own notebooks, without the private files. One with checks gets the course's rules and points."""

    def start(self) -> None:
        course = course_of(self.coursedir)
        with in_words(course, self.log, converters.NbGraderException):
            wanted = [name for name in written_homeworks(course) if matches(name, self.coursedir.assignment_id)]
            self._plans = {name: plan_of(course, name) for name in wanted}
            course.settings()  # a fault in them is told before anything is written
            with open_gradebook(course) as gradebook:
                for source in (read_source(course, name) for name in wanted):
                    refuse_other_notebooks(course, source)
                    if not keep_in_step(course, gradebook, source):
                        raise reshaped_too_late(source)
            private = "".join(f"[{letter}{letter.upper()}]" for letter in PRIVATE)
            with temp_attrs(self.coursedir, ignore=[*self.coursedir.ignore, private]):
                super().start()

    def _clean_old_notebooks(self, assignment_id: str, student_id: str) -> None:
        """nbgrader's own fails once there are hand-ins, and takes the released notebook with it."""
        if assignment_id not in self._plans:
            super()._clean_old_notebooks(assignment_id, student_id)

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each assignment."""
        course = course_of(self.coursedir)
        if has_checks(course, assignment_id) and matches(assignment_id, self.coursedir.notebook_id):
            notebook = read_notebook(course.notebook("release", assignment_id))
            write_assignment(course, self._plans[assignment_id], notebook)
        super().set_permissions(assignment_id, student_id)


def _for_each_homework(converter: Any, action: Callable[[str], None]) -> None:
    """Of those that the command's pattern takes in."""
    course, pattern = course_of(converter.coursedir), converter.coursedir.assignment_id
    with making_private(course), in_words(course, converter.log, converters.NbGraderException):
        own = own_homeworks(course)
        wanted = [name for name in own if name == pattern or (matches(name, pattern) and count_hand_ins(course, name))]
        if not wanted and any(matches(name, pattern) for name in own):
            raise Refusal(f"There are no hand-ins. Put each in {course.folder('submitted', pattern, 'STUDENT')}.")
        for homework in wanted or [homework_named(course, pattern)]:
            action(homework)


class Autograde(converters.Autograde):  # type: ignore[misc]
    workers = Integer(0, min=0, help="How many hand-ins to grade at once. 0 means one for each core.").tag(config=True)

    def start(self) -> None:
        gc.freeze()  # or every full collection, and the exit, would walk all that nbgrader imported
        _for_each_homework(self, self._grade)

    def _grade(self, homework: str) -> None:
        if self.config.get("Execute", {}).get("enabled") is False:
            raise Refusal("--no-execute would give points for outputs saved in a hand-in. Run without it.")
        names = [path.stem for path in notebooks_of(course_of(self.coursedir), homework)] or [homework]
        if not any(matches(name, self.coursedir.notebook_id) for name in names):  # a hand-in is graded whole
            raise Refusal(f"{homework} has no notebook called {self.coursedir.notebook_id}. Leave out --notebook.")
        self.run_pre_convert_hook()
        mode, selected = int(str(self.permissions), 8), partial(is_selected, self.coursedir)
        options = Options(self.force, self.create_student, self.workers, mode, selected)
        grade_class(course_of(self.coursedir), homework, options, self.log)
        self.run_post_convert_hook()


class GenerateFeedback(converters.GenerateFeedback):  # type: ignore[misc]
    """The pages of `ruba export`. nbgrader's own would show any total, and run any HTML in a comment."""

    def start(self) -> None:
        _for_each_homework(self, self._write_pages)

    def _write_pages(self, homework: str) -> None:
        self.run_pre_convert_hook()
        results = read_results(course_of(self.coursedir), homework)
        everyone = sorted({*results.work.people.by_id, *results.now.standings})
        chosen = [student for student in everyone if is_selected(self.coursedir, student)]
        self.log.info("%s", *write_feedback(results, students=chosen))
        if held := on_holds(results.now.of(chosen)):
            self.log.warning("%s", "\n".join(map(printable, held)))
        self.run_post_convert_hook()
