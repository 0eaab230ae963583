"""Finds a faulty line: one at which a small edit of the student's own code makes the public checks pass."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ..core.calls import Call, Outcome
from ..core.exercise import Exercise
from ..core.outline import Outline
from ..core.results import PartResult, Runner
from ..core.syntax import nested, statement_keys
from .edits import ROUNDS, Edit, Spot, edits_at, spots_in, stopped_at
from .own_code import Own
from .trying import DEAR, Search, Spent, patch_for

COST_OF_A_NODE = 2  # in steps, for compiling it
MOST_NODES = 3000  # in an answer; several times the longest sample
STEPS_FOR_RIVALS = 600_000  # once one line is found, to look for others


class Place(NamedTuple):
    filename: str
    line: int
    is_gap: bool = False  # is something missing just after it?


def _suspects(search: Search, own: Own, spots: Sequence[Spot], outline: Outline) -> set[ast.stmt]:
    """The student's own statements. Of many, only those that the failing case comes to."""
    given, apart = outline.stub_lines.split(), _of_other_exercises(own, search.exercise, outline)
    written = [node for node, key in statement_keys(own.node) if key not in given and node not in apart]
    if len(written) <= 8 or search.sieves[0].call.repeat > 2:
        return set(written)

    def outcome(node: ast.FunctionDef) -> Outcome | None:
        patch = patch_for(own, node)
        return patch and next(search.runner(patch)([search.sieves[0].call]))._replace(steps=0)

    usual = outcome(own.node)
    return {node for node in written if outcome(stopped_at(spots, node)) != usual}


def _of_other_exercises(own: Own, exercise: Exercise, outline: Outline) -> set[ast.stmt]:
    """The statements that belong to an exercise nested in this one, or round it."""
    inner = {name: nested(own.node, name) for name in outline.inner}
    inside = {name: {each for each, _ in statement_keys(node)} for name, node in inner.items() if node}
    if exercise.name in inside:
        return {each for each, _ in statement_keys(own.node)} - inside[exercise.name]
    return set().union(*inside.values())


def _rounds(search: Search, functions: Sequence[Own], outline: Outline) -> Iterator[list[tuple[Own, Edit]]]:
    words = re.findall(r"'(\w+)'", repr(search.sieves[0].call.args))
    spots = {own: spots_in(own.node, list(dict.fromkeys(words))[:8]) for own in functions}
    likely = {own: _suspects(search, own, spots[own], outline) for own in functions}
    # A given line may have been changed, and one that never runs may be the very one that should.
    unlikely = {own: {node for node, _ in statement_keys(own.node)} - likely[own] for own in functions}
    for editors, wanted in (*((each, likely) for each in ROUNDS), (ROUNDS[0], unlikely)):
        edits = [(o, edit) for each in editors for o in functions for edit in edits_at(spots[o], each, wanted[o])]
        # Where several lines would do, the fault is most often in the last: the others can only make up for it.
        yield sorted(edits, key=lambda pair: -pair[1].line)


def _places(search: Search, case: Call, sizes: Mapping[Own, int], outline: Outline) -> list[Place]:
    places, poorer = list[Place](), list[Place]()
    # An edit may give a result too strange for any judge, and the failure stands without its line.
    with suppress(Spent, TypeError, ValueError, LookupError, AttributeError, RecursionError):
        search.add_sieve(case)
        for edits in _rounds(search, list(sizes), outline):
            for own, edit in edits:
                place = Place(own.filename, edit.line, edit.is_addition)
                if place[:2] in [known[:2] for known in places] or not (patch := patch_for(own, edit.make())):
                    continue
                before = search.left = search.left - COST_OF_A_NODE * sizes[own]
                if search.mends(patch):
                    found = [place, *([Place(own.filename, edit.partner)] if edit.partner else [])]
                    if search.as_taught(patch):
                        places += found
                    elif search.may_mean_another_reading:
                        poorer += found
                    search.left = min(search.left, STEPS_FOR_RIVALS - (before - search.left)) if places else search.left
            if places:
                break
    return list(dict.fromkeys(places or poorer))


def _as_far_as_written(exercise: Exercise, failed: str, entry: ast.FunctionDef) -> Exercise:
    """Without the parts from the first later step that the student has yet to begin."""
    guides, count = exercise.guides, 1 + [part.name for part in exercise.parts].index(failed)
    later = takewhile(lambda part: part.name not in guides or guides[part.name].is_begun(entry), exercise.parts[count:])
    return replace(exercise, parts=(*exercise.parts[:count], *later))


def faulty_places(
    exercise: Exercise, run: Runner, result: PartResult, functions: Sequence[Own], outline: Outline
) -> list[Place]:
    """Where the smallest edits that mend it are; usually one place. `functions` starts with the answer itself."""
    failure = result.failure
    assert failure
    sizes = {own: sum(1 for _ in ast.walk(own.node)) for own in functions}
    is_too_dear = sum(sizes.values()) > MOST_NODES or (failure.fault and failure.fault.kind in DEAR)
    with warnings.catch_warnings(action="ignore"):
        if is_too_dear or not (failure.case and functions and (as_it_is := patch_for(functions[0], functions[0].node))):
            return []
        written = _as_far_as_written(exercise, result.part, functions[0].node)
        places = _places(Search(written, run, as_it_is), failure.case, sizes, outline)
    # What a cell runs again from earlier cells stands on the line above it, and is not to be found there.
    above = (functions[0].filename, functions[0].node.lineno) if outline.is_a_cell(exercise.name) else None
    return [place for place in places if place[:2] != above]
