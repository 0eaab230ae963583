"""Whose code a frame runs, and which line of the student's a fault belongs to."""

import errno
import linecache
import os
from collections.abc import Sequence
from functools import cache
from types import FrameType, ModuleType

from ..core.calls import Fault, Stop
from ..core.kit import KIT, LIBRARY_FOLDERS, label_of
from ..core.plain import plain_text
from .asserts import sides_at

STANDARD_LIBRARY = os.path.dirname(os.__file__)


@cache
def owner(filename: str, module: object) -> str:
    """Whose code this is: the "kit", a "library" or the "student"."""
    if isinstance(module, str) and module.partition(".")[0] in KIT:
        return "kit"
    installed = filename.startswith((STANDARD_LIBRARY, "<frozen")) or any(name in filename for name in LIBRARY_FOLDERS)
    return "library" if installed and module != "__main__" else "student"


def is_students(frame: FrameType) -> bool:
    return owner(frame.f_code.co_filename, frame.f_globals.get("__name__")) == "student"


def fault_from(error: BaseException) -> Fault:
    lines, sides = [], tuple[str, ...]()
    entry = error.__traceback__
    while entry:
        lines.append((entry.tb_frame, entry.tb_lineno))
        sides = sides_at(entry) if type(error) is AssertionError and not entry.tb_next else ()
        entry = entry.tb_next
    kinds = {RecursionError: Stop.RECURSION, MemoryError: Stop.MEMORY, SystemExit: Stop.EXIT}
    # A student's own exception class could run anything in __str__.
    own_class = type(error).__module__ == "__main__"
    message = "" if own_class else plain_text(str(error), 300)
    denied = type(error) is PermissionError and error.errno in (errno.EPERM, errno.EACCES)
    fault = Fault(kinds.get(type(error), Stop.ERROR), type(error).__name__, message)
    bases = tuple(plain_text(base.__name__, 100) for base in type(error).__mro__[:20])
    return located(fault._replace(missing=_missing(error), denied=denied, bases=bases, sides=sides), lines[::-1])


def _missing(error: BaseException) -> str:
    if type(error) is AttributeError and type(error.obj) is ModuleType:
        return plain_text(f"{error.obj.__name__}.{error.name}", 100)
    if type(error) in (NameError, ImportError, ModuleNotFoundError):
        return plain_text(str(getattr(error, "name", "") or ""), 100)
    return ""


def located(fault: Fault, innermost_first: Sequence[tuple[FrameType, int]]) -> Fault:
    own = [(frame.f_code, line) for frame, line in innermost_first if is_students(frame)]
    if not own:
        return fault
    code, line = own[0]
    line = line or code.co_firstlineno
    running = [each.co_name for each, _ in own if not each.co_name.startswith("<")]
    return fault._replace(
        file=label_of(code.co_filename),
        line=line,
        source=plain_text(linecache.getline(code.co_filename, line).strip(), 200),
        function=next(iter(running), ""),
        within=tuple(dict.fromkeys(running)),
        recursing=len(set(running)) < len(running),
    )


def keep_source(filename: str, source: str) -> None:
    """Of code that is in no file, so that a line of it can be quoted."""
    linecache.cache[filename] = (len(source), None, [line + "\n" for line in source.split("\n")], filename)
