"""A call of a student's code, recorded line by line as plain data."""

import io
import linecache
import marshal
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from ..core.calls import CELL, Call, Outcome
from ..core.plain import CUT, Opaque, plain
from ..core.results import Runner
from ..running.blame import fault_from
from ..running.guard import Guard
from ..running.run import Batch, memory_limit
from ..running.watch import Watcher

MOST_RECORDED = 2000
MOST_ITEMS = 300  # in one value
MOST_INSIDE = 12  # items of a list or dictionary that are looked at for lists with other names


class Event(StrEnum):
    LINE = "line"  # it is about to run
    RETURN = "return"
    ERROR = "exception"


class Frame(NamedTuple):
    function: str
    filename: str
    lines: range  # of its definition
    arguments: tuple[Any, ...]
    caller: int | None  # by its place among the frames
    called_at: int  # the caller's line
    is_a_cell: bool = False


class Moment(NamedTuple):
    frame: int
    event: Event
    line: int
    values: dict[str, Any]
    shared: list[list[str]]  # the names of each list or dictionary that has several
    printed: int  # how many characters so far
    result: Any = None  # what is returned, or the words of the error


class Recording(NamedTuple):
    frames: list[Frame]
    steps: list[Moment]
    outcome: Outcome
    is_cut_off: bool  # did the call go on beyond what is recorded?
    was_ended: bool  # by a check that had seen enough?
    scene: str = ""


def _shown(value: object) -> Any:
    copy = plain(value, MOST_ITEMS)
    return Opaque(f"<a {type(value).__name__} that is too large to show>") if copy is CUT else copy


def _variables(frame: FrameType) -> dict[str, Any]:
    values, code = frame.f_locals, frame.f_code
    names = dict.fromkeys(name for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars) if name in values)
    own = {name: values[name] for name in names if not callable(values[name]) and type(values[name]) is not ModuleType}
    # An object of the student's own class is shown by its attributes.
    for name in [name for name, value in own.items() if type(value).__module__ == "__main__"]:
        attributes = getattr(own.pop(name), "__dict__", {})
        own |= {f"{name}.{key}": value for key, value in attributes.items()}
    return own


def _containers(values: Mapping[str, Any], inside: bool) -> Iterator[tuple[str, int]]:
    for name, value in values.items():
        if type(value) in (list, dict, set):
            yield name, id(value)
        if inside and type(value) in (list, dict) and len(value) <= MOST_INSIDE:
            items = value.items() if type(value) is dict else enumerate(value)
            yield from ((f"{name}[{plain(key)!r}]", id(item)) for key, item in items if type(item) in (list, dict, set))


def _shared(own: Mapping[str, Any], callers: Mapping[str, Any]) -> list[list[str]]:
    names = defaultdict(list)
    for name, identity in _containers(own, inside=True):
        names[identity].append(name)
    for name, identity in _containers(callers, inside=False):
        if identity in names:
            names[identity].append(f"the caller's {name}")
    return [group for group in names.values() if len(group) > 1]


class Recorder(Guard):
    def __init__(self, call: Call, output: io.StringIO, watcher: Watcher | None) -> None:
        super().__init__(call, output, watcher)
        self.frames, self.recorded, self.is_cut_off = list[Frame](), list[Moment](), False
        self._open: list[tuple[int, FrameType]] = []
        self._passed: dict[str, Any] = {}  # the outermost call's own arguments
        self._copies: dict[bytes, Any] = {}

    def _make_tracer(self) -> Callable[..., Any]:
        guarding = super()._make_tracer()

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            guard = guarding(frame, event, arg)
            code = frame.f_code
            # A comprehension is part of its line, and what has no source cannot be shown.
            if not guard or self.is_cut_off or code.co_name.startswith("<") or not linecache.getlines(code.co_filename):
                return guard

            def on_event(frame: FrameType, event: str, arg: object) -> None:
                if event != "opcode" and not (self.is_cut_off or self.stopped):
                    self._note(frame, Event(event), arg)
                guard(frame, event, arg)

            self._enter(frame)
            return on_event

        return on_call

    def _enter(self, frame: FrameType) -> None:
        code, values = frame.f_code, frame.f_locals
        arguments = {name: values.get(name) for name in code.co_varnames[: code.co_argcount]}
        last = max((end or 0 for _, end, _, _ in code.co_positions()), default=0)
        caller, calling = self._open[-1] if self._open else (None, frame)
        self._passed = self._passed if self._open else arguments
        lines, given = range(code.co_firstlineno, last + 1), tuple(map(_shown, arguments.values()))
        self._open.append((len(self.frames), frame))
        self.frames.append(Frame(code.co_name, code.co_filename, lines, given, caller, calling.f_lineno))

    def _note(self, frame: FrameType, event: Event, arg: Any) -> None:
        number, own = self._open[-1][0], _variables(frame)
        callers = _variables(self._open[-2][1]) if self._open[1:] else self._passed
        callers = {name: value for name, value in callers.items() if name not in frame.f_code.co_freevars}
        is_unwinding = event == Event.RETURN and bool(self.recorded) and self.recorded[-1][:2] == (number, Event.ERROR)
        if event == Event.RETURN:
            self._open.pop()
        if is_unwinding or (event == Event.ERROR and arg[0] in (StopIteration, GeneratorExit)):
            return
        if event == Event.ERROR:
            fault = fault_from(arg[1] if isinstance(arg[1], BaseException) else arg[0]())
            arg = f"{fault.name}: {fault.message}".rstrip(": ")
        values, printed = {name: self._copy(value) for name, value in own.items()}, self._printed()
        self.recorded.append(Moment(number, event, frame.f_lineno, values, _shared(own, callers), printed, _shown(arg)))
        self.is_cut_off = len(self.recorded) >= MOST_RECORDED

    def _copy(self, value: object) -> Any:
        """Most values are as they were a step ago, and marshal tells that far sooner than copying does."""
        try:
            key = marshal.dumps(value) if type(value) in (list, dict) and len(value) < MOST_ITEMS else b""  # type: ignore[arg-type]
        except ValueError:
            key = b""
        if not key or key not in self._copies:
            self._copies[key] = _shown(value)
        return self._copies[key]

    def _printed(self) -> int:
        return 0 if self.output.closed else self.output.tell()


def recorded(run: Runner, call: Call) -> Recording:
    recorders: list[Recorder] = []

    def guard_for(call: Call, output: io.StringIO, watcher: Watcher | None) -> Guard:
        recorders.append(Recorder(call, output, watcher))
        return recorders[-1]

    calls: Sequence[Call] = [call._replace(repeat=1) if call.repeat > 2 else call]
    with memory_limit(), Batch(guard_for):
        outcome = next(run(calls))
    first = recorders[0]  # a check may make further calls of its own
    frames = [frame._replace(is_a_cell=call.scene == CELL and frame.caller is None) for frame in first.frames]
    return Recording(frames, first.recorded, outcome, first.is_cut_off, first.stopped and not first.fault, call.scene)
