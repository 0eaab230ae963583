"""A widget that is live in the page, and leaves a still picture in the saved notebook."""

import json
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import display

from .still import Json, captioned

RUN_AGAIN = "This is only a picture. To bring it to life, run the cells above and then this one."
# Where a widget's kernel is gone, JupyterLab leaves bare words in its place: "model not found".
# A notebook that is not trusted loses this style, but then it shows no widget's place either.
HIDE_THE_DEAD = (
    "<style>.jp-OutputArea-child:has(.rm-still) + .jp-OutputArea-child:not(:has(.jp-OutputArea-output *))"
    "{display:none}</style>"
)


class Live(anywidget.AnyWidget):
    """States and clicks travel as JSON text, since a kernel in a browser does not take None and null for each other."""

    _state = traitlets.Dict().tag(sync=True, to_json=lambda state, _widget: json.dumps(state))
    _still_class = traitlets.Unicode().tag(sync=True)  # by which a live view hides its picture

    def __init__(self, _state: Json) -> None:
        super().__init__(_state=_state, _still_class=f"rm-still-{uuid4().hex}")
        self.on_msg(lambda _widget, message, _buffers: self._on_click(json.loads(message)))

    def _on_click(self, message: Json) -> None:
        """Most widgets need nothing more from the kernel."""

    def _still(self) -> tuple[str, str]:
        """As text and as HTML."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        html = f'<div class="rm-still {self._still_class}">{captioned(self._still()[1], RUN_AGAIN)}</div>'
        display({"text/plain": RUN_AGAIN, "text/html": html + HIDE_THE_DEAD}, raw=True)
        bundle: Any = self._repr_mimebundle_()
        data, metadata = bundle
        display(data | {"text/html": "<span></span>"}, metadata=metadata, raw=True)
