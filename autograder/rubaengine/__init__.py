"""Checks any beginner's function. These are the names for a course's own files of checks."""

from .checking.mistakes import first_fit
from .core.calls import Call, Outcome
from .core.exercise import Exercise, Guide, edges, part
from .core.lessons import Hunt, Lessons, Prediction, Tiles, WarmUp
from .core.results import Failure, Finding, Mistake
from .running.standins import StandIns

__all__ = [
    "Call", "Exercise", "Failure", "Finding", "Guide", "Hunt", "Lessons", "Mistake", "Outcome", "Prediction",
    "StandIns", "Tiles", "WarmUp", "edges", "first_fit", "part",
]  # fmt: skip
