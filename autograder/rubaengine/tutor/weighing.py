"""Weighs all that speaks against each line. No line is better than an innocent one."""

import ast
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..core.syntax import statements_within
from .searching import Place, Search, Version, is_on_the_spot

# How well a version explains the failure.
SCORE, EACH_EDIT, A_CURE = 7, 0.4, 3
NO_VERSION = -5.0
# The log-odds that a line is faulty. docs/measurements.md says how they were fitted.
ANY_LINE = 0.7
LEAD, LEAD_OF_ONE_EDIT = 0.66, 0.23  # for each unit by which the best version with it leads the best without
IN_A_CURE = 1.1
A_SLIP = 0.5
RAISES, RAISES_ON_THE_SPOT = 1.2, 0.2
ONLY_WHEN_FAILING = 0.6  # no passing case runs it
AMONG_FEW = 1.1  # shared among the lines that the case runs
MAKES_UP_AT_THE_END = -0.45  # a far-fetched edit of a bare `return`
SURE_ENOUGH = 1.15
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
    return gain + A_CURE * version.is_cure - version.cost - EACH_EDIT * len(version.steps)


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


def _slips_that_matter(search: Search) -> set[tuple[str, int]]:
    before = [mark.failure for mark in search.root.marks]
    alone = (v for v in search.versions if not v.steps[1:] and [mark.failure for mark in v.marks] != before)
    steps = (step for v in (*alone, *(v for v in search.versions if v.is_cure)) for step in v.steps)
    return {step.places[0][:2] for step in steps if step.is_sure}


def _odds(search: Search) -> Iterator[tuple[float, Lead]]:
    ranked = sorted(((_merit(search, each), each) for each in search.versions), key=lambda pair: -round(pair[0], 6))
    singles, marks = [pair for pair in ranked if not pair[1].steps[1:]], search.root.marks
    fault, ran = marks[0].failure and marks[0].failure.fault, search.own_lines.intersection(marks[0].outcome.lines)
    passing, failing = ({n for m in marks if bool(m.failure) == fails for n in m.outcome.lines} for fails in (0, 1))
    raising = search.place_of(fault) if fault and not fault.runaway else None
    slips, returns = _slips_that_matter(search), _bare_returns(search)
    edited = [step.places[0][:2] for _, version in ranked[:30] for step in version.steps]
    for line in dict.fromkeys([*edited, *([raising[:2]] if raising else [])]):
        best = next((version for _, version in ranked if line in version.lines), search.root)
        steps = [step for step in best.steps if line in (place[:2] for place in step.places)]
        odds = ANY_LINE + LEAD * _lead(line, ranked, 0, 4) + LEAD_OF_ONE_EDIT * _lead(line, singles, -3, 3)
        odds += IN_A_CURE * best.is_cure + A_SLIP * (line in slips) + AMONG_FEW / (len(ran) or 1)
        odds += ONLY_WHEN_FAILING * (bool(passing) and line[1] in failing - passing)
        odds += MAKES_UP_AT_THE_END * (line[1] in returns and all(step.cost > FAR_FETCHED for step in steps))
        if fault and raising and line == raising[:2]:
            yield odds + RAISES + RAISES_ON_THE_SPOT * is_on_the_spot(fault), Lead(Why.ERROR, [raising])
        elif line in slips or search.score(best) > search.score(search.root):
            yield odds, Lead(Why.FURTHER, steps[0].places)


def best_lead(search: Search) -> Lead | None:
    if places := _one_edit_cures(search):
        return Lead(Why.CURE, places)
    odds, lead = max(_odds(search), key=lambda pair: round(pair[0], 6), default=(0, None))
    return lead if odds > SURE_ENOUGH else None
