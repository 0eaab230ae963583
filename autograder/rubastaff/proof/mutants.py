"""Small mechanical changes to the lines that a student writes in each model answer."""

import ast
import copy
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from rubacheck.definitions import nested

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
    ast.FloorDiv: (ast.Div,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
METHODS = {"append": "extend", "extend": "append", "pop": "__getitem__", "randint": "randrange"}
# Names that beginners confuse.
LOOKALIKES = (
    {"i", "j"},
    {"first", "second"},
    {"cards", "D"},
    {"p", "i"},
    {"c", "m"},
    {"p", "t"},
    {"N", "i"},
    {"c", "v"},
)


class Mutant(NamedTuple):
    stage: str
    exercise: str
    change: str  # "old line => new line", with a count where that is not unique
    source: str


def _solution_lines(source: str) -> set[int]:
    lines, inside = set(), False
    for number, line in enumerate(source.splitlines(), 1):
        inside = "BEGIN SOLUTION" in line or (inside and "END SOLUTION" not in line)
        lines |= {number} if inside else set()
    return lines


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _variants(node: ast.AST, names: set[str]) -> Iterator[ast.AST]:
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
        case ast.BoolOp(operator, values):
            yield from (*values, *(_with(node, op=other()) for other in OPPOSITES[type(operator)]))
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.Attribute(_, name) if name in METHODS:
            yield _with(node, attr=METHODS[name])
        case ast.Call(ast.Name("list" | "int" | "set" | "displayCard"), [argument]):
            yield argument
        case ast.Name(name, ast.Load()):
            alike = {other for pair in LOOKALIKES if name in pair for other in pair - {name}} & names
            yield from (ast.Name(other, ast.Load()) for other in sorted(alike))
        case ast.If():
            yield from (_with(node, test=ast.Constant(value)) for value in (True, False))
        case ast.While(test, body) if not isinstance(test, ast.Constant):
            yield ast.If(test, body, [])
        case ast.For(_, _, body):
            yield _with(node, body=[*body, ast.Break()])
        case ast.Assign(_, ast.Call() as call):
            yield from (ast.Pass(), ast.Expr(call))
        case ast.Expr() | ast.Assign() | ast.Return() | ast.Break() | ast.Continue():
            yield ast.Pass()


def _slots(tree: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(child, ast.stmt | ast.expr):
                    yield parent, field, index, child


def _change(original: str, source: str) -> str:
    pairs = list(zip_longest(original.splitlines(), source.splitlines(), fillvalue=""))
    place = next(n for n, (old, new) in enumerate(pairs) if old != new)
    old, new = pairs[place]
    if new.strip() == "break":
        return f"break after {pairs[place - 1][0].strip()} at depth {new.count('    ')}"
    return f"{old.strip()} => {new.strip()}"


def mutants_of(stage: str, cell_source: str) -> Iterator[Mutant]:
    tree, lines = ast.parse(cell_source), _solution_lines(cell_source)
    function = next(node for node in tree.body if isinstance(node, ast.FunctionDef))
    helper, original = nested(function, "helper"), ast.unparse(tree)
    names = {n.id if isinstance(n, ast.Name) else n.arg for n in ast.walk(tree) if isinstance(n, ast.Name | ast.arg)}
    sources, changes = {original}, list[str]()
    for parent, field, index, node in sorted(_slots(tree), key=lambda slot: (slot[3].lineno, slot[3].col_offset)):  # type: ignore[attr-defined]
        line = node.lineno  # type: ignore[attr-defined]
        for variant in _variants(node, names) if line in lines else ():
            holder: Any = vars(parent) if index is None else getattr(parent, field)
            key = field if index is None else index
            holder[key] = variant
            source = ast.unparse(ast.fix_missing_locations(tree))
            holder[key] = node
            if source not in sources:
                sources.add(source)
                changes.append(change := _change(original, source))
                inside = helper and helper.lineno <= line <= (helper.end_lineno or 0)
                label = change + (f" ({changes.count(change)})" if changes.count(change) > 1 else "")
                yield Mutant(stage, "helper" if inside else function.name, label, source)
