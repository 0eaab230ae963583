"""What HW3's cases share."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from rubaengine import Call
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.cards.pictures import CardRow, card_row

SEEDS = 10**6
LARGEST_DECK = 80


def first_cards(size: int) -> Sequence[Card]:
    if size > LARGEST_DECK:
        return [(place // len(SUITS) + 1, SUITS[place % len(SUITS)]) for place in range(size)]
    return fresh_deck(max(10, -(-size // len(SUITS))))[:size]


def laps(stops: Sequence[Any]) -> list[int]:
    """Someone walks one way round a ring of all the stops, in order. How many laps have they made at each of these?

    Each backward pair costs a lap. This is on purpose not the exercise's way to count them, since students get it.
    """
    ring = sorted(set(stops))
    ways = ((ring.index(there) - ring.index(here)) % len(ring) for here, there in pairwise([*ring[:1], *stops]))
    return [walked // len(ring) for walked in accumulate(ways)]


def deck_picture(call: Call) -> list[CardRow]:
    return [card_row("D", call.args["D"])] if len(call.args["D"]) <= LARGEST_DECK else []
