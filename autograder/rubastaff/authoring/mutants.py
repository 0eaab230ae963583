"""Small mechanical changes to the lines that a student writes in each model answer."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from rubaengine.core.outline import Outline
from rubaengine.core.syntax import functions_in

from ..course.source import Region

OPPOSITES: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt,),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
METHODS = {"append": "extend", "extend": "append", "pop": "__getitem__", "randint": "randrange", "lower": "strip"}
LOOKALIKES = (("i", "j"), ("first", "second"))  # names that beginners confuse
WRAPPERS = ("list", "int", "set", "abs", "sorted")  # calls that they forget


class Slips(NamedTuple):
    """A homework's own, beyond those of any."""

    lookalikes: Sequence[Sequence[str]] = ()
    wrappers: Sequence[str] = ()


class Mutant(NamedTuple):
    homework: str
    exercise: str
    change: str  # "old line => new line", with a count where that is not unique
    source: str
    cell: str  # its id


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _variants(node: ast.AST, names: set[str], slips: Slips) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(text)) if text:
            yield ast.Constant(text[1:])
        case ast.Compare(_, operators):
            for n, operator in enumerate(operators):
                others = OPPOSITES.get(type(operator), ())
                yield from (_with(node, ops=[*operators[:n], other(), *operators[n + 1 :]]) for other in others)
        case ast.BinOp(left, operator, right):
            yield from (left, right, *(_with(node, op=other()) for other in OPPOSITES.get(type(operator), ())))
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.AugAssign(target, operator, value):
            yield from (ast.Pass(), ast.Assign([target], value))
            yield from (_with(node, op=other()) for other in OPPOSITES.get(type(operator), ()))
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.BoolOp(operator, values):
            yield from (*values, *(_with(node, op=other()) for other in OPPOSITES[type(operator)]))
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.Attribute(_, name) if name in METHODS:
            yield _with(node, attr=METHODS[name])
        case ast.Call(ast.Name(name), [argument]) if name in (*WRAPPERS, *slips.wrappers):
            yield argument
        case ast.Name("max" | "min" as name):
            yield ast.Name("min" if name == "max" else "max", ast.Load())
        case ast.Name(name, ast.Load()):
            alike = {other for pair in (*LOOKALIKES, *slips.lookalikes) if name in pair for other in pair} & names - {
                name
            }
            yield from (ast.Name(other, ast.Load()) for other in sorted(alike))
        case ast.If():
            yield from (_with(node, test=ast.Constant(value)) for value in (True, False))
        case ast.While(test, body) if not isinstance(test, ast.Constant):
            yield ast.If(test, body, [])
        case ast.For(_, _, body):
            yield _with(node, body=[*body, ast.Break()])
        case ast.Assign(_, ast.Call() as call):
            yield from (ast.Pass(), ast.Expr(call))
        case ast.Expr() | ast.Assign() | ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
            yield ast.Pass()


def _slots(tree: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(child, ast.stmt | ast.expr):
                    yield parent, field, index, child


def _wording(tree: ast.AST) -> set[ast.AST]:
    """Docstrings, prompts and the messages of exceptions, which no check reads."""
    found: set[ast.AST] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant()):
                found.update(ast.walk(node))
            case ast.Raise(ast.Call(_, arguments)) | ast.Call(ast.Name("input"), arguments):
                found.update(inner for argument in arguments for inner in ast.walk(argument))
    return found


def _change(original: str, source: str) -> str:
    pairs = list(zip_longest(original.splitlines(), source.splitlines(), fillvalue=""))
    place = next(n for n, (old, new) in enumerate(pairs) if old != new)
    old, new = pairs[place]
    if new.strip() == "break":
        return f"break after {pairs[place - 1][0].strip()} at depth {new.count('    ')}"
    return f"{old.strip()} => {new.strip()}"


def mutants_of(outline: Outline, cell: str, text: str, solution: Region, slips: Slips) -> Iterator[Mutant]:
    """Of one answer cell. A line belongs to the innermost exercise that holds it, or else to the cell's first."""
    tree = ast.parse(text)
    marked = solution.marked(text)
    lines = {n for n, (_, inside) in enumerate(marked, 1) if inside or solution.begin not in text}
    exercises, original = [node for node in functions_in(tree) if node.name in outline.subjects], ast.unparse(tree)
    # What is no function has its whole cell.
    whole = cell if outline.is_plain else next((name for name in outline.targets if outline.homes[name] == cell), "")
    names = {n.id if isinstance(n, ast.Name) else n.arg for n in ast.walk(tree) if isinstance(n, ast.Name | ast.arg)}
    sources, changes, wording = {original}, list[str](), _wording(tree)
    for parent, field, index, node in sorted(_slots(tree), key=lambda slot: (slot[3].lineno, slot[3].col_offset)):  # type: ignore[attr-defined]
        line = node.lineno  # type: ignore[attr-defined]
        is_to_change = (exercises or whole) and line in lines and node not in wording
        for variant in _variants(node, names, slips) if is_to_change else ():
            holder: Any = vars(parent) if index is None else getattr(parent, field)
            key = field if index is None else index
            holder[key] = variant
            source = ast.unparse(ast.fix_missing_locations(tree))
            holder[key] = node
            if source not in sources:
                sources.add(source)
                changes.append(change := _change(original, source))
                holders = [each for each in exercises if each.lineno <= line <= (each.end_lineno or 0)] or exercises[:1]
                label = change + (f" ({changes.count(change)})" if changes.count(change) > 1 else "")
                yield Mutant(outline.name, whole or holders[-1].name, label, source, cell)
