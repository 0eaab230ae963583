"""Cases for HW3."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations, starmap
from random import Random

from rubamazzetto.calls.records import COUNT_CHOICES, SPOIL, Call
from rubamazzetto.cards import SUITS, Card, fresh_deck

from ..judges.deck import ROUND_BY_ROUND
from . import Passed

SEEDS = 10**6
LARGEST_DECK = 80


def _first(size: int) -> Sequence[Card]:
    return fresh_deck(max(10, -(-size // len(SUITS))))[:size]


def deck_call(N: int, S: Sequence[str]) -> Call:
    return Call({"N": N, "S": tuple(S)}, repeat=2, steps=50_000, scene=SPOIL)


def decks(passed: Passed) -> list[Call]:
    return [deck_call(2, ("hearts", "clubs")), deck_call(3, SUITS[:2]), deck_call(5, SUITS), deck_call(10, SUITS)]


def odd_decks(passed: Passed) -> list[Call]:
    suits = [SUITS[:1], ("diamonds", "hearts", "spades"), SUITS[::-1]]
    usual = [deck_call(N, S) for S in suits for N in (1, 2, 4, 11)]
    italian = deck_call(3, ("coins", "cups", "swords", "clubs", "stars"))
    return [*usual, *(deck_call(N, SUITS) for N in (0, 1, 9, 13, 20, 40)), deck_call(2, ()), italian]


def any_deck(rng: Random) -> Call:
    return deck_call(rng.randint(0, 20), rng.sample(SUITS, rng.randint(0, 4)))


def riffle_call(deck: Sequence[Card], r: int, seed: int, scene: str = "") -> Call:
    """The budget allows a search through the deck for each card of each round."""
    return Call(
        {"D": list(deck), "r": r}, seed=seed, steps=20_000 + (300 + 10 * len(deck)) * len(deck) * r, scene=scene
    )


def _riffles(shapes: Sequence[tuple[int, int]], passed: Passed, seeds: int = 1) -> list[Call]:
    """If one round is wrong, several are held against as many calls of the student's own one round."""
    scene = "" if "once" in passed else ROUND_BY_ROUND
    return [riffle_call(_first(size), r, size + seed, scene) for size, r in shapes for seed in range(seeds)]


def single_riffles(passed: Passed) -> list[Call]:
    return [riffle_call(_first(size), 1, seed) for size in (4, 5, 6, 7, 8, 10, 40) for seed in range(4)]


def repeated_riffles(passed: Passed) -> list[Call]:
    small = [(4, 2), (6, 2), (6, 3)] if "once" in passed else []
    return _riffles([*small, (16, 2), (16, 3), (40, 5)], passed, seeds=2)


def odd_riffles(passed: Passed) -> list[Call]:
    rounds = (1, 0, 2) if "rounds" in passed else (1,)
    calls = [riffle_call(_first(size), r, 0) for r in rounds for size in (1, 0)]
    calls += [riffle_call(_first(size), 0, 0) for size in (2, 5, 40) if "rounds" in passed]
    if "once" in passed:
        calls += [riffle_call(_first(size), 1, seed) for size in (1, 2, 3) for seed in range(6)]
        calls += [riffle_call(_first(size)[::-1], 1, size) for size in (9, 11, 39, 41, 52, LARGEST_DECK)]
    if "rounds" in passed or "once" not in passed:
        small = [(2, 2), (2, 5), (3, 3), (5, 2), (7, 4), (9, 6), (8, 25)] if "once" in passed else []
        calls += _riffles([*small, (39, 7), (40, 12), (LARGEST_DECK, 3)], passed)
    return calls


def any_riffle(rng: Random) -> Call:
    size = rng.choice((rng.randint(0, 12), rng.randint(0, LARGEST_DECK)))
    return riffle_call(
        rng.sample(_first(LARGEST_DECK if size > 40 else 40), size), rng.randint(0, 7), rng.randrange(SEEDS)
    )


def shuffle_call(size: int, seed: int, repeat: int = 1) -> Call:
    steps = 20_000 + repeat * (200 + 10 * size**2)
    return Call({"D": list(_first(size))}, seed=seed, repeat=repeat, steps=steps)


