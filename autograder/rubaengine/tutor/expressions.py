"""Small edits of one expression, from the smallest up. They use nothing but the student's own names."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..core.rewriting import changed, filled
from .scope import Holds, Scope

_COMPARISONS = ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE
# Each may be mistaken for the others of its group.
OPERATORS: Sequence[Sequence[type[ast.AST]]] = (
    _COMPARISONS,
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Add, ast.Sub),
    (ast.Div, ast.FloorDiv, ast.Mod),
    (ast.And, ast.Or),
)
METHODS = ("append", "extend"), ("pop", "remove"), ("randint", "randrange"), ("keys", "values", "items")
FUNCTIONS = ("max", "min"), ("any", "all"), ("len", "sum"), ("int", "float", "str"), ("sorted", "reversed", "list")
ERRORS = "ValueError", "IndexError", "KeyError"
# In these, `e` is the expression and `n` another name. Each is listed under what they must hold.
NUMBER, COLLECTION = Holds.NUMBER, Holds.COLLECTION
WRAPPED = {
    NUMBER: ("e + 1", "e - 1", "str(e)"),
    COLLECTION: ("e[0]", "e[-1]", "e[1]", "len(e)", "list(e)", "int(e)", "e.pop(0)", "e.split()"),
}
RARELY_WRAPPED = "e.strip()", "e.lower()", "set(e)", "tuple(e)", "str(e)", "sorted(e)"
LOOPED_OVER = "range(e)", "range(len(e))", "e.values()", "e.items()", "reversed(e)", "sorted(e)"
WITH_A_NAME = {
    (NUMBER, NUMBER): ("e + n", "e - n"),
    (NUMBER, COLLECTION): ("e + len(n)", "e - len(n)", "n[e]"),
    (COLLECTION, NUMBER): ("e[n]",),
    (COLLECTION, COLLECTION): ("e + n", "n + e", "n.index(e)"),
}
CLAUSES = {
    (NUMBER, NUMBER): ("e != n", "e == n", "e < n"),
    (NUMBER, COLLECTION): ("e in n", "e not in n", "e < len(n)", "e == len(n)"),
}
ON_ITS_OWN = {NUMBER: ("e < 0", "e >= 0", "e == 0"), COLLECTION: ("len(e) > 0", "len(e) == 0")}
CHARACTERS = " ,:*"


def others(value: object, groups: Sequence[Sequence[Any]]) -> list[Any]:
    return [other for group in groups if value in group for other in group if other != value]


def _other_constants(value: object, scope: Scope) -> Iterator[object]:
    if type(value) is int:
        yield from (other for other in (0, -1) if abs(other - value) > 1)
    elif isinstance(value, str) and len(value) <= 2:
        yield from (each.value for each in scope.constants if isinstance(each.value, str) and len(each.value) <= 2)


def neighbours(e: ast.expr) -> Iterator[ast.expr]:
    """The next operator, method or number, or another kind of brackets."""
    match e:
        case ast.Constant(bool(value)):
            yield changed(e, value=not value)
        case ast.Constant(int(value)):
            yield from (changed(e, value=other) for other in (value + 1, value - 1))
        case ast.Compare(_, operators):
            for n, operator in enumerate(operators):
                for other in others(type(operator), OPERATORS):
                    yield changed(e, ops=[*operators[:n], other(), *operators[n + 1 :]])
        case ast.BoolOp(operator):
            yield from (changed(e, op=other()) for other in others(type(operator), OPERATORS))
        case ast.Attribute(_, name):
            yield from (changed(e, attr=other) for other in others(name, METHODS))
        case ast.Tuple([_, _, *_] as items, ast.Load()) | ast.List([_, _, *_] as items, ast.Load()):
            yield (ast.List if isinstance(e, ast.Tuple) else ast.Tuple)(items, ast.Load())
            yield changed(e, elts=items[::-1])


def tokens(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """Another name, constant or operator, or a part left out."""
    match e:
        case ast.Name(name):
            known = others(name, FUNCTIONS) if name not in scope.names else []
            alike = known or others(name, [ERRORS]) or scope.holding(scope.holds(e))
            yield from (changed(e, id=other) for other in alike if other != name)
        case ast.Constant(value):
            yield from (changed(e, value=other) for other in _other_constants(value, scope))
            yield from [filled("n", e, n=value)] if isinstance(value, str) and value in scope.names else ()
            counters = [name for name, kind in scope.names.items() if kind == NUMBER]
            yield from (filled("n", e, n=name) for name in counters if type(value) is int and value == 0)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value)) as operand):
            yield from (changed(operand, value=other) for other in (1 - value, -1 - value, value))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(_, operators, rest):
            if len(rest) > 1:
                yield changed(e, ops=operators[:1], comparators=rest[:1])
            if isinstance(operators[0], ast.In):
                items = (filled("e[-1]", e, e=rest[0]), *scope.names)
                yield from (filled("e == n", e, e=e.left, n=item) for item in items)
            if isinstance(e.left, ast.Name | ast.Call) and isinstance(rest[0], ast.Constant):
                yield changed(e, left=filled("e[0]", e, e=e.left))
            if isinstance(operators[0], ast.Eq) and isinstance(one := rest[0], ast.Subscript):
                forms = () if isinstance(one.slice, ast.Slice) else ("e in n[: k + 1]", "e in n[k:]")
                yield from (filled(form, e, e=e.left, n=one.value, k=one.slice) for form in forms)
            if isinstance(operators[0], ast.Eq | ast.NotEq) and scope.holds(e.left) & scope.holds(rest[0]) & COLLECTION:
                yield changed(e, left=filled("e.strip()", e, e=e.left))
                yield changed(e, left=filled("e[0]", e, e=e.left), comparators=[filled("e[0]", e, e=r) for r in rest])
        case ast.BinOp(left, operator, right):
            yield from (changed(e, op=other()) for other in others(type(operator), OPERATORS))
            yield from (left, right, changed(e, left=right, right=left))
            yield from [changed(e, op=ast.Add())] * isinstance(operator, ast.Mult)
            yield from _inside_brackets(left, e) if isinstance(right, ast.Constant) else ()
        case ast.BoolOp(_, values):
            for rest in (values[:n] + values[n + 1 :] for n in range(len(values))):
                yield changed(e, values=rest) if rest[1:] else rest[0]
            yield changed(e, values=values[::-1])
        case ast.Subscript(value, index, ast.Load()):
            yield from (
                [value] if isinstance(index, ast.Slice) else (value, index, filled("e.pop(n)", e, e=value, n=index))
            )
        case ast.Slice(lower, upper):
            yield from (changed(e, lower=upper, upper=lower), changed(e, lower=None), changed(e, upper=None))
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()):
            yield from () if items[1:] else items or [filled("None", e)]
            yield from [filled("e + n", e, e=items[0], n=items[1])] if len(items) == 2 else ()
        case ast.Tuple([first, second]):  # of names that are set
            yield changed(e, elts=[second, first])
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse, changed(e, body=orelse, orelse=body))
        case ast.Call():
            yield from _calls(e)
        case ast.ListComp(_, clauses) | ast.GeneratorExp(_, clauses):
            if len(clauses) > 1:
                yield changed(e, generators=clauses[::-1])
            if clauses[-1].ifs:
                yield changed(e, generators=[changed(each, ifs=[]) for each in clauses])


def against_none(e: ast.expr) -> Iterator[ast.expr]:
    """A test of truth, which takes 0 for None."""
    match e:
        case ast.Name():
            yield filled("e is not None", e, e=e)
        case ast.UnaryOp(ast.Not(), ast.Name() as operand):
            yield filled("e is None", e, e=operand)


def _is_made_text(e: ast.expr) -> bool:
    match e:
        case ast.Call(ast.Name("str" | "repr")) | ast.JoinedStr():
            return True
    return False


def as_numbers(e: ast.expr) -> Iterator[ast.expr]:
    """A comparison of two texts, where their numbers are meant."""
    match e:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            if _is_made_text(left) or _is_made_text(right):
                yield changed(e, left=filled("int(e)", e, e=left), comparators=[filled("int(e)", e, e=right)])


def _inside_brackets(e: ast.expr, whole: ast.BinOp) -> Iterator[ast.expr]:
    """`f(a[i]) + 1` as `f(a[i] + 1)` and `f(a[i + 1])`."""
    match e:
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            yield changed(e, slice=changed(whole, left=index))
            yield from (changed(e, value=inner) for inner in _inside_brackets(value, whole))
        case ast.Call(_, [argument]):
            inside = changed(whole, left=argument), *_inside_brackets(argument, whole)
            yield from (changed(e, args=[each]) for each in inside)


def _calls(e: ast.Call) -> Iterator[ast.expr]:
    given = e.args
    if isinstance(e.func, ast.Attribute):
        yield e.func.value
        if e.func.attr == "pop":
            yield from (filled("e[n]", e, e=e.func.value, n=index) for index in given or [filled("-1", e)])
    yield from given[:2] if isinstance(e.func, ast.Name) else ()
    if isinstance(e.func, ast.Name) and e.func.id in ("max", "min"):
        yield from (filled(end, e, e=whole) for whole in given[:1] for end in ("e[-1]", "e[0]"))
    if isinstance(e.func, ast.Name) and len(given) == 1 and e.func.id not in vars(builtins):
        yield filled("e[n]", e, e=e.func, n=given[0])
    for n in range(len(given)):
        yield changed(e, args=given[:n] + given[n + 1 :])
        if n > 0:
            yield changed(e, args=[*given[: n - 1], given[n], given[n - 1], *given[n + 1 :]])
    if e.keywords:
        yield changed(e, keywords=[])
    if len(given) == 2:
        yield changed(e, args=[ast.Tuple(given, ast.Load())])
    if len(given) < 3:
        yield from (changed(e, args=[*given, filled(more, e)]) for more in ("0", "-1"))
        yield from (changed(e, args=[filled(first, e), *given]) for first in ("0", "1") if len(given) == 1)


def _with_braces(e: ast.JoinedStr | ast.Constant, scope: Scope) -> Iterator[ast.expr]:
    """A text without its f, or a name in it without its braces."""
    text = ast.unparse(e)
    forms = [re.sub(rf"(?<![{{\w]){name}\b", f"{{{name}}}", text, count=1) for name in scope.names]
    for form in [f"f{text}"] if isinstance(e, ast.Constant) else (form for form in forms if form != text):
        with suppress(SyntaxError):
            yield filled(form, e)


def _is_like(other: object, value: object) -> bool:
    return other != value and isinstance(other, str) == isinstance(value, str)


def _is_a_quantity(e: ast.expr) -> bool:
    """Not a condition, and not a text."""
    return not (isinstance(e, ast.Compare | ast.BoolOp | ast.JoinedStr) or isinstance(getattr(e, "value", None), str))


def in_place_of(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """A name for a constant or an expression, or the other way round."""
    if not _is_a_quantity(e):
        return
    kind = scope.holds(e)
    if isinstance(e, ast.Name):
        yield from (filled(number, e) for number in ("0", "1") if kind & NUMBER)
        for statement in scope.statements:
            match statement:
                case ast.Assign([ast.Name(e.id)], ast.Subscript(whole)):  # an item, in place of what holds it
                    yield whole
    else:
        yield from (filled("n", e, n=name) for name in scope.holding(kind))
    if kind & NUMBER:
        yield from (filled("len(n)", e, n=name) for name in scope.holding(COLLECTION))


def with_an_idle_name(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """A parameter or a variable that nothing reads was surely meant for somewhere."""
    for name in scope.idle if isinstance(e, ast.Name | ast.Constant | ast.List | ast.Tuple) else ():
        forms = ("n", "e + n", "len(n)") if scope.holds(e) & NUMBER and _is_a_quantity(e) else ("n", "(n, e)")
        yield from (filled(form, e, e=e, n=name) for form in forms)


def with_a_size_or_item(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """A fixed number where a size was meant, or a loop's index where its item was."""
    sizes = [name if scope.names[name] == NUMBER else f"len({name})" for name in scope.parameters]
    if isinstance(e, ast.Constant) and type(e.value) is int and e.value > 2:
        yield from (filled(form, e) for size in sizes for form in (size, f"{size} + 1"))
    if isinstance(e, ast.Name) and e.id in scope.indexes:
        yield filled("n[e]", e, e=e, n=scope.indexes[e.id])


