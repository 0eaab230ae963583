"""nbgrader's own steps from a source notebook to what students get."""

import json
import logging
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import ValidationError
from rubaengine.core.refusal import Refusal
from traitlets.config import Config

from ..course.folder import Course
from ..course.source import Json, Source

_QUIET = logging.Logger("ruba", logging.CRITICAL)  # or each step lists every cell in the log of whoever is running


class ClearPictures(steps.NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        pasted = cell.pop("attachments", {})
        if shown := {name: data for name, data in pasted.items() if f"attachment:{name}" in unquote(cell.source)}:
            cell["attachments"] = shown
        return cell, resources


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
    plain: Json = json.loads(
        json.dumps(notebook)
    )  # without nbformat's classes, which grading processes would have to import
    return plain