def shuffles(passed: Passed) -> list[Call]:
    return [shuffle_call(size, seed) for size in (4, 6, 10, 40) for seed in range(3)]


def fairness(passed: Passed) -> list[Call]:
    """Enough repeats to tell the subtlest usual mistake, swapping with any index, from a fair shuffle."""
    return [shuffle_call(size, 0, repeat) for size, repeat in ((3, 600), (40, 200), (4, 8000))]


def odd_shuffles(passed: Passed) -> list[Call]:
    calls = [shuffle_call(size, seed) for size in (2, 1, 0, 3, 5, 39, 41, 52, LARGEST_DECK) for seed in range(2)]
    if "fair" in passed:
        calls += [shuffle_call(2, 0, 200), shuffle_call(LARGEST_DECK, 0, 150)]
        calls += [shuffle_call(40, 0, 40)._replace(scene=COUNT_CHOICES)]
    return calls


def any_shuffle(rng: Random) -> Call:
    return shuffle_call(rng.randint(0, LARGEST_DECK), rng.randrange(SEEDS))


def entropy_call(deck: Sequence[Card]) -> Call:
    return Call({"D": list(deck)}, steps=50_000 + 20 * len(deck) ** 3)


def mixed_decks(rng: Random, sizes: Sequence[int]) -> list[Call]:
    return [entropy_call(rng.sample(fresh_deck(values), 4 * values)) for values in sizes]


def entropies(passed: Passed) -> list[Call]:
    def is_edge(one: Card, other: Card) -> bool:
        """A 10 sorts oddly as text, and is where one suit meets the next."""
        return 10 in (one[0], other[0]) and (one[1] == other[1] or 1 in (one[0], other[0]))

    return [d for d in mixed_decks(Random(3), [10] * 150) if not any(starmap(is_edge, pairwise(d.args["D"])))][:5]


def _every_pair() -> list[Call]:
    """Forty decks in which every card follows every other just once: each zigzags out from another card."""
    deck = fresh_deck()
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(len(deck))]
    return [entropy_call([deck[(start + offset) % len(deck)] for offset in zigzag]) for start in range(len(deck))]


def _swapped(deck: Sequence[Card], place: int) -> list[Card]:
    return [*deck[:place], deck[place + 1], deck[place], *deck[place + 2 :]]


def odd_entropies(passed: Passed) -> list[Call]:
    aces = [entropy_call(order) for order in permutations(fresh_deck(1))]
    ends = [entropy_call(fresh_deck(values)[::step]) for values in (2, 9, 10) for step in (1, -1)]
    # One backward pair alone: at each end, inside a suit, and where two suits meet.
    nearly = [entropy_call(_swapped(fresh_deck(), place)) for place in (0, 8, 9, 19, 29, 38)]
    return [*aces, *mixed_decks(Random(4), [2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9]), *ends, *nearly, *_every_pair()]


def any_entropy(rng: Random) -> Call:
    return mixed_decks(rng, [rng.choice((10, rng.randint(1, 10)))])[0]


def smaller_deck(call: Call) -> Iterator[Call]:
    N, S = call.args["N"], call.args["S"]
    yield from (deck_call(N, S[:n] + S[n + 1 :]) for n in range(len(S)) if len(S) > 1)
    yield from (deck_call(fewer, S) for fewer in range(1, N))


def smaller_riffle(call: Call) -> Iterator[Call]:
    deck, r = call.args["D"], call.args["r"]
    yield from (riffle_call(deck, fewer, call.seed) for fewer in range(1, r))
    yield from (riffle_call(deck[:size], r, call.seed) for size in range(1, len(deck)))


def smaller_shuffle(call: Call) -> Iterator[Call]:
    if call.repeat == 1:
        yield from (shuffle_call(size, call.seed) for size in range(2, len(call.args["D"])))


def smaller_entropy(call: Call) -> Iterator[Call]:
    """The deck stays a whole one, with fewer values in each suit."""
    deck = call.args["D"]
    yield from (entropy_call([card for card in deck if card[0] <= top]) for top in range(1, len(deck) // 4))
