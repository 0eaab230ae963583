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
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from rubaengine.core.kit import CHECKS, COURSE_MARK, ENGINE, LIBRARIES, LIBRARY_FOLDERS, marked_packages

from . import FORK, IMPORT, NETWORK, PROGRAMS, WORK

SYSTEM_FILES = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/localtime",
    "/etc/mime.types",
)
PATH = (os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin")
MORE_FILES = {
    NETWORK: ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl/certs", "/usr/share/ca-certificates"),
    PROGRAMS: (*PATH, os.path.join(sys.base_prefix, "bin"), os.path.join(sys.prefix, "pyvenv.cfg"), "/usr/libexec"),
}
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


class Launcher:
    """Starts one worker at a time, all in one scratch folder."""

    def __init__(self, module: str, allowed: Collection[str] = ()) -> None:
        """`module` is the kind of worker."""
        self._module, self._allowed = f"{__package__}.{module}", [*allowed]
        self._scratch = tempfile.mkdtemp(prefix="ruba-")
        self._is_used = False

    def _run(self, function: str, **streams: Any) -> "subprocess.Popen[bytes]":
        standard = [sysconfig.get_path("stdlib"), *(os.path.join(sys.base_prefix, name) for name in ("lib", "DLLs"))]
        readable = [*standard, *_libraries(), *map(str, OPEN_FOLDERS), *SYSTEM_FILES]
        readable += [path for each in self._allowed for path in MORE_FILES.get(each, ())]
        # No secrets, and the same order of sets in every run.
        environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
        environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self._scratch)
        environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        environment |= {"PATH": os.pathsep.join(PATH)} if PROGRAMS in self._allowed else {}
        arguments = (self._module, self._scratch, readable, [*map(str, SECRET_FOLDERS)], self._allowed)
        command = python_running(f"{__package__}.serve", f"{function}{arguments!a}")
        return subprocess.Popen(command, env=environment, cwd=self._scratch, start_new_session=True, **streams)

    def fill(self, files: Mapping[str, bytes]) -> None:
        """Once a worker has ended, nothing that it left is there afterwards."""
        for entry in Path(self._scratch).iterdir() if self._is_used else ():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()
        self._is_used = True  # before that, what is there is a library's, which may still be loading
        Path(self._scratch, WORK).mkdir(exist_ok=True)
        for name, content in files.items():
            (path := Path(self._scratch, WORK, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def prepare(self, needs: Hashable) -> None:
        """Has the kind of worker import these once for all, where that can be done."""

    def start(self) -> Process:
        raise NotImplementedError

    def close(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


def _close(*streams: IO[bytes] | socket.socket) -> None:
    for stream in streams:
        with suppress(OSError):
            stream.close()


class Forker(Launcher):
    def __init__(self, module: str, allowed: Collection[str] = ()) -> None:
        super().__init__(module, allowed)
        self._met: set[Hashable] = set()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = self._run("fork_server", stdin=theirs)

    def _sent(self, kind: bytes) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [kind], [theirs.fileno()])
        return ours

    def prepare(self, needs: Hashable) -> None:
        if needs not in self._met:
            self._met.add(needs)
            with self._sent(IMPORT) as channel:
                channel.sendall(pickle.dumps(needs))

    def start(self) -> Process:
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


class Spawner(Launcher):
    def start(self) -> Process:
        worker = self._run("spawned_worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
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
            return worker.wait()

        return Process(requests, replies, kill, end)


def launcher(module: str, allowed: Collection[str] = ()) -> Launcher:
    can_fork = sys.platform == "linux" and os.environ.get("RUBA_WORKERS") != "spawn"
    return (Forker if can_fork else Spawner)(module, allowed)
