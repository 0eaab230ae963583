"""Has a test's `assert a == b` keep both of its sides, so that a failure can show them."""

import ast
from types import TracebackType
from typing import Any

from ..core.judging import shown
from ..core.plain import plain

SIDES = "ruba_sides_"  # a variable of the test's, from just before the assert until it has passed
_KEEPING = f"{SIDES} = 0, 0, 0, 0\nassert {SIDES}[0] == {SIDES}[1]\ndel {SIDES}"


class KeepSides(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> Any:
        if not isinstance(node.test, ast.Compare) or len(node.test.ops) > 1:
            return node
        made: list[Any] = ast.parse(_KEEPING).body
        for each in (inner for statement in made for inner in ast.walk(statement)):
            ast.copy_location(each, node)
        keep, test, _ = made
        keep.value.elts[2].value, keep.value.elts[3].value = node.lineno, node.end_lineno
        keep.value.elts[:2] = node.test.left, node.test.comparators[0]
        test.test.ops, test.msg = node.test.ops, node.msg
        return made


def sides_at(last: TracebackType) -> tuple[str, ...]:
    """Of the assert that failed there, if it kept them."""
    kept = last.tb_frame.f_locals.get(SIDES)
    if type(kept) is not tuple or len(kept) != 4 or last.tb_lineno not in range(kept[2], kept[3] + 1):
        return ()
    return tuple(shown(plain(side), 1000) for side in kept[:2])
