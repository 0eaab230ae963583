"""The instructors' side: hidden checks, confined workers, nbgrader and the `ruba` command."""

import sys
from pathlib import Path

__all__ = ["check_hidden"]


def check_hidden(stage: str, exercise: str) -> None:
    """The body of a hidden test cell, for when stock nbgrader runs the notebook in a kernel."""
    # Imported here, because workers import this package and must never hold the hidden cases.
    from rubacheck.exercises import STAGES
    from rubacheck.notebook import check_parts

    from .hidden import hidden_part
    from .settings import settings_near

    part = hidden_part(STAGES[stage][exercise], settings_near(Path.cwd()).seed)
    check_parts(STAGES[stage][exercise], [part], sys._getframe(1).f_globals)
