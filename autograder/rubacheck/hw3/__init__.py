"""HW3's checks, for a notebook or a .py file. Each exercise has a file here."""

from ..commands import commands_of

__all__ = ["StepThrough", "bugHunt", "check", "checkFile", "hint", "practice", "predict", "retry"]

check, retry, checkFile, hint, StepThrough, predict, practice, bugHunt = commands_of(__name__)
