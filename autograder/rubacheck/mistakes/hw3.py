"""Diagnoses for HW3."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise, product
from random import Random
from typing import Any

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.riffling import interleaved

from ..cases import hw3 as cases
from ..judges.common import same_cards
from ..judges.deck import judge_riffle, riffles
from ..judges.shuffle import TOO_UNEVEN, is_uneven, order_counts, unevenness
from ..results import Finding, Runner
from .general import Guess, first_fit, first_true

ONE_ROUND = [cases.riffle_call(fresh_deck()[:size], 1, size + 100) for size in (13, 14, 15, 16)]


def create_deck(finding: Finding, run: Runner) -> str | None:
    def gives(make: Callable[[int, Sequence[str]], Iterable[Any]]) -> Callable[[Call, Outcome], bool]:
        return lambda call, outcome: outcome.result == list(make(call.args["N"], call.args["S"]))

    def shifted(low: int, high: int) -> Guess:
        return "values-off-by-one", gives(lambda N, S: [(v + low - 1, s) for v, s in fresh_deck(N + high - low + 1, S)])

    guesses: list[Guess] = [
        *(shifted(low, high) for low, high in ((0, -1), (0, 0), (1, -1), (1, 1))),
        ("loops-swapped", gives(lambda N, S: sorted(fresh_deck(N, S), key=lambda card: card[0]))),
        ("card-shape", gives(lambda N, S: [card[::-1] for card in fresh_deck(N, S)])),
        ("card-shape", gives(lambda N, S: map(list, fresh_deck(N, S)))),
        ("card-shape", gives(lambda N, S: [(str(v), s) for v, s in fresh_deck(N, S)])),
        ("parameter-ignored", gives(lambda N, S: fresh_deck(10, S))),
        ("parameter-ignored", gives(lambda N, S: fresh_deck(N))),
        ("parameter-ignored", gives(lambda N, S: fresh_deck())),
        ("returns-too-early", gives(lambda N, S: fresh_deck(N, S[:1]))),
        ("returns-too-early", gives(lambda N, S: fresh_deck(1, S[:1]))),
        ("reset-in-loop", gives(lambda N, S: fresh_deck(N, S[-1:]))),
    ]
    if finding.failure.kind == "shared" or finding.outcome.same_as == "earlier":
        return "shared-list"
    return first_fit(guesses, [cases.deck_call(3, SUITS[::-1]), cases.deck_call(4, SUITS[:2])], run)


def _riffled(cut: int = 0, flip: int = 0, backs: bool = False) -> Callable[[Call, Outcome], bool]:
    """One round that is wrong in just one way."""

    def predicts(call: Call, outcome: Outcome) -> bool:
        deck, draws = call.args["D"], [[bit ^ flip for bit in draw] for draw in outcome.events]
        half = len(deck) // 2
        if backs:
            turned = interleaved(deck[:half][::-1] + deck[half:][::-1], [b for draw in draws for b in draw], half)
            return bool(
                turned and same_cards(outcome.result, deck) and outcome.result[: turned[1]] == turned[0][: turned[1]]
            )
        return outcome.result in riffles(deck, 1, draws, (len(deck) + cut) // 2)

    return predicts


def _one_round(run: Runner) -> str | None:
    def is_a_start(call: Call, outcome: Outcome) -> bool:
        result = outcome.result
        return isinstance(result, list) and any(
            r[: len(result)] == result for r in riffles(call.args["D"], 1, outcome.events)
        )

    def long_start(call: Call, outcome: Outcome) -> bool:
        return is_a_start(call, outcome) and len(outcome.result) > 5

    guesses: list[Guess] = [
        ("wrong-cut", _riffled(cut=1)),
        ("wrong-cut", _riffled(cut=2)),
        ("wrong-cut", lambda c, o: o.result in riffles(c.args["D"], 1, o.events, round(len(c.args["D"]) / 2))),
        ("bits-swapped", _riffled(flip=1)),
        ("takes-from-back", _riffled(backs=True)),
        ("leftovers-dropped", long_start),
        ("returns-too-early", lambda call, outcome: is_a_start(call, outcome) and len(outcome.result) == 1),
        ("wrong-round-count", lambda call, outcome: outcome.result == call.args["D"] and not outcome.events),
        ("wrong-round-count", lambda call, outcome: outcome.result in riffles(call.args["D"], 2, outcome.events)),
        ("bits-unused", lambda call, outcome: not outcome.events and outcome.result not in (None, call.args["D"])),
    ]
    return first_fit(guesses, ONE_ROUND, run)


def riffle(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind in ("same list", "changed", "error"):
        return "returns-argument" if finding.failure.kind == "same list" else None
    if any(
        outcome.fault or judge_riffle(call, outcome) for call, outcome in zip(ONE_ROUND, run(ONE_ROUND), strict=True)
    ):
        return _one_round(run)

    def rounds(more: int | None) -> Guess:
        def predicts(call: Call, outcome: Outcome) -> bool:
            count = 1 if more is None else call.args["r"] + more
            drew_once = sum(map(len, outcome.events)) < 2 * len(call.args["D"])
            return (more is not None or drew_once) and outcome.result in riffles(call.args["D"], count, outcome.events)

        return "wrong-round-count", predicts

    def restarts(call: Call, outcome: Outcome) -> bool:
        tails = (outcome.events[start:] for start in range(1, len(outcome.events)))
        return any(outcome.result in riffles(call.args["D"], 1, tail) for tail in tails)

    guesses: list[Guess] = [
        *map(rounds, (None, -1, 1)),
        ("riffle-restarts", restarts),
        ("riffle-keeps-bits", lambda c, o: o.result in riffles(c.args["D"], 3, o.events[:1] * 3)),
        ("riffle-keeps-pile", lambda c, o: isinstance(o.result, list) and len(o.result) >= 2 * len(c.args["D"])),
    ]
    return first_fit(guesses, [cases.riffle_call(fresh_deck()[:size], 3, 0) for size in (15, 16)], run)


def _chances(deck: Sequence[Card], swaps: Sequence[tuple[int, range]]) -> dict[tuple[Card, ...], float]:
    """Exactly how often each order comes up when each place swaps with one from its range."""
    orders: Counter[tuple[Card, ...]] = Counter()
    for choices in product(*(partners for _, partners in swaps)):
        cards = list(deck)
        for (place, _), other in zip(swaps, choices, strict=True):
            cards[place], cards[other] = cards[other], cards[place]
        orders[tuple(cards)] += 1
    return {order: count / orders.total() for order, count in orders.items()}


UNFAIR_SHUFFLES = [
    ("sattolo", [(i, range(i)) for i in (3, 2, 1)]),
    *(
        ("swap-with-any", [(i, range(4)) for i in places])
        for places in ((3, 2, 1), (3, 2, 1, 0), (0, 1, 2), (0, 1, 2, 3))
    ),
    *(("place-left-out", [(i, range(i + 1)) for i in places]) for places in ((3, 2), (2, 1))),
    ("place-left-out", [(i, range(1, i + 1)) for i in (3, 2, 1)]),
    ("returns-too-early", [(3, range(4))]),
]


def shuffle(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    if failure.kind != "uneven":
        copied = isinstance(outcome.result, list) and len(outcome.result) == len(call.args["D"])
        return first_true(
            ("library-shuffle", failure.kind == "borrowed"),
            ("rebinds-list", failure.kind == "not in place"),
            (
                "swap-overwrites",
                failure.kind == "cards" and copied and all(c in call.args["D"] for c in outcome.result),
            ),
        )
    probe = cases.fairness(frozenset())[-1]
    outcome = outcome if call._replace(way="") == probe else next(run([probe]))
    counts = order_counts(probe.args["D"], outcome)
    if outcome.fault or sum(counts.values()) != probe.repeat or not is_uneven(list(counts.values())):
        return None
    for mistake, swaps in UNFAIR_SHUFFLES:
        chances = _chances(probe.args["D"], swaps)
        possible = all(order in chances for order, count in counts.items() if count)
        if possible and unevenness([counts[order] for order in chances], list(chances.values())) < TOO_UNEVEN[24]:
            return mistake
    others = [count for order, count in counts.items() if list(order) != probe.args["D"]]
    if min(others) and unevenness(others, [1 / len(others)] * len(others)) < TOO_UNEVEN[24]:
        return first_true(("start-avoided", counts[tuple(probe.args["D"])] < min(others)))
    return "same-every-time" if len(outcome.tally) == 1 and outcome.result != probe.args["D"] else None


def entropy(finding: Finding, run: Runner) -> str | None:
    place = fresh_deck().index

    def counts(
        backward: Callable[[Card, Card], bool] = lambda a, b: place(a) > place(b),
        pairs: Callable[[list[Card]], Iterable[tuple[Card, Card]]] = pairwise,
    ) -> Callable[[Call, Outcome], bool]:
        return lambda call, outcome: outcome.result == sum(backward(*pair) for pair in pairs(call.args["D"]))

    def suit(card: Card) -> int:
        return SUITS.index(card[1])

    orders: list[Callable[[Card, Card], bool]] = [
        lambda a, b: a[0] > b[0],
        lambda a, b: a > b,
        lambda a, b: a[::-1] > b[::-1],
        lambda a, b: suit(a) > suit(b),
        lambda a, b: (a[0], suit(a)) > (b[0], suit(b)),
        lambda a, b: suit(a) > suit(b) or a[0] > b[0],
        lambda a, b: suit(a) == suit(b) and a[0] > b[0],
    ]
    guesses: list[Guess] = [
        *(("suit-order", counts(order)) for order in orders),
        ("comparison-reversed", counts(lambda a, b: place(a) < place(b))),
        ("all-pairs", counts(pairs=lambda D: combinations(D, 2))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[1:]))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[:-1]))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[-1:] + D))),
        ("returns-too-early", counts(pairs=lambda D: pairwise(D[:2]))),
    ]
    return first_fit(guesses, cases.mixed_decks(Random(0), [10] * 8), run) if finding.failure.kind == "wrong" else None
