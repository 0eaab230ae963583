"""Generated hand-ins, for the demo, the tests and the benchmarks. None is a real student's work."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.plan import Plan
from rubastaff.authoring.plans import plan_of
from rubastaff.course.folder import unconfigured
from rubastaff.course.source import Json, nbgrader_of
from rubastaff.course.starter import starter

CHECKOUT = Path(__file__).resolve().parents[1]
_ENTRY = re.compile(r"^=== (right|wrong|edge) (\w+) (\S+)([^\n]*)\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
_HIDDEN = re.compile(r"\n### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)
_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


@cache
def _model_text(homework: str) -> str:
    notebook = json.loads(starter().notebook(homework).read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        cell["source"] = _MARKER.sub("", _HIDDEN.sub("", "".join(cell["source"]))).rstrip()
    return json.dumps(notebook)


def model_notebook(homework: str) -> Json:
    """The notebook as a student with the model answers would hand it in."""
    notebook: Json = json.loads(_model_text(homework))
    return notebook


def cell_named(notebook: Json, name: str) -> dict[str, Any]:
    cells: list[Json] = notebook["cells"]
    return next(cell for cell in cells if name in (nbgrader_of(cell).get("grade_id"), cell.get("id")))


def model_answers(homework: str) -> dict[str, str]:
    cells = [cell for cell in model_notebook(homework)["cells"] if cell["cell_type"] == "code"]
    return {nbgrader_of(cell)["grade_id"]: cell["source"] for cell in cells if nbgrader_of(cell).get("solution")}


def notebook_with(homework: str, **sources: str) -> Json:
    """The model notebook with some cells rewritten."""
    notebook = model_notebook(homework)
    for name, source in sources.items():
        cell_named(notebook, name)["source"] = source
    return notebook


def script_with(homework: str, **sources: str) -> str:
    return "\n\n\n".join(["import random", *(model_answers(homework) | sources).values()]) + "\n"


def header(name: str, student_id: str, partner_name: str = "", partner_id: str = "") -> str:
    return f"{name = }\n{student_id = }\n{partner_name = }\n{partner_id = }"


def edited(homework: str, name: str, old: str, new: str) -> str:
    """A model answer with one passage changed."""
    source = model_answers(homework)[name]
    if old not in source:
        raise ValueError(f"{name} in {homework} no longer holds {old!r}")
    return source.replace(old, new, 1)


class Sample(NamedTuple):
    homework: str
    exercise: str
    name: str
    right: bool
    mistakes: tuple[str, ...]  # the diagnoses that would be right
    source: str
    blind: bool
    at_an_edge: bool = False  # wrong, but right on ordinary input


def samples() -> list[Sample]:
    """Each starts `=== right|wrong|edge EXERCISE NAME [MISTAKE ...]`. `blind-*` were written blind to the checks."""
    return [
        Sample(
            path.stem[-3:],
            exercise,
            name,
            kind == "right",
            (*ids.split(),),
            source,
            "blind" in path.stem,
            kind == "edge",
        )
        for path in sorted((CHECKOUT / "tests" / "data" / "samples").glob("*.txt"))
        for kind, exercise, name, ids, source in _ENTRY.findall(path.read_text(encoding="utf-8"))
    ]


@cache
def public_plans() -> dict[str, Plan]:
    course = unconfigured(CHECKOUT / "scripts", starter().solutions)  # a folder with no settings and no checks
    return {name: plan_of(course, name) for name in starter().homeworks}
