"""Finds the line to look at next: the one whose mistake was read from the code, or the one that edits speak against."""

import ast
from contextlib import suppress
from dataclasses import replace
from itertools import chain, takewhile

from ..checking.examine import Answer
from ..checking.own_code import patch_for
from ..checking.trial import DEAR
from ..core.exercise import Exercise
from ..core.outline import Outline
from ..core.results import PartResult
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


def lead_for(exercise: Exercise, answer: Answer, result: PartResult, outline: Outline) -> Lead | None:
    assert result.failure
    if result.failure.slip:
        return Lead(Why.SLIP, [Place(*result.failure.slip)])
    search = _searched(exercise, answer, result, outline)
    if not (search and (lead := best_lead(search))):
        return None
    # What a cell runs again from earlier cells stands on the line above it, and is not to be found there.
    first = next(iter(search.root.functions))
    above = (first.filename, first.node.lineno) if outline.is_a_cell(exercise.name) else None
    places = [place for place in lead.places if place[:2] != above]
    return lead._replace(places=places) if places else None
