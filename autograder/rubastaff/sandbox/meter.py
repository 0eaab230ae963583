"""Takes the guard's place round code that metering.py has rewritten. It runs only in a worker."""

import builtins
import io
import sys
from collections.abc import Mapping, Sequence
from traceback import walk_tb
from types import TracebackType
from typing import Any, NoReturn

from rubaengine.core.calls import Call, Fault, Stop
from rubaengine.core.program import Program
from rubaengine.running.guard import LONGEST_LIST, MOST_DEPTH, Guard, trusted
from rubaengine.running.signatures import Function
from rubaengine.running.watch import Watcher

from .metering import CALLED, CAUGHT, ENTER, LEAVE, TICK

# Between calls, and under the real guard, the added code does nothing.
IDLE = dict.fromkeys((TICK, CALLED, CAUGHT, ENTER), bool) | {LEAVE: trusted(lambda result: result)}
_BUILTINS = vars(builtins)


class Meter(Guard):
    """Whatever it cannot vouch for, it stops as a runaway. The grader then asks the real guard.

    The methods that the added code calls run thousands of times in a hand-in, so none of them calls another.
    """

    traces = False

    def __init__(self, call: Call, output: io.StringIO, watcher: Watcher | None) -> None:
        super().__init__(call, output, watcher if watcher and watcher.most else None)
        self._depth = self._deepest = 0  # open calls of the watched function: now, and at most

    def _give_up(self) -> NoReturn:
        self.stop(None, Stop.STEPS)

    def _tick(self, lines: int) -> bool:
        self.steps -= lines
        if self.steps < 0:
            self._give_up()
        return True

    def _called(self, lines: int) -> bool:
        self.steps -= lines
        if self.steps < 0:
            self._give_up()
        if self._depth == 1 and self.watcher:
            self.watcher.enter_other(sys._getframe(1))
        return True

    def _caught(self, lines: int) -> None:
        if self.stopped or isinstance(sys.exception(), (RecursionError, MemoryError)):
            self._give_up()

    def _enter(self, lines: int) -> None:
        self.steps -= lines
        if self.steps < 0:
            self._give_up()
        depth = self._depth = self._depth + 1
        if depth == 1 and self.watcher:
            self.watcher.enter(sys._getframe(1))
        elif depth > self._deepest:
            self._deepest = depth

    def _leave(self, result: object) -> object:
        if type(result) is list and len(result) > LONGEST_LIST:
            self._give_up()
        self._depth -= 1
        if not self._depth and self.watcher and self.watcher.leave(result):
            self.stop(None, None)
        return result

    def _traced(self, function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> object:
        limit = sys.getrecursionlimit()
        _BUILTINS[TICK], _BUILTINS[CALLED], _BUILTINS[CAUGHT] = self._tick, self._called, self._caught
        _BUILTINS[ENTER], _BUILTINS[LEAVE] = self._enter, self._leave
        sys.setrecursionlimit(MOST_DEPTH)
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            self._end_watch(error.__traceback__)
            raise
        finally:
            sys.setrecursionlimit(limit)
            _BUILTINS.update(IDLE)
        self._end_watch(None)
        if self.stopped:  # it outlasted the stop, which it could not under the guard
            self.fault = Fault(Stop.STEPS)
        return result

    def _end_watch(self, traceback: TracebackType | None) -> None:
        """An error leaves the watched function unseen. Unless that error ended the whole call, the count is wrong."""
        if watcher := self.watcher:
            watcher.deepest = max(watcher.deepest, self._deepest)
            if self._depth and self._depth != sum(f.f_code.co_name == watcher.name for f, _ in walk_tb(traceback)):
                self.stopped, self.fault = True, Fault(Stop.STEPS)


def guard_for(program: Program, call: Call, output: io.StringIO, watcher: Watcher | None) -> Guard:
    """Only tracing sees into libraries, sees every call of a nested function, and can stop a patch."""
    into_libraries = not program.uses.isdisjoint(call.banned)
    into_nested = watcher and (watcher.detail or program.inner != {watcher.name})
    traced = into_libraries or into_nested or call.patch
    return (Guard if traced else Meter)(call, output, watcher)
