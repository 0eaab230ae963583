"""nbgrader's release to the exchange, checked as `ruba handout` is."""

from nbgrader.exchange import ExchangeError, default
from rubaengine.core.refusal import Refusal
from traitlets import Bool

from ..authoring.carrying import broken_links
from ..authoring.plans import plan_of, written_homeworks
from ..authoring.proofreading import refuse_leaks
from ..authoring.self_test import prove_grader
from ..authoring.stripping import released
from ..course.beside import AUTOTESTS, is_private
from ..course.folder import Course
from ..course.source import Source, read_source
from ..workflows.handout.giveaways import refuse_if_too_early
from .adapting import course_of, in_words


class ExchangeReleaseAssignment(default.ExchangeReleaseAssignment):  # type: ignore[misc]
    """The step at which an assignment reaches students. Generating it only fills the course's own folder."""

    early = Bool(False, help="Even though its given code answers a homework that is still open.").tag(config=True)

    def copy_files(self) -> None:
        course, homework = course_of(self.coursedir), self.coursedir.assignment_id
        if homework in written_homeworks(course):
            with in_words(course, self.log, ExchangeError):
                self._check(course, read_source(course, homework))
        super().copy_files()

    def _check(self, course: Course, source: Source) -> None:
        """As `ruba handout` does, but nbgrader carries every file that is beside the notebook."""
        to_insist = f"run `nbgrader release_assignment {source.homework} --ExchangeReleaseAssignment.early=True`"
        for warning in () if self.early else refuse_if_too_early(course, source, to_insist):
            self.log.warning("%s", warning)
        private = (course.folder("release", source.homework) / name for name in source.beside if is_private(name))
        for path in (path for path in private if path.exists() and path.name != AUTOTESTS):
            raise Refusal(f"{course.shown(path)} is for grading only. Delete it there, and release again.")
        notebook = released(course, source)
        for warning in broken_links(course, source, notebook):
            self.log.warning("%s", warning)
        refuse_leaks(source, plan_of(course, source.homework), notebook)
        prove_grader(course, source.homework, "so nothing was handed out")
