"""Showing things in a notebook, or as text where there is none."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..running.guard import current_guard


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


class CheckFailed(AssertionError):
    """Raised so that nbgrader withholds a cell's points. The explanation has already been shown."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def calm_unfinished_functions() -> None:
    """A cell that calls a stub says so in one line. An untouched notebook has several such cells."""

    def handler(ipython: Any, kind: type, error: BaseException, trace: Any, tb_offset: int | None = None) -> None:
        last = trace
        while last.tb_next:
            last = last.tb_next
        code = last.tb_frame.f_code
        if last.tb_frame.f_globals is ipython.user_ns and not error.args:
            calmly(error, f"This cell needs {code.co_name}. Finish it, delete its raise line, and run its cell.")
        ipython.showtraceback((kind, error, trace))

    if (ipython := shell()) and not ipython.custom_exceptions:
        ipython.set_custom_exc((NotImplementedError,), handler)
