"""Drives a student's class through a list of steps, each a line of Python."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from ..core.plain import plain
from .blame import fault_from
from .guard import call_back, trusted

_FILE = "<frozen steps>"  # so that no fault is blamed on it


@lru_cache(maxsize=1024)
def code_for(step: str) -> CodeType:
    try:
        return compile(step, _FILE, "eval")
    except SyntaxError:
        return compile(step, _FILE, "exec")


@trusted
def drive(kind: Any, steps: Sequence[str]) -> list[tuple[Any, str, Any]]:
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
