"""Small edits of a block of statements: one is dropped, moved, indented, of another kind, or missing."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations, product
from typing import Any

from ..checking.naming.returning import always_leaves
from ..checking.naming.slips import is_a_start
from ..core.rewriting import as_statement, changed, filled, parts_of
from ..core.syntax import nodes_within, statements_within
from .cures import cured
from .expressions import OPERATORS, conditions, others, renamed
from .scope import Holds, Scope, distinct

Block = list[ast.stmt]
Change = tuple[ast.stmt, Block]  # the statement to look at, and the whole block afterwards
USUAL_VALUES = "True", "False", "0", "[]"
KEPT_FLAGS = "n = n and e", "n = n or e"  # for a flag that forgets the turns before
JUMPS = "break", "continue", "pass", "return"


def last_block(node: ast.stmt) -> str:
    """The field of the statements that stand just above whatever follows this one."""
    return next((field for field in ("orelse", "body") if getattr(node, field, None)), "")


def in_a_usual_form(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    match node:
        case ast.If(test, body, []):
            yield [ast.copy_location(ast.While(test, body, []), node)]
        case ast.For(body=[ast.For() as inner]):
            yield [changed(inner, body=[changed(node, body=inner.body)])]
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield [filled("return e", node, e=value)]
        case ast.Assign([ast.Name(name) as target], value):
            yield [filled("n += e", node, n=target, e=value)]
            yield from [[filled("n[:] = e", node, n=target, e=value)]] if name in scope.parameters else ()
            if isinstance(value, ast.Compare | ast.BoolOp):
                yield from ([filled(form, node, n=target, e=value)] for form in KEPT_FLAGS)
        case ast.Assign([ast.Subscript() as target], value):
            yield [filled("n += e", node, n=target, e=value)]


def in_another_form(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    def alone(template: str, **parts: Any) -> Block:
        return [as_statement(filled(template, node, **parts))]

    yield from ([as_statement(each)] for each in cured(node, likely=False))
    match node:
        case ast.If(_, body, orelse):
            yield body
            if orelse:
                yield from ([changed(node, body=orelse, orelse=body)], [changed(node, orelse=[])])
        case ast.While(test, body, orelse):
            yield [ast.copy_location(ast.If(test, body, orelse), node)]
        case ast.Break() | ast.Continue() | ast.Pass() | ast.Return(None):
            yield from map(alone, JUMPS)
            yield from (alone("return n", n=name) for name in scope.names)
        case ast.Return(ast.expr() as value):
            yield from (alone(form, e=value) for form in ("print(e)", "e", "continue"))
            yield from (alone("n = e", n=name, e=value) for name in scope.names)
        case ast.Expr(ast.Attribute() | ast.Name() as uncalled):
            yield alone("e()", e=uncalled)
        case ast.Expr(ast.Call(ast.Name("print"))):
            pass
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as row, "clear"))):
            yield alone("n = []", n=row)
        case ast.Expr(value):
            yield alone("return e", e=value)
            yield from [alone("e[n] = f(e[n])", **parts)] if (parts := parts_of(value, "f(e[n])")) else ()
            yield from (alone("n = e", n=name, e=value) for name in scope.names)
        case ast.For(_, ast.Name() as row):
            yield [changed(node, iter=filled("e[1:]", row, e=row))]
        case ast.Assign([target], value):
            yield from (alone(form, e=value) for form in ("e", "return e"))
            if any(parts_of(each, "int(e)") for each in nodes_within(value)):
                yield [changed(filled("try: pass\nexcept ValueError: continue", node), body=[node])]
            if isinstance(target, ast.Name | ast.Subscript):
                yield from (alone(form, n=target, e=value) for form in ("n[:] = e", "n.append(e)"))
                if isinstance(value, ast.Name | ast.Subscript):
                    yield alone("e = n", n=target, e=value)
                if parts_of(value, "0") is not None:  # a best so far, which should start as the first item
                    yield from (alone("n = e[0]", n=target, e=name) for name in scope.holding(Holds.COLLECTION))
                if isinstance(value, ast.Compare | ast.BoolOp | ast.Call | ast.UnaryOp):
                    yield from (alone(form, n=target, e=value) for form in KEPT_FLAGS)
        case ast.AugAssign(target, operator, value):
            yield from (alone(form, n=target, e=value) for form in ("n = e", "n = n + e"))
            yield from ([changed(node, op=other())] for other in others(type(operator), OPERATORS))


def other_results(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        yield from ([filled("return n", node, n=name)] for name in scope.names if name not in scope.parameters)


def repetitions(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    """One pass, where it takes a pass for each item."""
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Call):
        for name in (name for name in names_in(node) if scope.names.get(name) == Holds.COLLECTION):
            yield [changed(filled("for _ in n[:]: pass", node, n=name), body=[node])]


def early_ends(node: ast.stmt, scope: Scope) -> Iterator[Block]:
    """Before a statement that cannot do with an empty argument."""
    for name in (name for name in scope.parameters if scope.names[name] & Holds.COLLECTION and name in names_in(node)):
        for value in ("None", "0", "[]", "''", "False", "True", "-1"):
            yield [filled("if len(n) == 0: return e", node, n=name, e=filled(value, node)), node]


def first_values(block: Block, scope: Scope) -> Iterator[Change]:
    """For a name that is added to, but never started."""
    if any(isinstance(node, ast.Return) for node in block):
        grown = (each for node in block for each in ast.walk(node) if isinstance(each, ast.AugAssign))
        for node in (each for each in grown if isinstance(each.target, ast.Name)):
            yield from ((node, [filled(f"n = {v}", node, n=node.target), *block]) for v in ("0", "1", "[]", "''"))


def last_returns(block: Block, scope: Scope) -> Iterator[Change]:
    """That a function lacks at its end."""
    if not always_leaves(block):
        last, rows = block[-1], scope.holding(Holds.COLLECTION)
        values = *scope.names, *(f"len({name})" for name in rows), "0", "-1", "True", "False"
        yield from ((last, [*block, filled(f"return {value}", last)]) for value in values)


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


def indentations(block: Block, scope: Scope) -> Iterator[Change]:
    for n, node in enumerate(block):
        before, after = block[:n], block[n + 1 :]
        yield from ((out[0], [*before, rest, *out, *after]) for rest, out in _dedented(node))
        for count in dict.fromkeys((0, len(after))) if before else ():
            moved = [node, *after[:count]]
            yield from ((node, [*before[:-1], above, *after[count:]]) for above in _indented(before[-1], moved))


def one_for_one(forms: Callable[[ast.stmt, Scope], Iterable[Block]], block: Block, scope: Scope) -> Iterator[Change]:
    for n, node in enumerate(block):
        yield from ((node, [*block[:n], *form, *block[n + 1 :]]) for form in forms(node, scope))


def removals(block: Block, scope: Scope) -> Iterator[Change]:
    return one_for_one(lambda node, scope: [[filled("pass", node)]], block, scope)


def branchings(block: Block, scope: Scope) -> Iterator[Change]:
    """What follows an `if` belongs under it, or under its else."""
    for n, node in enumerate(block):
        before, after = block[:n], block[n + 1 :]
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
    """A branch does not set a flag, start something again, or keep one of the two things that it compared."""
    if isinstance(parent, ast.If):
        last, compared = block[-1], [name for name in names_in(parent) if name in scope.names]
        starts = [each for each in scope.statements if is_a_start(each)]
        kept = [filled("n = e", last, n=n, e=e) for n, e in permutations(compared, 2) if len(compared) == 2]
        match parent.test:
            case ast.Compare(ast.Call() | ast.Subscript() as new, _, [ast.Name() as best]):
                kept.append(filled("n = e", last, n=best, e=new))
        yield from ((last, [*block, other]) for other in (*starts, *kept))


def next_turns(parent: ast.AST, block: Block, scope: Scope) -> Iterator[Change]:
    """A while loop does not move on."""
    if isinstance(parent, ast.While):
        uses = [node for node in nodes_within(parent.test) if isinstance(node, ast.Compare)]
        indexes = [node.slice for node in nodes_within(parent) if isinstance(node, ast.Subscript)]
        used = {getattr(node, "id", "") for use in (*uses, *indexes) for node in nodes_within(use)}
        last, numbers = block[-1], [name for name in scope.holding(Holds.NUMBER) if name in used]
        for name, form in product(numbers, ("n += 1", "n -= 1")):
            yield last, [*block, filled(form, last, n=name)]


def loose_ends(block: Block, scope: Scope) -> Iterator[Change]:
    """What is left when a loop ends: its last piece of work, or the rest of a list. Or a list's second start."""
    for n, loop in enumerate(block):
        if isinstance(loop, ast.For | ast.While):
            branches = (each for each in statements_within(loop) if isinstance(each, ast.If))
            inside = [each for branch in branches for each in (*branch.body, *branch.orelse) if not last_block(each)]
            for other in (*inside, *_leftovers(loop, scope)):
                yield loop, [*block[: n + 1], other, *block[n + 1 :]]
        if isinstance(loop, ast.For | ast.While) and n:
            for start in (each for each in block[: n - 1] if is_a_start(each)):
                yield block[n - 1], [*block[:n], start, *block[n:]]


def _leftovers(loop: ast.For | ast.While, scope: Scope) -> Iterator[ast.stmt]:
    if isinstance(loop, ast.While):
        nodes = nodes_within(loop)
        rests = [filled("e[n:]", loop, **parts) for node in nodes if (parts := parts_of(node, "n < len(e)"))]
        rests = rests or [filled("e", loop, e=name) for name in names_in(loop) if name in scope.names]
        piles = distinct(parts["e"] for node in nodes if (parts := parts_of(node, "e.append(n)")))
        both = [filled("e + n", loop, e=rests[0], n=rests[1])] if len(rests) == 2 else []
        for pile, rest in product(piles, (*both, *rests)):
            yield as_statement(filled("n.extend(e)", loop, n=pile, e=rest))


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
    """An early return, a count, or a statement that the student has written elsewhere."""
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
