"""Checks a beginner's functions, whatever they are about. It knows no homework, no exercise and no game."""

from .calls.records import Call
from .exercise import Exercise, part
from .results import Failure

__all__ = ["Call", "Exercise", "Failure", "part"]  # for a course's own exercises
