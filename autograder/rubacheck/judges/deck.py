"""Judges for HW3's createDeck, riffle and entropy."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import SUITS, Card, card_name, card_names, counted, fresh_deck
from rubamazzetto.riffling import interleaved

from ..results import Failure
from .common import changed_arguments, got_and_expected, same_cards, shown, shown_cards


def judge_create_deck(call: Call, outcome: Outcome) -> Failure | None:
    expected = list(fresh_deck(call.args["N"], call.args["S"]))
    first = outcome.tally[0][0] if outcome.tally else outcome.result
    if repr(first) != repr(expected):
        facts = got_and_expected(shown(first), shown(expected))
        return Failure("wrong", "createDeck did not return the right list of cards.", facts)
    if outcome.result != expected:
        facts = got_and_expected(shown(outcome.result), shown(expected))
        return Failure("shared", "createDeck was right the first time, but not when it was called again.", facts)
    if outcome.same_as:
        return Failure("shared", "Two calls of createDeck returned the very same list. Each needs a new one.")
    return None


def riffles(
    deck: Sequence[Card], rounds: int, draws: Sequence[Sequence[int]], cut: int | None = None
) -> Iterator[list[Card]]:
    """The result under each sound way of spending the drawn bits: from either end, spare ones dropped or not."""
    starts = [0, *accumulate(map(len, draws))]
    stride = starts[-1] // max(rounds, 1)
    for step in (1, -1):
        bits = [bit for draw in draws for bit in draw[::step]]
        for way in ("next draw", "equal shares", "no gap", "one spare"):
            cards, start = list(deck), 0
            for _ in range(rounds):
                done = interleaved(cards, bits[start:], len(deck) // 2 if cut is None else cut)
                if done is None:
                    break
                cards, end = done[0], start + done[1]
                next_draw = next((s for s in starts if s >= end), end)
                start = {"next draw": next_draw, "equal shares": start + stride, "no gap": end}.get(way, end + 1)
            else:
                yield cards


def judge_riffle(call: Call, outcome: Outcome) -> Failure | None:
    deck, rounds, draws = call.args["D"], call.args["r"], outcome.events
    if failure := changed_arguments("riffle", call, outcome):
        return failure
    if outcome.same_as:
        return Failure("same list", "riffle returned D itself. It must return a new list, even when r is 0.")
    if any(outcome.result == result for result in riffles(deck, rounds, draws)):
        return None
    drawn = ("Bits drawn", shown(list(draws), 600) if draws else "none")
    expected = next(riffles(deck, rounds, draws), None)
    facts = (drawn, *got_and_expected(shown_cards(outcome.result), card_names(expected or deck)))
    if not same_cards(outcome.result, deck):
        facts = facts if expected else (*facts[:2], ("Expected", f"{card_names(deck)}, in some order"))
        return Failure("cards", "riffle must return a list of the same cards, each of them once.", facts)
    if expected is None:
        summary = f"riffle drew too few bits for {counted(rounds, 'round')}. Every round needs fresh ones from bits()."
        return Failure("few bits", summary, facts[:2])
    return Failure("order", "The cards did not come out in the order that the bits call for.", facts)


def backward_pairs(deck: Sequence[Card]) -> list[tuple[Card, Card]]:
    rank = {card: place for place, card in enumerate(fresh_deck(len(deck) // len(SUITS)))}
    return [pair for pair in pairwise(deck) if sorted(pair, key=rank.__getitem__) != list(pair)]


def judge_entropy(call: Call, outcome: Outcome) -> Failure | None:
    pairs = backward_pairs(call.args["D"])
    if type(outcome.result) not in (int, float) or outcome.result != len(pairs):
        listed = ", ".join(f"{card_name(a)} before {card_name(b)}" for a, b in pairs) or "none"
        facts = (*got_and_expected(shown(outcome.result), str(len(pairs))), ("Backward pairs", listed))
        return Failure("wrong", "entropy did not count the neighbours that stand the wrong way round.", facts)
    return changed_arguments("entropy", call, outcome)
