"""Drives a student's class through a list of steps, each a line of Python."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from ..core.plain import is_plain, plain
from .blame import fault_from
from .guard import call_back, trusted

_FILE = "<frozen steps>"  # so that no fault is blamed on it
_DATA = (int, float, str, bool, type(None), list, tuple, set, dict)


@lru_cache(maxsize=1024)
def code_for(step: str) -> CodeType:
    try:
        return compile(step, _FILE, "eval")
    except SyntaxError:
        return compile(step, _FILE, "exec")


@trusted
def _shared_values(kind: Any) -> list[tuple[Any, str, Any]]:
    """What a class keeps for all its objects: its own variables, and its methods' defaults."""
    own = vars(kind) if isinstance(kind, type) else {}
    variables = [(kind, name, value) for name, value in own.items() if not name.startswith("__")]
    defaults = [(each, "__defaults__", each.__defaults__) for each in own.values() if type(each) is FunctionType]
    return [each for each in (*variables, *defaults) if type(each[2]) in _DATA and is_plain(plain(each[2]))]


@trusted
def drive(kind: Any, steps: Sequence[str]) -> list[tuple[Any, str, Any]]:
    """The class is left as it was, so that a case gives what its steps alone would give."""
    shared = _shared_values(kind)
    for owner, name, value in shared:
        setattr(owner, name, plain(value))
    try:
        return _stepped(kind, steps)
    finally:
        for owner, name, value in shared:
            setattr(owner, name, value)


@trusted
def _stepped(kind: Any, steps: Sequence[str]) -> list[tuple[Any, str, Any]]:
    """For each step: its value, what it printed, and any Fault. One that raises does not end the rest."""
    namespace, seen = {"__name__": "steps", kind.__name__: kind}, []
    output: Any = sys.stdout
    for step in steps:
        value, fault, before = None, None, output.tell()
        try:
            value = plain(call_back(eval, code_for(step), namespace))
        except (RecursionError, MemoryError):
            raise
        except Exception as error:
            fault = fault_from(error)
        seen.append((value, output.getvalue()[before:], fault))
    return seen
