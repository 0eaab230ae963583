"""Watching HW5's `helper`, which is nested in getMove and so cannot be called from outside."""

from collections.abc import Mapping
from typing import Any

from rubaengine.core.calls import InnerCall
from rubaengine.running.watch import Watcher

HELPER = "helper"


def named(values: Mapping[str, Any], name: str) -> Any:
    """One of c, v, j, M and L: by name or, where the student renamed it, by place."""
    if name in values:
        return values[name]
    return list(values.values())["cvjML".index(name)] if len(values) == 5 else None


def argument(call: InnerCall, name: str) -> Any:
    return named(call.args, name)


def until_searched(detail: int, cards: int) -> Watcher:
    """A watch that is over once that many cards have each had a whole search."""
    searched: set[int] = set()

    def is_last(call: InnerCall) -> bool:
        if type(card := argument(call, "c")) is int and argument(call, "M") == []:
            searched.add(card)
        return len(searched) == cards

    return Watcher(HELPER, detail, is_last)
