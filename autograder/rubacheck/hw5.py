"""HW5's checks, for a notebook or a .py file."""

import sys
from collections.abc import Callable
from typing import Any

from .notebook import calm_unfinished_functions, check_file, check_in, retry_in

calm_unfinished_functions()


def check(exercise: str | Callable[..., object], part: str | None = None) -> None:
    """Check one exercise, or one part of it. Shows what it finds, and raises unless all is well."""
    check_in("hw5", exercise, part, sys._getframe(1).f_globals)


def retry(exercise: str, *args: object, **how: Any) -> None:
    """Run one case as the check did, and show all that your code prints. A failed check gives the lines to paste."""
    retry_in("hw5", sys._getframe(1).f_globals, exercise, *args, **how)


def checkFile(path: str | None = None) -> None:
    """Check the saved file, as the grader will read it."""
    check_file("hw5", path, sys._getframe(1).f_globals)
