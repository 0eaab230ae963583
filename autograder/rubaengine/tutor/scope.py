"""What a student's function offers to an edit: its names, what each seems to hold, and its other expressions."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Flag, auto
from typing import Any, NamedTuple

from ..core.rewriting import parts_of

LONGEST_PHRASE = 6  # names and constants


class Holds(Flag):
    NUMBER = auto()
    COLLECTION = auto()
    EITHER = NUMBER | COLLECTION


class Scope(NamedTuple):
    names: Mapping[str, Holds] = {}
    phrases: Sequence[ast.expr] = ()
    constants: Sequence[ast.Constant] = ()
    parameters: Sequence[str] = ()
    statements: Sequence[ast.stmt] = ()  # its simple ones
    arguments: Mapping[str, Any] = {}  # of the failing case
    idle: Sequence[str] = ()  # names that nothing reads
    indexes: Mapping[str, ast.AST] = {}  # by a loop's variable, the list whose places it goes through

    def holds(self, e: ast.expr) -> Holds:
        match e:
            case ast.Name(name):
                return self.names.get(name, Holds.EITHER)
            case ast.Constant(int()) | ast.UnaryOp() | ast.Call(ast.Name("len" | "int" | "sum")):
                return Holds.NUMBER
            case ast.List() | ast.Tuple() | ast.Dict() | ast.ListComp() | ast.Subscript(_, ast.Slice()):
                return Holds.COLLECTION
            case ast.Call(ast.Name("range" | "list" | "sorted")):
                return Holds.COLLECTION
            case ast.BinOp(left, ast.Add(), right):
                return self.holds(left) & self.holds(right) or Holds.EITHER
            case ast.BinOp(_, ast.Sub() | ast.FloorDiv() | ast.Mod()):
                return Holds.NUMBER
        return Holds.EITHER

    def holding(self, kind: Holds) -> list[str]:
        return [name for name, own in self.names.items() if own & kind]


def is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def distinct(nodes: Iterable[Any]) -> list[Any]:
    return list({ast.dump(node): node for node in nodes}.values())


def _own_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """In the order of the text, without what its nested functions hold."""
    waiting: list[ast.AST] = [*reversed(function.body), function.args]
    while waiting:
        if not is_docstring(node := waiting.pop()):
            yield node
            waiting += () if isinstance(node, ast.FunctionDef) else reversed(list(ast.iter_child_nodes(node)))


def _signs(node: ast.AST) -> Iterator[tuple[ast.expr, Holds]]:
    match node:
        case ast.Subscript(value, index):
            yield from ((value, Holds.COLLECTION), (index, Holds.NUMBER))
        case ast.Attribute(value) | ast.Call(ast.Name("len"), [value]) | ast.Compare(_, [ast.In()], [value]):
            yield value, Holds.COLLECTION
        case ast.Call(ast.Name("range"), limits):
            yield from ((limit, Holds.NUMBER) for limit in limits)
        case ast.For(target, ast.Call(ast.Name("range"))):
            yield target, Holds.NUMBER
        case ast.For(_, source):
            yield source, Holds.COLLECTION
        case ast.BinOp(left, ast.Sub(), right) | ast.Compare(
            left, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [right]
        ):
            yield from ((left, Holds.NUMBER), (right, Holds.NUMBER))
        case ast.BinOp(left, _, value) | ast.Assign([left], value) if Scope().holds(value) != Holds.EITHER:
            yield left, Scope().holds(value)


def _is_phrase(node: ast.AST) -> bool:
    usable = isinstance(node, ast.BinOp | ast.Call) or (isinstance(node, ast.Subscript) and type(node.ctx) is ast.Load)
    return usable and sum(isinstance(each, ast.Name | ast.Constant) for each in ast.walk(node)) <= LONGEST_PHRASE


def scope_of(function: ast.FunctionDef, outer: Scope) -> Scope:
    nodes, seen = list(_own_nodes(function)), dict[str, Holds]()
    for e, kind in (sign for node in ast.walk(function) for sign in _signs(node)):
        if isinstance(e, ast.Name):
            seen[e.id] = seen.get(e.id, kind) | kind
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    # Of the outer function's names, its parameters and whatever is used here; the rest are its working.
    outside = {name: kind for name, kind in outer.names.items() if name in used or name in outer.parameters}
    own = {name: seen.get(name, Holds.EITHER) for name in names}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and len(str(node.value)) < 12]
    phrases, parameters = distinct(filter(_is_phrase, nodes)), [argument.arg for argument in function.args.args]
    simple = distinct(node for node in nodes if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr))
    constants = distinct([*constants, *outer.constants])
    read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    counters = {getattr(node.target, "id", "") for node in nodes if isinstance(node, ast.For)}
    idle = [name for name in own if name not in read | counters]
    indexes = {
        getattr(loop.target, "id", ""): parts["e"]
        for loop in nodes
        if isinstance(loop, ast.For)
        for node in ast.walk(loop.iter)
        if (parts := parts_of(node, "len(e)"))
    }
    return Scope(own | outside | own, phrases, constants, parameters, simple, outer.arguments, idle, indexes)
