"""What HW3's cases share."""

from collections.abc import Sequence

from rubaengine.calls.records import Call
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.pictures import CardRow, card_row

SEEDS = 10**6
LARGEST_DECK = 80


def first_cards(size: int) -> Sequence[Card]:
    return fresh_deck(max(10, -(-size // len(SUITS))))[:size]


def deck_picture(call: Call) -> list[CardRow]:
    return [card_row("D", call.args["D"])] if len(call.args["D"]) <= LARGEST_DECK else []
