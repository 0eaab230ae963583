"""Showing things in a notebook, or as text where there is none."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .calls.guard import current_guard


def shell() -> Any:
    """The running IPython, or None."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def show(text: str, html: str) -> None:
    """Where prints are being caught or hidden, so is this."""
    if shell() and sys.stdout and not current_guard():
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding))


def calmly(error: BaseException, line: str) -> BaseException:
    """Have a notebook show this line in place of the error's traceback."""
    vars(error)["_render_traceback_"] = lambda: [line]
    return error


@contextmanager
def stoppable(what: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        calmly(interrupt, f"You stopped {what}. Run the cell again when you are ready.")
        raise
