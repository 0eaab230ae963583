"""A step budget round students' code, which no `except:` can swallow.

Steps are lines run, so a slow machine gives the same verdict as a fast one.
"""

from __future__ import annotations  # or those of a nested function are worked out in every call

import io
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import CO_GENERATOR
from opcode import opmap
from types import CodeType, FrameType
from typing import Any, NoReturn, ParamSpec, TypeVar

from ..core.calls import Call, Fault, Stop
from ..core.plain import MOST_TEXT
from .blame import fault_from, is_students, located, owner
from .pace import Pace
from .watch import Watcher

MOST_DEPTH = 400  # nested calls; one for each item of a long list is enough
LONGEST_LIST = 20_000  # a recursion that adds its result to itself doubles it with every call
LONGEST_NUMBER = 3000  # bits, under a patch
CHECK_EVERY = 256
# On 3.11 a one-line `while True: pass` is a jump to itself, which gives no line events.
SILENT_LOOP = bytes([opmap["JUMP_BACKWARD"], 1]) if sys.version_info < (3, 12) else None

Params = ParamSpec("Params")
Result = TypeVar("Result")


class Stopped(BaseException):
    """Unwinds the student's code once the guard has ended the call."""


def _is_huge(value: Any) -> bool:
    """An edit may square a number or double a list in every turn, and a single line would soon take minutes."""
    kind = type(value)
    return (
        value.bit_length() > LONGEST_NUMBER if kind is int else kind in (str, list, tuple) and len(value) > LONGEST_LIST
    )


class _ThisThread(threading.local):
    """A kernel's other threads meet what is patched for the whole process, but no guard."""

    guard: Guard | None = None


_this_thread = _ThisThread()


