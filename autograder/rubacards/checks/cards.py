"""What every exercise about cards shares: how its cases are shown and disguised, and some mistakes."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from rubaengine import Call, Exercise, Failure, Finding, Mistake, Outcome
from rubaengine.checking.mistakes import first_true
from rubaengine.core.calls import Stop
from rubaengine.core.errors import Cause, causes_of
from rubaengine.core.judging import changed_arguments, shown
from rubaengine.core.results import Runner
from rubamazzetto.cards import SUITS, are_cards, card_names
from rubamazzetto.cards.pictures import CardRow, as_tiles

MOST_SHOWN = 52  # cards

MISTAKES = {
    "missing-stash": Mistake(
        "A stash is looked up that is not in P.",
        "Is this really a player's number? A player with no stash has no key, and `p in P` tells you whether p has "
        "one.",
    ),
    "card-as-index": Mistake(
        "A whole card stands where an index is needed.",
        "Does your loop give you the cards themselves, or their places?",
    ),
    "value-vs-card": Mistake(
        "A whole card stands where its value is needed.", "A card is (value, suit): which part do you want?"
    ),
    "offset-forgotten": Mistake(
        "Table cards and stashes share one run of indexes, so one kind is shifted.", "Where should the offset go?"
    ),
    "bottom-card": Mistake("This uses the bottom card of a stash.", "Which index is the top?"),
    "endless-recursion": Mistake(
        "The calls never reach a base case.", "Is there one for running out of cards, and does every call move on?"
    ),
    "append-not-extend": Mistake("A whole list was put in as one item.", "How do append and extend differ?"),
    "card-vanishes": Mistake("A card has left its place, but arrived nowhere.", "Where should it go?"),
    "own-stash": Mistake(
        "The player can take their own stash.", "Whose turn is it, and so which index is never allowed?"
    ),
    "discard-form": Mistake("A discard is (c, []) in this homework, with c an index into the hand."),
    "move-without-card": Mistake("A list of indexes stands where a whole move is needed.", "A move is a pair (c, M)."),
    "wrong-indent": Mistake("getMove's own steps never run.", "Are they indented so far that they belong to helper?"),
}


def plain_symbols(text: str) -> str:
    """Hollow red suits pass, and so does the invisible mark that an emoji picker adds to a symbol."""
    return text.replace("♡", "♥").replace("♢", "♦").replace("\ufe0f", "").replace("\ufe0e", "")


def shown_cards(value: Any) -> str:
    if not (isinstance(value, list) and are_cards(value)):
        return shown(value, 700)
    return card_names(value[:MOST_SHOWN]) + (f" and {len(value) - MOST_SHOWN} more" if value[MOST_SHOWN:] else "")


def same_cards(value: Any, cards: Any) -> bool:
    """Is `value` a list of exactly these cards, in any order?"""
    return isinstance(value, list) and are_cards(value) and sorted(value) == sorted(cards)


def left_alone(name: str, call: Call, outcome: Outcome) -> Failure | None:
    return changed_arguments(name, call, outcome, shown_cards)


def _renamed(value: Any, suits: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(item, suits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_renamed(item, suits) for item in value)
    return suits.get(value, value)


def with_other_suits(call: Call, rng: Random) -> Call:
    return call._replace(args=_renamed(call.args, dict(zip(SUITS, rng.sample(SUITS, len(SUITS)), strict=True))))


def with_cards(failure: Failure, rows: Sequence[CardRow]) -> Failure:
    large = any(value > 10 for _, row in rows for (value, _), _ in row)
    deck = [("The deck", "This one has more than 10 values in a suit.")] if large else []
    return failure._replace(facts=(*deck, *failure.facts), picture=as_tiles(rows))


def _card_error(finding: Finding) -> str | None:
    fault = finding.outcome.fault
    if not fault or finding.failure.kind != Stop.ERROR:
        return None
    causes = causes_of(fault)
    return first_true(
        ("missing-stash", Cause.MISSING_NUMBER_KEY in causes and re.search(r"\bP(\[|\.pop)", fault.source)),
        ("value-vs-card", Cause.TUPLE_AND_NUMBER in causes),
        ("card-as-index", Cause.TUPLE_AS_AN_INDEX in causes),
    )


def card_exercise(
    *,
    diagnose: Callable[[Finding, Runner], str | None],
    mistakes: Mapping[str, Mistake] = {},
    picture: Callable[[Call], Sequence[CardRow]] | None = None,
    **fields: Any,
) -> Exercise:
    """An Exercise whose failures are shown as cards, and whose hidden cases have their suits renamed."""
    return Exercise(
        disguise=with_other_suits,
        diagnose=lambda finding, run: diagnose(finding, run) or _card_error(finding),
        mistakes={**MISTAKES, **mistakes},
        illustrated=lambda call, failure: with_cards(failure, picture(call)) if picture else failure,
        **fields,
    )
