"""The judge for HW3's shuffle, with a test of fairness whose false alarms can be calculated."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from math import factorial, log, prod

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import Card, card_name, card_names

from ..results import Failure
from .common import got_and_expected, same_cards, shown_cards

MOST_CARDS_BY_ORDER = 4  # larger decks have too many orders to count them all
QUARTERS = 4
WIDE_ENOUGH = 256  # outcomes for each card; beyond it, a remainder favours a place very little
FAIR_CHOICE = "For each place, which cards can be chosen? Has each unsettled one, itself included, the same chance?"
# For each number of equally likely bins, an unevenness that a fair shuffle passes less than once in 10**8
# tries. tests/test_fairness.py calculates the bound.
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


def watched_places(size: int) -> tuple[int, ...]:
    return 0, size // 2, size - 1


def _bars(counts: dict[str, int]) -> str:
    most, width = max(counts.values()), max(map(len, counts))
    return "\n".join(f"{key:{width}}  {n:5}  {'█' * round(24 * n / most)}".rstrip() for key, n in counts.items())


def _unfair(deck: Sequence[Card], outcome: Outcome, runs: int) -> Failure | None:
    if len(deck) <= MOST_CARDS_BY_ORDER:
        counts = {card_names(order): n for order, n in order_counts(deck, outcome).items()}
        if is_uneven(list(counts.values())):
            summary = f"In {runs} shuffles each order should come up about {runs // len(counts)} times."
            return Failure(
                "uneven", f"shuffle is not fair. {summary}", (("How often", _bars(counts)),), hint=FAIR_CHOICE
            )
        return None
    share = len(deck) // QUARTERS
    for place in watched_places(len(deck)):
        seen: Counter[int] = Counter()
        for order, count in outcome.tally:
            seen[deck.index(order[place]) // share] += count
        if is_uneven([seen[quarter] for quarter in range(QUARTERS)]):
            ends = [(deck[q * share], deck[(q + 1) * share - 1]) for q in range(QUARTERS)]
            counts = {f"{card_name(a)} to {card_name(b)}": seen[q] for q, (a, b) in enumerate(ends)}
            summary = f"shuffle is not fair. Every card should land at index {place} equally often."
            return Failure("uneven", summary, ((f"D[{place}] in {runs} shuffles", _bars(counts)),), hint=FAIR_CHOICE)
    return None


def _cannot_be_fair(call: Call, outcome: Outcome) -> Failure | None:
    """A remainder, as in randint(0, 100) % (i + 1), favours some places too slightly for counting to show.

    But if every shuffle makes the same choices, the orders must share out all their outcomes evenly.
    """
    size, choices = len(call.args["D"]), outcome.choices[: len(outcome.choices) // call.repeat]
    outcomes, orders = prod(choices), factorial(size)
    if choices * call.repeat != outcome.choices or not orders <= outcomes <= WIDE_ENOUGH**size or not outcomes % orders:
        return None
    summary = "shuffle is not fair. The outcomes of its random choices cannot be shared evenly among all the orders."
    return Failure("lopsided", summary, hint="Is a number from a fixed range squeezed into 0 to i? Choose from 0 to i.")


def judge_shuffle(call: Call, outcome: Outcome) -> Failure | None:
    deck = call.args["D"]
    if outcome.library:
        return Failure("borrowed", f"shuffle calls {outcome.library[0]}. Here you make the swaps yourself.")
    for result in [outcome.result, *(order for order, _ in outcome.tally)]:
        if not same_cards(result, deck):
            facts = got_and_expected(shown_cards(result), f"{card_names(deck)}, in some order")
            return Failure("cards", "shuffle must return the list D, holding the same cards as before.", facts)
    if len(deck) >= 20 and outcome.result == deck:
        return Failure("unchanged", "shuffle left every card where it was.")
    if outcome.tally and (unfair := _unfair(deck, outcome, call.repeat) or _cannot_be_fair(call, outcome)):
        return unfair
    if outcome.same_as != "D":
        facts = ("Came back", shown_cards(outcome.result)), ("D afterwards", shown_cards(outcome.args["D"]))
        summary = "shuffle returned another list. It must rearrange D itself and return D."
        return Failure("not in place", summary, facts, aside=True)
    return None
