"""Starting and ending workers: forked from a clean process on Linux, spawned afresh elsewhere."""

import os
import pickle
import shutil
import signal
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from rubaengine.core.kit import CHECKS, COURSE_MARK, ENGINE, LIBRARIES, LIBRARY_FOLDERS, marked_packages
from rubaengine.core.plan import CheckFiles
from rubaengine.core.program import Program

from . import FORK, IMPORT

SYSTEM_FILES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
STAFF_FOLDER = Path(__file__).resolve().parents[1]
ENGINE_FOLDER, CHECKS_FOLDER = STAFF_FOLDER.with_name(ENGINE), STAFF_FOLDER.with_name(CHECKS)
OPEN_FOLDERS = [ENGINE_FOLDER, *LIBRARIES.values()]
# The judges and all cases, which no worker may read.
SECRET_FOLDERS = [CHECKS_FOLDER, STAFF_FOLDER, *marked_packages(COURSE_MARK).values()]


class Process(NamedTuple):
    requests: IO[bytes]
    replies: IO[bytes]
    interrupt: Callable[[], None]  # for the watchdog: makes a blocked read or write return
    end: Callable[[], int]  # kills it with all that it started, and gives its exit status


def _libraries() -> list[str]:
    """From the path, since a grading process starts without `site`, and so knows only what its parent told it."""
    folders = [folder for folder in sys.path if Path(folder).name in LIBRARY_FOLDERS]
    return list(dict.fromkeys([*folders, *([] if sys.flags.no_site else site.getsitepackages())]))


def python_running(module: str, call: str) -> list[str]:
    """A command that runs one function of the kit, with nothing from the current folder or the environment."""
    roots = dict.fromkeys(str(folder.parent) for folder in (*OPEN_FOLDERS, *SECRET_FOLDERS))
    code = f"import sys; sys.path += {[*roots, *_libraries()]!a}; import {module} as m; m.{call}"
    return [sys.executable, "-S", "-P", "-X", "utf8", "-c", code]


def _start(function: str, scratch: str, **streams: Any) -> "subprocess.Popen[bytes]":
    standard = [sysconfig.get_path("stdlib"), *(os.path.join(sys.base_prefix, name) for name in ("lib", "DLLs"))]
    readable = [*standard, *_libraries(), *map(str, OPEN_FOLDERS), *SYSTEM_FILES]
    # No secrets, and the same order of sets in every run.
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), scratch)
    environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    command = python_running(
        "rubastaff.sandbox.serve", f"{function}({scratch!a}, {readable!a}, {[*map(str, SECRET_FOLDERS)]!a})"
    )
    return subprocess.Popen(command, env=environment, cwd=scratch, start_new_session=True, **streams)


def _close(*streams: IO[bytes] | socket.socket) -> None:
    for stream in streams:
        with suppress(OSError):
            stream.close()


class Forker:
    def __init__(self) -> None:
        self._met: set[tuple[CheckFiles, bool]] = set()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = _start("fork_server", tempfile.mkdtemp(prefix="ruba-"), stdin=theirs)

    def _sent(self, kind: bytes) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [kind], [theirs.fileno()])
        return ours

    def start(self, program: Program | None) -> Process:
        if program and (needs := (program.stand_ins, "numpy" in program.uses)) not in self._met:
            self._met.add(needs)
            with self._sent(IMPORT) as channel:
                channel.sendall(pickle.dumps(needs))
        ours = self._sent(FORK)
        requests, replies = ours.makefile("wb"), ours.makefile("rb")

        def end() -> int:
            self._control.send(b"-")
            status = self._control.recv(2)
            _close(requests, replies, ours)
            if not status:
                raise RuntimeError("the process that starts workers has gone")
            return int.from_bytes(status, signed=True)

        return Process(requests, replies, lambda: ours.shutdown(socket.SHUT_RDWR), end)

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class Spawner:
    def start(self, program: Program | None) -> Process:
        scratch = tempfile.mkdtemp(prefix="ruba-")
        worker = _start("spawned_worker", scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, replies = worker.stdin, worker.stdout
        assert requests and replies

        def kill() -> None:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(worker.pid)], capture_output=True, check=False)
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(worker.pid, signal.SIGKILL)

        def end() -> int:
            kill()
            _close(requests, replies)
            status = worker.wait()
            shutil.rmtree(scratch, ignore_errors=True)
            return status

        return Process(requests, replies, kill, end)

    def close(self) -> None:
        """Every worker has already been ended."""


def launcher() -> Forker | Spawner:
    return Forker() if sys.platform == "linux" and os.environ.get("RUBA_WORKERS") != "spawn" else Spawner()