class Guard:
    traces = True

    def __init__(self, call: Call, output: io.StringIO, watcher: Watcher | None = None) -> None:
        self.steps = call.steps
        self.output = output
        self.watcher = watcher
        self.fault: Fault | None = None
        self.stopped = False
        self.in_kit = False
        self._armed = False
        self.banned = call.banned
        self.library: set[str] = set()
        self.path: list[int] | None = [] if call.patch else None  # the lines that have run
        if self.traces:
            self._pace, self._tracer = Pace(call.steps), self._make_tracer()

    def run(self, function: Callable[..., object], args: Sequence[Any], kwargs: Mapping[str, Any]) -> object:
        """Call the function. If it gives no result, `self.fault` says why."""
        outer, _this_thread.guard = _this_thread.guard, self
        try:
            try:
                return self._traced(function, args, kwargs)
            finally:
                _this_thread.guard = outer
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if not self.stopped:
                self.stopped, self.fault = True, fault_from(error)
            return None

    def _traced(self, function: Callable[..., object], args: Sequence[Any], kwargs: Mapping[str, Any]) -> object:
        previous, self._armed = sys.gettrace(), True
        try:
            sys.settrace(self._tracer)
            result = function(*args, **kwargs)
        finally:
            tampered = sys.gettrace() is not self._tracer
            self._armed = False
            sys.settrace(previous)
        if tampered and not self.stopped:
            self.stopped, self.fault = True, Fault(Stop.KIT, "sys.settrace")
        return result

    def trace(self) -> Any:
        """What it saw, if it is a kind of guard that keeps that."""
        return None

    def close(self) -> None:
        """Its closures refer to it, so all that the call left behind would wait for the garbage collector."""
        if self.traces:
            del self._tracer, self._others

    def stop(self, frame: FrameType | None, kind: Stop | None, name: str = "") -> NoReturn:
        """End the call, blaming the student's nearest line. With no `kind` nothing was wrong."""
        if not self.stopped:
            lines = []
            while frame and frame.f_code is not Guard.run.__code__:
                lines.append((frame, frame.f_lineno))
                frame = frame.f_back
            self.fault = located(Fault(kind, name), lines) if kind else None
            self.stopped = True  # last, since at Python's own depth limit the lines above can fail
        raise Stopped

    def _stop_from_tracer(self, frame: FrameType, kind: Stop | None, name: str = "") -> NoReturn:
        frame.f_trace = _Rearm(self, frame)
        self.stop(frame, kind, name)

    def _make_tracer(self) -> Callable[..., Any]:
        """Closures rather than methods, because they run once for every line."""
        watcher, path = self.watcher, self.path
        countdown, depth = CHECK_EVERY, 0
        watched: CodeType | None = None
        harmless: dict[int, CodeType] = {}  # libraries' code, by id, which is quicker than its own hash

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal countdown, depth
            if event == "line" or event == "opcode":
                countdown -= 1
                if path is not None:
                    path.append(frame.f_lineno)
                    if len(path) % 12 == 0 and any(map(_is_huge, frame.f_locals.values())):
                        self._stop_from_tracer(frame, Stop.STEPS)
                if countdown <= 0 or self.stopped:
                    countdown = CHECK_EVERY
                    self._take_stock(frame)
            elif event == "return":
                depth -= 1

        def on_watched_line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal countdown, depth
            assert watcher
            if event == "line" and countdown > 1 and not self.stopped:  # nearly every event, so kept short
                countdown -= 1
                watcher.raising = False
                if path is not None:
                    path.append(frame.f_lineno)
            elif event != "return":
                on_line(frame, event, arg)
                watcher.raising = event == "exception"
            elif not self.stopped:
                depth -= 1
                if type(arg) is list and len(arg) > LONGEST_LIST:
                    self._stop_from_tracer(frame, Stop.MEMORY)
                if watcher.leave(arg):
                    self._stop_from_tracer(frame, None)

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal depth, watched
            if self.in_kit or id(code := frame.f_code) in harmless:
                return None
            if code is watched and depth < MOST_DEPTH and watcher and not self.stopped:  # nearly every call
                depth += 1
                watcher.enter(frame)
                return on_watched_line
            whose = owner(code.co_filename, frame.f_globals.get("__name__"))
            if whose == "student":
                depth += 1
                if depth > MOST_DEPTH:
                    self._stop_from_tracer(frame, Stop.RECURSION)
                if SILENT_LOOP and SILENT_LOOP in code.co_code:
                    frame.f_trace_opcodes = True
                if watcher and code.co_name == watcher.name and not self.stopped:
                    watched = None if frame.f_trace_opcodes else code
                    watcher.enter(frame)
                    return on_watched_line
                if watcher:
                    watcher.enter_other(frame)
                return on_line
            if whose == "library":
                if code.co_name not in self.banned:
                    harmless[id(code)] = code
                elif frame.f_back and is_students(frame.f_back):
                    self.library.add(f"{frame.f_globals.get('__name__')}.{code.co_name}")
            # The garbage collector may finish the kit's own generators at any moment.
            elif code is not _TRUSTED and not code.co_flags & CO_GENERATOR and code.co_name != "__del__":
                self._stop_from_tracer(frame, Stop.KIT, code.co_name)
            return None

        self._others: Any = on_line
        return on_call

    def _take_stock(self, frame: FrameType) -> None:
        self.steps -= CHECK_EVERY
        if self.stopped or self.steps < 0:
            self._stop_from_tracer(frame, Stop.STEPS)
        if self.steps // CHECK_EVERY % 4 == 0 and self._pace.is_crawling():  # reading the clock is slow
            self._stop_from_tracer(frame, Stop.TIME)
        if not self.output.closed and self.output.tell() > 2 * MOST_TEXT:
            self.output.truncate(self.output.seek(MOST_TEXT + 1))


class _Rearm:
    """CPython drops a trace function that raises, and then clears `f_trace`: that is our cue to put it back."""

    def __init__(self, guard: Guard, frame: FrameType) -> None:
        self.guard, self.frame = guard, frame

    def __call__(self, frame: FrameType, event: str, arg: object) -> None:
        return None

    def __del__(self) -> None:
        if self.guard._armed:
            sys.settrace(self.guard._tracer)
            self.frame.f_trace = self.guard._others


@contextmanager
def kept_tracing() -> Iterator[None]:
    """For many short calls in a row. From 3.12, to switch tracing on or off rewrites every running function."""
    is_switched = sys.version_info >= (3, 12) and sys.gettrace() is None
    try:
        if is_switched:
            sys.settrace(lambda frame, event, arg: None)
        yield
    finally:
        if is_switched:
            sys.settrace(None)


def trusted(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """Mark a function of the kit as one that students' code may call."""

    @wraps(function)
    def call_trusted(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        guard = _this_thread.guard
        if guard is None or guard.in_kit:
            return function(*args, **kwargs)
        guard.in_kit = True
        try:
            return function(*args, **kwargs)
        finally:
            guard.in_kit = False

    return call_trusted


_TRUSTED = trusted(print).__code__


def current_guard() -> Guard | None:
    """The guard round the code that this thread is running."""
    return _this_thread.guard


def call_back(function: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    """From a trusted function, call one of the student's, under the guard again."""
    guard = current_guard()
    if guard is None:
        return function(*args, **kwargs)
    guard.in_kit = False
    try:
        return function(*args, **kwargs)
    finally:
        guard.in_kit = True
