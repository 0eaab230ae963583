"""HW5's checks, for a notebook or a .py file. Each exercise has a file here."""

from ..commands import commands_of

__all__ = ["check", "checkFile", "retry"]

check, retry, checkFile = commands_of(__name__)
