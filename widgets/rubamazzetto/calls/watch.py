"""Records the calls of HW5's nested `helper`, which cannot be called from outside."""

from contextlib import suppress
from types import FrameType
from typing import Any

from .plain import plain
from .records import HelperCall

HELPER = "helper"
MOST_OUTERMOST = 60
LONG = 4
DEEP_ENOUGH = 12  # for the longest capture


class Watcher:
    def __init__(self, detail: int, cards: int | None = None) -> None:
        """Keep every outermost call, and the first `detail` calls at any depth.

        With `cards`, the watch is over once that many cards have each had a whole search.
        """
        self.detail = detail
        self.cards = cards
        self.calls: list[HelperCall] = []
        self.deepest = 0
        self.raising = False
        self._open: list[int | None] = []  # each open call's place in `calls`, if it was kept
        self._searched: set[int] = set()
        self._last_copy: Any = None
        self._lists: dict[int, object] = {}  # each open call's own L, by its place

    def _copy(self, value: object) -> Any:
        """Most calls only pass L along, so they share one copy of it."""
        if type(value) is not list or len(value) < LONG:
            return plain(value)
        with suppress(Exception):
            if value == self._last_copy:
                return self._last_copy
        self._last_copy = plain(value)
        return self._last_copy

    def enter(self, frame: FrameType) -> None:
        depth = len(self._open)
        if depth >= self.deepest:
            self.deepest = depth + 1
        if len(self.calls) < self.detail + (0 if depth else MOST_OUTERMOST):
            code, values = frame.f_code, frame.f_locals
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            self._open.append(len(self.calls))
            given = {name: values.get(name) for name in names}
            if self.detail:
                self._lists[len(self.calls)] = argument(HelperCall(depth, given), "L")
            self.calls.append(HelperCall(depth, {name: self._copy(value) for name, value in given.items()}))
        else:
            self._open.append(None)

    def enter_other(self, frame: FrameType) -> None:
        """A helper may leave its recursion to a function of its own."""
        if len(self._open) == 1 and self.deepest < DEEP_ENOUGH:
            code, depth = frame.f_code, 1
            while frame.f_back and frame.f_code.co_name != HELPER:
                frame = frame.f_back
                depth += frame.f_code is code
            self.deepest = max(self.deepest, depth)

    def leave(self, result: object) -> bool:
        """Note a return, and say whether the watch is over."""
        place = self._open.pop()
        if place is None or self.raising:
            return False
        result, after = self._copy(result), self._copy(self._lists.pop(place, None))
        call = self.calls[place] = self.calls[place]._replace(returned=True, result=result, L_after=after)
        card = argument(call, "c")
        if not call.depth and type(card) is int and argument(call, "M") == []:
            self._searched.add(card)
        return len(self._searched) == self.cards


def argument(call: HelperCall, name: str) -> Any:
    """One of c, v, j, M and L: by name or, where the student renamed it, by place."""
    if name in call.args:
        return call.args[name]
    values = list(call.args.values())
    return values["cvjML".index(name)] if len(values) == 5 else None
