"""Weighs all that speaks against each line. No line is better than an innocent one."""

import ast
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..core.syntax import statements_within
from .searching import Place, Search, Version, is_on_the_spot

# How well a version explains the failure.
SCORE, EACH_EDIT, A_CURE, THE_CASE_SHOWN = 10, 0.4, 3, 1
NO_VERSION = -5.0
# The log-odds that a line is faulty. docs/measurements.md says how they were fitted.
ANY_LINE = -0.15
LEAD, LEAD_OF_ONE_EDIT = 0.62, 0.18  # for each unit by which the best version with it leads the best without
IN_A_CURE = 0.75
RAISES, RAISES_ON_THE_SPOT = 1.5, 0.6
ONLY_WHEN_FAILING = 0.5
AMONG_FEW = 1.6  # shared among the lines that the case runs
MAKES_UP_AT_THE_END = -0.9
SURE_ENOUGH = 1.0
FAR_FETCHED = 2.5  # the cost of an edit


class Why(Enum):
    SLIP = auto()  # the mistake was read from this line
    CURE = auto()  # one edit there passes every check
    FURTHER = auto()  # an edit there, perhaps with others, does better
    ERROR = auto()


class Lead(NamedTuple):
    why: Why
    places: Sequence[Place]  # the likeliest first


def _merit(search: Search, version: Version) -> float:
    gain = SCORE * (search.score(version) - search.score(search.root))
    shown = THE_CASE_SHOWN * (not version.marks[0].failure)
    return gain + shown + A_CURE * version.is_cure - version.cost - EACH_EDIT * len(version.steps)


def _one_edit_cures(search: Search) -> list[Place]:
    """Unless several small edits are a cheaper cure."""
    cures = [version for version in search.versions if version.is_cure]
    least = min((version.cost for version in cures), default=0)
    cheapest = [version for version in cures if version.cost < least + 0.01 and not version.steps[1:]]
    return list({place[:2]: place for version in cheapest for place in version.steps[0].places}.values())


def _lead(line: tuple[str, int], ranked: Sequence[tuple[float, Version]], least: float, most: float) -> float:
    own = next((merit for merit, version in ranked if line in version.lines), NO_VERSION)
    rival = next((merit for merit, version in ranked if line not in version.lines), least)
    return max(-3, min(most, own - max(least, rival)))


def _bare_returns(search: Search) -> set[int]:
    statements = (node for own in search.root.functions for node in statements_within(own.node))
    return {node.lineno for node in statements if isinstance(node, ast.Return) and isinstance(node.value, ast.Name)}


def _odds(search: Search) -> Iterator[tuple[float, Lead]]:
    ranked = sorted(((_merit(search, each), each) for each in search.versions), key=lambda pair: -round(pair[0], 6))
    singles, marks = [pair for pair in ranked if not pair[1].steps[1:]], search.root.marks
    fault, ran = marks[0].failure and marks[0].failure.fault, search.own_lines.intersection(marks[0].outcome.lines)
    passing, failing = ({n for m in marks if bool(m.failure) == fails for n in m.outcome.lines} for fails in (0, 1))
    raising = search.place_of(fault) if fault and not fault.runaway else None
    edited = (step.places[0] for _, version in ranked[:30] for step in version.steps)
    for place in {place[:2]: place for place in reversed([*edited, *filter(None, [raising])])}.values():
        line = place[:2]
        best = next((version for _, version in ranked if line in version.lines), search.root)
        odds = ANY_LINE + LEAD * _lead(line, ranked, 0, 4) + LEAD_OF_ONE_EDIT * _lead(line, singles, -3, 3)
        odds += IN_A_CURE * best.is_cure + AMONG_FEW / (len(ran) or 1)
        odds += ONLY_WHEN_FAILING * (bool(passing) and place.line in failing - passing)
        is_far_fetched = all(step.cost > FAR_FETCHED for step in best.steps if step.places[0][:2] == line)
        odds += MAKES_UP_AT_THE_END * (is_far_fetched and place.line in _bare_returns(search))
        if fault and raising and line == raising[:2]:
            yield odds + RAISES + RAISES_ON_THE_SPOT * is_on_the_spot(fault), Lead(Why.ERROR, [raising])
        elif search.score(best) > search.score(search.root):
            yield (
                odds,
                Lead(Why.FURTHER, next(step.places for step in best.steps if line in (p[:2] for p in step.places))),
            )


def best_lead(search: Search) -> Lead | None:
    if places := _one_edit_cures(search):
        return Lead(Why.CURE, places)
    odds, lead = max(_odds(search), key=lambda pair: (round(pair[0], 6), pair[1].places[0].line), default=(0, None))
    return lead if odds > SURE_ENOUGH else None
