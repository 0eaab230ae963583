"""Takes the guard's place round code that metering.py has rewritten. It runs only in a worker."""

import builtins
import io
import sys
from collections.abc import Callable, Mapping, Sequence
from inspect import CO_GENERATOR
from types import CodeType, FunctionType
from typing import Any, NoReturn

from rubaengine.core.calls import Call, Fault, Stop
from rubaengine.core.program import Program
from rubaengine.running.guard import LONGEST_LIST, MOST_DEPTH, Guard, current_guard, trusted
from rubaengine.running.signatures import Function, bound
from rubaengine.running.watch import Watcher

from .metering import CAUGHT, TICK, WATCHED

# Between calls, and under the real guard, the added code does nothing.
IDLE = {TICK: bool, CAUGHT: bool, WATCHED: trusted(lambda function: function)}


def _arguments(function: FunctionType, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any] | None:
    """By name, as the guard would find them in the frame."""
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if not (kwargs or code.co_kwonlyargcount) and 0 <= (lacking := len(names) - len(args)) <= len(defaults):
        return dict(zip(names, args + defaults[len(defaults) - lacking :]))  # noqa: B905 - strict is slow
    everything = bound(function, args, kwargs)
    return everything and {name: everything[name] for name in names}


class Meter(Guard):
    """Whatever it cannot vouch for, it stops as a runaway. The grader then asks the real guard."""

    traces = False

    def _make_tracer(self) -> Callable[..., Any]:
        watcher, left, depth, deepest = self.watcher, self.steps, 0, 1
        shallow: CodeType | None = None  # the watched function's code, while just one call of it is open

        def give_up() -> NoReturn:
            self.stop(None, Stop.STEPS)

        def tick(lines: int) -> bool:
            nonlocal left
            left -= lines
            if left < 0:
                give_up()
            if shallow and (frame := sys._getframe(1)).f_code is not shallow and watcher:
                watcher.enter_other(frame)
            return True

        def caught(lines: int) -> None:
            if self.stopped or isinstance(sys.exception(), (RecursionError, MemoryError)):
                give_up()

        def watched(function: FunctionType) -> Function:
            if not watcher or function.__code__.co_name != watcher.name:
                return function
            if function.__code__.co_flags & CO_GENERATOR:
                give_up()

            def sized(*args: Any, **kwargs: Any) -> Any:
                result = function(*args, **kwargs)
                if type(result) is list and len(result) > LONGEST_LIST:
                    give_up()
                return result

            def call(*args: Any, **kwargs: Any) -> Any:
                nonlocal depth, deepest, shallow
                if not depth:
                    return outermost(function, args, kwargs)
                depth += 1
                shallow = None
                if depth > deepest:
                    deepest = depth
                try:
                    result = function(*args, **kwargs)
                finally:
                    depth -= 1
                    if depth == 1:
                        shallow = function.__code__
                if type(result) is list and len(result) > LONGEST_LIST:
                    give_up()
                return result

            return call if watcher.most else sized

        def outermost(function: FunctionType, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
            nonlocal depth, shallow
            given = _arguments(function, args, kwargs)
            if not watcher or given is None or current_guard() is not self:
                (current_guard() or self).stop(None, Stop.STEPS)  # a faulty call, or a function kept from an earlier one
            watcher.begin(given)
            depth, shallow, watcher.raising, result = 1, function.__code__, True, None
            try:
                result = function(*args, **kwargs)
                watcher.raising = False
            finally:
                depth, shallow, watcher.deepest = 0, None, max(watcher.deepest, deepest)
                is_last = watcher.leave(result)
            if type(result) is list and len(result) > LONGEST_LIST:
                give_up()
            if is_last:
                self.stop(None, None)
            return result

        self._left: Callable[[], int] = lambda: left
        self._others = {TICK: tick, CAUGHT: caught, WATCHED: watched}
        return tick

    def _traced(self, function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> object:
        limit = sys.getrecursionlimit()
        vars(builtins).update(self._others)
        sys.setrecursionlimit(MOST_DEPTH)
        try:
            result = function(*args, **kwargs)
            if self.stopped:  # it outlasted the stop, which it could not under the guard
                self.fault = Fault(Stop.STEPS)
            return result
        finally:
            self.steps = self._left()
            sys.setrecursionlimit(limit)
            vars(builtins).update(IDLE)


def guard_for(program: Program, call: Call, output: io.StringIO, watcher: Watcher | None) -> Guard:
    """Only tracing sees into libraries, sees every call of a nested function, and can stop a patch."""
    into_libraries = not program.uses.isdisjoint(call.banned)
    into_nested = watcher and (watcher.detail or watcher.name not in program.inner)
    traced = into_libraries or into_nested or call.patch
    return (Guard if traced else Meter)(call, output, watcher)
