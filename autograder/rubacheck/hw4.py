"""HW4's checks, for a notebook or a .py file."""

import sys
from collections.abc import Callable

from .notebook import check_file, check_in, replay_game


def check(exercise: str | Callable[..., object], part: str | None = None) -> None:
    """Check one exercise, or one part of it. Shows what it finds, and raises unless all is well."""
    check_in("hw4", exercise, part, sys._getframe(1).f_globals)


def checkFile(path: str | None = None) -> None:
    """Check the saved file, as the grader will read it."""
    check_file("hw4", path)


def replay(N: int, seed: int, moves: str) -> None:
    """Run one of the check's games through your `play`, and show everything that it prints."""
    replay_game(N, seed, moves, sys._getframe(1).f_globals)
