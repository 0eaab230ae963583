"""entropy: how many neighbours stand in the opposite order to a fresh deck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise, permutations, starmap
from random import Random

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, first_fit, part
from rubaengine.checking.mistakes import Guess
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import got_and_expected, shown
from rubaengine.core.results import Runner, Wrong
from rubamazzetto.cards import NAMES, SUITS, Card, fresh_deck

from ..cards import card_exercise, left_alone
from .decks import deck_picture, laps

SIGNATURE = "(D)"


# ---- The cases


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


def smaller_entropy(call: Call) -> Iterator[Call]:
    """The deck stays a whole one, with fewer values in each suit."""
    deck = call.args["D"]
    yield from (entropy_call([card for card in deck if card[0] <= top]) for top in range(1, len(deck) // 4))


def by_hand(rng: Random) -> list[Call]:
    return mixed_decks(rng, (2, 1))


# ---- What passes


PLACES = {card: place for place, card in enumerate(NAMES)}


def _laps(cards: Iterable[Card]) -> list[int]:
    return laps([PLACES[card] for card in cards])


def judge(call: Call, outcome: Outcome) -> Failure | None:
    deck = call.args["D"]
    made = _laps(deck) or [0]
    if type(outcome.result) not in (int, float) or outcome.result != made[-1]:
        ends = (made.index(lap) for lap in range(1, made[-1] + 1))
        listed = ", ".join(f"{NAMES[deck[end - 1]]} before {NAMES[deck[end]]}" for end in ends) or "none"
        facts = (*got_and_expected(shown(outcome.result), str(made[-1])), ("Backward pairs", listed))
        summary = "entropy did not count the neighbours that stand the wrong way round."
        return Failure(Wrong.RESULT, summary, facts, values=(outcome.result, made[-1]))
    return left_alone("entropy", call, outcome)


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    def counts(
        backward: Callable[[Card, Card], bool] = lambda *pair: any(_laps(pair)),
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

    def overlapping(width: int, a: Card, b: Card) -> bool:
        return width * suit(a) + a[0] > width * suit(b) + b[0]

    def by_suits(names: Sequence[str]) -> Callable[[Card, Card], bool]:
        return lambda a, b: (names.index(a[1]), a[0]) > (names.index(b[1]), b[0])

    orders += [partial(overlapping, width) for width in range(1, 9)]
    orders += [by_suits(names) for names in permutations(SUITS) if names != SUITS]
    guesses: list[Guess] = [
        *(("suit-order", counts(order)) for order in orders),
        ("comparison-reversed", counts(lambda *pair: not any(_laps(pair)))),
        ("all-pairs", counts(pairs=lambda D: combinations(D, 2))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[1:]))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[:-1]))),
        ("pairs-off-by-one", counts(pairs=lambda D: pairwise(D[-1:] + D))),
        ("not-every-neighbour", counts(pairs=lambda D: zip(D[::2], D[1::2], strict=False))),
        ("not-every-neighbour", counts(pairs=lambda D: ((D[0], card) for card in D[1:]))),
        ("returns-too-early", counts(pairs=lambda D: pairwise(D[:2]))),
    ]
    probes = mixed_decks(Random(0), [10] * 8)
    return first_fit(guesses, probes, run, finding) if finding.failure.kind == Wrong.RESULT else None


MISTAKES = {
    "not-every-neighbour": Mistake(
        "Not every card is compared with the very next one.",
        "Which two cards does each of the first three turns of your loop look at?",
    ),
    "suit-order": Mistake(
        "Cards are not compared by their places in a fresh deck.",
        "Which matters first, suit or value, and in what order do the suits come?",
    ),
    "comparison-reversed": Mistake(
        "This counts the pairs that are in order.", "Which way should the comparison point?"
    ),
    "all-pairs": Mistake("This counts every pair of cards.", "Only neighbours count."),
    "pairs-off-by-one": Mistake(
        "A pair at one end is missed or added.", "How many pairs of neighbours has a list of n cards?"
    ),
}

GUIDES = {
    "count": Guide(
        "Start with just D[0] and D[1]. Make a fresh deck, and find where each of the two stands in it. Are they "
        "backward?",
        "Make a fresh deck once, and start a count at 0. For each index but the last, find where that card and "
        "the next one stand in the fresh deck. If the first stands later, add 1. After the loop, return the "
        "count.",
    ),
}

EXERCISE = card_exercise(
    name="entropy",
    signature=SIGNATURE,
    parts=(part("count", "counts backward pairs", entropies), edges(odd_entropies)),
    draw=any_entropy,
    by_hand=by_hand,
    draws=20,
    smaller=smaller_entropy,
    judge=judge,
    picture=deck_picture,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
