"""The single notebook, which carries the students' packages in its folded set-up cell."""

import ast
import base64
import hashlib
import json
import zlib

from rubaengine.core.kit import KIT
from rubaengine.reading.packed import BEGIN, END, TITLE

from ...authoring.beside import self_contained
from ...authoring.statements import imports_the_kit, nodes_in
from ...course.source import Json, is_answer, is_test, notebook_text
from ...course.template import filled
from .release import Release, student_packages

OPENING = (
    "**This notebook needs no other file.** Each time you open it, run its folded *Set-up* cell before the exercises. "
    "In Colab, what this notebook calls the kernel is the *session*, and its commands are in the *Runtime* menu."
)
ENDING = "In Colab, *File ▸ Download ▸ Download .ipynb* gives you the file. On a hub, *File ▸ Download* does."
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for JupyterLab and VS Code; for Colab


def packed_block(files: dict[str, bytes]) -> str:
    packed = zlib.compress(json.dumps({name: content.decode() for name, content in files.items()}).encode(), 9)
    digest, text = hashlib.sha256(packed).hexdigest()[:16], base64.b64encode(packed).decode()
    return "\n".join([TITLE, BEGIN, filled("unpack.py", digest=digest, packed=text, packages=repr(KIT)) + END])


def _only_imports(cell: Json) -> bool:
    imports = all(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes_in(cell["source"]))
    return imports and not is_test(cell) and not is_answer(cell)


def single_notebook(release: Release) -> str:
    notebook, block = release.for_students(OPENING, ENDING), packed_block(student_packages([release]))
    cells = self_contained(release.source, notebook["cells"], release.files)
    code = [n for n, cell in enumerate(cells) if cell["cell_type"] == "code"]
    needing = [n for n in code if any(map(imports_the_kit, nodes_in(cells[n]["source"])))]
    place = next(iter(needing or code), len(cells))
    # The block joins the notebook's own set-up cell, unless folding that would hide something to read.
    if not (needing and _only_imports(cells[place])):
        name = {"id": "packed-checks"} if notebook.get("nbformat_minor", 0) >= 5 else {}
        blank: Json = {"cell_type": "code", "metadata": {}, "source": "", "outputs": [], "execution_count": None}
        cells.insert(place, blank | name)
    setup = cells[place]
    cells[place] = setup | {"source": f"{block}\n{setup['source']}".strip(), "metadata": setup["metadata"] | FOLDED}
    return notebook_text(notebook | {"cells": cells})
