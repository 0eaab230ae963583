"""What every judge needs."""

from typing import Any

from rubamazzetto.calls.explain import meaning, what_happened, where
from rubamazzetto.calls.records import Call, Fault, Outcome
from rubamazzetto.cards import are_cards, card_names

from ..results import Fact, Failure


def plain_symbols(text: str) -> str:
    """Hollow red suits pass, and so does the invisible mark that an emoji picker adds to a symbol."""
    return text.replace("♡", "♥").replace("♢", "♦").replace("\ufe0f", "").replace("\ufe0e", "")


def shown(value: Any, most: int = 2000) -> str:
    text = repr(value)
    return text if len(text) <= most else text[:most] + " ... (cut short)"


def shown_cards(value: Any) -> str:
    return card_names(value[:200]) if isinstance(value, list) and are_cards(value) else shown(value)


def got_and_expected(got: str, expected: str) -> tuple[Fact, ...]:
    return ("Came back", got), ("Expected", expected)


def fault_failure(name: str, fault: Fault) -> Failure:
    facts = [("Where", f"{where(fault)}\n{fault.source}".strip())] if fault.line else []
    return Failure(fault.kind, what_happened(name, fault), tuple(facts), hint=meaning(fault), fault=fault)


def changed_arguments(name: str, call: Call, outcome: Outcome) -> Failure | None:
    for key, before in call.args.items():
        if outcome.args.get(key) != before:
            facts = ((f"{key} before", shown_cards(before)), (f"{key} after", shown_cards(outcome.args.get(key))))
            summary = f"{name} changed its argument {key}. It must leave it as it was."
            return Failure("changed", summary, facts, aside=True)
    return None


def same_cards(value: Any, cards: Any) -> bool:
    """Is `value` a list of exactly these cards, in any order?"""
    return isinstance(value, list) and are_cards(value) and sorted(value) == sorted(cards)


def first_difference(got: str, expected: str) -> str:
    """Two lines of text one above the other, with a mark where they part."""
    place = next((n for n, pair in enumerate(zip(got, expected, strict=False)) if pair[0] != pair[1]), None)
    place = min(len(got), len(expected)) if place is None else place
    return f"yours:    {got[:300]}\nexpected: {expected}\n          {' ' * place}^"
