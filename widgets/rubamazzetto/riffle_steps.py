"""RiffleSteps: a riffle shown card by card, with each card coloured by where it began."""

from collections.abc import Sequence
from random import Random
from typing import Any

import anywidget
import traitlets

from .calls.guard import trusted
from .calls.records import Call
from .cards import Card, are_cards, fresh_deck
from .frontend import joined
from .riffling import interleaved
from .seats import Function, Trouble, guarded, trouble_with
from .table.view import Json, card_view

MOST_ROUNDS = 12


def _one_round(riffle: Function | None, deck: list[Card], rng: Random) -> tuple[Sequence[Card], list[int]] | Trouble:
    """The deck after a round, and the bits that were drawn for it."""
    drawn: list[int] = []

    @trusted
    def bits(n: int) -> list[int]:
        fresh = rng.choices((0, 1), k=min(n, 1000))
        drawn.extend(fresh)
        return fresh

    if riffle is None:
        return (interleaved(deck, bits(len(deck)), len(deck) // 2) or (deck, 0))[0], drawn
    call = Call({"D": deck, "r": 1}, steps=100_000)
    outcome = guarded(riffle, call, stand_ins={"bits": bits})
    right = are_cards(outcome.result) and sorted(outcome.result) == sorted(deck)
    problem = "" if right else f"returned {outcome.result!r:.300}. It must return the same cards, each of them once."
    return trouble_with(riffle, call, outcome, problem) or (outcome.result, drawn)


def riffle_state(riffle: Function | None, cards: int, rounds: int, seed: int | None) -> Json:
    first, rng = fresh_deck()[:cards], Random(seed)
    state: dict[str, Any] = {
        "cards": list(map(card_view, first)),
        "orders": [list(range(cards))],
        "bits": [],
        "trouble": None,
    }
    deck: Sequence[Card] = first
    for _ in range(rounds):
        result = _one_round(riffle, list(deck), rng)
        if isinstance(result, Trouble):
            return state | {"trouble": result._asdict()}
        deck = result[0]
        state["orders"].append([first.index(card) for card in deck])
        state["bits"].append(result[1][:100])
    return state


class RiffleSteps(anywidget.AnyWidget):
    """Shows `rounds` riffles of the first `cards` cards of a fresh deck: by your `riffle`, if you give it."""

    _esm = joined("common.js", "riffle.js")
    _css = joined("common.css", "steps.css")
    _state = traitlets.Dict().tag(sync=True)

    def __init__(
        self, riffle: Function | None = None, *, cards: int = 10, rounds: int = 1, seed: int | None = None
    ) -> None:
        if riffle is not None and not callable(riffle):
            raise ValueError("Give the function itself, without brackets: RiffleSteps(riffle).")
        if cards not in range(2, 41) or rounds not in range(1, MOST_ROUNDS + 1):
            raise ValueError(f"cards must be from 2 to 40, and rounds from 1 to {MOST_ROUNDS}.")
        super().__init__(_state=riffle_state(riffle, cards, rounds, seed))

    def __repr__(self) -> str:
        return "RiffleSteps (run this cell in JupyterLab to see it)"
