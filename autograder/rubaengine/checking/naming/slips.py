"""Reads code for the slips that beginners make. Each comes with a cure, by which it can be put to the test."""

import ast
import builtins
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from ...core.results import Mistake
from ...core.rewriting import Swaps, as_statement, changed, filled, parts_of, same
from ...core.syntax import nodes_within
from .returning import GIVE_NONE, always_leaves

MISTAKES = {
    "list-compared-with-number": Mistake(
        "A whole list or text is compared with a number.", "Do you mean its length, or one of its items?"
    ),
    "square-brackets-on-call": Mistake(
        "A function or a method is followed by [ ].", "Which brackets call something, and which pick out an item?"
    ),
    "round-brackets-on-index": Mistake(
        "A list, text or dictionary is followed by ( ).", "Which brackets call something, and which pick out an item?"
    ),
    "sum-inside-len": Mistake(
        "Something is added or taken away inside the brackets of len.", "Is that meant for the list, or for its length?"
    ),
    "adds-an-items-parts": Mistake(
        "One item is added with +, += or extend, which expect a list.", "What adds just one item, whole?"
    ),
    "swap-overwrites": Mistake(
        "A swap overwrites one of its two values before it is used.", "After its first line, where is the old value?"
    ),
    "swaps-copies": Mistake(
        "Two names are swapped, but the list that their values came from is not.", "What has to stand left of the =?"
    ),
    "changed-while-looped": Mistake(
        "A list is changed while a loop goes through it.",
        "When an item is taken out or put in, the others move. Which does the loop see next?",
    ),
    "return-in-loop": Mistake(
        "A return ends a loop in its very first turn.", "Can the answer be known before the loop is over?"
    ),
    "none-of-a-method": Mistake(
        "A method that changes a list is used for its value, which is None.",
        "append, sort and reverse change the list itself. Is there anything to keep?",
    ),
    "compares-not-assigns": Mistake("A line compares with ==, and so changes nothing.", "How do = and == differ?"),
    "result-not-kept": Mistake(
        "A line works out a new value, and then nothing keeps it.", "Which name should hold it afterwards?"
    ),
    "never-called": Mistake("A function or a method is named, but not called.", "What has to follow its name?"),
    "or-without-comparison": Mistake(
        "One side of an `or` is a bare value, so the condition is always true.",
        "Each side has to be a whole comparison. What is that value to be compared with?",
    ),
    "equals-plus": Mistake("=+ and =- only assign, and do not count.", "In which order do the two signs go?"),
    "restarts-in-loop": Mistake(
        "A list or a total is started afresh in every turn of a loop.", "How often should it be started?"
    ),
    "not-restarted": Mistake(
        "Something is set only once, before a loop, but each turn needs it afresh.",
        "What does it still hold when the second turn begins?",
    ),
    "second-name": Mistake(
        "`a = b` gives one list a second name, and makes no copy.", "What makes a new list with the same items?"
    ),
    "item-as-index": Mistake(
        "A loop gives the items themselves, but they are used as indexes.", "What does the loop's variable hold?"
    ),
    "missing-f": Mistake("A text has braces, but no f before it.", "What makes Python fill the braces in?"),
}
RESIZING = {"append", "extend", "insert", "remove", "pop"}
GIVE_NEW = {"lower", "upper", "strip", "replace", "split", "title", "capitalize", "sorted", "int", "str", "list"}
METHODS = RESIZING | GIVE_NONE | GIVE_NEW | {"index", "count", "copy", "keys", "values", "items", "isdigit", "get"}
Loop = ast.For | ast.While


class Slip(NamedTuple):
    mistake: str
    line: int
    cure: Swaps
    is_sure: bool = True  # is it a fault whenever it makes a difference? Others may be meant.


class Known(NamedTuple):
    """Of one function."""

    rows: frozenset[str]  # the names of lists, tuples and texts
    names: frozenset[str]  # all its own
    called: Collection[ast.AST]  # what is followed by brackets, or passed on as a key


def _is_a_row(e: ast.expr, rows: frozenset[str]) -> bool:
    match e:
        case ast.Name(name) | ast.Call(ast.Attribute(ast.Name(name), "copy")):
            return name in rows
        case ast.Call(ast.Name("list" | "sorted")) | ast.Subscript(_, ast.Slice()):
            return True
    return isinstance(e, ast.List | ast.ListComp)


def _known(function: ast.FunctionDef, arguments: Mapping[str, Any]) -> Known:
    nodes, parameters = nodes_within(function), [each.arg for each in function.args.args]
    rows = frozenset(name for name in parameters if isinstance(arguments.get(name), list | tuple | str))
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if _is_a_row(value, rows):
                rows |= {name}
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    called |= {node.value for node in nodes if isinstance(node, ast.Subscript | ast.keyword)}
    return Known(rows, frozenset({*stored, *parameters}), called)


