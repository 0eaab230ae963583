"""A student's own functions: an answer, and the extra ones that it uses."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from ..calls.blame import filename_for, owner
from ..calls.signatures import undecorated
from ..definitions import outside_names
from ..live import definition_of
from ..outline import Outline
from ..reader.answers import HandIn
from ..reader.scratch import Scratch


class Own(NamedTuple):
    node: ast.FunctionDef
    filename: str

    def holds(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.end_lineno or 0)


def _with_extras(entry: str, outline: Outline, find: Callable[[str], Own | None]) -> list[Own]:
    found, names = list[Own](), [entry]
    for name in names:
        if (own := find(name)) and own.node.name == name:
            found.append(own)
            names += sorted(outside_names(own.node).difference(names, outline.functions))
    return found


def in_a_kernel(entry: str, outline: Outline, namespace: dict[str, Any]) -> list[Own]:
    def find(name: str) -> Own | None:
        function = namespace.get(name)
        code = getattr(undecorated(function, name), "__code__", None) if callable(function) else None
        if code and function and owner(code.co_filename, function.__module__) == "student":
            return Own(node, code.co_filename) if (node := definition_of(function, name)) else None
        return None

    return _with_extras(entry, outline, find)


def in_a_file(entry: str, hand_in: HandIn, scratch: Scratch = frozenset()) -> list[Own]:
    chosen = [definition.statement for definition in hand_in.answers.values()]
    functions = {
        statement.node.name: Own(statement.node, filename_for(statement.cell.label))
        for statement in (*hand_in.statements, *chosen)
        if isinstance(statement.node, ast.FunctionDef) and statement not in scratch
    }
    return _with_extras(entry, hand_in.outline, functions.get)
