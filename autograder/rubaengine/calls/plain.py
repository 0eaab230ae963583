"""Bounded copies of students' values, made without running any of their code."""

import copy
import marshal
from dataclasses import dataclass
from typing import Any

MOST_ITEMS = 30_000
MOST_DEPTH = 20
MOST_TEXT = 20_000
MOST_BITS = 10_000  # Python refuses to print a much longer number


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for a value that is not plain data."""

    text: str

    def __repr__(self) -> str:
        return self.text


CUT = Opaque("...")


def plain_text(text: str, most: int = MOST_TEXT) -> str:
    """Text that can be saved as UTF-8, cut short if need be."""
    kept = str.encode(text, "utf-8", "replace").decode() if len(text) <= most else plain_text(text[:most])
    return kept if len(text) <= most else kept + "... (cut short)"


def plain(value: object) -> Any:
    """A deep copy built only of None, numbers, text, lists, tuples, sets, dicts and Opaque."""
    room = MOST_ITEMS

    def copied(item: Any, depth: int) -> Any:
        nonlocal room
        kind = type(item)
        if kind is tuple and len(item) == 2 and type(item[0]) is int and type(item[1]) is str:
            if abs(item[0]) < 1000 and len(item[1]) < 20 and item[1].isascii():
                return item  # by far the commonest value
        elif kind is int:
            room -= item.bit_length() // 200
            return item if item.bit_length() < MOST_BITS and room >= 0 else Opaque("<a huge number>")
        elif item is None or kind is bool or kind is float:
            return item
        if issubclass(kind, str):
            room -= len(item) // 50
            return plain_text(item) if room > 0 else CUT
        for base in (list, tuple, dict, set, frozenset):
            if issubclass(kind, base):
                room -= base.__len__(item) + 1
                if room < 0 or depth > MOST_DEPTH:
                    return CUT
                if base is dict:
                    return {copied(k, depth + 1): copied(v, depth + 1) for k, v in dict.items(item)}
                return base([copied(part, depth + 1) for part in base.__iter__(item)])
        if kind.__module__ == "numpy" and getattr(item, "ndim", 1) == 0:
            return copied(item.item(), depth + 1)
        return Opaque(f"<a {plain_text(kind.__name__, 60)}>")

    return copied(value, 0)


def fresh(value: Any) -> Any:
    """A deep copy of a call's arguments."""
    try:
        return marshal.loads(marshal.dumps(value))  # many times as fast
    except ValueError:
        return copy.deepcopy(value)


def is_plain(copied: Any) -> bool:
    """Did `plain` copy all of a value?"""
    if isinstance(copied, dict | list | tuple | set | frozenset):
        return all(map(is_plain, copied.items() if isinstance(copied, dict) else copied))
    return not isinstance(copied, Opaque) and not (isinstance(copied, str) and len(copied) > MOST_TEXT)
