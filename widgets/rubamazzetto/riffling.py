"""A riffle, as places in the deck."""

from collections.abc import Sequence

from .cards import Card


def interleaved(deck: Sequence[Card], bits: Sequence[int], cut: int) -> tuple[list[Card], int] | None:
    """One riffle, and how many bits it needed; None if there are too few."""
    places, ends = [0, cut], (cut, len(deck))
    order: list[int] = []
    while places[0] < ends[0] and places[1] < ends[1]:
        if len(order) == len(bits):
            return None
        half = bits[len(order)]
        order.append(places[half])
        places[half] += 1
    used = len(order)
    return [deck[n] for n in (*order, *range(places[0], ends[0]), *range(places[1], ends[1]))], used
