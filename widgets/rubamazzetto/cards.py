"""Cards, and how they are written."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeGuard

Card = tuple[int, str]
Cards = tuple[Card, ...]

SYMBOLS = {"spades": "♠", "hearts": "♥", "clubs": "♣", "diamonds": "♦"}
SUITS = tuple(SYMBOLS)


def fresh_deck(values: int = 10, suits: Sequence[str] = SUITS) -> Cards:
    return tuple(pair[::-1] for pair in product(suits, range(1, values + 1)))


def is_card(thing: object) -> TypeGuard[Card]:
    return (
        isinstance(thing, tuple)
        and len(thing) == 2
        and type(thing[0]) is int
        and isinstance(thing[1], str)
        and thing[1] in SYMBOLS
    )


def are_cards(things: object) -> TypeGuard[Sequence[Card]]:
    return isinstance(things, list | tuple) and all(map(is_card, things))


def card_name(card: Card) -> str:
    value, suit = card
    return f"{value}{SYMBOLS[suit]}"


def card_names(cards: Iterable[Card]) -> str:
    return " ".join(map(card_name, cards)) or "no cards"
