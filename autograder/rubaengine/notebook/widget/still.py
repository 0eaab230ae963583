"""The picture that stands for a widget where it cannot come alive."""

from typing import Any

from ...checking.render import safe
from ..screen import show

GET_ANYWIDGET = (
    "This is only a picture: for the live version, run %pip install anywidget in a new cell, "
    "restart the kernel, and reload the page."
)

Json = dict[str, Any]


def captioned(picture: str, caption: str) -> str:
    return f"{picture}<p><em>{safe(caption)}</em></p>"


def with_trouble(state: Json, text: str, html: str) -> tuple[str, str]:
    """The picture, and under it what went wrong in the student's code, if anything did."""
    trouble = state["trouble"] or {}
    words = " ".join(filter(None, (trouble.get("summary"), trouble.get("place") and f"({trouble['place']})")))
    return (f"{text}\n{words}", f"{html}<p><strong>{safe(words)}</strong></p>") if words else (text, html)


class Still:
    """Takes a live widget's place where anywidget is not installed."""

    def __init__(self, _state: Json) -> None:
        self._state = _state

    def _still(self) -> tuple[str, str]:
        """As text and as HTML."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        text, html = self._still()
        show(f"{text}\n{GET_ANYWIDGET}", captioned(html, GET_ANYWIDGET))
