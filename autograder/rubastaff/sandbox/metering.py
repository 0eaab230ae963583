"""Rewrites plain code to count its own steps, which is several times as fast as tracing it.

The count is never lower than the lines that really run. So a call that stays within its budget would do so under
the guard too, and one that does not is run again under the guard, which alone decides. So is a call that gets to code
which is not plain.
"""

import ast
import marshal
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from rubaengine.core.program import Program, Step
from rubaengine.core.syntax import BLOCKS
from rubaengine.reading.needs import code_of

# What meter.py supplies: for each turn of a loop, each call of a function, and each handler of an error.
TICK, CALLED, CAUGHT = "__tick__", "__called__", "__caught__"
ENTER, LEAVE = "__entered__", "__left__"  # for a function that may be watched
# What plain code may use. With anything else it might find its way to the kit, which only the guard would see.
MODULES = {"bisect", "collections", "contextlib", "copy", "fractions", "functools", "heapq", "itertools", "math"}
MODULES |= {"numpy", "operator", "random", "re", "secrets", "statistics", "time", "IPython.display"}
IN_PART = {"sys": {"exit", "maxsize", "stderr", "stdin", "stdout"}, "builtins": {"input", "print"}}
REFLECTIVE_NAMES = {"breakpoint", "compile", "eval", "exec", "getattr", "globals", "help", "locals", "open", "setattr"}
REFLECTIVE_NAMES |= {"vars", *IN_PART}
REFLECTIVE_MEMBERS = {
    "attrgetter",
    "builtins",
    "f_back",
    "gi_frame",
    "methodcaller",
    "modules",
    "os",
    "sys",
    "tb_frame",
}
ENDLESS = 10**12  # lines: more than any budget
NOWHERE = ast.Pass(lineno=-1, col_offset=-1)  # a place on no line, which the guard does not count
# The commonest nodes, which need no rewriting.
_SIMPLE = {ast.Constant, ast.Call, ast.Subscript, ast.BinOp, ast.Compare, ast.Assign, ast.If, ast.Return, ast.arg}


class NotPlain(Exception):
    """Only the guard can follow this code."""


def _is_reflective(member: str) -> bool:
    return member in REFLECTIVE_MEMBERS or member.startswith("_")


def _span(node: Any) -> int:
    """Python may pass to and fro between the lines of one statement, and through a line of a library's making."""
    return 2 if node.lineno == node.end_lineno else 4 * int(node.end_lineno - node.lineno + 1)


def _most_lines(block: Sequence[Any]) -> int:
    """That one pass through a block can run. The loops and functions in it count for themselves."""
    total = 0
    for node in block:
        if isinstance(node, ast.If):
            total += _span(node.test) + max(_most_lines(node.body), _most_lines(node.orelse))
        elif isinstance(node, ast.For | ast.While):
            total += _span(node.iter if isinstance(node, ast.For) else node.test) + _most_lines(node.orelse)
        elif isinstance(node, ast.Try | ast.ExceptHandler):
            total += 2 + sum(_most_lines(getattr(node, key, ())) for key in ("body", "handlers", "orelse", "finalbody"))
        elif isinstance(node, ast.FunctionDef):
            total += 4 * (node.body[0].lineno - node.lineno + len(node.decorator_list) + 1)
        else:
            total += _span(node)
    return total


def _at(node: Any, place: Any) -> Any:
    """On the line of what follows it, so that the guard sees no line more."""
    node.lineno = node.end_lineno = place.lineno
    node.col_offset = node.end_col_offset = place.col_offset
    return node


def _call(name: str, argument: ast.expr | int | None, place: ast.AST) -> Any:
    given = argument if isinstance(argument, ast.expr) else _at(ast.Constant(argument), place)
    return _at(ast.Call(_at(ast.Name(name, ast.Load()), place), [given], []), place)


def _returns(node: ast.AST, is_held: bool = False) -> Iterator[ast.Return]:
    """A function's own. Under `with` or `finally` a return is not yet its end."""
    is_held = is_held or isinstance(node, ast.With) or bool(getattr(node, "finalbody", None))
    for inner in (each for block in (*BLOCKS, "cases") for each in getattr(node, block, ())):
        if isinstance(inner, ast.Return):
            if is_held:
                raise NotPlain
            yield inner
        elif not isinstance(inner, ast.FunctionDef | ast.ClassDef):
            yield from _returns(inner, is_held)


