"""Bounded copies of students' values, made without running any of their code."""

import copy
import marshal
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from .arrays import as_tuple

MOST_ITEMS = 30_000
MOST_DEPTH = 20
MOST_TEXT = 20_000
MOST_BITS = 10_000  # Python refuses to print a much longer number
_SMALL = 10**9
_CONTAINERS = list, tuple, dict, set, frozenset


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for a value that is not plain data."""

    text: str

    def __repr__(self) -> str:
        return self.text


CUT = Opaque("...")


def plain_text(text: str, most: int = MOST_TEXT) -> str:
    """Text that can be saved as UTF-8, cut short if need be."""
    if type(text) is str and len(text) <= most and text.isascii():
        return text
    kept = str.encode(text, "utf-8", "replace").decode() if len(text) <= most else plain_text(text[:most])
    return kept if len(text) <= most else kept + "... (cut short)"


def plain(value: object, most: int = MOST_ITEMS) -> Any:
    """A deep copy built only of None, numbers, text, lists, tuples, sets, dicts and Opaque."""
    return value if type(value) is int and -_SMALL < value < _SMALL else _copied(value, 0, [most])


def _copied(item: Any, depth: int, room: list[int]) -> Any:
    """`room` holds how many more items may be copied. Nearly all values are lists and tuples of small numbers."""
    kind = type(item)
    if kind is not list and kind is not tuple:
        return item if item is None or kind is bool or kind is float or kind is Opaque else _other(item, depth, room)
    is_labelled = kind is tuple and len(item) == 2 and type(item[1]) is str and type(item[0]) is int
    if is_labelled and abs(item[0]) < 1000 and len(item[1]) < 20 and item[1].isascii():
        return item
    room[0] -= len(item) + 1
    if room[0] < 0 or depth > MOST_DEPTH:
        return CUT
    parts = []
    for part in item:  # before Python 3.12, a comprehension takes twice as long
        parts.append(part if type(part) is int and -_SMALL < part < _SMALL else _copied(part, depth + 1, room))
    return parts if kind is list else tuple(parts)


def _other(item: Any, depth: int, room: list[int]) -> Any:
    kind = type(item)
    if kind is int:
        room[0] -= item.bit_length() // 200
        return item if item.bit_length() < MOST_BITS and room[0] >= 0 else Opaque("<a huge number>")
    if issubclass(kind, str):
        room[0] -= len(item) // 50
        return plain_text(item) if room[0] > 0 else CUT
    base: Any = next((each for each in _CONTAINERS if issubclass(kind, each)), None)
    if base:
        room[0] -= base.__len__(item) + 1
        if room[0] < 0 or depth > MOST_DEPTH:
            return CUT
        if base is dict:
            return {_copied(key, depth + 1, room): _copied(part, depth + 1, room) for key, part in dict.items(item)}
        return base([_copied(part, depth + 1, room) for part in base.__iter__(item)])
    if kind.__module__ == "numpy" and getattr(item, "ndim", 1) == 0:
        return _copied(item.item(), depth + 1, room)
    if kind.__module__.partition(".")[0] in ("numpy", "pandas") and getattr(item, "size", 0) <= room[0]:
        return _copied(own, depth, room) if (own := as_tuple(item)) else Opaque(f"<a {kind.__name__}>")
    return Opaque(f"<a {plain_text(kind.__name__, 60)}>")


def copies(value: Any, count: int) -> Iterator[Any]:
    """Deep copies of a call's arguments."""
    try:
        return map(marshal.loads, repeat(marshal.dumps(value), count))  # many times as fast
    except ValueError:
        return map(copy.deepcopy, repeat(value, count))


def is_plain(copied: Any) -> bool:
    """Did `plain` copy all of a value?"""
    if isinstance(copied, dict | list | tuple | set | frozenset):
        return all(map(is_plain, copied.items() if isinstance(copied, dict) else copied))
    return not isinstance(copied, Opaque) and not (isinstance(copied, str) and len(copied) > MOST_TEXT)
