"""Starting and ending workers: forked from a clean process on Linux, spawned afresh elsewhere."""

import os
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

import rubacheck
import rubaengine
import rubamazzetto
from rubaengine.calls.blame import LIBRARY_FOLDERS

SYSTEM_FILES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
STUDENT_FOLDERS = [Path(str(package.__file__)).resolve().parent for package in (rubaengine, rubamazzetto, rubacheck)]
STAFF_FOLDER = Path(__file__).resolve().parent.parent
SECRET_FOLDERS = [STUDENT_FOLDERS[-1], STAFF_FOLDER]  # the judges and all cases, which no worker may read


class Process(NamedTuple):
    requests: IO[bytes]
    replies: IO[bytes]
    interrupt: Callable[[], None]  # for the watchdog: makes a blocked read or write return
    end: Callable[[], int]  # kills it with all that it started, and gives its exit status


def _libraries() -> list[str]:
    """From the path, since a marker starts without `site`, and then knows no environment but by its parent's word."""
    folders = [folder for folder in sys.path if Path(folder).name in LIBRARY_FOLDERS]
    return list(dict.fromkeys([*folders, *([] if sys.flags.no_site else site.getsitepackages())]))


def python_running(module: str, call: str) -> list[str]:
    """A command that runs one function of the kit, with nothing from the current folder or the environment."""
    roots = [str(folder.parent) for folder in (*STUDENT_FOLDERS, STAFF_FOLDER)]
    code = f"import sys; sys.path += {[*roots, *_libraries()]!a}; import {module} as m; m.{call}"
    return [sys.executable, "-S", "-P", "-X", "utf8", "-c", code]


def _start(function: str, scratch: str, **streams: Any) -> "subprocess.Popen[bytes]":
    standard = [sysconfig.get_path("stdlib"), *(os.path.join(sys.base_prefix, name) for name in ("lib", "DLLs"))]
    readable = [*standard, *_libraries(), *map(str, STUDENT_FOLDERS), *SYSTEM_FILES]
    # No secrets, and the same order of sets in every run.
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), scratch)
    environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    command = python_running(
        "rubastaff.workers.serve", f"{function}({scratch!a}, {readable!a}, {[*map(str, SECRET_FOLDERS)]!a})"
    )
    return subprocess.Popen(command, env=environment, cwd=scratch, start_new_session=True, **streams)


def _close(*streams: IO[bytes] | socket.socket) -> None:
    for stream in streams:
        with suppress(OSError):
            stream.close()


class Forker:
    def __init__(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = _start("fork_server", tempfile.mkdtemp(prefix="ruba-"), stdin=theirs)

    def start(self, with_numpy: bool) -> Process:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"n" if with_numpy else b"+"], [theirs.fileno()])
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
    def start(self, with_numpy: bool) -> Process:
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
