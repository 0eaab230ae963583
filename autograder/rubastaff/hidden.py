"""The hidden cases: the public ones' generators and sizes, drawn from a seed that the course owns."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from rubacheck.cases import hw3, hw4, hw5
from rubacheck.cases.positions import laid_out
from rubacheck.exercises import HIDDEN, Exercise, Part, part
from rubacheck.grading import PartsOf
from rubamazzetto.calls.records import Call
from rubamazzetto.cards import SUITS, fresh_deck

SEEDS = 10**6


def _decks(rng: Random) -> list[Call]:
    return [hw3.deck_call(N, rng.sample(SUITS, rng.randint(1, 4))) for N in range(13)] + hw3.decks()[-4:]


def _riffles(rng: Random) -> list[Call]:
    shapes = [(size, rng.randint(0, 4)) for size in range(14)] + [
        (size, r) for size in (9, 39, 40) for r in (0, 1, 2, 5)
    ]
    return [hw3.riffle_call(rng.sample(fresh_deck(), size), r, rng.randrange(SEEDS)) for size, r in shapes]


def _shuffles(rng: Random) -> list[Call]:
    return [hw3.shuffle_call(size, rng.randrange(SEEDS)) for size in range(41)] + hw3.fairness(rng.randrange(SEEDS))


def _deals(rng: Random) -> list[Call]:
    piles = [(N, pile) for N in (2, 3, 4) for pile in (*range(3 * N + 6), 30)]
    return [hw4.random_deal(rng, N, pile, rng.choice((0, 1, 2, 3, 4, 5, 7))) for N, pile in piles]


def _searches(rng: Random) -> list[Call]:
    return hw5.searches([*hw5.random_positions(rng, 16), *hw5.close_calls(rng, 6)])


def _choices(rng: Random) -> list[Call]:
    # Crafted close calls go in as well, so that one reading of "most cards" has to hold throughout.
    value = rng.randint(4, 6)
    crafted = [
        laid_out([value], [1, value - 1], {0: (value, 3)}),
        laid_out([value], [1, 1, value - 2], {0: (value, 2)}),
    ]
    human = hw5.random_positions(rng, 1)[0]._replace(turn=0)
    positions = [*crafted, human, *hw5.random_positions(rng, 6), *hw5.close_calls(rng, 14)]
    stuck = hw5.discard_call(laid_out(rng.sample(range(1, 11), 3)), rng.randrange(SEEDS))
    return [*map(hw5.search_call, positions), stuck]


CASES: dict[tuple[str, str], Callable[[Random], Sequence[Call]]] = {
    ("hw3", "createDeck"): _decks,
    ("hw3", "riffle"): _riffles,
    ("hw3", "shuffle"): _shuffles,
    ("hw3", "entropy"): lambda rng: hw3.mixed_decks(rng, sorted([1, 2, 3, 5, 10, 10] * 4)),
    ("hw4", "displayCard"): lambda rng: [Call({"c": card}) for card in fresh_deck()],
    ("hw4", "showTable"): lambda rng: hw4.tables()[:8] + hw4.random_tables(rng, 30),
    ("hw4", "deal"): _deals,
    ("hw4", "getMove"): lambda rng: hw4.random_moves(rng, 90),
    ("hw4", "play"): lambda rng: [hw4.game_call(2 + n % 3, rng.randrange(SEEDS), "everything") for n in range(6)],
    ("hw5", "helper"): _searches,
    ("hw5", "getMove"): _choices,
    ("hw5", "pickMove"): lambda rng: [hw5.random_dialogue(rng) for _ in range(20)],
}


@cache
def hidden_part(exercise: Exercise, seed: str) -> Part:
    make = CASES[exercise.stage, exercise.name]
    return part(
        HIDDEN, "hidden cases", exercise.hidden_points, lambda: make(Random(f"{seed} {exercise.stage} {exercise.name}"))
    )


def all_parts(seed: str) -> PartsOf:
    return lambda exercise: (*exercise.public_parts, hidden_part(exercise, seed))