def _is_a_number(e: ast.expr) -> bool:
    return (isinstance(e, ast.Constant) and type(e.value) is int) or parts_of(e, "len(e)") is not None


def _in_an_expression(e: ast.expr, known: Known) -> Iterator[tuple[str, ast.expr]]:
    match e:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            if _is_a_row(left, known.rows) and _is_a_number(right):
                yield "list-compared-with-number", changed(e, left=filled("len(e)", e, e=left))
        case ast.Subscript(ast.Attribute(_, name) | ast.Name("len" | "range" | "print" as name) as called, index):
            if name in (*METHODS, "len", "range") and name not in known.names and not isinstance(index, ast.Slice):
                given = index.elts if isinstance(index, ast.Tuple) and name != "append" else [index]
                yield "square-brackets-on-call", changed(filled("e()", e, e=called), args=given)
        case ast.Call(ast.Name("len"), [ast.BinOp(inner, ast.Add() | ast.Sub(), ast.Constant(int())) as whole]):
            yield "sum-inside-len", changed(whole, left=changed(e, args=[inner]))
        case ast.Call(ast.Name(name) as row, [index]) if name in known.names and name not in vars(builtins):
            yield "round-brackets-on-index", filled("e[n]", e, e=row, n=index)
        case ast.Attribute(ast.Name(own), name, ast.Load()) if name in METHODS and e not in known.called:
            yield from [("never-called", filled("e()", e, e=e))] if own in known.names - {"self"} else ()
        case ast.BoolOp(ast.Or(), [ast.Compare(_, [ast.Eq()]) as first, *rest]):
            if any(isinstance(each, ast.Constant) and each.value for each in rest):
                rest = [changed(first, comparators=[v]) if isinstance(v, ast.Constant) else v for v in rest]
                yield "or-without-comparison", changed(e, values=[first, *rest])
        case ast.Constant(str(text)) if any(f"{{{name}" in text for name in known.names) and "}" in text:
            with suppress(SyntaxError):
                yield "missing-f", filled(f"f{text!r}", e)


def _in_a_statement(node: ast.stmt, known: Known) -> Iterator[tuple[str, list[ast.stmt]]]:
    match node:
        case ast.Assign([target], ast.Call(ast.Attribute(row, name)) as call) if name in GIVE_NONE:
            yield "none-of-a-method", [as_statement(call), filled("n = e", node, n=target, e=row)]
        case ast.Return(ast.Call(ast.Attribute(row, name)) as call) if name in GIVE_NONE:
            yield "none-of-a-method", [as_statement(call), changed(node, value=row)]
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield "compares-not-assigns", [filled("n = e", node, n=target, e=value)]
        case ast.Assign(_, ast.Name(name) as function) if name not in known.names:
            yield "never-called", [changed(node, value=filled("e()", node, e=function))]
        case ast.Expr(ast.BinOp(ast.Name() | ast.Subscript() as target) as value):
            yield "result-not-kept", [filled("n = e", node, n=target, e=value)]
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name() as target, name))
            | ast.Call(ast.Name(name), [ast.Name() as target]) as value
        ) if name in GIVE_NEW:
            yield "result-not-kept", [filled("n = e", node, n=target, e=value)]
        case ast.Assign([target], ast.UnaryOp(ast.UAdd(), value)):
            yield "equals-plus", [filled("n += e", node, n=target, e=value)]


def _doubtful(node: ast.stmt, known: Known) -> Iterator[tuple[str, list[ast.stmt]]]:
    for form in ("n += e", "n = n + e", "n.extend(e)"):
        parts = parts_of(node.value if isinstance(node, ast.Expr) else node, form)
        if parts and getattr(parts["n"], "id", "") in known.rows and not _is_a_row(parts["e"], known.rows):  # type: ignore[arg-type]
            yield "adds-an-items-parts", [as_statement(filled("n.append(e)", node, **parts))]
    match node:
        case ast.Assign([ast.Name()], ast.Name(name) as value) if name in known.rows:
            yield "second-name", [changed(node, value=filled("e.copy()", node, e=value))]


def _first_change(within: ast.AST, name: str, methods: Collection[str], by_index: bool) -> int:
    """The first line that changes this list, or 0. `by_index` counts it too when an item is replaced."""

    def changes(node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Name(own), method)):
                return own == name and method in methods
            case ast.Subscript(ast.Name(own), _, context):
                return own == name and isinstance(context, (ast.Del, ast.Store) if by_index else ast.Del)
        return False

    return min((getattr(node, "lineno", 0) for node in nodes_within(within) if changes(node)), default=0)


def is_a_start(node: ast.stmt) -> bool:
    """Such as `total = 0` or `found = []`."""
    match node:
        case ast.Assign([ast.Name()], ast.Constant() | ast.List([]) | ast.Dict([])):
            return True
    return False


def _mentions(nodes: Sequence[ast.AST], start: Any) -> bool:
    inside = (each for node in nodes for each in nodes_within(node))
    return any(isinstance(each, ast.Name) and each.id == start.targets[0].id for each in inside)


