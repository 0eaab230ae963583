"""nbgrader's own steps from a source notebook to what students get."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import MetadataValidator
from rubaengine.core.refusal import Refusal
from traitlets.config import Config

from ..course.beside import AUTOTESTS, contents
from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import Json, Source, joined, split

_QUIET = logging.Logger("ruba", logging.CRITICAL)  # or each step lists every cell in the log of whoever is running


class ClearPictures(steps.NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        pasted = cell.pop("attachments", {})
        if shown := {name: data for name, data in pasted.items() if f"attachment:{name}" in unquote(cell.source)}:
            cell["attachments"] = shown
        return cell, resources


def _processed(course: Course, source: Source, notebook: Json, chosen: Sequence[Any], folder: str = "") -> Json:
    done, config = {}, Config(course.config)
    for name, each in split(notebook, source.homework).items():
        place = {"assignment": source.homework, "notebook": name, "db_url": course.db_url}
        own, resources = nbformat.from_dict(each), {"nbgrader": place, "metadata": {"path": folder}}
        try:
            own = MetadataValidator().upgrade_notebook_metadata(own) if source.is_plain else own
            for step in chosen:
                own, resources = step(config=config, log=_QUIET).preprocess(own, resources)
        except Exception as error:  # nbgrader raises even a bare Exception
            cause = str(error.__context__ or error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise Refusal(f"nbgrader cannot release {source.label}: {cause:.300}. Mend that cell.") from None
        # Without nbformat's classes, which grading processes would have to import.
        done[name] = json.loads(json.dumps(own))
    return joined(done, source.homework)


_instantiated: dict[tuple[Source, int], Json] = {}


def with_autotests(course: Course, source: Source) -> Json:
    """nbgrader makes tests from AUTOTEST lines by running the model answers. It does so in a copy of the folder."""
    if not any(source.autotest in cell["source"] for cell in source.notebook["cells"] if cell["cell_type"] == "code"):
        return source.notebook
    files, usual = contents(course, source.homework, source.beside), course.root / AUTOTESTS
    files = {AUTOTESTS: usual.read_bytes()} | files if usual.is_file() else files
    if AUTOTESTS not in files:
        raise Refusal(f"{source.label} has {source.autotest} lines, which need {AUTOTESTS}. Put it in {course.root}.")
    if (key := (source, hash(tuple(files.items())))) not in _instantiated:
        with TemporaryDirectory(prefix="ruba-") as folder:
            for name, content in files.items():
                write_whole(Path(folder, name), content)
            _instantiated[key] = _processed(course, source, source.notebook, [steps.InstantiateTests], folder)
    return _instantiated[key]


def released(course: Course, source: Source, enter: bool = False) -> Json:
    """The steps of `nbgrader generate_assignment`, without its files. `enter` also fills in the gradebook."""
    before = [steps.CheckCellMetadata, steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums]
    after = [steps.ClearHiddenTests, steps.ClearMarkScheme, ClearPictures, steps.ComputeChecksums]
    chosen = [*before, *([steps.SaveCells] if enter else []), *after]
    return _processed(course, source, with_autotests(course, source), chosen)
