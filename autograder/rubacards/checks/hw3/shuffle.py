"""shuffle: Fisher-Yates, in place. The false alarms of its test of fairness can be calculated."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import permutations, product
from math import factorial, log, prod
from random import Random

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.checking.naming.nearness import overlap
from rubaengine.core.calls import Stop
from rubaengine.core.errors import assignments
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import fault_failure, got_and_expected
from rubaengine.core.results import Runner
from rubamazzetto.cards import NAMES, SUITS, Card, card_names

from ..cards import card_exercise, same_cards, shown_cards
from .decks import LARGEST_DECK, SEEDS, deck_picture, first_cards
from .standins import COUNT_CHOICES

SIGNATURE = "(D)"
HUGE_DECK, HUGE_RUNS = 700, 8


# ---- The cases


def shuffle_call(size: int, seed: int, repeat: int = 1) -> Call:
    """The budget allows a search through the deck for each card, unless the deck is huge."""
    steps = 20_000 + repeat * (200 + (10 * size if size <= LARGEST_DECK else 20) * size)
    return Call({"D": list(first_cards(size))}, seed=seed, repeat=repeat, steps=steps, banned=("shuffle", "sample"))


def shuffles(passed: Passed) -> list[Call]:
    return [shuffle_call(size, seed) for size in (4, 6, 10, 40) for seed in range(3)]


def fairness(passed: Passed) -> list[Call]:
    """Enough repeats to tell the subtlest usual mistake, swapping with any index, from a fair shuffle."""
    return [shuffle_call(size, 0, repeat) for size, repeat in ((3, 600), (40, 200), (4, 8000))]


def odd_shuffles(passed: Passed) -> list[Call]:
    calls = [shuffle_call(size, seed) for size in (2, 1, 0, 3, 5, 39, 41, 52, LARGEST_DECK) for seed in range(2)]
    if "fair" in passed:
        calls += [shuffle_call(2, 0, 200), shuffle_call(LARGEST_DECK, 0, 150)]
        calls += [shuffle_call(40, 0)._replace(scene=COUNT_CHOICES), shuffle_call(HUGE_DECK, 0, HUGE_RUNS)]
    return calls


def any_shuffle(rng: Random) -> Call:
    return shuffle_call(rng.randint(0, LARGEST_DECK), rng.randrange(SEEDS))


def smaller_shuffle(call: Call) -> Iterator[Call]:
    if call.repeat == 1:
        yield from (shuffle_call(size, call.seed) for size in range(2, len(call.args["D"])))


def written_out(call: Call) -> list[str]:
    size = len(call.args["D"])
    if size > LARGEST_DECK and call.args["D"] == list(first_cards(size)):
        return [f"D = [(place // 4 + 1, {SUITS}[place % 4]) for place in range({size})]"]
    return assignments(call)


# ---- What passes


class Kind(StrEnum):
    UNEVEN = "uneven"
    BORROWED = "borrowed"
    UNCHANGED = "unchanged"
    NOT_IN_PLACE = "not in place"
    CARDS = "cards"


MOST_CARDS_BY_ORDER = 4  # larger decks have too many orders to count them all
QUARTERS = 4
WIDE_ENOUGH = 2**32  # outcomes of a choice; from there on a remainder is as good as int(random() * n)
FAIR_CHOICE = "For each place, which cards can be chosen? Has each unsettled one, itself included, the same chance?"
# For each number of equally likely bins, an unevenness that a fair shuffle passes less than once in 10**8
# tries. tests/checks/test_fairness.py calculates the bound.
TOO_UNEVEN = {2: 29.0, 4: 32.0, 6: 35.0, 24: 56.0}


def unevenness(counts: Sequence[int], chances: Sequence[float]) -> float:
    """Half the G statistic: 0 when the counts follow the chances exactly."""
    total = sum(counts)
    return sum(n * log(n / (total * chance)) for n, chance in zip(counts, chances, strict=True) if n)


def is_uneven(counts: Sequence[int]) -> bool:
    return len(counts) > 1 and unevenness(counts, [1 / len(counts)] * len(counts)) > TOO_UNEVEN[len(counts)]


def order_counts(deck: Sequence[Card], outcome: Outcome) -> dict[tuple[Card, ...], int]:
    seen = {tuple(order): count for order, count in outcome.tally}
    return {order: seen.get(order, 0) for order in permutations(deck)}


def watched_places(size: int) -> list[range]:
    """A huge deck is shuffled only a few times, so there a whole quarter is watched at once."""
    if size > LARGEST_DECK:
        return [range(size // QUARTERS), range(size - size // QUARTERS, size)]
    return [range(place, place + 1) for place in (0, size // 2, size - 1)]


def _bars(counts: dict[str, int]) -> str:
    most, width = max(counts.values()), max(map(len, counts))
    return "\n".join(f"{key:{width}}  {n:5}  {'█' * round(24 * n / most)}".rstrip() for key, n in counts.items())


def _unfair(deck: Sequence[Card], outcome: Outcome, runs: int) -> Failure | None:
    if len(deck) <= MOST_CARDS_BY_ORDER:
        counts = {card_names(order): n for order, n in order_counts(deck, outcome).items()}
        if is_uneven(list(counts.values())):
            summary = f"In {runs} shuffles each order should come up about {runs // len(counts)} times."
            return Failure(
                Kind.UNEVEN, f"shuffle is not fair. {summary}", (("How often", _bars(counts)),), hint=FAIR_CHOICE
            )
        return None
    share = len(deck) // QUARTERS
    quarter_of = {card: place // share for place, card in enumerate(deck)}
    for places in watched_places(len(deck)):
        seen: Counter[int] = Counter()
        for (order, count), place in product(outcome.tally, places):
            seen[quarter_of[order[place]]] += count
        if is_uneven([seen[quarter] for quarter in range(QUARTERS)]):
            ends = [(deck[q * share], deck[(q + 1) * share - 1]) for q in range(QUARTERS)]
            counts = {f"{NAMES[a]} to {NAMES[b]}": seen[q] for q, (a, b) in enumerate(ends)}
            index = f"{places.start}:{places.stop}" if places[1:] else places.start
            summary = f"shuffle is not fair. Each of the {len(deck)} cards should land in D[{index}] equally often."
            return Failure(Kind.UNEVEN, summary, ((f"D[{index}] in {runs} shuffles", _bars(counts)),), hint=FAIR_CHOICE)
    return None


def _cannot_be_fair(size: int, choices: Sequence[int]) -> Failure | None:
    """A remainder, as in randrange(1024) % (i + 1), favours some places too slightly for counting to show.

    But if every shuffle makes the same choices, the orders must share out all their outcomes evenly.
    """
    outcomes, orders = prod(choices), factorial(size)
    if outcomes < orders or not outcomes % orders:  # with too few, it has chance from elsewhere too
        return None
    if outcomes >= WIDE_ENOUGH ** (size - 1) or max(choices) >= WIDE_ENOUGH * orders:
        return None
    [(usual, times)] = Counter(choices).most_common(1)
    asked = ("Random choices", f"{len(choices)} in every shuffle, {times} of them among {usual:,} numbers")
    summary = "shuffle is not fair. The outcomes of its random choices cannot be shared evenly among all the orders."
    hint = "Is a number from a fixed range squeezed into 0 to i? Choose from 0 to i."
    return Failure("lopsided", summary, (asked,), hint=hint)


def _doubtful_orders(deck: Sequence[Card], outcome: Outcome) -> list[object]:
    """To sort each of hundreds of orders would take longer than to shuffle them."""
    cards, orders = set(deck), [order for order, _ in outcome.tally]
    try:
        return [order for order in orders if type(order) is not list or len(order) != len(deck) or set(order) != cards]
    except TypeError:  # one holds what no set can
        return orders


def judge(call: Call, outcome: Outcome) -> Failure | None:
    deck = call.args["D"]
    if fault := outcome.fault:
        # A right answer may be too slow for a huge deck, or recurse too deep.
        is_excused = len(deck) > LARGEST_DECK and fault.kind in (Stop.STEPS, Stop.RECURSION)
        return None if is_excused else fault_failure("shuffle", fault)
    if outcome.library:
        return Failure(Kind.BORROWED, f"shuffle calls {outcome.library[0]}. Here you make the swaps yourself.")
    for result in [outcome.result, *_doubtful_orders(deck, outcome)]:
        if not same_cards(result, deck):
            facts = got_and_expected(shown_cards(result), f"{shown_cards(deck)}, in some order")
            summary = "shuffle must return the list D, holding the same cards as before."
            kept = overlap(result, deck) if isinstance(result, list) else 0
            return Failure(Kind.CARDS, summary, facts, progress=kept / 2)
    if len(deck) >= 20 and outcome.result == deck:
        return Failure(Kind.UNCHANGED, "shuffle left every card where it was.", progress=0.4)
    if outcome.tally and (unfair := _unfair(deck, outcome, call.repeat)):
        return unfair._replace(progress=0.5 + 0.5 * len(outcome.tally) / min(call.repeat, factorial(len(deck))))
    if outcome.noted and (unfair := _cannot_be_fair(len(deck), outcome.noted)):
        return unfair
    if outcome.same_as != "D":
        facts = ("Came back", shown_cards(outcome.result)), ("D afterwards", shown_cards(outcome.args["D"]))
        summary = "shuffle returned another list. It must rearrange D itself and return D."
        return Failure(Kind.NOT_IN_PLACE, summary, facts, aside=True)
    return None


def _borrowed_method(definition: ast.FunctionDef) -> str:
    """Ways round Fisher-Yates that the guard cannot see, mostly because they run in C."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            keys = [ast.unparse(keyword.value) for keyword in node.keywords if keyword.arg == "key"]
            if called.endswith(("sort", "sorted")) and any("rand" in key for key in keys):
                return "a sort by random keys"
            if called.endswith((".permutation", ".shuffle")) or called == "riffle":
                return called
    return ""


