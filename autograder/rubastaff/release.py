"""From a source notebook to what students get. `python -m rubastaff.release` refreshes a checkout."""

import ast
import copy
import json
import logging
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import ValidationError
from rubacheck.definitions import STUBS_FILE, fingerprint
from rubacheck.exercises import STAGES
from rubacheck.reader.written import HEADING
from traitlets.config import Config

from .files import write_whole
from .marking.notebook import nbgrader_of
from .problems import Problem
from .sources import CHECKOUT, kit_source

_QUIET = logging.Logger("ruba", logging.ERROR)  # or each step lists every cell in the log of whoever is running


def read_source(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (OSError, ValueError, ValidationError) as error:
        remedy = "Restore it, or move it away and run `ruba init .` for the kit's own."
        raise Problem(f"{path} cannot be read as a notebook ({str(error).splitlines()[0]:.100}). {remedy}") from None
    return notebook


class ClearPictures(steps.NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader clears a model answer's text, but leaves the pictures that were pasted into it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        pasted = cell.pop("attachments", {})
        if shown := {name: data for name, data in pasted.items() if f"attachment:{name}" in unquote(cell.source)}:
            cell["attachments"] = shown
        return cell, resources


def released(source: NotebookNode, config: Config | None = None, save_as: dict[str, str] | None = None) -> NotebookNode:
    """The steps of `nbgrader generate_assignment`, without its files. `save_as` also fills in a gradebook."""
    before = [steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums]
    after = [steps.ClearHiddenTests, steps.ClearMarkScheme, ClearPictures, steps.ComputeChecksums]
    notebook, resources = copy.deepcopy(source), {"nbgrader": save_as or {}}
    try:
        for step in (steps.CheckCellMetadata, *before, *([steps.SaveCells] if save_as else []), *after):
            notebook, resources = step(config=config or Config(), log=_QUIET).preprocess(notebook, resources)
    except (RuntimeError, ValidationError) as error:
        raise Problem(f"nbgrader cannot release a notebook in solutions/: {error}. Mend that cell.") from None
    return notebook


def notebook_text(notebook: NotebookNode) -> str:
    return str(nbformat.writes(notebook)) + "\n"


def as_script(stage: str, notebook: NotebookNode) -> str:
    """The same header, given code and stubs, for students who would rather work in a .py file."""
    blocks = [f'"""{stage.upper()}. The instructions are in {stage}.ipynb. Run this file to check your work."""']
    for cell in notebook.cells:
        own = nbgrader_of(cell)
        if cell.cell_type == "code" and (cell.get("id") == "header" or (own and not own["grade"])):
            blocks.append(cell.source)
        elif own.get("solution"):
            blocks.append(f"{HEADING}\n# {cell.source}")
    blocks.append('if __name__ == "__main__":\n    checkFile(__file__)')
    return "\n\n\n".join(blocks) + "\n"


def _with_points(stage: str, source: NotebookNode) -> NotebookNode:
    points = {f"{e.name}_{part}": value for e in STAGES[stage].values() for part, value in e.points.items()}
    for own in map(nbgrader_of, source.cells):
        if own.get("grade_id") in points:
            own["points"] = points[own["grade_id"]]
    return source


def _stub_fingerprints(notebook: NotebookNode) -> dict[str, str]:
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code" and nbgrader_of(cell).get("solution")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    return {node.name: fingerprint(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def _is_for_use(statement: ast.stmt) -> bool:
    """An answer may fairly use an example's functions, and its fresh deck."""
    return isinstance(statement, ast.FunctionDef) or ast.unparse(statement).endswith(" = createDeck()")


def _example_variables(notebook: NotebookNode) -> list[str]:
    examples = [c.source for c in notebook.cells if c.cell_type == "code" and not nbgrader_of(c) and c.id != "header"]
    statements = [s for source in examples for s in ast.parse(source).body if not _is_for_use(s)]
    names = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Name))
    return sorted({name.id for name in names if isinstance(name.ctx, ast.Store)})


def generated_files() -> dict[Path, str]:
    """What each generated file of the checkout should hold."""
    files: dict[Path, str] = {}
    stubs: dict[str, Any] = {}
    for stage in STAGES:
        source = _with_points(stage, read_source(kit_source(stage)))
        notebook = released(source)
        files[kit_source(stage)] = notebook_text(steps.ClearOutput().preprocess(source, {})[0])
        files[CHECKOUT / "assignments" / stage / f"{stage}.ipynb"] = notebook_text(notebook)
        stubs[stage] = {"stubs": _stub_fingerprints(notebook), "examples": _example_variables(notebook)}
    return files | {STUBS_FILE: json.dumps(stubs, indent=2) + "\n"}


if __name__ == "__main__":
    for generated, text in generated_files().items():
        write_whole(generated, text)
