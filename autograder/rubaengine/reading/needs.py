"""The part of a hand-in that one answer needs. Experiments, games and scratch work are never run."""

import ast
import marshal
import warnings
from collections.abc import Collection, Iterable
from dis import get_instructions
from functools import cache, lru_cache
from types import CodeType
from typing import NamedTuple

from ..core.calls import Fault
from ..core.kit import filename_for
from ..core.plan import CheckFiles
from ..core.program import Program, Step
from ..core.syntax import nodes_within
from .answers import HandIn
from .document import Cell
from .statements import Statement, statements, syntax_fault

GIVEN = "the given code"


class Unit(NamedTuple):
    statement: Statement
    code: CodeType
    binds: frozenset[str]
    uses: frozenset[str]
    declares: bool  # is it a def, a class or an import?


def _names(code: CodeType) -> set[str]:
    """Every global that the code may use, and some attribute names besides."""
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _binds(node: ast.stmt, code: CodeType) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Constant()):
            return {name}
        case ast.ImportFrom(_, [ast.alias("*")]):
            return {"*"}
        case ast.Expr(ast.Call() | ast.Name() | ast.Constant()):
            return set()
    return {step.argval for step in get_instructions(code) if step.opname in ("STORE_NAME", "STORE_GLOBAL")}


def code_of(node: ast.stmt, filename: str) -> CodeType:
    # Annotations never matter, so they are never evaluated: this is `from __future__ import annotations`.
    lazy_annotations = 0x1000000
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module([node], []), filename, "exec", lazy_annotations, dont_inherit=True)
    return code


@lru_cache(maxsize=256)  # the given cells' statements are the same in every hand-in
def compiled(statement: Statement) -> Unit | Fault:
    if statement.node is None:
        assert statement.fault
        return statement.fault
    try:
        code = code_of(statement.node, filename_for(statement.cell.label))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return syntax_fault(error, statement.cell)
    declares = isinstance(statement.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
    return Unit(statement, code, frozenset(_binds(statement.node, code)), frozenset(_names(code)), declares)


def _units(found: Iterable[Statement]) -> list[Unit]:
    return [unit for unit in map(compiled, found) if isinstance(unit, Unit)]


@cache
def _given_units(source: str) -> list[Unit]:
    return _units(statements(Cell("code", source, GIVEN), []))


def units_of(hand_in: HandIn) -> list[Unit]:
    """The hand-in's code, after any given code that it has lost."""
    own = _units(s for s in hand_in.statements if not s.cell.is_test or not isinstance(s.node, ast.Expr | ast.Assert))
    present = {name for unit in own for name in unit.binds}
    present.update(hand_in.outline.entries.values())  # an example is no answer
    return [unit for unit in _given_units(hand_in.outline.given) if unit.binds - present] + own


def needed_by(uses: Iterable[str], units: list[Unit], given: Collection[str]) -> list[Unit]:
    """Statements that define a needed name, or may fill a needed list or dictionary, and all that those need."""
    own = [unit for unit in units if not (unit.declares and unit.binds and unit.binds <= set(given))]
    functions = {name: unit for unit in own if unit.declares for name in unit.binds}
    needed, chosen = {"*", *uses} - set(given), set[int]()
    while True:
        declared = functions.keys() & needed
        variables = {name for unit in own if not unit.declares for name in unit.binds} & needed - declared
        more = {
            n
            for n, unit in enumerate(own)
            if unit.binds & needed
            or (not unit.declares and (unit.uses & variables or _calls_a_setter(unit, functions, needed, variables)))
        }
        if more <= chosen:
            return [own[n] for n in sorted(chosen)]
        chosen |= more
        needed |= {name for n in more for name in own[n].uses} - set(given)


def _calls_a_setter(unit: Unit, functions: dict[str, Unit], needed: set[str], variables: set[str]) -> bool:
    """Such as `setUpSymbols()`, where that function fills or sets a needed global."""
    for name in unit.uses & functions.keys():
        node = functions[name].statement.node
        if isinstance(node, ast.FunctionDef):
            assigned = {name for n in node.body if isinstance(n, ast.Global) for name in n.names}
            if assigned & needed or (functions[name].uses & variables and not node.args.args):
                return True
    return False


def _called(units: Iterable[Unit]) -> frozenset[str]:
    names = set()
    for node in (node for unit in units if unit.statement.node for node in nodes_within(unit.statement.node)):
        if isinstance(node, ast.Call | ast.Attribute):
            base = node.func if isinstance(node, ast.Call) else node.value
            names |= {base.id} if isinstance(base, ast.Name) else set()
    return frozenset(names)


def in_order(hand_in: HandIn, units: list[Unit], name: str, answer: Unit) -> list[Unit]:
    """The answer and all that it needs, as they stand in the file."""
    position = {(s.cell.label, s.first): n for n, s in reversed(list(enumerate(hand_in.statements)))}

    def place(unit: Unit) -> int:
        label = unit.statement.cell.label
        return -1 if label == GIVEN else position.get((label, unit.statement.first), len(position))

    return sorted([*needed_by(answer.uses, units, {name}), answer], key=place)


def program_for(hand_in: HandIn, ordered: list[Unit], name: str, answer: Unit, stand_ins: CheckFiles) -> Program:
    functions = [u for u in ordered if u is answer or isinstance(u.statement.node, ast.FunctionDef)]
    return Program(
        stand_ins,
        hand_in.outline.module,
        name,
        tuple(
            Step(marshal.dumps(unit.code), unit is answer, unit.binds, unit.statement.node, unit.code.co_filename)
            for unit in ordered
        ),
        {unit.code.co_filename: unit.statement.cell.source for unit in ordered},
        _called(functions) if any(not unit.declares for unit in ordered if unit is not answer) else frozenset(),
        inner=hand_in.outline.inner,
        beside=hand_in.outline.beside,
        uses=frozenset().union(*(unit.uses for unit in ordered)),
        handed_out=frozenset(name for name, keys in hand_in.outline.handed_out.items() if keys),
    )
