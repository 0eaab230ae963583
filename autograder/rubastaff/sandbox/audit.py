"""A fallback where the kernel cannot confine a worker. It stops accidents and idle tries, not a determined cheat."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_REFUSED = (
    "socket.",
    "subprocess.",
    "os.system",
    "os.exec",
    "os.fork",
    "os.spawn",
    "os.posix_spawn",
    "os.kill",
    "os.startfile",
)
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


def refuse_by_audit(readable: Sequence[Path], hidden: Sequence[Path], scratch: Path) -> None:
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
        elif event.startswith(_REFUSED):
            raise PermissionError(1, "Operation not permitted")

    sys.addaudithook(hook)
