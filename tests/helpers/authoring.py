"""What an instructor does to a course's notebooks, and a student to a handout."""

import json
import re
import zipfile

from samples import cell_named
from support import ROOT, edit_source

MANUAL = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8"), re.DOTALL)


def cell(name, source, points=None, kind="code", **nbgrader):
    usual = dict.fromkeys(("grade", "solution", "task", "locked"), False) | {"grade_id": name, "schema_version": 3}
    nbgrader |= {} if points is None else {"grade": True, "points": points}
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    metadata = {"nbgrader": usual | nbgrader} if nbgrader else {}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source, **code}


def answer(header, *body):
    lines = ["### BEGIN SOLUTION", *body, "### END SOLUTION"]
    return f"def {header}:\n" + "\n".join(f"    {line}" for line in lines)


def rewrite(course, homework, name, source):
    edit_source(course, homework, lambda notebook: cell_named(notebook, name).update(source=source))


def add_cells(course, homework, *cells):
    edit_source(course, homework, lambda notebook: notebook["cells"].extend(cells))


def unzipped(course, homework, folder):
    zipfile.ZipFile(course / f"{homework}.zip").extractall(folder)
    return folder / homework


def filled_in(path, **sources):
    notebook = json.loads(path.read_bytes())
    for each in notebook["cells"]:
        each["source"] = sources.get(each["id"], "".join(each["source"]))
    return notebook


def prose_of(path):
    return "\n".join("".join(each["source"]) for each in json.loads(path.read_bytes())["cells"])
