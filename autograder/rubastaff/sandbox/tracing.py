"""A guard that notes which lines and calls of a student's code run, up to the point where chance comes in."""

import io
import random
from collections.abc import Callable
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any, NamedTuple

from rubaengine.core.calls import Call
from rubaengine.core.plain import plain
from rubaengine.running.guard import Guard
from rubaengine.running.watch import Watcher

MOST_LINES, MOST_ITEMS = 400, 100
CHANCE = ("random", "secrets", "numpy")  # modules
CLOCKS = {"time", "datetime", "os", "id", "hash"}  # names by which code could differ from run to run in another way


class Made(NamedTuple):
    """One call of one of the student's functions."""

    function: str
    filename: str
    line: int  # of its def
    caller: int  # by its place among the calls, or -1
    start: int  # how many lines had run
    arguments: dict[str, Any]
    end: int = 0  # likewise, or 0 if it did not return
    result: Any = None
    variables: dict[str, Any] = {}  # noqa: RUF012 - at its return, for the outermost call; never changed


class Trace(NamedTuple):
    lines: list[tuple[str, int]]  # file name and number
    calls: list[Made]
    is_whole: bool  # or did it go on, for too long or by chance?


def trace_from(sent: Any) -> Trace:
    lines, calls, is_whole = sent
    return Trace([(str(name), int(number)) for name, number in lines], [*map(Made._make, calls)], bool(is_whole))


class Tracer(Guard):
    def __init__(self, call: Call, output: io.StringIO, watcher: Watcher | None) -> None:
        self._lines, self._calls, self._open = list[tuple[str, int]](), list[Made](), list[int]()
        self._is_whole, self._is_raising = True, False
        self._chance: object = None
        super().__init__(call, output, watcher)

    def trace(self) -> Trace:
        return Trace(self._lines, self._calls, self._is_certain())

    def _is_certain(self) -> bool:
        state = random.getstate()
        self._is_whole &= self._chance in (None, state) and len(self._lines) < MOST_LINES
        self._chance = state
        return self._is_whole

    def _make_tracer(self) -> Callable[..., Any]:
        guarding = super()._make_tracer()

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            guard, code = guarding(frame, event, arg), frame.f_code
            if str(frame.f_globals.get("__name__")).startswith(CHANCE) or (guard and CLOCKS & {*code.co_names}):
                self._is_whole = False
            if not (guard and self._is_whole) or code.co_name.startswith("<"):
                return guard
            # A generator's calls and lines cannot be counted by hand as Python counts them.
            self._is_whole = not code.co_flags & CO_GENERATOR

            def on_event(frame: FrameType, event: str, arg: object) -> None:
                # Looking for chance is slow, and nothing is concluded from lines until a call begins or ends.
                is_certain = (
                    len(self._lines) < MOST_LINES if event == "line" else event != "opcode" and self._is_certain()
                )
                if is_certain and self._is_whole and not self.stopped:
                    self._note(frame, event, arg)
                guard(frame, event, arg)

            if self._is_whole and self._is_certain():
                self._enter(frame)
            return on_event

        return on_call

    def _enter(self, frame: FrameType) -> None:
        code, values = frame.f_code, frame.f_locals
        names = code.co_varnames[: code.co_argcount]
        place = code.co_name, code.co_filename, code.co_firstlineno, self._open[-1] if self._open else -1
        self._open.append(len(self._calls))
        self._calls.append(Made(*place, len(self._lines), {name: plain(values[name], MOST_ITEMS) for name in names}))

    def _note(self, frame: FrameType, event: str, arg: object) -> None:
        if event == "line":
            self._lines.append((frame.f_code.co_filename, frame.f_lineno))
        elif event == "return" and not self._is_raising:
            own = {} if self._open[1:] else {name: plain(v, MOST_ITEMS) for name, v in frame.f_locals.items()}
            made = self._calls[self._open[-1]]
            self._calls[self._open[-1]] = made._replace(
                end=len(self._lines), result=plain(arg, MOST_ITEMS), variables=own
            )
        if event == "return":
            self._open.pop()
        else:
            self._is_raising = event == "exception" and arg[0] is not StopIteration  # type: ignore[index]


def guard_or_tracer(call: Call, output: io.StringIO, watcher: Watcher | None) -> Guard:
    return (Tracer if call.traced else Guard)(call, output, watcher)
