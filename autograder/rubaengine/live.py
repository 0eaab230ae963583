"""A student's answers as they stand in a running kernel, and which saved notebook that kernel belongs to."""

import ast
import linecache
import os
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
from .reader.document import Cell, Unreadable, read_document
from .reader.statements import statements

MOST_NOTEBOOKS = 30


def _definition_of(function: Function, name: str) -> ast.FunctionDef | None:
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
    return answer._replace(definition=_definition_of(function, entry))


def unsaved(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """The answers that were last run in another form than the file has."""
    entries = hand_in.outline.entries.values()
    live = {name: _definition_of(namespace[name], name) for name in entries if callable(namespace.get(name))}
    saved = {name: version_of(definition) for name, definition in hand_in.answers.items()}
    return [name for name, node in live.items() if node and node.name == name and fingerprint(node) != saved.get(name)]


def _notebooks_here(outlines: Mapping[str, Outline], homework: str) -> Iterator[tuple[Path, HandIn]]:
    for path in islice(sorted(Path().glob("*.ipynb")), MOST_NOTEBOOKS):
        with suppress(Unreadable):
            if (hand_in := find_answers(read_document(path), outlines, homework)).answers:
                yield path, hand_in


def own_notebooks(outlines: Mapping[str, Outline], homework: str, namespace: dict[str, Any]) -> list[Path]:
    """The saved file of this very notebook or, if that cannot be told, each that it could be."""
    if editors := namespace.get("__vsc_ipynb_file__"):
        return [Path(editors)]
    # Jupyter Server gives the name that the notebook had when its kernel started, so it may be out of date.
    started_as = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    here = dict(_notebooks_here(outlines, homework))
    alike = [path for path, hand_in in here.items() if not unsaved(hand_in, namespace)]
    if started_as.suffix == ".ipynb" and started_as.is_file() and (started_as in alike or not alike):
        return [started_as]
    return alike or list(here) or [Path(f"{homework}.ipynb")]