def _as_names(node: ast.Call | ast.Compare) -> list[ast.expr]:
    """`globals().get("name")` and `"name" in globals()` reach no further than the name itself would."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("globals"), [], []), "get"), [ast.Constant(str(name)), *_], []):
            return [ast.Name(name), *node.args[1:]]
        case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [ast.Call(ast.Name("globals"), [], [])]):
            return [ast.Name(name)]
    return []


def _is_plain_import(node: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(node, ast.Import):
        return all(alias.name in MODULES or (alias.name in IN_PART and not alias.asname) for alias in node.names)
    return node.module in MODULES and not any(_is_reflective(alias.name) for alias in node.names)


def _is_plain_member(node: ast.Attribute) -> bool:
    return type(node.value) is ast.Name and node.attr in IN_PART.get(node.value.id, ()) and type(node.ctx) is ast.Load


class _Rewriter:
    """Changes a tree in place, since copying it would be slow. `undo` puts it back."""

    def __init__(self, watched: Collection[str], unsafe: Collection[str], undo: ExitStack) -> None:
        self.watched, self.unsafe, self.undo = watched, unsafe, undo
        self.last_yield = 0  # its line

    def put(self, node: ast.AST, field: str, value: object) -> None:
        self.undo.callback(setattr, node, field, getattr(node, field))
        setattr(node, field, value)

    def begin(self, node: ast.AST, name: str, lines: int = 0, block: str = "body") -> None:
        if body := getattr(node, block):
            self.put(node, block, [_at(ast.Expr(_call(name, lines, body[0])), body[0]), *body])

    def watch(self, node: ast.FunctionDef) -> None:
        if self.last_yield >= node.lineno:  # a generator also leaves where it yields
            raise NotPlain
        self.begin(node, ENTER, _most_lines(node.body))
        for each in _returns(node):
            self.put(each, "value", _call(LEAVE, each.value, each))
        self.put(node, "body", [*node.body, _at(ast.Return(_call(LEAVE, None, NOWHERE)), NOWHERE)])

    def visit(self, node: Any) -> None:
        kind = type(node)
        if kind is ast.Name:
            if node.id in self.unsafe or node.id.startswith("__"):
                raise NotPlain
            return
        if kind is ast.Attribute and _is_plain_member(node):
            return
        if (kind is ast.Call or kind is ast.Compare) and (names := _as_names(node)):
            return self.visit(ast.Tuple(names))
        for field in node._fields:  # as ast.iter_child_nodes does, in half the time
            value = getattr(node, field, None)
            for child in value if type(value) is list else (value,):
                if isinstance(child, ast.AST) and child._fields:
                    self.visit(child)
        if kind not in _SIMPLE:
            self.rewrite(node)

    def rewrite(self, node: ast.AST) -> None:
        match node:
            case ast.Attribute(_, name):
                if _is_reflective(name):
                    raise NotPlain
            case ast.FunctionDef(name) if name in self.watched:
                self.watch(node)
            case ast.FunctionDef():
                self.begin(node, CALLED, _most_lines(node.body))
            case ast.For(iter=head) | ast.While(test=head):
                self.begin(node, TICK, _span(head) + _most_lines(node.body))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                name = CALLED if isinstance(node, ast.GeneratorExp) else TICK  # generators can nest, as calls do
                for loop in node.generators:
                    self.put(loop, "ifs", [_call(name, 2 * _span(node), node), *loop.ifs])
            case ast.Lambda(_, body):
                self.put(node, "body", _at(ast.BoolOp(ast.And(), [_call(CALLED, _span(node), body), body]), body))
            case ast.Yield():
                self.last_yield = node.lineno
            case ast.ExceptHandler():
                self.begin(node, CAUGHT)
            case ast.Try():
                self.begin(node, CAUGHT, block="finalbody")
            case ast.With(_, body):  # it may swallow an exception, so a handler of ours sees that first
                seen = [_at(ast.Expr(_call(CAUGHT, 0, node)), node), _at(ast.Raise(), node)]
                self.put(
                    node,
                    "body",
                    [_at(ast.Try(body, [_at(ast.ExceptHandler(None, None, seen), node)], [], []), body[0])],
                )
            case ast.Import() | ast.ImportFrom() if not _is_plain_import(node):
                raise NotPlain
            case ast.TryStar() | ast.YieldFrom() | ast.AsyncFunctionDef() | ast.MatchClass():
                raise NotPlain


@lru_cache(maxsize=64)  # the given functions are the same in every hand-in
def _code_for(node: ast.stmt, filename: str, watched: frozenset[str], unsafe: frozenset[str]) -> tuple[bytes, bool]:
    """The rewritten code, and whether it is plain."""
    with ExitStack() as undo:
        rewriter, is_plain = _Rewriter(watched, unsafe, undo), True
        try:
            rewriter.visit(node)
        except NotPlain:
            if not isinstance(node, ast.FunctionDef):
                raise
            # It may never be called, as when something stands in for it.
            undo.close()
            for outside in (node.args, *node.decorator_list):
                rewriter.visit(outside)
            rewriter.begin(node, TICK, ENDLESS)
            is_plain = False
        return marshal.dumps(code_of(node, filename)), is_plain


def _rewritten(step: Step, watched: frozenset[str], unsafe: frozenset[str]) -> Step:
    if step.node is None or isinstance(step.node, ast.Import | ast.ImportFrom):
        return step
    code, is_plain = _code_for(step.node, step.filename, watched, unsafe)
    if step.is_answer and not is_plain:
        raise NotPlain
    return step._replace(code=code)


def metered(program: Program) -> Program | None:
    """None if the answer is not plain."""
    imports = [step for step in program.steps if isinstance(step.node, ast.Import | ast.ImportFrom)]
    imported = {name for step in imports if not _is_plain_import(step.node) for name in step.binds}  # type: ignore[arg-type]
    if imported & {"*", "globals", *IN_PART}:
        return None
    unsafe = frozenset(REFLECTIVE_NAMES | imported)
    try:
        return program._replace(steps=tuple(_rewritten(step, program.inner, unsafe) for step in program.steps))
    except (NotPlain, RecursionError):
        return None
