"""What every judge needs."""

from collections.abc import Callable
from typing import Any

from .arrays import as_python
from .calls import Call, Fault, Outcome
from .errors import meaning, what_happened, where
from .results import Fact, Failure, Wrong


def shown(value: Any, most: int = 2000) -> str:
    text = as_python(value)
    return text if len(text) <= most else text[:most] + " ... (cut short)"


def got_and_expected(got: str, expected: str) -> tuple[Fact, ...]:
    return ("Came back", got), ("Expected", expected)


def fault_failure(name: str, fault: Fault) -> Failure:
    facts = [("Where", f"{where(fault)}\n{fault.source}".strip())] if fault.line else []
    facts += zip(("Left side", "Right side"), fault.sides, strict=False)
    return Failure(fault.kind, what_happened(name, fault), tuple(facts), hint=meaning(fault), fault=fault)


def changed_arguments(name: str, call: Call, outcome: Outcome, show: Callable[[Any], str] = shown) -> Failure | None:
    for key, before in call.args.items():
        if outcome.args.get(key) != before:
            facts = ((f"{key} before", show(before)), (f"{key} after", show(outcome.args.get(key))))
            summary = f"{name} changed its argument {key}. It must leave it as it was."
            return Failure(Wrong.CHANGED, summary, facts, aside=True)
    return None


def first_difference(got: str, expected: str) -> str:
    """Two lines of text one above the other, with a mark where they part."""
    place = next((n for n, pair in enumerate(zip(got, expected, strict=False)) if pair[0] != pair[1]), None)
    place = min(len(got), len(expected)) if place is None else place
    return f"yours:    {got[:300]}\nexpected: {expected}\n          {' ' * place}^"


class NoAnswer(LookupError):
    """A judge's word that it does not know the right result for these arguments."""
