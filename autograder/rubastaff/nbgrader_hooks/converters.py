"""`nbgrader autograde` and `nbgrader generate_feedback`. A course's other assignments go to stock nbgrader."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from logging import Logger
from typing import Any

from nbgrader import converters
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs
from rubacheck.exercises import STAGES
from sqlalchemy.exc import DBAPIError
from traitlets import Integer

from ..autograde import Options, grade_class
from ..classwork import count_hand_ins
from ..course import only_writer
from ..pages.stored import note_shown, page_of, remove_page, shows
from ..problems import Problem
from ..results import Results, results_now


@contextmanager
def in_words(course: CourseDirectory, log: Logger, error: type[Exception]) -> Iterator[None]:
    """Hold the course's lock, and end with a message and nbgrader's own `error` if anything goes wrong."""
    try:
        with only_writer(course, log):
            yield
        return
    except Problem as problem:
        message = str(problem)
    except (OSError, DBAPIError) as fault:
        cause = f"{course.db_url}: {fault.orig}" if isinstance(fault, DBAPIError) else fault
        message = (
            f"This had to stop: {cause}. What was done is kept. Check disk space and permissions, and run it again."
        )
    except KeyboardInterrupt:
        message = "Interrupted. What was done is kept. Run this again to finish."
    log.error("%s", message)
    raise error(message)


class Autograde(converters.Autograde):  # type: ignore[misc]
    workers = Integer(0, min=0, help="How many hand-ins to grade at once. 0 means one for each core.").tag(config=True)

    def start(self) -> None:
        course, pattern = self.coursedir, self.coursedir.assignment_id
        stages = [s for s in STAGES if s == pattern or (fnmatchcase(s, pattern) and count_hand_ins(course, s))]
        if not stages:
            super().start()
            return
        sources = os.listdir(os.path.join(course.root, course.source_directory))
        others = [name for name in sources if name not in STAGES and fnmatchcase(name, pattern)]
        gc.freeze()  # or every full collection, and the exit, would walk all that nbgrader imported
        with in_words(course, self.log, converters.NbGraderException):
            for stage in stages:
                self._grade(stage)
        for name in sorted(name for name in others if count_hand_ins(course, name)):
            with temp_attrs(course, assignment_id=name):
                super().start()

    def _grade(self, stage: str) -> None:
        if self.config.get("Execute", {}).get("enabled") is False:
            raise Problem("--no-execute would give points for outputs saved in a hand-in. Run without it.")
        if not fnmatchcase(stage, self.coursedir.notebook_id):
            raise Problem(f"{stage} has no notebook called {self.coursedir.notebook_id}. Leave out --notebook.")
        self.run_pre_convert_hook()
        options = Options(self.force, self.create_student, self.workers, int(str(self.permissions), 8))
        grade_class(self.coursedir, stage, options, self.log)
        self.run_post_convert_hook()


class GenerateFeedback(converters.GenerateFeedback):  # type: ignore[misc]
    """nbgrader's own pages, but from settled marks, and made again whenever those have changed."""

    def start(self) -> None:
        self._results: dict[str, Results] = {}
        with in_words(self.coursedir, self.log, converters.NbGraderException):
            super().start()

    def init_destination(self, assignment_id: str, student_id: str) -> Any:
        if assignment_id not in STAGES:
            return super().init_destination(assignment_id, student_id)
        if assignment_id not in self._results:
            self._results[assignment_id] = results_now(self.coursedir, assignment_id)
        results = self._results[assignment_id]
        own = results.now.standings.get(student_id)
        if own is None or own.score is None:
            self.log.warning("No page for %s: their %s has no score yet. Autograde it.", student_id, assignment_id)
            remove_page(self.coursedir, assignment_id, student_id)
            return False
        if not shows(page_of(self.coursedir, assignment_id, student_id), results.digest(student_id)):
            remove_page(self.coursedir, assignment_id, student_id)
        return super().init_destination(assignment_id, student_id)

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each page."""
        if results := self._results.get(assignment_id):
            note_shown(page_of(self.coursedir, assignment_id, student_id), results.digest(student_id))
        super().set_permissions(assignment_id, student_id)
