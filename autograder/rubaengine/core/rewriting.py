"""Makes changed copies of syntax trees. What is unchanged is shared, and every line keeps its number."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

Swaps = Mapping[ast.AST, Any]  # for a statement, a list of statements; for anything else, one node


def changed(node: Any, **fields: object) -> Any:
    kind: Any = type(node)
    new = kind.__new__(kind)  # several times as fast as copy.copy
    vars(new).update(vars(node), **fields)
    return new


def swapped(node: Any, swaps: Swaps) -> Any:
    if isinstance(node, list):
        each = (swapped(child, swaps) for child in node)
        return [one for new in each for one in (new if isinstance(new, list) else [new])]
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    if node in swaps:
        return swaps[node]
    return changed(node, **{field: swapped(value, swaps) for field, value in ast.iter_fields(node)})


@lru_cache(maxsize=512)
def parsed(template: str) -> ast.AST:
    [statement] = ast.parse(template).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def _used_as(part: Any, context: ast.expr_context) -> Any:
    return part if isinstance(context, type(getattr(part, "ctx", context))) else changed(part, ctx=context)


def filled(template: str, like: ast.AST, **parts: ast.AST | str) -> Any:
    """The template's syntax, with these parts for its names, and at the same line as `like`."""
    place = {name: getattr(like, name, None) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")}

    def build(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(build, node))
        if isinstance(node, ast.Name) and node.id in parts:
            part = parts[node.id]
            return changed(node, id=part, **place) if isinstance(part, str) else _used_as(part, node.ctx)
        if isinstance(node, ast.AST) and node._fields:
            return changed(node, **{name: build(value) for name, value in ast.iter_fields(node)}, **place)
        return node

    return build(parsed(template))


def as_statement(node: Any) -> ast.stmt:
    return node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)


def same(one: ast.AST, other: ast.AST) -> bool:
    return type(one) is type(other) and ast.unparse(one) == ast.unparse(other)


def parts_of(node: ast.AST, template: str) -> dict[str, ast.AST] | None:
    """The reverse of `filled`, where each name of one letter stands for any expression. None if it does not fit."""
    parts: dict[str, ast.AST] = {}

    def fits(own: Any, wanted: Any) -> bool:
        if isinstance(wanted, ast.Name) and len(wanted.id) == 1:
            if not isinstance(own, ast.expr) or isinstance(own, ast.Slice):
                return False
            return parts.setdefault(wanted.id, own) is own or same(parts[wanted.id], own)
        if type(own) is not type(wanted):
            return False
        if isinstance(wanted, list):
            return len(own) == len(wanted) and all(map(fits, own, wanted))
        if isinstance(wanted, ast.AST):
            return all(name == "ctx" or fits(getattr(own, name, None), v) for name, v in ast.iter_fields(wanted))
        return bool(own == wanted)

    return parts if fits(node, parsed(template)) else None
