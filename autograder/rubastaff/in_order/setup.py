"""All that is needed to run a homework's notebooks, besides the hand-in."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..course.source import Json


class Setup(NamedTuple):
    files: Mapping[str, bytes] = {}  # that stand beside the notebooks, the private ones too
    cells: Mapping[str, str] = {}  # by id: each read-only cell, with its hidden tests
    students_own: Sequence[str] = ()  # files of which the student's version counts
    imports: Sequence[str] = ()  # the libraries that the course's own cells use
    seconds: float = 30  # for one cell
    harmless: str = ""  # a pattern for what may be written to stderr
    allowed: Sequence[str] = ()
    is_confined: bool = True  # or nbgrader's own executor runs it, in the notebook's kernel

    def as_json(self) -> Json:
        return self._asdict() | {"files": {name: b64encode(data).decode() for name, data in self.files.items()}}


def setup_from(data: Json) -> Setup:
    return Setup(**data)._replace(files={name: b64decode(text) for name, text in data["files"].items()})
