"""The one kind of error that an instructor is shown."""


class Problem(Exception):
    """Something to mend. The message names the file, the cause and the remedy, and needs no traceback."""
