"""What runs inside a worker, and inside the clean process that workers are forked from.

Neither imports a judge or a case, holds an expected answer, or has seen another hand-in.
"""

import builtins
import gc
import marshal
import os
import pickle
import shutil
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from rubaengine.core.calls import Call, Fault
from rubaengine.core.kit import CHECKS, COMMANDS
from rubaengine.core.plan import CheckFiles
from rubaengine.core.program import Program, Step
from rubaengine.running.loading import SET_UP_STEPS, load, supply_display_module
from rubaengine.running.pace import seconds_for
from rubaengine.running.run import MOST_MEMORY, Batch, run_call
from rubaengine.running.signatures import Function, signature_of
from rubaengine.running.standins import performed, stand_ins_in
from rubaengine.running.watch import Watcher
from rubaengine.running.wire import encode, outcome_line

from . import IMPORT
from .audit import refuse_by_audit
from .meter import IDLE, guard_for
from .metering import TICK, WATCHED
from .tracing import guard_or_tracer

MOST_CPU_SECONDS = 60  # for one worker
LARGEST_FILE = 10 * 2**20

vars(builtins).update(IDLE)
supply_display_module()


def _limit_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_CPU: MOST_CPU_SECONDS, resource.RLIMIT_FSIZE: LARGEST_FILE, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = MOST_MEMORY
    for kind, most in limits.items():
        with suppress(OSError, ValueError):
            resource.setrlimit(kind, (most, most))


def _allow_cpu(steps: int) -> None:
    """Only the signal's default action, death, ends a loop inside C. The guard gets the first chance."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds_for(steps) + 0.5)


def _batch(program: Program, is_metered: bool) -> Batch:
    return Batch(partial(guard_for, program) if is_metered else guard_or_tracer)


def _answer(calls: list[Call], program: Program, function: Function, replies: IO[bytes]) -> None:
    # System calls cost more than most cases do, so quick calls share one timer and one write.
    renew, allowed, stand_ins = 0.0, 0, stand_ins_in(program.stand_ins)
    for call in calls:
        if time.monotonic() > renew or call.steps > allowed:
            replies.flush()
            _allow_cpu(allowed := call.steps)
            renew = time.monotonic() + 0.05
        outcome = performed(stand_ins, call, program.name, function, program.own)
        replies.write(outcome_line(outcome, call))
        if outcome.fault:
            break  # the grader asks for the rest if it wants them
    replies.flush()


def _supply_commands(homework: str) -> None:
    """A hand-in may import `check` and the rest. To call one from an answer is to call the kit, which is stopped."""
    for name in (CHECKS, homework):
        sys.modules.setdefault(name, ModuleType(name))
    vars(sys.modules[homework]).update(dict.fromkeys(COMMANDS, lambda *args, **kwargs: None))


def _work(requests: IO[bytes], replies: IO[bytes], confine: Callable[[], tuple[bool, bool]]) -> None:
    """A request is a program to load, or calls of the last one."""

    def send(value: Any) -> None:
        replies.write(encode(value))
        replies.flush()

    _limit_resources()
    send((*confine(), os.getpid()))
    request = pickle.load(requests)
    while True:
        program, is_metered = request
        _allow_cpu(2 * SET_UP_STEPS)
        _supply_commands(program.module)
        function = load(program)
        if isinstance(function, Fault):
            send(("", function))
            return
        send((signature_of(function), None))
        with _batch(program, is_metered):
            while isinstance(request := pickle.load(requests), bytes):
                _answer([*map(Call._make, marshal.loads(request))], program, function, replies)


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def spawned_worker(scratch: str, readable: list[str], hidden: list[str]) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _silence()

    def confine() -> tuple[bool, bool]:
        refuse_by_audit([*map(Path, readable)], [*map(Path, hidden)], Path(scratch))
        return False, False

    with suppress(EOFError):
        _work(requests, replies, confine)


def _confine_forked(
    readable: list[Path], hidden: list[Path], scratch: Path, ruleset: int | None, program: bytes | None
) -> tuple[bool, bool]:
    from . import linux

    held = linux.confine(ruleset, program)
    if not all(held):
        refuse_by_audit(readable, hidden, scratch)
    return held


def _empty(folder: Path) -> None:
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink()


def _warm_up() -> None:
    """What Python does on first use is then done once, and not in every worker."""
    source = f"""def answer(i):
    @{WATCHED}
    def helper(c):
        {TICK}(1)
        return helper(c - 1) + [(c, [random.random()])] if c else []
    print(helper(i), input("?"))"""
    step = Step(marshal.dumps(compile(source, "warm-up", "exec")), True)
    program = Program(CheckFiles(), "", "answer", (step,), {}, frozenset(), inner=frozenset({"helper"}))
    for is_metered in (False, True) * 5:
        function = load(program)
        assert callable(function) and signature_of(function)
        with _batch(program, is_metered):
            for call in [Call({"i": 3}, ("",), watch=0)] * 10:
                outcome_line(run_call(function, call, watcher=Watcher("helper", 0)), call)


def _import_for_all(channel: int) -> None:
    """A homework's stand-ins, and perhaps NumPy. Each takes longer to import than a whole hand-in takes to grade."""
    with os.fdopen(channel, "rb") as request:
        files, with_numpy = pickle.load(request)
    with suppress(Exception):  # then each worker meets the same error, and reports it
        stand_ins_in(files)
        if with_numpy:
            import_module("numpy")
    gc.freeze()


def fork_server(scratch: str, readable: list[str], hidden: list[str]) -> None:
    """Forks a worker for each socket sent on standard input, and kills it at the next message or at the end."""
    import socket

    from . import linux

    paths, secret, folder = [*map(Path, readable)], [*map(Path, hidden)], Path(scratch)
    confine = partial(
        _confine_forked, paths, secret, folder, linux.file_rules(paths, secret, folder), linux.call_filter()
    )
    control = socket.socket(fileno=os.dup(0))
    _warm_up()
    gc.set_threshold(10_000)
    gc.freeze()  # or the collector would copy every page in every worker
    with suppress(OSError):
        while (request := socket.recv_fds(control, 1, 1))[1]:
            kind, channels = request[:2]
            if kind == IMPORT:
                _import_for_all(channels[0])
                continue
            if (worker := os.fork()) == 0:
                try:
                    control.close()
                    os.setsid()
                    _silence()
                    _work(os.fdopen(channels[0], "rb"), os.fdopen(os.dup(channels[0]), "wb", 2**16), confine)
                finally:
                    os._exit(0)
            os.close(channels[0])
            try:
                control.recv(1)
            finally:
                os.kill(worker, signal.SIGKILL)
                with suppress(ProcessLookupError):
                    os.killpg(worker, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
                _empty(folder)
            control.send(status.to_bytes(2, signed=True))
    shutil.rmtree(folder, ignore_errors=True)
