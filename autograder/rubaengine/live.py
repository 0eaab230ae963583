"""A student's answers as they stand in a running kernel, and which saved notebook that kernel belongs to."""

import ast
import linecache
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from .calls.signatures import Function, undecorated
from .checks import Checks
from .definitions import fingerprint
from .examine import Answer
from .opening import local_answer, no_calls
from .outline import Outline
from .reader.answers import HandIn, find_answers, version_of
from .reader.document import Cell, Document, Unreadable, read_document
from .reader.header import FIELDS
from .reader.ipython import without_prompts
from .reader.packed import without_packed
from .reader.statements import Statement, statements
from .screen import shell

MOST_NOTEBOOKS = 30


def definition_of(function: Function, name: str) -> ast.FunctionDef | None:
    code = getattr(undecorated(function, name), "__code__", None)
    if code is None:
        return None
    found = statements(Cell("code", "".join(linecache.getlines(code.co_filename)), ""), [])
    nodes = (node for statement in found if statement.node for node in ast.walk(statement.node))
    named = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == code.co_name]
    return min((n for n in named if n.lineno >= code.co_firstlineno), key=lambda n: n.lineno, default=None)


def answer_in(namespace: dict[str, Any], checks: Checks, entry: str) -> Answer:
    function = namespace.get(entry)
    if not callable(function):
        return Answer(no_calls)
    answer = local_answer(checks.cast, entry, function, checks.own)
    return answer._replace(definition=definition_of(function, entry))


def unsaved(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """The answers that were last run in another form than the file has."""
    entries = hand_in.outline.entries.values()
    live = {name: definition_of(namespace[name], name) for name in entries if callable(namespace.get(name))}
    saved = {name: version_of(definition) for name, definition in hand_in.answers.items()}
    return [name for name, node in live.items() if node and node.name == name and fingerprint(node) != saved.get(name)]


def _notebooks_here(outlines: Mapping[str, Outline], homework: str) -> Iterator[tuple[Path, HandIn]]:
    for path in islice(sorted(Path().glob("*.ipynb")), MOST_NOTEBOOKS):
        with suppress(Unreadable):
            if (hand_in := find_answers(read_document(path), outlines, homework)).answers:
                yield path, hand_in


def own_notebooks(outlines: Mapping[str, Outline], homework: str, namespace: dict[str, Any]) -> list[Path]:
    """The saved file of this very notebook or, if that cannot be told, each that it could be. There may be none."""
    if "google.colab" in sys.modules:  # its notebooks are never on its kernel's disk
        return []
    if editors := namespace.get("__vsc_ipynb_file__"):
        return [Path(editors)] if os.path.isfile(editors) else []
    # Jupyter Server gives the name that the notebook had when its kernel started, so it may be out of date.
    started_as = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    here = dict(_notebooks_here(outlines, homework))
    alike = [path for path, hand_in in here.items() if not unsaved(hand_in, namespace)]
    if started_as.suffix == ".ipynb" and started_as.is_file() and (started_as in alike or not alike):
        return [started_as]
    usual = Path(f"{homework}.ipynb")  # even if it cannot be read, since checkFile then says why
    return alike or list(here) or [usual] * usual.is_file()


def _declared(statement: Statement) -> str:
    """The function that it defines, even if it cannot be read, or the field of the header that it fills."""
    match statement.node:
        case ast.FunctionDef(name):
            return name
        case ast.Assign([ast.Name(name)], ast.Constant()) if name in FIELDS and "student_id" in statement.cell.source:
            return name
    return found[1] if (found := re.match(r"def\s+(\w+)", statement.text)) else ""


def cells_run(name: str) -> Document:
    """The cells that this kernel has run, without what a later one defined again."""
    cells, later = list[Cell](), set[str]()
    for number, source in reversed(list(enumerate(shell().history_manager.input_hist_raw))):
        cell = Cell("code", without_prompts(without_packed(source)), f"cell [{number}]")
        found, lines = statements(cell, []), cell.source.split("\n")
        for old in (statement for statement in found if _declared(statement) in later):
            lines[old.first - 1 : old.last] = [""] * (old.last - old.first + 1)
        later.update(filter(None, map(_declared, found)))
        cells.append(cell._replace(source="\n".join(lines)))
    return Document(name, tuple(reversed(cells)), is_notebook=False)
