"""Sample answers as they stand in a kernel, for tests and benchmarks."""

import linecache
import re
from pathlib import Path
from typing import Any, NamedTuple

from rubastaff.course.source import Json, nbgrader_of
from samples import header, model_answers, model_notebook, notebook_with, public_plans

FOLDER = Path(__file__).resolve().parents[1] / "tests" / "data"
GIVEN = ("setup", "bits", "deck", "showHand", "pickers", "earlier")
_ENTRY = re.compile(r"^=== (hw\d) (\w+) (\S+) lines ([\d ]+)\n--- (.*?)\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)


class OneFault(NamedTuple):
    homework: str
    exercise: str
    name: str
    lines: tuple[int, ...]  # those that could truthfully be pointed to
    fault: str
    source: str


def one_fault_answers(batch: int) -> list[OneFault]:
    """Written and labelled by language models that saw only the students' notebooks."""
    entries = _ENTRY.findall((FOLDER / f"one-fault-{batch}.txt").read_text(encoding="utf-8"))
    return [OneFault(h, e, n, tuple(map(int, lines.split())), fault, code) for h, e, n, lines, fault, code in entries]


def whole_answers(pattern: str) -> dict[str, str]:
    """To all of HW5, by name. They too are model-written: "independent-*" apart, and "copies-*" from those."""
    text = "".join(
        path.read_text(encoding="utf-8").partition("\n")[2] for path in sorted(FOLDER.glob(f"{pattern}.txt"))
    )
    return {name: code.strip() for name, code in re.findall(r"(?ms)^=== (\S+)\n(.*?)(?=^=== |\Z)", text)}


def notebook_of(student: str, answers: str) -> Json:
    """Warm-ups that are among the answers take the place of their stubs."""
    first, keyword, second = answers.partition("\ndef pickMove")
    notebook = notebook_with("hw5", header=header("", student), getMove=first, pickMove=(keyword + second).strip())
    warm_ups = public_plans()["hw5"].outline.warm_ups.split()
    done = tuple(f"def {name}(" for name in warm_ups if f"def {name}(" in answers)
    cells = [cell for cell in notebook["cells"] if nbgrader_of(cell) or not cell["source"].startswith(done)]
    return notebook | {"cells": cells}


def answered(homework: str) -> str:
    """The given code and the model answers."""
    given = (cell["source"] for cell in model_notebook(homework)["cells"] if cell["id"] in GIVEN)
    return "\n".join([*given, *model_answers(homework).values()])


def namespace_with(homework: str, source: str) -> dict[str, Any]:
    """After those, this is run as a cell of its own."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for name, text in (("<given>", answered(homework)), ("<cell>", source)):
        linecache.cache[name] = (0, None, text.splitlines(keepends=True), name)
        exec(compile(text, name, "exec"), namespace)
    return namespace
