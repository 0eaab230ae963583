"""Writing files so that an interruption leaves the old one or the new one, never half of either."""

import os
from pathlib import Path


def write_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        if mode is not None:
            partial.chmod(mode)
        if os.name == "nt" and path.exists():
            path.chmod(0o666)  # Windows will not replace a read-only file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
