"""The hidden cases: many more draws from each exercise's whole domain.

The draws are the same in every course, so that no verdict hangs on a seed. The course's seed renames the suits.
"""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from rubacheck.cases import Passed, hw3, hw4, hw5
from rubacheck.exercises import HIDDEN, Exercise, Part, part
from rubacheck.grading import PartsOf
from rubamazzetto.calls.records import Call
from rubamazzetto.cards import SUITS

# How to draw one case, and how many to draw.
DOMAINS: dict[tuple[str, str], tuple[Callable[[Random], Call], int]] = {
    ("hw3", "createDeck"): (hw3.any_deck, 12),
    ("hw3", "riffle"): (hw3.any_riffle, 24),
    ("hw3", "shuffle"): (hw3.any_shuffle, 30),
    ("hw3", "entropy"): (hw3.any_entropy, 20),
    ("hw4", "displayCard"): (hw4.any_card, 10),
    ("hw4", "showTable"): (hw4.any_table, 24),
    ("hw4", "deal"): (hw4.any_deal, 40),
    ("hw4", "getMove"): (hw4.any_move, 60),
    ("hw4", "play"): (hw4.any_game, 5),
    ("hw5", "helper"): (hw5.any_search, 14),
    ("hw5", "getMove"): (hw5.any_choice, 14),
    ("hw5", "pickMove"): (hw5.any_dialogue, 14),
}


def _renamed(value: Any, suits: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(item, suits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_renamed(item, suits) for item in value)
    return suits.get(value, value)


def drawn_cases(exercise: Exercise, count: int, source: str = "hidden") -> list[Call]:
    rng = Random(f"{source} {exercise.stage} {exercise.name}")
    return [DOMAINS[exercise.stage, exercise.name][0](rng) for _ in range(count)]


@cache
def hidden_part(exercise: Exercise, seed: str) -> Part:
    def cases(passed: Passed) -> list[Call]:
        order = Random(f"{seed} {exercise.stage} {exercise.name}").sample(SUITS, len(SUITS))
        suits = dict(zip(SUITS, order, strict=True))
        drawn = drawn_cases(exercise, DOMAINS[exercise.stage, exercise.name][1])
        return [call._replace(args=_renamed(call.args, suits)) for call in drawn]

    return part(HIDDEN, "hidden cases", exercise.hidden_points, cases)


def all_parts(seed: str) -> PartsOf:
    return lambda exercise: (*exercise.public_parts, hidden_part(exercise, seed))
