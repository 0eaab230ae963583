"""The one kind of error that a person is shown."""


class Refusal(Exception):
    """Something to mend. The message names the file, the cause and the remedy, and needs no traceback."""
