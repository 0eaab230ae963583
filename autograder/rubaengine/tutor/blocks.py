"""Small edits of a block of statements: one is dropped, moved, indented, of another kind, or missing."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

from .expressions import OPERATORS, changed, conditions, filled, others, renamed
from .scope import Holds, Scope

Block = list[ast.stmt]
Change = tuple[ast.stmt, Block]  # the statement to look at, and the whole block afterwards
USUAL_VALUES = "True", "False", "0", "[]"
JUMPS = "break", "continue", "pass", "return"


def last_block(node: ast.stmt) -> str:
    """The field of the statements that stand just above whatever follows this one."""
    return next((field for field in ("orelse", "body") if getattr(node, field, None)), "")


def _in_another_form(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    def as_call(template: str, **parts: Any) -> ast.stmt:
        return ast.copy_location(ast.Expr(filled(template, node, **parts)), node)

    match node:
        case ast.If(test, body, orelse):
            yield [ast.copy_location(ast.While(test, body, orelse), node)]
            yield body
            if orelse:
                yield [changed(node, body=orelse, orelse=body)]
        case ast.While(test, body, orelse):
            yield [ast.copy_location(ast.If(test, body, orelse), node)]
        case ast.For(body=[ast.For() as inner]):
            yield [changed(inner, body=[changed(node, body=inner.body)])]
        case ast.Break() | ast.Continue() | ast.Pass() | ast.Return(None):
            yield from ([filled(jump, node)] for jump in JUMPS)
            yield from ([filled("return n", node, n=name)] for name in scope.names)
        case ast.Return(ast.expr() as value):
            yield from ([as_call("print(e)", e=value)], [as_call("e", e=value)], [filled("continue", node)])
            yield from ([filled("n = e", node, n=name, e=value)] for name in scope.names)
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield [filled("return e", node, e=value)]
        case ast.Expr(ast.Attribute() | ast.Name() as uncalled):
            yield [as_call("e()", e=uncalled)]
        case ast.Expr(value):
            yield [filled("return e", node, e=value)]
            yield from ([filled("n = e", node, n=name, e=value)] for name in scope.names)
        case ast.Assign([target], value):
            yield from ([as_call("e", e=value)], [filled("return e", node, e=value)])
            if isinstance(target, ast.Name | ast.Subscript):
                place = changed(target, ctx=ast.Load())
                yield [ast.copy_location(ast.AugAssign(target, ast.Add(), value), node)]
                yield from ([filled("n[:] = e", node, n=place, e=value)], [as_call("n.append(e)", n=place, e=value)])
                if isinstance(value, ast.Compare | ast.BoolOp | ast.Call | ast.UnaryOp):  # a flag that forgets
                    both = (filled(form, node, n=place, e=value) for form in ("n and e", "n or e"))
                    yield from ([changed(node, value=each)] for each in both)
        case ast.AugAssign(target, operator, value):
            yield [ast.copy_location(ast.Assign([target], value), node)]
            yield from ([changed(node, op=other())] for other in others(type(operator), OPERATORS))
            place = changed(target, ctx=ast.Load())
            yield [ast.copy_location(ast.Assign([target], filled("n + e", node, n=place, e=value)), node)]


def _indented(above: Any, moved: Block) -> Iterator[ast.stmt]:
    """`above`, with statements added to its end at each depth in turn."""
    if not isinstance(above, ast.FunctionDef) and (field := last_block(above)):
        *start, last = getattr(above, field)
        yield changed(above, **{field: [*start, last, *moved]})
        yield from (changed(above, **{field: [*start, deeper]}) for deeper in _indented(last, moved))


def _dedented(node: Any) -> Iterator[tuple[ast.stmt, Block]]:
    """`node` without some of its last statements, and those."""
    if not isinstance(node, ast.FunctionDef) and (field := last_block(node)):
        body = getattr(node, field)
        for cut in range(len(body) - 1, 0 if field == "body" else -1, -1):
            yield changed(node, **{field: body[:cut]}), body[cut:]
        yield from ((changed(node, **{field: [*body[:-1], rest]}), out) for rest, out in _dedented(body[-1]))


def small_changes(block: Block, scope: Scope) -> Iterator[Change]:
    for n, node in enumerate(block):
        before, after = block[:n], block[n + 1 :]
        yield from ((out[0], [*before, rest, *out, *after]) for rest, out in _dedented(node))
        for count in dict.fromkeys((0, len(after))) if before else ():
            moved = [node, *after[:count]]
            yield from ((node, [*before[:-1], above, *after[count:]]) for above in _indented(before[-1], moved))
        yield node, [*before, *after] or [filled("pass", node)]
        yield from ((node, [*before, *form, *after]) for form in _in_another_form(node, scope))
        if before and isinstance(above := before[-1], ast.If | ast.Try) and last_block(above) != "body":
            yield node, [*before[:-1], changed(above, body=[*above.body, node]), *after]
        if isinstance(node, ast.If) and not node.orelse and after:
            yield after[0], [*before, changed(node, orelse=after[:1]), *after[1:]]
            if isinstance(second := after[0], ast.If):
                yield second, [*before, changed(node, orelse=second.body), *after[1:]]


def _simple(block: Block) -> Iterator[tuple[int, ast.stmt]]:
    return ((n, node) for n, node in enumerate(block) if not isinstance(node, ast.FunctionDef))


def moves(block: Block, scope: Scope) -> Iterator[Change]:
    """Within the block, and between it and the start of a loop or branch in it."""
    for n, node in _simple(block):
        rest = block[:n] + block[n + 1 :]
        yield from ((node, [*rest[:m], node, *rest[m:]]) for m in range(len(block)) if abs(m - n) > 1)
        for m, other in enumerate(rest):
            if isinstance(other, ast.For | ast.While | ast.If | ast.Try):
                yield node, [*rest[:m], changed(other, body=[node, *other.body]), *rest[m + 1 :]]
        body: Block = getattr(node, "body", [])
        for m, inner in _simple(body if body[1:] else []):
            yield inner, [*block[:n], inner, changed(node, body=body[:m] + body[m + 1 :]), *block[n + 1 :]]


def renamings(block: Block, scope: Scope) -> Iterator[Change]:
    """The same wrong name several times, in one statement or in a few in a row."""
    for count, (n, node) in product((1, 2, 3), _simple(block)):
        reads = [Counter(_reads(each)) for each in block[n : n + count]]
        for old in (name for name in names_in(node) if name in scope.names and all(name in each for each in reads)):
            is_repeated = len(reads) == count and sum(each[old] for each in reads) > 1
            for new in scope.holding(scope.names[old]) if is_repeated else ():
                yield node, [*block[:n], *renamed(block[n : n + count], old, new), *block[n + count :]]


def _reads(node: ast.stmt) -> Iterator[str]:
    return (name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load))


def remembering(parent: ast.AST, block: Block, scope: Scope) -> Iterator[Change]:
    """A branch does not set a flag, or one of the two names that it compared."""
    if isinstance(parent, ast.If):
        last, compared = block[-1], [name for name in names_in(parent) if name in scope.names]
        flags = [each for each in scope.statements if isinstance(getattr(getattr(each, "value", 0), "value", 0), bool)]
        kept = [filled("n = e", last, n=n, e=e) for n, e in permutations(compared, 2) if len(compared) == 2]
        yield from ((last, [*block, other]) for other in (*flags, *kept))


def assignments(block: Block, scope: Scope) -> Iterator[Change]:
    """That are missing at the block's end."""
    last = block[-1]
    for name in scope.names:
        values = [
            *(other for other in scope.holding(scope.names[name]) if other != name),
            *(filled(v, last) for v in USUAL_VALUES),
        ]
        yield from ((last, [*block, filled("n = e", last, n=name, e=value)]) for value in values)


