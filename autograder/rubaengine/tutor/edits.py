"""Every small edit of a student's function, in rounds from the likeliest slips to the least."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from ..checking.naming.slips import slips_in
from ..core.rewriting import changed, swapped
from . import blocks, expressions
from .cures import cured
from .scope import Scope, is_docstring, scope_of

Rebuild = Callable[[Any], ast.FunctionDef]  # gives the whole function, with this in one place


class Edit(NamedTuple):
    statement: ast.stmt  # the one that it is about
    line: int
    make: Callable[[], ast.FunctionDef]
    is_addition: bool = False  # is something missing just after that line, rather than wrong in it?
    partner: int = 0  # the line that it changes places with, which is as likely to be the faulty one


class Spot(NamedTuple):
    """An expression or a block of statements."""

    part: Any
    parent: ast.AST
    field: str
    statement: ast.stmt
    scope: Scope
    rebuild: Rebuild


def _with(parent: Any, field: str, index: int | None, rebuild: Rebuild, new: Any) -> ast.FunctionDef:
    old = getattr(parent, field)
    return rebuild(changed(parent, **{field: new if index is None else [*old[:index], new, *old[index + 1 :]]}))


def _spots(node: Any, statement: ast.stmt, scope: Scope, rebuild: Rebuild) -> Iterator[Spot]:
    if isinstance(node, ast.FunctionDef):
        scope = scope_of(node, scope)
    for field in ("body",) if isinstance(node, ast.FunctionDef) else node._fields:
        value = getattr(node, field, None)
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            yield Spot(value, node, field, statement, scope, partial(_with, node, field, None, rebuild))
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST) and not is_docstring(child):
                put = partial(_with, node, field, index, rebuild)
                if isinstance(child, ast.expr):
                    yield Spot(child, node, field, statement, scope, put)
                yield from _spots(child, child if isinstance(child, ast.stmt) else statement, scope, put)


def _is_a_value(spot: Spot) -> bool:
    """Not something that is assigned to or called, a slice, or a piece of an f-string's own syntax."""
    is_loaded = isinstance(getattr(spot.part, "ctx", ast.Load()), ast.Load)
    is_syntax = isinstance(spot.part, ast.Slice | ast.Starred) or isinstance(spot.parent, ast.JoinedStr | ast.Expr)
    return is_loaded and not is_syntax and spot.field != "func"


Editor = Callable[[Spot], Iterator[Edit]]


def _of_expressions(variants: Callable[[Spot], Iterable[ast.expr]]) -> Editor:
    def edits(spot: Spot) -> Iterator[Edit]:
        for new in () if isinstance(spot.part, list) else variants(spot):
            placed = new if hasattr(new, "lineno") else ast.copy_location(new, spot.part)
            yield Edit(spot.statement, spot.part.lineno, partial(spot.rebuild, placed))

    return edits


def _of_values(variants: Callable[[ast.expr, Scope], Iterable[ast.expr]]) -> Editor:
    return _of_expressions(lambda spot: variants(spot.part, spot.scope) if _is_a_value(spot) else ())


def _of_blocks(changes: Callable[[blocks.Block, Scope], Iterable[blocks.Change]], adds: bool = False) -> Editor:
    def edits(spot: Spot) -> Iterator[Edit]:
        if isinstance(spot.part, list):
            for statement, block in changes([s for s in spot.part if not is_docstring(s)] or spot.part, spot.scope):
                line = statement.end_lineno if adds else statement.lineno
                yield Edit(statement, line or 0, partial(spot.rebuild, block), adds)

    return edits


def _tokens(spot: Spot, where_set: bool) -> Iterable[ast.expr]:
    if (isinstance(spot.part, ast.Name) and isinstance(spot.part.ctx, ast.Store)) != where_set:
        return ()
    is_called = spot.field == "func" and isinstance(spot.part, ast.Name)
    return expressions.tokens(spot.part, spot.scope._replace(names={}) if is_called else spot.scope)


def _truths(spot: Spot) -> Iterable[ast.expr]:
    is_a_condition = spot.field == "test" or isinstance(spot.parent, ast.BoolOp)
    return expressions.against_none(spot.part) if is_a_condition else ()


def _at_the_end(changes: Callable[[ast.AST, blocks.Block, Scope], Iterable[blocks.Change]]) -> Editor:
    return lambda spot: _of_blocks(partial(changes, spot.parent), adds=True)(spot)


def _swaps(spot: Spot) -> Iterator[Edit]:
    block = [each for each in spot.part if not is_docstring(each)] if isinstance(spot.part, list) else []
    for n, (first, second) in enumerate(pairwise(block)):
        swapped = [*block[:n], second, first, *block[n + 2 :]]
        yield Edit(first, first.lineno, partial(spot.rebuild, swapped), partner=second.lineno)


