"""Calls a student's function for a widget, and says what went wrong with it."""

from collections.abc import Mapping
from typing import NamedTuple

from rubaengine.core.calls import Call, Outcome, Stop
from rubaengine.core.errors import assignments, meaning, what_happened, where
from rubaengine.running.doubles import Role
from rubaengine.running.run import memory_limit, run_call
from rubaengine.running.signatures import Function
from rubaengine.running.watch import Watcher

Seat = str | Function
MOST_STEPS = 3_000_000  # for one move: about a second


class Trouble(NamedTuple):
    """Why a student's function holds up the game."""

    summary: str
    paste: str = ""
    place: str = ""
    source: str = ""
    hint: str = ""
    is_slow: bool = False  # did it run until a limit stopped it?


def name_of(seat: Seat) -> str:
    return seat if isinstance(seat, str) else getattr(seat, "__name__", "function")


def _pasteable(name: str, call: Call, endless: bool) -> str:
    """Python that repeats a call in a new cell."""
    lines = assignments(call)
    if call.replies:
        lines.append(f"# Type: {', then '.join(map(repr, call.replies))}")
    elif "P" in call.args:
        lines.append(f"import random; random.seed({call.seed})")
    line = f"{name}({', '.join(call.args)})"
    return "\n".join(
        [*lines, f"# {line}  # Nothing would stop it here. Mend it before you remove the #." if endless else line]
    )


def trouble_with(function: Seat, call: Call, outcome: Outcome, problem: str = "") -> Trouble | None:
    """What went wrong with a call, if anything did. `problem` is what the caller found wrong with its result."""
    name, fault = name_of(function), outcome.fault
    if not (fault or problem):
        return None
    paste = _pasteable(name, call, bool(fault and fault.runaway))
    if fault:
        is_slow = fault.runaway and fault.kind != Stop.RECURSION
        return Trouble(what_happened(name, fault), paste, where(fault), fault.source, meaning(fault), is_slow)
    return Trouble(f"{name} {problem}", paste)


def guarded(
    function: Function, call: Call, roles: Mapping[str, Role] | None = None, watcher: Watcher | None = None
) -> Outcome:
    with memory_limit():
        return run_call(function, call, roles, watcher)