def jumps(block: Block, scope: Scope) -> Iterator[Change]:
    """That are missing at the block's end."""
    last = block[-1]
    yield from ((last, [*block, filled(jump, last)]) for jump in ("continue", "break"))


def insertions(block: Block, scope: Scope) -> Iterator[Change]:
    """A return, a count, or a statement that the student has written elsewhere."""
    last = block[-1]
    yield from ((last, [*block, filled("return n", last, n=name)]) for name in scope.names)
    for n, node in reversed(list(enumerate(block))):
        counters = [name for name in names_in(node) if name in scope.holding(Holds.NUMBER)]
        steps = [filled(form, node, n=name) for name in counters for form in ("n += 1", "n -= 1")]
        yield from ((node, [*block[: n + 1], other, *block[n + 1 :]]) for other in (*scope.statements, *steps))


def names_in(node: ast.stmt) -> list[str]:
    """In its first line."""
    inside = [value for field, value in ast.iter_fields(node) if isinstance(value, ast.expr)]
    inside += getattr(node, "targets", [])
    return list(dict.fromkeys(name.id for part in inside for name in ast.walk(part) if isinstance(name, ast.Name)))


def _with_a_clause(block: Block, scope: Scope, with_other_names: bool) -> Iterator[Change]:
    for n, node in enumerate(block):
        if isinstance(node, ast.If | ast.While):
            for clause in conditions(names_in(node), scope, node, with_other_names):
                tests = (filled(form, node, e=node.test, n=clause) for form in ("n and e", "n or e"))
                yield from ((node, [*block[:n], changed(node, test=test), *block[n + 1 :]]) for test in tests)


def bounds(block: Block, scope: Scope) -> Iterator[Change]:
    """A condition with one more clause, on zero or on an empty list."""
    return _with_a_clause(block, scope, with_other_names=False)


def clauses(block: Block, scope: Scope) -> Iterator[Change]:
    return _with_a_clause(block, scope, with_other_names=True)


def guards(block: Block, scope: Scope) -> Iterator[Change]:
    """A statement under a condition."""
    for n, node in enumerate(block):
        if not last_block(node):
            for clause in (each for other in (False, True) for each in conditions(names_in(node), scope, node, other)):
                yield node, [*block[:n], ast.copy_location(ast.If(clause, [node], []), node), *block[n + 1 :]]
