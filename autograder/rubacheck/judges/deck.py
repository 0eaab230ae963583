"""Judges for HW3's createDeck, riffle and entropy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rubamazzetto.calls.records import SPOILT, Call, Outcome
from rubamazzetto.cards import SUITS, Card, are_cards, card_name, card_names, counted, fresh_deck
from rubamazzetto.riffling import ways_to_riffle

from ..results import Failure
from .common import changed_arguments, got_and_expected, same_cards, shown, shown_cards

ROUND_BY_ROUND = "round by round"  # the scene in which riffle is held against its own single round
MOST_ALIKE = 30  # bits


def judge_create_deck(call: Call, outcome: Outcome) -> Failure | None:
    expected = list(fresh_deck(call.args["N"], call.args["S"]))
    for result in [result for result, _ in outcome.tally] or [outcome.result]:
        if isinstance(result, list) and SPOILT in result:
            summary = "createDeck used a list again that it had already returned. Each call needs a new one."
            return Failure("shared", summary, (("Came back", shown(result)),), aside=result == [SPOILT])
        if repr(result) != repr(expected):
            facts = got_and_expected(shown(result), shown(expected))
            return Failure("wrong", "createDeck did not return the right list of cards.", facts)
    return None


def riffles(
    deck: Sequence[Card], rounds: int, draws: Sequence[Sequence[int]], cut: int | None = None
) -> Iterator[list[Card]]:
    """Each result that is right for these bits."""
    for made in ways_to_riffle(deck, rounds, draws, len(deck) // 2 if cut is None else cut):
        yield made[-1].deck if made else list(deck)


def judge_riffle(call: Call, outcome: Outcome) -> Failure | None:
    failure = _unlike_own_rounds(call, outcome) if call.scene == ROUND_BY_ROUND else _wrong_riffle(call, outcome)
    # Whoever riffles D itself has changed it, and that is the thing to say.
    if changed := changed_arguments("riffle", call, outcome):
        return failure or changed
    if outcome.same_as and not failure:
        return Failure("same list", "riffle returned D itself. It must always return a new list.", aside=True)
    return failure


def _is_chance(draws: Sequence[Sequence[int]]) -> bool:
    """A student's own `bits` may be anything, and one that gives only zeros would let doing nothing pass."""
    bits = [bit for draw in draws for bit in draw]
    return len(bits) < MOST_ALIKE or len(set(bits)) > 1


def _unlike_own_rounds(call: Call, outcome: Outcome) -> Failure | None:
    result, rounds = outcome.result, call.args["r"]
    riffled = outcome.events and _is_chance(outcome.events) and are_cards(result) and len(result) > 2
    if not riffled or result == call.args["D"]:
        return _wrong_riffle(call, outcome)
    if result == outcome.stepwise:
        return None
    facts = ("Came back", shown_cards(result)), ("Round by round", shown_cards(outcome.stepwise))
    summary = f"With the same bits, riffle(D, {rounds}) must give what {rounds} of your own single rounds give."
    return Failure("rounds", summary, facts)


def _wrong_riffle(call: Call, outcome: Outcome) -> Failure | None:
    deck, rounds = call.args["D"], call.args["r"]
    draws = outcome.events if _is_chance(outcome.events) else ()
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
