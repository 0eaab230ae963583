"""The single notebook, which carries the students' packages in its folded set-up cell."""

import ast
import base64
import hashlib
import json
import zlib

from rubaengine.core.kit import KIT
from rubaengine.core.refusal import Refusal
from rubaengine.reading.packed import BEGIN, END, TITLE

from ...authoring.carrying import self_contained
from ...authoring.setups import is_python
from ...authoring.statements import imports_the_kit, nodes_in
from ...course.source import Json, is_answer, is_test, notebook_text, split
from ...course.template import filled
from .release import Release, student_packages

OPENING = (
    "**This notebook needs no other file.** Each time you open it, run its folded *Set-up* cell before the exercises. "
    "In Colab, what this notebook calls the kernel is the *session*, and its commands are in the *Runtime* menu."
)
ENDING = "In Colab, *File ▸ Download ▸ Download .ipynb* gives you the file. On a hub, *File ▸ Download* does."
OTHER_WAYS = "Leave out --single, for a zip."
MOST_PACKED = 10 * 10**6  # characters; editors are slow with a longer cell
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for JupyterLab and VS Code; for Colab


def packed_block(packages: dict[str, bytes], beside: dict[str, bytes]) -> str:
    # Latin-1 gives every byte a character of its own.
    parts = [{name: content.decode("latin-1") for name, content in files.items()} for files in (packages, beside)]
    packed = zlib.compress(json.dumps(parts, ensure_ascii=False).encode(), 9)
    digest, text = hashlib.sha256(packed).hexdigest()[:16], base64.b64encode(packed).decode()
    return "\n".join([TITLE, BEGIN, filled("unpack.py", digest=digest, packed=text, packages=repr(KIT)) + END])


def _only_imports(cell: Json) -> bool:
    imports = all(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes_in(cell["source"]))
    return imports and not is_test(cell) and not is_answer(cell)


def single_notebook(release: Release) -> str:
    label, packages = release.source.label, student_packages([release])
    has_a_block = bool(packages or self_contained(release.notebook["cells"], release.files)[1])
    notebook, *others = split(release.for_students(OPENING if has_a_block else "", ENDING), release.name).values()
    if others:
        raise Refusal(f"{label} has several notebooks, which cannot be one file. {OTHER_WAYS}")
    cells, beside = self_contained(notebook["cells"], release.files)
    if not has_a_block:
        return notebook_text(notebook | {"cells": cells})
    if not is_python(release.source):
        raise Refusal(f"{label} needs {min(beside)}, and only a notebook in Python can carry files. {OTHER_WAYS}")
    if len(block := packed_block(packages, beside)) > MOST_PACKED:
        raise Refusal(f"{label} has more than the {MOST_PACKED // 10**6} MB that a notebook can carry. {OTHER_WAYS}")
    code = [n for n, cell in enumerate(cells) if cell["cell_type"] == "code"]
    needing = [n for n in code if any(map(imports_the_kit, nodes_in(cells[n]["source"])))]
    needing = [] if beside and needing[:1] != code[:1] else needing  # any cell may need the files
    place = next(iter(needing or code), len(cells))
    # The block joins the notebook's own set-up cell, unless folding that would hide something to read.
    if not (needing and _only_imports(cells[place])):
        name = {"id": "packed-checks"} if notebook.get("nbformat_minor", 0) >= 5 else {}
        blank: Json = {"cell_type": "code", "metadata": {}, "source": "", "outputs": [], "execution_count": None}
        cells.insert(place, blank | name)
    setup = cells[place]
    cells[place] = setup | {"source": f"{block}\n{setup['source']}".strip(), "metadata": setup["metadata"] | FOLDED}
    return notebook_text(notebook | {"cells": cells})