def _early_return(loop: Loop) -> Iterator[Slip]:
    *rest, last = loop.body
    if any(isinstance(node, ast.Continue | ast.Break) for node in nodes_within(loop)):
        is_sure = False
    else:
        is_sure = isinstance(loop, ast.For) or not isinstance(loop.test, ast.Constant)
    if isinstance(last, ast.Return) and rest:
        yield Slip("return-in-loop", last.lineno, {loop: [changed(loop, body=rest), last]}, is_sure)
    elif isinstance(last, ast.If) and always_leaves(last.body):
        match last.orelse:
            case [ast.Return() as early]:
                shorter = changed(loop, body=[*rest, changed(last, orelse=[])])
                yield Slip("return-in-loop", early.lineno, {loop: [shorter, early]}, is_sure)


def _in_a_loop(loop: Loop, before: Sequence[ast.stmt], after: Sequence[ast.stmt], known: Known) -> Iterator[Slip]:
    yield from _early_return(loop)
    for start in filter(is_a_start, loop.body):
        if loop.body[1:] and _mentions(after, start) and not _mentions(before, start):
            shorter = changed(loop, body=[each for each in loop.body if each is not start])
            yield Slip("restarts-in-loop", start.lineno, {loop: [start, shorter]}, is_sure=False)
    for start in filter(is_a_start, before):
        inner = [each for each in loop.body if isinstance(each, Loop)]
        if _mentions(inner, start) and not _mentions([*after, getattr(loop, "test", ast.Pass())], start):
            yield Slip("not-restarted", start.lineno, {loop: [changed(loop, body=[start, *loop.body])]}, is_sure=False)
    if not isinstance(loop, ast.For):
        return
    if isinstance(loop.iter, ast.Name) and _first_change(loop, loop.iter.id, RESIZING, by_index=False):
        yield Slip("changed-while-looped", loop.lineno, {loop.iter: filled("list(e)", loop, e=loop.iter)})
    if isinstance(loop.iter, ast.Name) and loop.iter.id in known.rows and isinstance(loop.target, ast.Name):
        form = {"e": loop.iter, "n": loop.target}
        if any(
            isinstance(node, ast.Subscript) and same(node, filled("e[n]", loop, **form)) for node in nodes_within(loop)
        ):
            yield Slip("item-as-index", loop.lineno, {loop.iter: filled("range(len(e))", loop, **form)}, is_sure=False)


def _swapping_copies(last: ast.stmt, before: Sequence[ast.stmt]) -> Iterator[Slip]:
    if names := parts_of(last, "a, b = b, a"):
        taken = (parts for node in before if (parts := parts_of(node, "n = e[k]")))
        places = {ast.unparse(parts["n"]): filled("e[k]", last, **parts) for parts in taken}
        if all(ast.unparse(name) in places for name in names.values()):
            items = {key: places[ast.unparse(name)] for key, name in names.items()}
            yield Slip("swaps-copies", last.lineno, {last: [filled("a, b = b, a", last, **items)]})


def _in_a_block(block: Sequence[ast.stmt], known: Known) -> Iterator[Slip]:
    for n, node in enumerate(block):
        yield from (Slip(mistake, node.lineno, {node: cure}) for mistake, cure in _in_a_statement(node, known))
        yield from (Slip(mistake, node.lineno, {node: cure}, False) for mistake, cure in _doubtful(node, known))
        yield from _in_a_loop(node, block[:n], block[n + 1 :], known) if isinstance(node, Loop) else ()
        yield from _swapping_copies(node, block[:n]) if node is block[-1] else ()
    for first, second in pairwise(block):
        one, other = parts_of(first, "a = b"), parts_of(second, "b = a")
        if one and other and same(one["a"], other["a"]) and same(one["b"], other["b"]):
            yield Slip("swap-overwrites", first.lineno, {first: [filled("a, b = b, a", first, **one)], second: []})


def slips_in(function: ast.FunctionDef, arguments: Mapping[str, Any]) -> list[Slip]:
    """The sure ones first. `arguments` are those of a failing case, and tell which parameters are lists."""
    known, found = _known(function, arguments), list[Slip]()
    for node in nodes_within(function):
        if isinstance(node, ast.expr):
            found += (Slip(mistake, node.lineno, {node: cure}) for mistake, cure in _in_an_expression(node, known))
        elif isinstance(node, ast.stmt | ast.ExceptHandler):
            for block in filter(None, (getattr(node, field, ()) for field in ("body", "orelse"))):
                found += _in_a_block(block, known)
    for name in (each.arg for each in function.args.args if each.arg in known.rows):
        if line := _first_change(function, name, RESIZING | GIVE_NONE, by_index=True):
            first = function.body[0]
            found.append(Slip("changes-argument", line, {first: [filled("n = n.copy()", first, n=name), first]}, False))
    return sorted(found, key=lambda slip: (not slip.is_sure, slip.line))
