"""Which statements may be scratch work that spoils a right answer, by changing something that it uses.

A notebook's cells are run in any order, and its checks stand under each answer. So an answer may be meant as it stands
there, and not as the end of the file leaves it.
"""

import ast
import builtins
from collections.abc import Iterator, Sequence

from .needs import Unit
from .statements import Statement

Scratch = frozenset[Statement]
MOST_CUTS = 2  # from each end


def _is_imported_again(unit: Unit, earlier: Sequence[Unit]) -> bool:
    is_import = isinstance(unit.statement.node, ast.Import | ast.ImportFrom)
    return is_import and any((each.binds, each.uses) == (unit.binds, unit.uses) for each in earlier)


def _after(cut: int, units: Sequence[Unit]) -> Scratch:
    """All from there on, but for the first value of each name that has none yet."""
    kept = list(units[:cut])
    later = [unit for unit in units[cut:] if not _is_imported_again(unit, kept)]
    while True:
        lacking = {name for unit in kept for name in unit.uses}.difference(vars(builtins), *(u.binds for u in kept))
        first = next((unit for unit in later if unit.binds & lacking), None)
        if first is None:
            return frozenset(unit.statement for unit in later)
        later.remove(first)
        kept.append(first)


def _runs_on(above: Statement, below: Statement) -> bool:
    return above.cell is below.cell and below.first <= above.last + 1


def _hiding_a_module(units: Sequence[Unit], answer: Unit) -> Iterator[Statement]:
    """Such as `from random import *`, in another cell, after which `random` is no longer the module."""
    modules = {name for unit in units if isinstance(unit.statement.node, ast.Import) for name in unit.binds}
    for unit in units:
        node = unit.statement.node
        is_from_one = isinstance(node, ast.ImportFrom) and node.module in modules
        if is_from_one and unit.binds & {"*", *modules} and unit.statement.cell is not answer.statement.cell:
            yield unit.statement


def possible_scratch(units: Sequence[Unit], answer: Unit) -> list[Scratch]:
    """Ways to leave some of `units` out, from the answer as it stands to nearly the whole file. Usually none."""
    start = units.index(answer) + 1
    cuts = [
        n for n in range(start, len(units)) if n == start or not _runs_on(units[n - 1].statement, units[n].statement)
    ]
    ways = [_after(cut, units) for cut in dict.fromkeys(cuts[:MOST_CUTS] + cuts[-MOST_CUTS:])]
    ways.append(_after(start, units).union(_hiding_a_module(units, answer)))
    return [way for way in dict.fromkeys(ways) if way]
