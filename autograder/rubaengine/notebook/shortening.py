"""Long values on one line. A list mostly changes at its end, so it is the middle that is left out."""

import re
from collections.abc import Sequence
from itertools import groupby

_ITEM = re.compile(r"(?:\([^()]{0,30}\)|[^,])+")  # a short tuple is one item


def both_ends(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2) :]}"


def _alike_at_first(items: Sequence[str], others: Sequence[str]) -> int:
    differing = (place for place, (item, other) in enumerate(zip(items, others, strict=False)) if item != other)
    return next(differing, min(len(items), len(others)))


def around_the_change(text: str, before: str, most: int) -> str:
    """A value's first and last items, and the first and last in which it differs from what it was."""
    if len(text) <= most:
        return text
    items, old = _ITEM.findall(text), _ITEM.findall(before)
    last = len(items) - 1
    changes = [_alike_at_first(items, old), last - _alike_at_first(items[::-1], old[::-1])]
    kept = {place + step for place in (0, *changes, last) for step in (-1, 0, 1)}
    pieces = list[str]()
    for is_kept, places in groupby(range(len(items)), kept.__contains__):
        pieces += [both_ends(items[place], most) for place in places] if is_kept else [" …"]
    return ",".join(pieces)
