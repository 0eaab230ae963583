"""The grader's side of a worker: an Answer whose calls run elsewhere."""

import marshal
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from copy import deepcopy
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, Self

from rubaengine.checking.examine import Answer
from rubaengine.core.calls import Call, Fault, Outcome, Stop
from rubaengine.core.program import Program
from rubaengine.running.loading import SET_UP_STEPS
from rubaengine.running.pace import seconds_for
from rubaengine.running.wire import LONGEST_LINE, as_fault, as_outcome, decode

from .launch import Process, launcher
from .metering import metered

PATIENCE = 8  # a worker may stand still for this many times its CPU allowance
LARGE = ("numpy", "pandas", "matplotlib.pyplot")  # libraries that are slow to import
LOOK_EVERY = 0.5  # seconds
_OUT_OF_CPU = {-getattr(signal, name) for name in ("SIGPROF", "SIGXCPU") if hasattr(signal, name)}


TO_START = "Look for a cause above, check the space for temporary files, or set RUBA_WORKERS=spawn."


class Gone(Exception):
    """The worker died, stood still or sent nonsense."""


def _waits_for_the_machine(worker: int) -> bool:
    """For a core or a disk, which is no fault of its code. Only Linux tells."""
    try:
        state = Path(f"/proc/{worker}/stat").read_bytes().rpartition(b")")[2].split()[0]
    except OSError:
        return False
    return state in (b"R", b"D")


_packs: dict[int, tuple[object, bytes]] = {}  # by the id of a list of calls, which it keeps alive


def _packed(calls: Sequence[Call]) -> bytes:
    """A part's list of cases is the very same one for every hand-in, so it is kept from the second time on.

    Each call then comes with a spare copy of its arguments, which every worker would otherwise have to make.
    """
    met, kept = _packs.get(id(calls), (None, b""))
    if kept:
        return kept
    packed = marshal.dumps([(tuple(call), met and deepcopy(call.args)) for call in calls])  # faster than a pickle
    if len(_packs) > 200:
        _packs.clear()
    if len(calls) > 1:
        _packs[id(calls)] = calls, packed if met else b""
    return packed


def _as_outcomes(calls: Sequence[Call], group: Any) -> list[Outcome]:
    outcomes = [*map(as_outcome, calls, group)]
    if not outcomes or any(outcome.fault for outcome in outcomes[:-1]):
        raise Gone
    return outcomes


class Ready(NamedTuple):
    """A program as it goes to a worker."""

    plain: Program
    metered: Program | None


def ready(program: Program, for_tracing: bool = False) -> Ready:
    def without_trees(each: Program) -> Program:
        return each._replace(steps=tuple(step._replace(node=None) for step in each.steps))

    quick = None if for_tracing else metered(program)
    return Ready(without_trees(program), quick and without_trees(quick))


