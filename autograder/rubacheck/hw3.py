"""HW3's checks, for a notebook or a .py file."""

import sys
from collections.abc import Callable

from .notebook import check_file, check_in


def check(exercise: str | Callable[..., object], part: str | None = None) -> None:
    """Check one exercise, or one part of it. Shows what it finds, and raises unless all is well."""
    check_in("hw3", exercise, part, sys._getframe(1).f_globals)


def checkFile(path: str | None = None) -> None:
    """Check the saved file, as the grader will read it."""
    check_file("hw3", path)
