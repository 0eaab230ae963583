"""A fallback where the kernel cannot confine a worker. It stops accidents and idle tries, not a determined cheat."""

import os
import socket
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from . import NETWORK, PROGRAMS

_EVENTS = {
    NETWORK: ("socket.connect", "socket.bind", "socket.send", "socket.getaddr", "socket.gethostby", "socket.getname"),
    PROGRAMS: ("subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.startfile"),
}
_CHANGES = {
    "os.remove",
    "os.rename",
    "os.mkdir",
    "os.rmdir",
    "os.chmod",
    "os.chown",
    "os.link",
    "os.symlink",
    "os.truncate",
    "os.utime",
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def needed_for(event: str, args: tuple[Any, ...]) -> str:
    """What must be allowed for this event of Python's, if anything."""
    if event == "socket.__new__":
        return NETWORK if args[1] in (socket.AF_INET, socket.AF_INET6) else ""
    return next((name for name, events in _EVENTS.items() if event.startswith(events)), "")


def refuse_by_audit(
    readable: Sequence[Path], hidden: Sequence[Path], scratch: Path, more: Collection[str] = ()
) -> None:
    writable = [scratch.resolve(), Path(os.devnull)]
    allowed = [*(path.resolve() for path in readable), *writable]

    def require(name: Any, roots: Sequence[Path]) -> None:
        if isinstance(name, str | bytes | os.PathLike):
            path = Path(os.fsdecode(name)).resolve()
            if any(map(path.is_relative_to, hidden)) or not any(path.is_relative_to(root) for root in roots):
                raise PermissionError(13, "Permission denied", name)

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            require(args[0], writable if args[2] & _WRITING else allowed)
        elif event in _CHANGES:
            for name in args[:2]:
                require(name, writable)
        elif event.startswith("os.kill") or needed_for(event, args) not in ("", *more):
            raise PermissionError(1, "Operation not permitted")

    sys.addaudithook(hook)
