"""Every small edit of a student's function, in rounds from the likeliest slips to the least."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from . import blocks, expressions
from .expressions import changed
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


def _remembering(spot: Spot) -> Iterator[Edit]:
    return _of_blocks(partial(blocks.remembering, spot.parent), adds=True)(spot)


def _swaps(spot: Spot) -> Iterator[Edit]:
    block = [each for each in spot.part if not is_docstring(each)] if isinstance(spot.part, list) else []
    for n, (first, second) in enumerate(pairwise(block)):
        swapped = [*block[:n], second, first, *block[n + 2 :]]
        yield Edit(first, first.lineno, partial(spot.rebuild, swapped), partner=second.lineno)


def _wrappings(spot: Spot) -> Iterable[ast.expr]:
    return expressions.wrappings(spot.part, spot.scope, spot.field == "iter") if _is_a_value(spot) else ()


# A larger edit can often make up for a fault elsewhere, so it counts only if no smaller one mends the code.
# The edits of one round count alike.
ROUNDS: Sequence[Sequence[Editor]] = (
    (
        _of_blocks(blocks.jumps, adds=True),
        _of_blocks(blocks.small_changes),
        _swaps,
        _of_expressions(partial(_tokens, where_set=False)),
        _of_expressions(_truths),
        _of_values(lambda e, scope: expressions.as_numbers(e)),
    ),
    (_remembering,),
    (_of_blocks(blocks.bounds),),
    (_of_blocks(blocks.moves),),
    (_of_expressions(_wrappings),),
    (_of_blocks(blocks.renamings),),
    (_of_blocks(blocks.clauses),),
    (_of_values(expressions.in_place_of),),
    (_of_blocks(blocks.assignments, adds=True),),
    (_of_expressions(partial(_tokens, where_set=True)),),
    (_of_blocks(blocks.insertions, adds=True),),
    (_of_expressions(lambda spot: expressions.texts(spot.part)),),
    (_of_values(expressions.combinations),),
    (_of_blocks(blocks.guards),),
    (_of_values(expressions.long_shots),),
)


def spots_in(function: ast.FunctionDef, words: Sequence[str] = ()) -> list[Spot]:
    """`words` are the texts in the failing case, which the code may have misspelt."""
    return list(_spots(function, function, Scope(constants=[*map(ast.Constant, words)]), lambda whole: whole))


def edits_at(spots: Sequence[Spot], editor: Editor, wanted: Collection[ast.stmt]) -> Iterator[Edit]:
    for spot in spots:
        own = [each for each in (spot.part if isinstance(spot.part, list) else [spot.statement]) if each in wanted]
        # What stands under an else that never runs may belong outside it.
        about = {inner for each in own for inner in getattr(each, "orelse", ())}
        yield from (edit for edit in editor(spot) if edit.statement in wanted or edit.statement in about) if own else ()


def stopped_at(spots: Sequence[Spot], statement: ast.stmt) -> ast.FunctionDef:
    """The function, made to fail when it comes to this statement."""
    spot = next(spot for spot in spots if isinstance(spot.part, list) and statement in spot.part)
    stop = expressions.filled("raise SystemExit", statement)
    return spot.rebuild([stop if each is statement else each for each in spot.part])
