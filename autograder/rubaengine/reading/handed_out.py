"""Tells the code that the notebook came with from the student's own, where both set a name that is tested."""

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from ..core.outline import Outline
from ..core.syntax import nodes_within, outside_names, whole_key
from .document import Cell
from .statements import Statement, statements

SHOWING = ("print", "display")


def _names_set(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
            yield from (name for inner in nodes_within(node) if isinstance(inner, ast.Global) for name in inner.names)
        case ast.Import(names) | ast.ImportFrom(_, names):
            yield from (alias.asname or alias.name.partition(".")[0] for alias in names)
        case ast.Name(name, ast.Store()):
            yield name
        case _:
            yield from (name for inner in ast.iter_child_nodes(node) for name in _names_set(inner))


def _names_in(*nodes: ast.AST) -> set[str]:
    return {inner.id for node in nodes for inner in nodes_within(node) if isinstance(inner, ast.Name)}


def _names_filled(node: ast.AST) -> Iterator[str]:
    """As by `names.append(x)`, `ages[name] = x` or `fill(names)`."""
    match node:
        case ast.ClassDef() | ast.Assert():
            pass
        case ast.FunctionDef():
            yield from outside_names(node).intersection(name for inner in node.body for name in _names_filled(inner))
        case ast.Assign([ast.Name()], ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name))):
            yield name
        case ast.Expr(ast.Call(function) as call) if ast.unparse(function) not in SHOWING:
            yield from _names_in(call)
        case ast.Subscript(whole, _, ast.Store() | ast.Del()) | ast.Attribute(whole, _, ast.Store()):
            yield from _names_in(whole)
        case _:
            yield from (name for inner in ast.iter_child_nodes(node) for name in _names_filled(inner))


def _names_changed(node: ast.stmt, functions: Collection[str]) -> set[str]:
    """To call one of `functions`, or to pass it on, changes nothing."""
    return {*_names_set(node), *(name for name in _names_filled(node) if name not in functions)}


def _key(node: ast.stmt, is_in_an_answer_cell: bool) -> str:
    return f"stub {whole_key(node)}" if is_in_an_answer_cell else whole_key(node)


def keys_of(handout: Iterable[Cell], names: Collection[str], functions: Collection[str]) -> dict[str, list[str]]:
    """An outline's `handed_out`, for the `names` that answer cells define. The stubs of `functions` are left out."""
    keys: dict[str, list[str]] = {name: [] for name in sorted(names)}
    for cell in handout:
        for node in (statement.node for statement in statements(cell, []) if statement.node):
            if not (cell.is_answer and isinstance(node, ast.FunctionDef) and node.name in functions):
                for name in _names_changed(node, functions) & keys.keys():
                    keys[name].append(_key(node, cell.is_answer))
    return keys


def _changing(name: str, found: Sequence[Statement], outline: Outline) -> Iterator[tuple[Statement, bool]]:
    """Each statement that changes the name, and whether it was handed out.

    One that stands more often than in the handout is the student's too, and so is an example that is written again
    in an answer cell.
    """
    left = Counter(outline.handed_out.get(name, ()))
    for statement in found:
        if (node := statement.node) and name in statement.text and name in _names_changed(node, outline.entries):
            places = (True,) if statement.cell.is_answer else (False, True)
            key = next((key for place in places if left[key := _key(node, place)]), None)
            left.subtract([key] if key else [])
            yield statement, key is not None


def examples_of(name: str, found: Sequence[Statement], outline: Outline) -> set[Statement]:
    """The handout's own versions of a function that is to be written."""
    if not outline.handed_out.get(name):
        return set()
    return {statement for statement, is_given in _changing(name, found, outline) if is_given}


def is_started(name: str, found: Sequence[Statement], outline: Outline) -> bool:
    """Does any code of the student's own set or fill it?"""
    own = (statement.node for statement, is_given in _changing(name, found, outline) if not is_given)
    return any(not (isinstance(node, ast.FunctionDef) and outline.is_untouched(node)) for node in own)


def _starts_afresh(node: ast.stmt, name: str) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name == name
    uses = (inner for inner in nodes_within(node) if isinstance(inner, ast.Name) and inner.id == name)
    return not isinstance(node, ast.AugAssign) and not any(isinstance(use.ctx, ast.Load) for use in uses)


def overruling(name: str, found: Sequence[Statement], outline: Outline) -> set[Statement]:
    """What was handed out, and sets the name afresh after the student's last word on it."""
    later = set[Statement]()
    for statement, is_given in _changing(name, found, outline):
        if not is_given:
            later.clear()
        elif statement.node and _starts_afresh(statement.node, name):
            later.add(statement)
    return later