class Workers:
    """Runs one worker at a time. Only plain functions of one hand-in ever share one."""

    def __init__(self, most_seconds: float = inf, files: Mapping[str, bytes] = {}) -> None:
        """A call that takes longer than `most_seconds` by the clock is taken to stand still."""
        self.files = files  # that each worker finds in its folder
        self._most_seconds = most_seconds
        self._launcher = launcher("calls")
        self._process: Process | None = None
        self._serving = 0  # the hand-in whose next function the worker may take
        self._worker = 0  # its process id
        self._deadline = self._patience = inf  # by the clock, and in seconds of standing still
        self._stood_still = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        with suppress(OSError, RuntimeError):
            self._end()
        self._launcher.close()

    def protections(self) -> str:
        self._end()
        files, calls = self._start()
        self._end()
        limits = "limits on steps, time, memory and output" if files or calls else "limits on steps, time and output"
        if files and calls:
            return f"Student code is confined by Landlock (files) and seccomp (network, processes), with {limits}."
        missing = " or ".join(name for name, held in (("Landlock", files), ("seccomp", calls)) if not held)
        return (
            f"Student code runs in a separate process, with {limits}. There is no {missing} here: "
            "Python-level guards stop accidents, but not a determined cheat."
        )

    def open(self, program: Program) -> AbstractContextManager[Answer]:
        return self.open_ready(ready(program))

    @contextmanager
    def open_ready(self, both: Ready) -> Iterator[Answer]:
        program, quick = both
        asked: list[Call] = []  # of the metered code

        def run(calls: Sequence[Call]) -> Iterator[Outcome]:
            nonlocal quick
            done = 0
            while quick and done < len(calls):
                outcomes = self._batch(calls[done:] if done else calls)
                if outcomes[-1].fault and outcomes[-1].fault.runaway:
                    # The guard alone decides that. It runs the earlier calls first, since they may have left a trace.
                    quick = None
                    self._end()
                    deque(self._guarded(program, asked, fatal), maxlen=0)
                    break
                asked.extend(calls[done : done + len(outcomes)])
                done += len(outcomes)
                yield from outcomes
            yield from self._guarded(program, calls[done:], fatal)

        fatal: list[Fault] = []
        if not (quick and program.hand_in and program.hand_in == self._serving):
            self._end()
        self._serving = 0
        signature, fault = self._load(quick or program, is_metered=bool(quick))
        try:
            yield Answer(run, signature, fault=fault)
            self._serving = program.hand_in if quick and not fault else 0
        finally:
            if not self._serving:
                self._end()

    def _guarded(self, program: Program, calls: Sequence[Call], fatal: list[Fault]) -> Iterator[Outcome]:
        """Starts a worker whenever there is none. Once `fatal` holds a fault, that answers every call."""
        done, size = 0, len(calls)
        while done < len(calls):
            if not fatal and self._process is None and (fault := self._load(program)[1]):
                fatal.append(fault)
            outcomes = [Outcome(fault=fatal[0])] if fatal else self._batch(calls[done : done + size])
            fault = outcomes[-1].fault
            if fault and not fatal and size > len(outcomes) and self._process is None and fault.kind != Stop.MEMORY:
                # Its last replies died with it, so the rest go one by one, to find which call is to blame.
                size, outcomes = 1, outcomes[:-1]
            elif fault and fault.kind in (Stop.TIME, Stop.BLOCKED) and not calls[done].patch:
                fatal.append(fault)  # running out of real time is dear, so nothing more is tried; a patch is ours
            done += len(outcomes)
            yield from outcomes

    def _start(self, program: Program | None = None) -> tuple[bool, bool]:
        self._launcher.fill(self.files)
        if program:
            self._launcher.prepare((program.stand_ins, tuple(each for each in LARGE if each in program.uses)))
        self._process, self._stood_still = self._launcher.start(), False
        try:
            files, calls, self._worker = self._receive(tuple, 10**6)
        except Gone:
            # No student code has run yet, so this is the grader's own fault.
            raise RuntimeError(f"a worker could not start (exit status {self._end()})") from None
        return files, calls

    def _load(self, program: Program, is_metered: bool = False) -> tuple[str, Fault | None]:
        if self._process is None:
            self._start(program)
        try:
            self._send((program, is_metered))
            loaded: tuple[str, Fault | None] = self._receive(lambda r: (str(r[0]), as_fault(r[1])), 2 * SET_UP_STEPS)
        except Gone:
            return "", self._cause_of_death()
        return loaded

    def _batch(self, calls: Sequence[Call]) -> list[Outcome]:
        """Outcomes up to and including the first with a fault."""
        outcomes: list[Outcome] = []
        try:
            self._send(_packed(calls))
            most = max(call.steps for call in calls)
            while len(outcomes) < len(calls) and not (outcomes and outcomes[-1].fault):
                outcomes += self._receive(partial(_as_outcomes, calls[len(outcomes) :]), most, self._most_seconds)
        except Gone:
            outcomes.append(Outcome(fault=self._cause_of_death()))
        if outcomes[-1].fault and outcomes[-1].fault.kind == Stop.MEMORY:
            self._end()  # it may still hold what it ate
        return outcomes

    def _send(self, request: object) -> None:
        assert self._process
        self._patience = PATIENCE * seconds_for(0)
        try:
            self._process.requests.write(pickle.dumps(request))
            self._process.requests.flush()
        except OSError:
            raise Gone from None

    def _receive(self, shape: Callable[[Any], Any], steps: int, most_seconds: float = inf) -> Any:
        assert self._process
        self._deadline, self._patience = time.monotonic() + most_seconds, PATIENCE * seconds_for(steps)
        try:
            return shape(decode(self._process.replies.readline(LONGEST_LINE)))
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            raise Gone from None
        finally:
            self._deadline = self._patience = inf

    def _cause_of_death(self) -> Fault:
        status = self._end()
        return Fault(Stop.BLOCKED if self._stood_still else Stop.TIME if status in _OUT_OF_CPU else Stop.DIED)

    def _end(self) -> int:
        process, self._process = self._process, None
        self._deadline = self._patience = inf
        return process.end() if process else 0

    def _watch(self) -> None:
        """It counts its own looks, so a pause of the grader costs a worker nothing."""
        while not self._closed.wait(LOOK_EVERY):
            if (process := self._process) and not _waits_for_the_machine(self._worker):
                self._patience -= LOOK_EVERY
            if process and (self._patience < 0 or time.monotonic() > self._deadline):
                self._stood_still = True
                with suppress(OSError):
                    process.interrupt()
