"""Cards, and how they are written.

Making a deck and naming a card are exercises, and every handout has this file. So it holds their results as data.
"""

from collections.abc import Iterable, Sequence
from typing import TypeGuard

Card = tuple[int, str]
Cards = tuple[Card, ...]

SYMBOLS = {"spades": "♠", "hearts": "♥", "clubs": "♣", "diamonds": "♦"}
SUITS = tuple(SYMBOLS)
MOST_VALUES = 20


_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_FRESH = """
1♠ 2♠ 3♠ 4♠ 5♠ 6♠ 7♠ 8♠ 9♠ 10♠ 11♠ 12♠ 13♠ 14♠ 15♠ 16♠ 17♠ 18♠ 19♠ 20♠
1♥ 2♥ 3♥ 4♥ 5♥ 6♥ 7♥ 8♥ 9♥ 10♥ 11♥ 12♥ 13♥ 14♥ 15♥ 16♥ 17♥ 18♥ 19♥ 20♥
1♣ 2♣ 3♣ 4♣ 5♣ 6♣ 7♣ 8♣ 9♣ 10♣ 11♣ 12♣ 13♣ 14♣ 15♣ 16♣ 17♣ 18♣ 19♣ 20♣
1♦ 2♦ 3♦ 4♦ 5♦ 6♦ 7♦ 8♦ 9♦ 10♦ 11♦ 12♦ 13♦ 14♦ 15♦ 16♦ 17♦ 18♦ 19♦ 20♦
"""


class _Names(dict[Card, str]):
    def __missing__(self, unusual: Card) -> str:
        return repr(unusual)


NAMES = _Names({(int(name[:-1]), _SUIT_OF[name[-1]]): name for name in _FRESH.split()})


def fresh_deck(values: int = 10) -> Cards:
    """With up to MOST_VALUES in a suit."""
    return tuple(card for card in NAMES if card[0] <= values)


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


def card_names(cards: Iterable[Card]) -> str:
    return " ".join(map(NAMES.__getitem__, cards)) or "no cards"
