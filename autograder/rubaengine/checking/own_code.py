"""A student's own functions: an answer, and the extra ones that it uses."""

import ast
import linecache
import marshal
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from ..core.calls import Patch
from ..core.kit import filename_for
from ..core.outline import Outline
from ..core.syntax import nested, outside_names
from ..reading.answers import HandIn
from ..reading.document import Cell
from ..reading.scratch import Scratch
from ..reading.statements import statements
from ..running.blame import owner
from ..running.signatures import Function, undecorated


class Own(NamedTuple):
    node: ast.FunctionDef
    filename: str
    of_class: str = ""

    def holds(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.end_lineno or 0)


def _with_extras(entry: str, outline: Outline, find: Callable[[str], Own | None]) -> list[Own]:
    found, names = list[Own](), [entry]
    for name in names:
        if (own := find(name)) and own.node.name == name:
            found.append(own)
            names += sorted(outside_names(own.node).difference(names, outline.functions))
    return found


def definition_of(function: Function, name: str) -> ast.FunctionDef | None:
    code = getattr(undecorated(function, name), "__code__", None)
    if code is None:
        return None
    found = statements(Cell("code", "".join(linecache.getlines(code.co_filename)), ""), [])
    nodes = (node for statement in found if statement.node for node in ast.walk(statement.node))
    named = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == code.co_name]
    return min((n for n in named if n.lineno >= code.co_firstlineno), key=lambda n: n.lineno, default=None)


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
    if (found := hand_in.answers.get(entry)) and found.as_a_class:
        methods = (node for node in found.as_a_class.body if isinstance(node, ast.FunctionDef))
        return [Own(node, filename_for(found.statement.cell.label), entry) for node in methods]
    return _with_extras(entry, hand_in.outline, functions.get)


def patch_for(own: Own, node: ast.FunctionDef) -> Patch:
    """Empty for an edit that is no Python, such as a break outside a loop."""
    path = [*filter(None, (own.of_class, node.name))]
    tree = ast.parse(f"class {own.of_class}: pass") if own.of_class else ast.Module([], [])
    holder: Any = tree.body[0] if own.of_class else tree
    holder.body = [node]
    try:
        with warnings.catch_warnings(action="ignore"):
            code: CodeType = compile(tree, own.filename, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return ()
    for name in path:
        code = next(inner for inner in code.co_consts if isinstance(inner, CodeType) and inner.co_name == name)
    return ((".".join(path), marshal.dumps(code)),)


def lines_of_others(own: Own, exercise: str, outline: Outline) -> set[int]:
    """Those that belong to an exercise nested in this one, or round it."""

    def inside(node: ast.FunctionDef) -> set[int]:
        return set(range(node.lineno + 1, (node.end_lineno or 0) + 1))

    inner = {name: inside(node) for name in outline.inner if (node := nested(own.node, name))}
    return inside(own.node) - inner[exercise] if exercise in inner else set().union(*inner.values())
