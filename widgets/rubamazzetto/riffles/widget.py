"""RiffleSteps: a riffle shown card by card, with each card coloured by where it began."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rubaengine.core.calls import Call
from rubaengine.core.words import counted
from rubaengine.notebook.widget import Widget, bundled
from rubaengine.notebook.widget.still import Json, with_trouble
from rubaengine.running.guard import call_back
from rubaengine.running.signatures import Function

from ..cards import Card, are_cards, fresh_deck
from ..cards.pictures import CARD_FILES, card_row, card_view, picture_of
from ..cards.trouble import MOST_STEPS, Trouble, guarded, trouble_with
from .rounds import Round, noted_bits, ways_to_riffle

MOST_ROUNDS = 12
Draws = list[list[int]]


def _riffled(riffle: Function, deck: Sequence[Card], rounds: int, seed: int) -> tuple[list[Card], Draws] | Trouble:
    """What the student's riffle returns, and the bits that it drew."""
    draws: Draws = []

    def given(n: int) -> list[int]:
        return [random.randint(0, 1) for _ in range(min(n, 10_000))]

    def bits(own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return noted_bits(call_back(own, *args, **kwargs) if own else given(*args, **kwargs), draws)

    call = Call({"D": list(deck), "r": rounds}, seed=seed, steps=MOST_STEPS)
    outcome = guarded(riffle, call, {"bits": bits})
    right = are_cards(outcome.result) and sorted(outcome.result) == sorted(deck)
    problem = "" if right else f"returned {outcome.result!r:.300}. It must return the same cards, each of them once."
    return trouble_with(riffle, call, outcome, problem) or (list(outcome.result), draws)


def _followed(deck: Sequence[Card], rounds: int, result: list[Card], draws: Draws) -> tuple[int, list[Round]] | None:
    """The cut and the rounds that lead from these bits to this result, if any do."""
    cuts = sorted(range(1, len(deck)), key=lambda cut: abs(cut - len(deck) // 2))[:5]
    ways = ((cut, made) for cut in cuts for made in ways_to_riffle(deck, rounds, draws, cut))
    return next(((cut, made) for cut, made in ways if made[-1].deck == result), None)


def riffle_state(riffle: Function | None, cards: int, rounds: int, seed: int) -> Json:
    deck, rng = fresh_deck()[:cards], random.Random(seed)

    def state(decks: Sequence[Sequence[Card]] = (), **more: object) -> Json:
        orders = [[deck.index(card) for card in each] for each in (deck, *decks)]
        return {"cards": list(map(card_view, deck)), "orders": orders, "bits": [], "trouble": None, **more}

    if riffle is None:
        draws = [[rng.randint(0, 1) for _ in deck] for _ in range(rounds)]
        cut, made = cards // 2, next(ways_to_riffle(deck, rounds, draws, cards // 2))
    elif isinstance(whole := _riffled(riffle, deck, rounds, seed), Trouble):
        return state(trouble=whole._asdict())
    elif followed := _followed(deck, rounds, *whole):
        cut, made = followed
    else:
        # All that can truly be drawn is what it returns for each number of rounds.
        fewer = [_riffled(riffle, deck, count, seed) for count in range(1, rounds)]
        troubles = [each._asdict() for each in fewer if isinstance(each, Trouble)]
        return state(trouble=troubles[0]) if troubles else state([each[0] for each in (*fewer, whole)])  # type: ignore[misc]
    return state([each.deck for each in made], bits=[list(each.bits) for each in made], cut=cut)


class RiffleSteps(Widget):
    """Shows `rounds` riffles of the first `cards` cards of a fresh deck: by your `riffle`, if you give it."""

    _esm, _css = bundled(CARD_FILES, Path(__file__).with_name("riffle"))

    def __init__(
        self, riffle: Function | None = None, *, cards: int = 10, rounds: int = 1, seed: int | None = None
    ) -> None:
        if riffle is not None and not callable(riffle):
            raise ValueError("Give the function itself, without brackets: RiffleSteps(riffle).")
        if cards not in range(2, 41) or rounds not in range(1, MOST_ROUNDS + 1):
            raise ValueError(f"cards must be from 2 to 40, and rounds from 1 to {MOST_ROUNDS}.")
        super().__init__(_state=riffle_state(riffle, cards, rounds, random.randrange(10**6) if seed is None else seed))

    def _still(self) -> tuple[str, str]:
        deck, (_, *orders) = fresh_deck(), self._state["orders"]
        rows = [card_row("Fresh", deck[: len(self._state["cards"])])]
        rows += [card_row(f"After {counted(len(orders), 'riffle')}", [deck[n] for n in last]) for last in orders[-1:]]
        return with_trouble(self._state, *picture_of(rows))

    def __repr__(self) -> str:
        return "RiffleSteps (run this cell in JupyterLab to see it)"
