"""A student's functions at the table."""

from collections.abc import Sequence

from rubaengine.core.calls import Call
from rubaengine.running.signatures import Function

from ..cards import Card, are_cards
from ..cards.trouble import Trouble, guarded, trouble_with
from ..rules.game import Position, dealt
from ..rules.homework import position_of, stash_dict


def latest(function: Function) -> Function:
    """The function that now has this one's name, so that rerunning its cell is enough to mend it."""
    name = getattr(function, "__qualname__", "")
    newer = getattr(function, "__globals__", {}).get(name)
    return newer if callable(newer) and getattr(newer, "__qualname__", None) == name else function


def card_texts(displayCard: Function, cards: Sequence[Card]) -> tuple[dict[Card, str] | Trouble, str]:
    """Each card's label, and what was printed meanwhile."""
    texts, printed = {}, ""
    for card in cards:
        call = Call({"c": card})
        outcome = guarded(displayCard, call)
        problem = "" if isinstance(outcome.result, str) else f"returned {outcome.result!r:.200}. It must return text."
        if trouble := trouble_with(displayCard, call, outcome, problem):
            return trouble, outcome.printed
        texts[card], printed = outcome.result[:20], printed + outcome.printed
    return texts, printed


def dealt_by(deal: Function, position: Position) -> tuple[Position | Trouble, str]:
    """The position after the student's own deal, and what it printed."""
    N = len(position.hands)
    call = Call({"N": N, "D": list(position.pile), "T": list(position.table), "H": [[] for _ in range(N)]})
    outcome, model = guarded(deal, call), dealt(position)
    D, T, H = (outcome.args[name] for name in "DTH")
    if not (isinstance(H, list) and all(map(are_cards, (D, T, *H)))):
        problem = "must leave D, T and each hand in H as lists of cards."
    elif sorted(card for cards in (D, T, *H) for card in cards) != sorted(position.pile + position.table):
        problem = "lost or copied a card."
    elif (sizes := [len(hand) for hand in H]) != (wanted := [len(hand) for hand in model.hands]):
        problem = f"left hands of {sizes} cards, and they should hold {wanted}."
    else:
        problem = "" if len(T) == len(model.table) else f"left {len(T)} on the table, not {len(model.table)}."
    if trouble := trouble_with(deal, call, outcome, problem):
        return trouble, outcome.printed
    new = position_of(0, N, H, T, stash_dict(position))
    return new._replace(pile=tuple(D), last_taker=position.last_taker), outcome.printed
