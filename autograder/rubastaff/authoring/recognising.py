"""Which homework a notebook is, by the text of its cells. That tells plain assignments apart too."""

from collections.abc import Mapping
from contextlib import suppress

from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import Document

from ..course.folder import Course
from ..course.source import read_source
from .plans import written_homeworks

Texts = Mapping[str, set[str]]  # by homework


def texts_by_homework(course: Course) -> Texts:
    texts = {}
    for homework in written_homeworks(course):
        with suppress(Refusal):
            texts[homework] = {cell["source"].strip() for cell in read_source(course, homework).notebook["cells"]}
    return texts


def homework_like(document: Document, texts: Texts) -> str | None:
    """None unless one shares more cells with it than any other does."""
    own = {cell.source.strip() for cell in document.cells} - {""}
    shared = {homework: len(own & each) for homework, each in texts.items()}
    best = [homework for homework, count in shared.items() if count and count == max(shared.values())]
    return best[0] if len(best) == 1 else None
