"""nbgrader's own steps from a source notebook to what students get."""

import json
import logging
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.exchange import ExchangeError, default
from nbgrader.nbgraderformat import ValidationError
from rubaengine.refusal import Refusal
from traitlets import Bool
from traitlets.config import Config

from ..course.beside import refuse_broken_links
from ..course.folder import Course
from ..course.giveaways import refuse_if_too_early
from ..course.model import prove_grader
from ..course.plans import plan_of, written_homeworks
from ..course.proofreading import refuse_leaks
from ..course.source import Json, Source, read_source
from .adapting import course_of, in_words

_QUIET = logging.Logger("ruba", logging.CRITICAL)  # or each step lists every cell in the log of whoever is running


class ClearPictures(steps.NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        pasted = cell.pop("attachments", {})
        if shown := {name: data for name, data in pasted.items() if f"attachment:{name}" in unquote(cell.source)}:
            cell["attachments"] = shown
        return cell, resources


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
        notebook = released(course, source)
        refuse_broken_links(course, source, notebook)
        refuse_leaks(source, plan_of(course, source.homework), notebook)
        prove_grader(course, source.homework, "so nothing was handed out")


def released(course: Course, source: Source, enter: bool = False) -> Json:
    """The steps of `nbgrader generate_assignment`, without its files. `enter` also fills in the gradebook."""
    before = [steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums]
    after = [steps.ClearHiddenTests, steps.ClearMarkScheme, ClearPictures, steps.ComputeChecksums]
    place = {"assignment": source.homework, "notebook": source.homework, "db_url": course.db_url}
    notebook, resources, config = nbformat.from_dict(source.notebook), {"nbgrader": place}, Config(course.config)
    try:
        for step in (steps.CheckCellMetadata, *before, *([steps.SaveCells] if enter else []), *after):
            notebook, resources = step(config=config, log=_QUIET).preprocess(notebook, resources)
    except (RuntimeError, ValueError, ValidationError) as error:
        cause = str(error.__context__ or error).partition("\n")[0].rstrip(".")
        raise Refusal(f"nbgrader cannot release {source.label}: {cause}. Mend that cell.") from None
    plain: Json = json.loads(json.dumps(notebook))  # without nbformat's classes, which markers would have to import
    return plain