def forbidden(definition: ast.FunctionDef) -> Failure | None:
    method = _borrowed_method(definition)
    return Failure(Kind.BORROWED, f"shuffle uses {method}.", mistake="library-shuffle") if method else None


# ---- The usual mistakes, and their hints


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


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    if failure.kind != Kind.UNEVEN:
        copied = isinstance(outcome.result, list) and len(outcome.result) == len(call.args["D"])
        return first_true(
            ("library-shuffle", failure.kind == Kind.BORROWED),
            ("nothing-swapped", failure.kind == Kind.UNCHANGED),
            ("rebinds-list", failure.kind == Kind.NOT_IN_PLACE),
            (
                "swap-overwrites",
                failure.kind == Kind.CARDS and copied and all(c in call.args["D"] for c in outcome.result),
            ),
        )
    probe = fairness(frozenset())[-1]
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


MISTAKES = {
    "nothing-swapped": Mistake(
        "No card moves.",
        "Does your loop run at all? Counting down needs a step of -1. Is the swap inside it, and does it assign to "
        "places in the list itself?",
    ),
    "library-shuffle": Mistake("The shuffling is left to a library.", "Which two places should your own loop swap?"),
    "swap-overwrites": Mistake(
        "A card is overwritten, so another appears twice.", "After D[i] = D[j], where is the old D[i]?"
    ),
    "sattolo": Mistake("No card ever stays where it began.", "Can your random choice be i itself?"),
    "swap-with-any": Mistake(
        "Every place swaps with any place at all, which favours some orders.", "Which cards are still unsettled?"
    ),
    "place-left-out": Mistake(
        "One place never takes part.", "Check both ends of your loop, and of your random choice."
    ),
    "start-avoided": Mistake(
        "The order that it began with comes up too seldom.", "In a fair shuffle, that order is as likely as any other."
    ),
    "same-every-time": Mistake("Every shuffle gives the same order.", "Is random.seed called inside the function?"),
}

GUIDES = {
    "swaps": Guide(
        "Settle only the last place: choose a random index from 0 to the last one, swap that card with the last "
        "card, and return D.",
        "Let i count down from the last index to 1. For each i, choose an index from 0 to i, both included, and "
        "swap the cards at those two places. After the loop, return D itself.",
    ),
    "fair": Guide(
        "The cards move, so only the choices are left. With three cards, which indexes should each turn choose from?",
        "Every place but the first is settled once, from the last one down. Its partner is any index from 0 to the "
        "place itself, both included, each with the same chance.",
    ),
}

EXERCISE = card_exercise(
    name="shuffle",
    signature=SIGNATURE,
    parts=(
        part("swaps", "rearranges D itself", shuffles),
        part("fair", "every order equally likely", fairness),
        edges(odd_shuffles),
    ),
    draw=any_shuffle,
    draws=30,
    smaller=smaller_shuffle,
    judge=judge,
    judges_faults=True,
    forbidden=forbidden,
    picture=deck_picture,
    written_out=written_out,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
