"""HW4's checks, for a notebook or a .py file. Each exercise has a file here."""

import sys

from ..commands import checks_for, commands_of

__all__ = ["StepThrough", "bugHunt", "check", "checkFile", "hint", "practice", "predict", "replay", "retry"]

check, retry, checkFile, hint, StepThrough, predict, practice, bugHunt = commands_of(__name__)


def replay(N: int, seed: int, moves: str) -> None:
    """Run one of the check's games through your `play`, and show what it prints."""
    from rubaengine.notebook import retry_in

    retry_in(checks_for(__name__), sys._getframe(1).f_globals, "play", N, seed=seed, scene=moves)
