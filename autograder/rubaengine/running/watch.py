"""Records the calls of a function that is nested in an answer, and so cannot be called from outside."""

from collections.abc import Callable
from types import FrameType
from typing import Any

from ..core.calls import InnerCall
from ..core.plain import plain

MOST_OUTERMOST = 60
LONG = 1000  # items; a longer list is copied whole, which cuts it short
DEEP_ENOUGH = 12  # to show that it recurses


class Watcher:
    def __init__(
        self, name: str, detail: int | None, is_last: Callable[[InnerCall], bool] = lambda call: False
    ) -> None:
        """Keep every outermost call, and the first `detail` calls at any depth. With None, keep none.

        The watch is over, and the answer is stopped, once an outermost call returns that `is_last`.
        """
        self.name = name
        self.detail = detail or 0
        self.most = 0 if detail is None else detail + MOST_OUTERMOST
        self.is_last = is_last
        self.calls: list[InnerCall] = []
        self.deepest = 0
        self.raising = False
        self._open: list[int | None] = []  # each open call's place in `calls`, if it was kept
        self._last_copy: list[Any] = []
        self._given: dict[int, dict[str, object]] = {}  # each open call's own arguments, by its place

    def _copy(self, value: object) -> Any:
        """Most calls pass their results along, or add to them, so only what is new is copied."""
        if type(value) is not list:
            return plain(value)
        if not value:
            return []
        last = self._last_copy
        try:
            if value == last:
                return last
            grown = len(value) < LONG and value[: len(last)] == last and type(more := plain(value[len(last) :])) is list
        except Exception:
            grown = False
        copy = last + more if grown else plain(value)
        self._last_copy = copy if type(copy) is list else []
        return copy

    def enter(self, frame: FrameType) -> None:
        depth, place = len(self._open), len(self.calls)
        if depth >= self.deepest:
            self.deepest = depth + 1
        if place >= (self.detail if depth else self.most):  # nearly every call
            self._open.append(None)
            return
        code, values = frame.f_code, frame.f_locals
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if self.detail:
            self._given[place] = {name: values.get(name) for name in names}
        self._open.append(place)
        self.calls.append(InnerCall(depth, {name: self._copy(values.get(name)) for name in names}))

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
        after = {name: self._copy(value) for name, value in self._given.pop(place).items()} if self.detail else None
        call = self.calls[place] = InnerCall(*self.calls[place][:2], True, self._copy(result), after)
        return not call.depth and self.is_last(call)
