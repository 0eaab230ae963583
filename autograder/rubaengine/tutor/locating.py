"""Finds the line to look at next: the one whose mistake was read from the code, or the one that edits speak against."""

import ast
from contextlib import suppress
from dataclasses import replace
from itertools import chain, takewhile

from ..checking.examine import Answer
from ..checking.own_code import Own, patch_for
from ..checking.trial import DEAR
from ..core.exercise import Exercise
from ..core.outline import Outline
from ..core.results import PartResult
from ..core.rewriting import parts_of
from ..core.syntax import statements_within
from .searching import Place, Search
from .trying import Bench, Spent
from .weighing import Lead, Why, best_lead

MOST_NODES = 3000  # in an answer; several times the longest sample


def _as_far_as_written(exercise: Exercise, failed: str, entry: ast.FunctionDef) -> Exercise:
    """Without the parts from the first later step that the student has yet to begin."""
    guides, count = exercise.guides, 1 + [part.name for part in exercise.parts].index(failed)
    later = takewhile(lambda part: part.name not in guides or guides[part.name].is_begun(entry), exercise.parts[count:])
    return replace(exercise, parts=(*exercise.parts[:count], *later))


def _searched(exercise: Exercise, answer: Answer, result: PartResult, outline: Outline) -> Search | None:
    failure, functions, search = result.failure, answer.functions(), None
    assert failure
    size = sum(1 for own in functions for _ in ast.walk(own.node))
    is_too_dear = size > MOST_NODES or (failure.fault and failure.fault.kind in DEAR)
    patches = [] if is_too_dear else [patch_for(own, own.node) for own in functions]
    if not (failure.case and patches and all(patches)):
        return None
    written = _as_far_as_written(exercise, result.part, functions[0].node)
    part = [part.name for part in written.parts].index(result.part)
    # An edit may give a result too strange for any judge, and the failure stands without its line.
    with suppress(Spent, TypeError, ValueError, LookupError, AttributeError, RecursionError):
        search = Search(Bench(written, answer.run, tuple(chain(*patches))), functions, outline, failure.case, part)
        search.run()
    return search


def _never_returning(mistake: str, own: Own) -> Lead | None:
    """With no return at all, the fault is in its last print, or after its last line."""
    statements = list(statements_within(own.node))
    if any(isinstance(node, ast.Return) and node.value for node in statements):
        return None
    prints = [node for node in statements if isinstance(node, ast.Expr) and parts_of(node.value, "print(e)")]
    if mistake == "prints-not-returns" and prints:
        return Lead(Why.SLIP, [Place(own.filename, prints[-1].lineno)])
    is_missing = mistake == "no-return" and not prints and not own.of_class
    return Lead(Why.FURTHER, [Place(own.filename, own.node.end_lineno or 0, is_gap=True)]) if is_missing else None


def lead_for(exercise: Exercise, answer: Answer, result: PartResult, outline: Outline) -> Lead | None:
    assert result.failure
    if result.failure.slip:
        return Lead(Why.SLIP, [Place(*result.failure.slip)])
    search = _searched(exercise, answer, result, outline)
    if not search:
        return None
    first = next(iter(search.root.functions))
    unreturned = None if outline.is_a_cell(exercise.name) else _never_returning(result.failure.mistake, first)
    if not (lead := best_lead(search) or unreturned):
        return None
    # What a cell runs again from earlier cells stands on the line above it, and is not to be found there.
    above = (first.filename, first.node.lineno) if outline.is_a_cell(exercise.name) else None
    places = [place for place in lead.places if place[:2] != above]
    return lead._replace(places=places) if places else None
