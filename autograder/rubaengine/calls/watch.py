"""Records the calls of a function that is nested in an answer, and so cannot be called from outside."""

from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from .plain import plain
from .records import InnerCall

MOST_OUTERMOST = 60
LONG = 4
DEEP_ENOUGH = 12  # to show that it recurses


class Watcher:
    def __init__(self, name: str, detail: int, is_last: Callable[[InnerCall], bool] = lambda call: False) -> None:
        """Keep every outermost call, and the first `detail` calls at any depth.

        The watch is over, and the answer is stopped, once an outermost call returns that `is_last`.
        """
        self.name = name
        self.detail = detail
        self.is_last = is_last
        self.calls: list[InnerCall] = []
        self.deepest = 0
        self.raising = False
        self._open: list[int | None] = []  # each open call's place in `calls`, if it was kept
        self._last_copy: Any = None
        self._given: dict[int, dict[str, object]] = {}  # each open call's own arguments, by its place

    def _copy(self, value: object) -> Any:
        """Most calls only pass their results along, so they share one copy of it."""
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
                self._given[len(self.calls)] = given
            self.calls.append(InnerCall(depth, {name: self._copy(value) for name, value in given.items()}))
        else:
            self._open.append(None)

    def enter_other(self, frame: FrameType) -> None:
        """It may leave its recursion to a function of its own."""
        if len(self._open) == 1 and self.deepest < DEEP_ENOUGH:
            code, depth = frame.f_code, 1
            while frame.f_back and frame.f_code.co_name != self.name:
                frame = frame.f_back
                depth += frame.f_code is code
            self.deepest = max(self.deepest, depth)

    def leave(self, result: object) -> bool:
        """Note a return, and say whether the watch is over."""
        place = self._open.pop()
        if place is None or self.raising:
            return False
        after = {name: self._copy(value) for name, value in self._given.pop(place, {}).items()} or None
        call = self.calls[place] = self.calls[place]._replace(returned=True, result=self._copy(result), after=after)
        return not call.depth and self.is_last(call)