def _wrappings(spot: Spot) -> Iterable[ast.expr]:
    return expressions.wrappings(spot.part, spot.scope, spot.field == "iter") if _is_a_value(spot) else ()


def _of_statements(forms: Callable[[ast.stmt, Scope], Iterable[blocks.Block]]) -> Editor:
    return _of_blocks(partial(blocks.one_for_one, forms))


def _of_whole_functions(editor: Editor) -> Editor:
    return lambda spot: editor(spot) if isinstance(spot.parent, ast.FunctionDef) else iter(())


def _cures(likely: bool, spot: Spot) -> Iterable[ast.expr]:
    return () if isinstance(getattr(spot.part, "ctx", None), ast.Store | ast.Del) else cured(spot.part, likely)


def _slips(sure: bool, spot: Spot) -> Iterator[Edit]:
    if isinstance(function := spot.parent, ast.FunctionDef):
        for slip in (each for each in slips_in(function, spot.scope.arguments) if each.is_sure == sure):
            yield Edit(function, slip.line, partial(spot.rebuild, swapped(spot.part, slip.cure)))


class Round(NamedTuple):
    cost: float  # the less often that such an edit is the true cure, the more
    editors: Sequence[Editor]


# A larger edit can often make up for a fault elsewhere, so it counts for less.
ROUNDS = (
    Round(0.0, [partial(_slips, True)]),
    Round(
        1.0,
        [
            partial(_slips, False),
            _of_whole_functions(_of_blocks(blocks.last_returns, adds=True)),
            _of_blocks(blocks.indentations),
            _of_statements(blocks.other_results),
            _of_statements(blocks.in_a_usual_form),
            _of_expressions(lambda spot: expressions.neighbours(spot.part)),
            _of_expressions(partial(_cures, True)),
            _of_whole_functions(_of_blocks(blocks.first_values)),
        ],
    ),
    Round(1.4, [_of_values(expressions.with_an_idle_name), _of_values(expressions.with_a_size_or_item)]),
    Round(
        2.0,
        [
            _of_blocks(blocks.jumps, adds=True),
            _of_blocks(blocks.branchings),
            _of_statements(blocks.in_another_form),
            _swaps,
            _of_expressions(partial(_tokens, where_set=False)),
            _of_expressions(partial(_cures, False)),
            _of_expressions(_truths),
            _of_values(lambda e, scope: expressions.as_numbers(e)),
        ],
    ),
    Round(2.1, [_at_the_end(blocks.remembering), _at_the_end(blocks.next_turns)]),
    Round(
        2.3, [_of_blocks(blocks.loose_ends, adds=True), _of_blocks(blocks.removals), _of_statements(blocks.repetitions)]
    ),
    Round(2.5, [_of_blocks(blocks.bounds)]),
    Round(2.6, [_of_blocks(blocks.moves)]),
    Round(2.8, [_of_expressions(_wrappings), _of_statements(blocks.early_ends)]),
    Round(3.0, [_of_blocks(blocks.renamings)]),
    Round(3.2, [_of_blocks(blocks.clauses)]),
    Round(3.4, [_of_values(expressions.in_place_of)]),
    Round(3.6, [_of_blocks(blocks.assignments, adds=True)]),
    Round(3.8, [_of_expressions(partial(_tokens, where_set=True))]),
    Round(4.0, [_of_blocks(blocks.insertions, adds=True)]),
    Round(4.2, [_of_expressions(lambda spot: expressions.texts(spot.part))]),
    Round(4.4, [_of_values(expressions.combinations)]),
    Round(4.6, [_of_blocks(blocks.guards)]),
    Round(4.8, [_of_values(expressions.long_shots)]),
)


def spots_in(function: ast.FunctionDef, arguments: Mapping[str, Any]) -> list[Spot]:
    """`arguments` are those of the failing case. The code may have misspelt a text that is in them."""
    words = list(dict.fromkeys(re.findall(r"'(\w+)'", repr(arguments))))[:8]
    scope = Scope(constants=[*map(ast.Constant, words)], arguments=arguments)
    return list(_spots(function, function, scope, lambda whole: whole))


def _has_run(statement: ast.stmt, ran: Collection[int]) -> bool:
    return any(line in ran for line in range(statement.lineno, (statement.end_lineno or 0) + 1))


def edits_at(spots: Sequence[Spot], editor: Editor, ran: Collection[int], free: Collection[int]) -> Iterator[Edit]:
    """Of the `free` lines that `ran`. The lines under one that ran may be misplaced, so they count too."""
    for spot in spots:
        if isinstance(spot.part, list):
            if isinstance(spot.parent, ast.FunctionDef) or _has_run(spot.statement, ran):
                yield from (edit for edit in editor(spot) if edit.line in free or edit.statement.lineno in free)
        elif spot.statement.lineno in free and _has_run(spot.statement, ran):
            yield from editor(spot)
