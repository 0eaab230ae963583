"""Confines a worker, and is the clean process that workers are forked from. calls.py and cells.py are their kinds.

None of these imports a judge or a case, holds an expected answer, or has seen another hand-in.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NamedTuple

from rubaengine.core.kit import CHECKS, COMMANDS
from rubaengine.running.wire import encode

from . import IMPORT, WORK
from .audit import refuse_by_audit


class Limits(NamedTuple):
    seconds: int | None  # of CPU time, for the whole worker
    file: int  # bytes
    memory: int | None  # bytes, beyond what it starts with


class Bounds(NamedTuple):
    scratch: Path
    readable: list[Path]
    hidden: list[Path]
    allowed: Collection[str]


def send(replies: IO[bytes], value: object) -> None:
    replies.write(encode(value))
    replies.flush()


def supply_commands(homework: str) -> None:
    """A hand-in may import `check` and the rest. To call one from an answer is to call the kit, which is stopped."""
    for name in (CHECKS, homework):
        sys.modules.setdefault(name, ModuleType(name))
    vars(sys.modules[homework]).update(dict.fromkeys(COMMANDS, lambda *args, **kwargs: None))


def _limit_resources(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    most = {resource.RLIMIT_CPU: limits.seconds, resource.RLIMIT_FSIZE: limits.file, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux" and limits.memory:
        with open("/proc/self/statm", "rb") as sizes:
            most[resource.RLIMIT_AS] = int(sizes.read().split()[0]) * resource.getpagesize() + limits.memory
    for kind, limit in most.items():
        with suppress(OSError, ValueError):
            if limit is not None:
                resource.setrlimit(kind, (limit, limit))


def _be_a_worker(
    kind: ModuleType, bounds: Bounds, requests: IO[bytes], replies: IO[bytes], confine: Callable[[], tuple[bool, bool]]
) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.chdir(bounds.scratch / WORK)
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True
    _limit_resources(kind.limits(bounds.allowed))
    if not all(held := confine()):
        refuse_by_audit(bounds.readable, bounds.hidden, bounds.scratch, bounds.allowed)
    send(replies, (*held, os.getpid()))
    kind.work(requests, replies, bounds.allowed)


def _bounds(scratch: str, readable: list[str], hidden: list[str], allowed: list[str]) -> Bounds:
    return Bounds(Path(scratch), [*map(Path, readable)], [*map(Path, hidden)], allowed)


def spawned_worker(module: str, *bounds: Any) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with suppress(EOFError):
        _be_a_worker(import_module(module), _bounds(*bounds), requests, replies, lambda: (False, False))


def fork_server(module: str, *arguments: Any) -> None:
    """Forks a worker for each socket sent on standard input, and kills it at the next message or at the end."""
    import socket

    from . import linux

    kind, bounds = import_module(module), _bounds(*arguments)
    rules = linux.file_rules(bounds.readable, bounds.hidden, bounds.scratch, allowed=bounds.allowed)
    confine = partial(linux.confine, rules, linux.call_filter(bounds.allowed))
    control = socket.socket(fileno=os.dup(0))
    kind.warm_up()
    gc.set_threshold(10_000)
    gc.freeze()  # or the collector would copy every page in every worker
    with suppress(OSError):
        while (request := socket.recv_fds(control, 1, 1))[1]:
            order, [channel] = request[:2]
            if order == IMPORT:
                with os.fdopen(channel, "rb") as needs, suppress(Exception):  # each worker then meets the same error
                    kind.prepare(pickle.load(needs))
                gc.freeze()
                continue
            if (worker := os.fork()) == 0:
                try:
                    control.close()
                    os.setsid()
                    streams = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb", 2**16)
                    _be_a_worker(kind, bounds, *streams, confine)
                finally:
                    os._exit(0)
            os.close(channel)
            try:
                control.recv(1)
            finally:
                os.kill(worker, signal.SIGKILL)
                with suppress(ProcessLookupError):
                    os.killpg(worker, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
            control.send(status.to_bytes(2, signed=True))
    shutil.rmtree(bounds.scratch, ignore_errors=True)
