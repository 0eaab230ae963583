"""The only place that reaches into nbgrader. tests/test_nbgrader_contract.py holds what it relies on.

nbgrader's configurable preprocessors never see a .py, renamed or unreadable file, so the converter itself
is replaced, by rebinding its name where the command and Formgrader look it up.
"""

import gc
from fnmatch import fnmatchcase

import nbgrader.apps.api
import nbgrader.apps.autogradeapp
from nbgrader import converters
from rubacheck.exercises import STAGES
from sqlalchemy.exc import DBAPIError
from traitlets import Integer
from traitlets.config import Config

from .autograde import Options, grade_class
from .classwork import hand_in_folders
from .course import only_writer
from .export import StatusExport
from .problems import Problem


class Autograde(converters.Autograde):  # type: ignore[misc]
    workers = Integer(0, min=0, help="How many hand-ins to grade at once. 0 means one for each core.").tag(config=True)

    def start(self) -> None:
        pattern = self.coursedir.assignment_id
        stages = [s for s in STAGES if s == pattern or (fnmatchcase(s, pattern) and hand_in_folders(self.coursedir, s))]
        if not stages:
            super().start()  # one of the course's other assignments
            return
        gc.freeze()  # or every full collection, and the exit, would walk all that nbgrader imported
        try:
            with only_writer(self.coursedir, self.log):
                for stage in stages:
                    self._grade(stage)
            return
        except Problem as problem:
            message = str(problem)
        except (OSError, DBAPIError) as error:
            cause = f"{self.coursedir.db_url}: {error.orig}" if isinstance(error, DBAPIError) else error
            message = f"Grading had to stop: {cause}. "
            message += "What was graded is kept. Check disk space and permissions, and run this again."
        except KeyboardInterrupt:
            message = "Interrupted. What was graded is kept. Run this again to finish."
        self.log.error("%s", message)
        raise converters.NbGraderException(message)

    def _grade(self, stage: str) -> None:
        if self.config.get("Execute", {}).get("enabled") is False:
            raise Problem("--no-execute would give points for outputs saved in a hand-in. Run without it.")
        if not fnmatchcase(stage, self.coursedir.notebook_id):
            raise Problem(f"{stage} has no notebook called {self.coursedir.notebook_id}. Leave out --notebook.")
        self.run_pre_convert_hook()
        options = Options(self.force, self.create_student, self.workers, int(str(self.permissions), 8))
        grade_class(self.coursedir, stage, options, self.log)
        self.run_post_convert_hook()


def install(config: Config) -> None:
    """Called by a course's nbgrader_config.py, possibly more than once."""
    nbgrader.apps.autogradeapp.Autograde = nbgrader.apps.api.Autograde = Autograde
    config.ExportApp.plugin_class = StatusExport
