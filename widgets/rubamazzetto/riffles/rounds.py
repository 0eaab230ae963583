"""A riffle, as places in the deck."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from rubaengine.core.plain import plain
from rubaengine.running.guard import trusted

from ..cards import Card

MOST_DRAWS = 2000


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


class Round(NamedTuple):
    bits: Sequence[int]  # those that it used, in that order
    deck: list[Card]  # afterwards


def ways_to_riffle(
    deck: Sequence[Card], rounds: int, draws: Sequence[Sequence[Any]], cut: int
) -> Iterator[list[Round]]:
    """The rounds under each sound way of spending the drawn bits: from either end, spare ones dropped or not."""
    sides = sorted({side for draw in draws for side in draw if isinstance(side, str)})
    for first in [*sides, ""][:2] if sides else ():  # a student's own bits may give "L" and "R"
        yield from ways_to_riffle(deck, rounds, [[int(side != first) for side in draw] for draw in draws], cut)
    if sides:
        return
    starts = [0, *accumulate(map(len, draws))]
    stride = starts[-1] // max(rounds, 1)
    for step in (1, -1):
        bits = [bit for draw in draws for bit in draw[::step]]
        for way in ("next draw", "equal shares", "no gap", "one spare"):
            made, start = list[Round](), 0
            while len(made) < rounds and (done := interleaved(made[-1].deck if made else deck, bits[start:], cut)):
                end = start + done[1]
                made.append(Round(bits[start:end], done[0]))
                next_draw = next((s for s in starts if s >= end), end)
                start = {"next draw": next_draw, "equal shares": start + stride, "no gap": end}.get(way, end + 1)
            if len(made) == rounds:
                yield made
    if len(draws) > rounds and all(len(draw) > 1 for draw in draws):  # a draw for each card, and one bit of it used
        for end in (0, -1):
            yield from ways_to_riffle(deck, rounds, [[draw[end]] for draw in draws], cut)


@trusted
def _side(bit: object) -> int | str:
    return int(bit in (1, "1")) if bit in (0, 1, "0", "1") else repr(plain(bit))[:20]


def noted_bits(drawn: Any, draws: list[list[Any]]) -> Any:
    """Add what a `bits` returned to `draws`, in whatever form a student's own version gives it, and pass it on."""
    if len(draws) >= MOST_DRAWS:
        return drawn
    noted: list[int | str] = []

    def one_by_one() -> Iterator[Any]:
        for bit in drawn:
            noted.append(_side(bit))
            yield bit

    draws.append(noted)
    if isinstance(drawn, Iterator):
        return one_by_one()
    noted += map(_side, islice(drawn if isinstance(drawn, Iterable) else [drawn], 10_000))
    return drawn