def wrappings(e: ast.expr, scope: Scope, is_looped_over: bool) -> Iterator[ast.expr]:
    """Something put round it, or something of another sort in its place."""
    if isinstance(e, ast.Constant):
        yield from (changed(e, value=other.value) for other in scope.constants if _is_like(other.value, e.value))
        yield from (filled("[]", e), filled("None", e), filled("[e]", e, e=e))
        yield from _with_braces(e, scope) if "{" in str(e.value) else ()
    elif isinstance(e, ast.Compare | ast.BoolOp):
        yield filled("not e", e, e=e)
    elif isinstance(e, ast.JoinedStr):
        yield from _with_braces(e, scope)
    else:
        forms = [form for kind in WRAPPED if scope.holds(e) & kind for form in WRAPPED[kind]]
        yield from (filled(form, e, e=e) for form in (*forms, *LOOPED_OVER * is_looped_over))
        yield filled("[e]", e, e=e)
        if isinstance(e, ast.BinOp):
            yield changed(e, left=filled("[e]", e, e=e.left), right=filled("[e]", e, e=e.right))


def texts(e: ast.expr) -> Iterator[ast.expr]:
    """A character more or fewer."""
    if isinstance(e, ast.Constant) and isinstance(text := e.value, str) and len(text) < 25:
        fewer = (text[:n] + text[n + 1 :] for n in range(len(text)))
        more = (text[:n] + character + text[n:] for n in range(len(text) + 1) for character in CHARACTERS)
        yield from (changed(e, value=other) for other in dict.fromkeys((*fewer, *more, text.title(), text.lower())))


