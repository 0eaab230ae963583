"""A script, or a cell that sets a variable, as a function. Checks, hints and slow motion then need nothing more."""

import ast
import copy
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..core.kit import COMMANDS
from ..core.outline import Outline, Target
from ..core.syntax import is_empty, nodes_within
from .document import Cell
from .statements import Statement

END = "### END"  # of such a cell, in a .py file
_HEADING = re.compile(r"(?im)^#+ *(script|variable) +(\w+)(?: +from +([\w, ]+?))? *$|^### END *$")


class Heading(NamedTuple):
    """The line by which such a cell is known, such as `### VARIABLE area FROM width, height`."""

    target: Target
    name: str
    given: tuple[str, ...] = ()

    @property
    def line(self) -> str:
        return f"### {self.target.upper()} {self.name}" + (f" FROM {', '.join(self.given)}" if self.given else "")


def heading_in(source: str) -> Heading | None:
    """In a source notebook, where only the exact form counts."""
    found = (Heading(Target(t.lower()), n, tuple(re.findall(r"\w+", g))) for t, n, g in _HEADING.findall(source) if n)
    return next((heading for heading in found if f"### {heading.target.upper()} {heading.name}" in source), None)


def heading_of(name: str, outline: Outline) -> Heading:
    return Heading(outline.target(name), name, tuple(outline.functions[name].split()))


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    nodes = nodes_within(node)
    names = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, context)}
    if context is ast.Load:
        return names | {ast.unparse(each.target) for each in nodes if isinstance(each, ast.AugAssign)}
    return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else names


def _is_left_out(node: ast.stmt, given: Collection[str]) -> bool:
    """A value for a given variable, for which the case has its own; or a call of the checks."""
    match node:
        case ast.Assign(targets, value) if all(_names(each, ast.Store) <= {*given} for each in targets):
            is_made_up = not any(isinstance(each, ast.Name) and each.id in given for each in ast.walk(value))
            return is_made_up and bool(_names(node, ast.Store))
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in COMMANDS
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"  # it may stand only outside a function


def _run_again(body: Sequence[ast.stmt], earlier: Sequence[ast.stmt], given: Collection[str]) -> list[ast.stmt]:
    """The earlier statements that the cell needs, and whose results hang on the given variables or on the cell."""
    needed, own = set[str](), set[str]()
    for node in body:
        needed |= _names(node, ast.Load) - own
        own |= _names(node, ast.Store)
    moving, candidates = {*given, *(needed & own)}, []
    for node in earlier:
        if _names(node, ast.Store).isdisjoint(given) and moving & (_names(node, ast.Load) | _names(node, ast.Store)):
            moving |= _names(node, ast.Store)
            candidates.append(node)
    chosen = []
    for node in reversed(candidates):
        if needed & _names(node, ast.Store):
            chosen.append(node)
            is_afresh = isinstance(node, ast.Assign | ast.FunctionDef)
            needed = (needed - _names(node, ast.Store) if is_afresh else needed) | _names(node, ast.Load)
    return chosen[::-1]


def _on_line(node: Any, line: int) -> Any:
    for each in ast.walk(node):
        vars(each).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return node


class _Enclosed(ast.NodeTransformer):
    """The cell's variables are now a function's."""

    def __init__(self, own: set[str]) -> None:
        self.own = own

    def visit_Global(self, node: ast.Global) -> list[ast.stmt]:
        return [
            _on_line((ast.Nonlocal if name in self.own else ast.Global)([name]), node.lineno) for name in node.names
        ]


def as_a_function(heading: Heading, nodes: Sequence[ast.stmt], earlier: Sequence[ast.stmt] = ()) -> ast.FunctionDef:
    """Every line keeps its number. What is run again from `earlier` cells stands on the line above the first."""
    top, last = (max(1, nodes[0].lineno - 1), nodes[-1].end_lineno or 1) if nodes else (1, 1)
    function: ast.FunctionDef = _on_line(ast.parse(f"def f({', '.join(heading.given)}): pass").body[0], top)
    body = [node for node in nodes if not _is_left_out(node, heading.given) and not isinstance(node, ast.Global)]
    function.name, function.end_lineno, function.body = heading.name, last, body or function.body
    if heading.target == Target.VARIABLE and not is_empty(function):
        body = [*(_on_line(copy.deepcopy(node), top) for node in _run_again(body, earlier, heading.given)), *body]
        is_set = any(heading.name in _names(node, ast.Store) for node in body)
        ending = f"return {heading.name}" if is_set else f"raise NameError('the cell never sets {heading.name}')"
        function.body = [*body, _on_line(ast.parse(ending).body[0], last)]
    if any(isinstance(node, ast.Global) for node in ast.walk(function)):
        own = {*heading.given}.union(*(_names(node, ast.Store) for node in function.body))
        function = _Enclosed(own).visit(copy.deepcopy(function))
    return function


def _lines_under(name: str, cell: Cell, is_notebook: bool) -> range | None:
    """In a .py file, up to the next such line."""
    found = [(cell.source.count("\n", 0, each.start()) + 1, each[2]) for each in _HEADING.finditer(cell.source)]
    if (start := next((line for line, named in found if named == name), None)) is None:
        return None
    end = next((line for line, named in found if line > start and named != name), 10**9)
    return range(0 if is_notebook and len(found) == 1 else start, end)


def _as_a_statement(heading: Heading, own: Sequence[Statement], found: Sequence[Statement]) -> Statement:
    if broken := next((each for each in own if each.node is None), None):
        return own[0]._replace(last=own[-1].last, node=None, fault=broken.fault)
    earlier = [each.node for each in found[: found.index(own[0])] if each.node and not each.cell.is_test]
    function = as_a_function(heading, [each.node for each in own if each.node], earlier)
    return own[0]._replace(last=own[-1].last, node=function)


def cells_for(name: str, outline: Outline, found: Sequence[Statement], is_notebook: bool) -> list[Statement]:
    """Each cell that may be this exercise's answer. Failing any, for a variable, each that sets it."""
    heading, cells = heading_of(name, outline), dict.fromkeys(each.cell for each in found if each.cell.kind == "code")
    spans = {cell: _lines_under(name, cell, is_notebook or len(cells) > 1) for cell in cells}
    spans |= {cell: range(10**9) for cell in cells if cell.grade_id and cell.grade_id == outline.homes.get(name)}
    if not any(spans.values()) and heading.target == Target.VARIABLE:
        setting = [each for each in found if each.node and name in _names(each.node, ast.Store)]
        spans = {each.cell: range(10**9) if is_notebook else range(each.first, each.last + 1) for each in setting}
    groups = (
        [each for each in found if each.cell is cell and each.first in span] for cell, span in spans.items() if span
    )
    return [_as_a_statement(heading, own, found) for own in groups if own]
