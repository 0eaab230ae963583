"""The autograded notebooks on disk, one for each of the homework's, where Formgrader looks for them."""

import json
from pathlib import Path

from rubaengine.checking.render import safe

from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import PARTS, Json, is_test, joined, read_notebook, split
from ..grader.notebook import as_text, figures_in, text_cell
from ..policy.facts import Entry


def notebooks_for(course: Course, homework: str, student: str) -> list[Path]:
    return sorted(course.folder("autograded", homework, student).glob("[!.]*.ipynb"))


def write_autograded(course: Course, homework: str, student: str, text: str, mode: int) -> None:
    own = split(json.loads(text), homework) if PARTS in text else {}
    texts = {name: json.dumps(notebook) for name, notebook in own.items()} or {homework: text}
    for name, each in texts.items():
        write_whole(course.folder("autograded", homework, student) / f"{name}.ipynb", each, mode)
    for stale in (path for path in notebooks_for(course, homework, student) if path.stem not in texts):
        stale.unlink()


def _tamed_cell(cell: Json) -> Json:
    errors = "\n".join(
        f"{each.get('ename')}: {each.get('evalue')}" for each in cell.get("outputs", ()) if "ename" in each
    )
    shown = [{"image/png": each.partition(",")[2]} for each in figures_in(cell)]
    shown += [{"text/plain": errors, "text/html": safe(errors or "It ran without an error.")}] if is_test(cell) else []
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in shown]
    own: Json = {"outputs": outputs} if cell["cell_type"] == "code" else {"source": as_text(cell["source"])}
    return cell | own | {"metadata": {key: value for key, value in cell["metadata"].items() if key == "nbgrader"}}


def _tamed(notebook: Json) -> Json:
    """One that stock nbgrader graded, as if the kit had: nothing of the student's can act in it."""
    cells = [text_cell("Stock nbgrader graded this hand-in.", "ruba-status"), *map(_tamed_cell, notebook["cells"])]
    return notebook | {
        "cells": cells,
        "metadata": {key: own for key, own in notebook["metadata"].items() if key == PARTS},
    }


def read_autograded(course: Course, homework: str, student: str, entry: Entry) -> Json | None:
    if not (paths := notebooks_for(course, homework, student)):
        return None
    notebook = joined({path.stem: read_notebook(path) for path in paths}, homework)
    return _tamed(notebook) if entry.is_adopted else notebook