def combinations(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """With another of the student's names, or as another of their expressions."""
    if not _is_a_quantity(e):
        return
    kind = scope.holds(e)
    yield from (phrase for phrase in scope.phrases if scope.holds(phrase) & kind)
    if isinstance(e, ast.Name | ast.Subscript | ast.BinOp | ast.Call):
        itself = e.id if isinstance(e, ast.Name) else ""  # a list that is added to itself soon fills the memory
        for (own, other), forms in WITH_A_NAME.items():
            names = [name for name in scope.holding(other) if name != itself] if kind & own else []
            yield from (filled(form, e, e=e, n=name) for form in forms for name in names)


def long_shots(e: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    if isinstance(e, ast.Name):
        yield from (changed(e, id=name) for name, kind in scope.names.items() if not kind & scope.holds(e))
    if isinstance(e, ast.Name | ast.Subscript | ast.Call) and scope.holds(e) & COLLECTION:
        yield from (filled(form, e, e=e) for form in RARELY_WRAPPED)
    if isinstance(e, ast.Name) and scope.holds(e) & NUMBER:
        yield filled("-e", e, e=e)


def renamed(node: Any, old: str, new: str) -> Any:
    """With every reading of one name changed."""
    if isinstance(node, list):
        return [renamed(each, old, new) for each in node]
    if isinstance(node, ast.Name):
        return changed(node, id=new) if node.id == old and isinstance(node.ctx, ast.Load) else node
    if isinstance(node, ast.AST) and node._fields:
        return changed(node, **{field: renamed(value, old, new) for field, value in ast.iter_fields(node)})
    return node


def conditions(about: Sequence[str], scope: Scope, like: ast.AST, with_other_names: bool) -> Iterator[ast.expr]:
    """Clauses that may be missing, about the names of one statement."""
    for name, holds in ((name, scope.names[name]) for name in about if name in scope.names):
        for (own, other), forms in CLAUSES.items() if with_other_names else ():
            names = [each for each in scope.holding(other) if each != name] if holds & own else []
            yield from (filled(form, like, e=name, n=each) for form in forms for each in names)
        for own, forms in () if with_other_names else ON_ITS_OWN.items():
            yield from (filled(form, like, e=name) for form in forms if holds & own)
