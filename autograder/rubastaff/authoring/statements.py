"""What the statements of a source notebook define, use and need."""

import ast
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from rubaengine.core.exercise import HIDDEN
from rubaengine.core.kit import KIT
from rubaengine.core.syntax import nodes_within, outside_names
from rubaengine.reading.document import Cell
from rubaengine.reading.statements import Statement, statements


def statements_in(source: str) -> list[Statement]:
    return statements(Cell("code", source, ""), [])


def nodes_in(source: str) -> list[ast.stmt]:
    """Without what cannot be read."""
    return [statement.node for statement in statements_in(source) if statement.node]


@lru_cache(maxsize=2048)  # each test cell asks again about all that is above it
def names_bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import(names) | ast.ImportFrom(_, names):
            return [alias.asname or alias.name.partition(".")[0] for alias in names]
    return [name.id for name in nodes_within(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]


def names_used(nodes: Iterable[ast.stmt]) -> set[str]:
    """That these statements do not set themselves."""
    function = ast.parse("def f(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = list(nodes)
    return outside_names(function) - {name for node in function.body for name in names_bound(node)}


@lru_cache(maxsize=2048)
def _names_filled(node: ast.stmt) -> set[str]:
    """As by `names.append(x)` or `ages[name] = x`."""
    found = set()
    for inner in () if isinstance(node, ast.FunctionDef | ast.ClassDef) else nodes_within(node):
        match inner:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) | ast.Subscript(ast.Name(name), _, ast.Store()):
                found.add(name)
    return found


def imports_the_kit(node: ast.stmt) -> bool:
    match node:
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            return module.partition(".")[0] in KIT
    return False


def making(wanted: Collection[str], earlier: Sequence[ast.stmt], supplied: Collection[str]) -> list[ast.stmt]:
    """The statements that give these names the values that they have after `earlier`, in order."""
    needed, chosen = set(wanted).difference(supplied), list[ast.stmt]()
    for node in reversed(earlier):
        if not imports_the_kit(node) and needed & {*names_bound(node), *_names_filled(node)}:
            chosen.append(node)
            if isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
                needed -= set(names_bound(node))
            loaded = {n.id for n in nodes_within(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
            needed |= (names_used([node]) if isinstance(node, ast.FunctionDef) else loaded).difference(supplied)
    return chosen[::-1]


def check_called(node: ast.stmt | None) -> tuple[str, str] | None:
    """The exercise and the part."""
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name), *rest], keywords)):
            parts = [*rest, *(keyword.value for keyword in keywords)]
            if all(isinstance(part, ast.Constant) for part in parts):
                return name, next((str(part.value) for part in parts if isinstance(part, ast.Constant)), "")
        case ast.Expr(ast.Call(ast.Name("check_hidden"), [_, ast.Constant(str(name))])):
            return name, HIDDEN
    return None


def own_lines(text: str) -> list[ast.stmt]:
    def is_plumbing(node: ast.stmt) -> bool:
        imported = isinstance(node, ast.ImportFrom) and node.names[0].name in ("check", "check_hidden", "checkFile")
        return imported or isinstance(node, ast.Pass) or check_called(node) is not None

    return [node for node in nodes_in(text) if not is_plumbing(node)]
