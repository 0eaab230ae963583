"""Why a function gave None, as far as its syntax shows."""

import ast
from collections.abc import Iterator, Sequence

GIVE_NONE = {"append", "extend", "insert", "remove", "reverse", "sort", "clear", "update", "add", "discard", "print"}


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield child
            yield from _own_nodes(child)


def always_leaves(block: Sequence[ast.stmt]) -> bool:
    def leaves(node: ast.stmt) -> bool:
        match node:
            case ast.If(_, body, orelse):
                return always_leaves(body) and always_leaves(orelse)
            case ast.While(ast.Constant(True)):
                return not any(isinstance(inner, ast.Break) for inner in _own_nodes(node))
            case ast.Try(body, handlers, orelse):
                return always_leaves([*body, *orelse]) and all(always_leaves(each.body) for each in handlers)
            case ast.With(_, body):
                return always_leaves(body)
        return isinstance(node, ast.Return | ast.Raise)

    return any(map(leaves, block))


def _giving_none(value: ast.expr | None) -> str:
    match value:
        case ast.Call(ast.Attribute(_, name) | ast.Name("print" as name)) if name in GIVE_NONE:
            return name
    return ""


def why_none(function: ast.FunctionDef) -> str | None:
    """The question to ask. None where a way through it may simply lack a return."""
    nodes = list(_own_nodes(function))
    returned = [node.value for node in nodes if isinstance(node, ast.Return)]
    names = {value.id for value in returned if isinstance(value, ast.Name)}
    assignments = (node for node in nodes if isinstance(node, ast.Assign))
    kept = [node.value for node in assignments if any(getattr(target, "id", "") in names for target in node.targets)]
    if call := next(filter(None, map(_giving_none, [*returned, *kept])), ""):
        return f"{call}(...) does its work, but its own value is None. Is that value what you return?"
    if always_leaves(function.body) and all(returned):
        return "It did reach a return. What is the value that stands after it, and where does that come from?"
    return None
