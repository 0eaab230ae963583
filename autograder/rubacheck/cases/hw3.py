"""Cases for HW3."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

from rubamazzetto.calls.records import Call
from rubamazzetto.cards import SUITS, Card, fresh_deck


def deck_call(N: int, S: Sequence[str]) -> Call:
    return Call({"N": N, "S": tuple(S)}, repeat=2)


def decks() -> list[Call]:
    small = [deck_call(N, S) for S in (SUITS[:1], SUITS[:2], ("diamonds", "hearts", "spades")) for N in (1, 2, 3)]
    return [*small, deck_call(10, SUITS), deck_call(13, SUITS[::-1]), deck_call(0, SUITS), deck_call(2, ())]


def riffle_call(deck: Sequence[Card], r: int, seed: int) -> Call:
    return Call({"D": list(deck), "r": r}, seed=seed, steps=20_000 + 300 * len(deck) * r)


def single_riffles() -> list[Call]:
    small = [riffle_call(fresh_deck()[:size], 1, seed) for size in (2, 3, 4, 5, 6, 7) for seed in range(5)]
    return [*small, *(riffle_call(fresh_deck(13)[:size], 1, size) for size in (1, 0, 40, 52))]


def repeated_riffles() -> list[Call]:
    small = [riffle_call(fresh_deck()[:size], r, seed) for size in (4, 5, 8) for r in (2, 3) for seed in range(3)]
    edges = [riffle_call(fresh_deck()[:size], r, 1) for size, r in ((2, 0), (1, 2), (0, 2), (40, 5), (39, 0))]
    return [*small, *edges, riffle_call(fresh_deck(13), 7, 2)]


def shuffle_call(size: int, seed: int, repeat: int = 1) -> Call:
    return Call(
        {"D": list(fresh_deck(13 if size > 40 else 10)[:size])},
        seed=seed,
        repeat=repeat,
        steps=20_000 + repeat * (100 + 40 * size),
    )


def shuffles() -> list[Call]:
    return [shuffle_call(size, seed) for size in (2, 3, 5, 1, 0, 40, 52) for seed in range(3)]


def fairness(seed: int = 0) -> list[Call]:
    """Enough repeats to tell the subtlest usual mistake, swapping with any index, from a fair shuffle."""
    return [shuffle_call(size, seed, repeat) for size, repeat in ((2, 200), (3, 600), (40, 200), (4, 8000))]


def entropy_call(deck: Sequence[Card]) -> Call:
    return Call({"D": list(deck)}, steps=20_000 + 100 * len(deck) ** 2)


def mixed_decks(rng: Random, sizes: Sequence[int]) -> list[Call]:
    return [entropy_call(rng.sample(fresh_deck(values), 4 * values)) for values in sizes]


def entropies() -> list[Call]:
    aces = [entropy_call(order) for order in permutations(fresh_deck(1))]
    ends = [entropy_call(fresh_deck(values)[::step]) for values in (2, 10) for step in (1, -1)]
    return [*aces, *ends, *mixed_decks(Random(3), [2] * 6 + [3] * 3 + [10] * 4)]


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
