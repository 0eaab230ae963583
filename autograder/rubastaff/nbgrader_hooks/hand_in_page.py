"""Puts where a student stands, and any marker's question, at the top of their hand-in in Formgrader."""

from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import nbformat

from ..grader.notebook import text_cell
from ..policy.standing import Class, Standing

# Formgrader asks its API about the class just before it renders a hand-in.
opened: ContextVar[Class | None] = ContextVar("opened", default=None)


def _remarks(own: Standing) -> Iterator[str]:
    if own.holds:
        yield f"Held back: {', '.join(own.holds)}."
    if own.partner:
        yield "Shares this work, and its marks, with a partner."
    # The grader's own flags and notes are in the notebook already.
    there = {*own.entry.flags, *own.entry.notes} if own.entry else set()
    yield from (remark for remark in (*own.notes, *own.flags) if remark not in there)
    if own.questions:
        yield "To close the question, clear this hand-in's flag with Ctrl+Shift+F."


def _with_standing(notebook: Any, resources: Any) -> tuple[Any, Any]:
    now = opened.get()
    own = (
        now.standings.get(resources.get("student")) if now and now.homework == resources.get("assignment_id") else None
    )
    if own and (remarks := list(_remarks(own))):
        cell = nbformat.from_dict(text_cell("\n".join(remarks), "ruba-standing"))
        cell.source = f'<div class="alert alert-warning">{cell.source}</div>'
        notebook.cells.insert(0, cell)
    return notebook, resources


def exporter_with_standing(handler: Any) -> Any:
    exporter = handler.settings["nbgrader_exporter"]
    if not handler.settings.get("ruba_has_standing"):
        exporter.register_preprocessor(_with_standing, enabled=True)
        handler.settings["ruba_has_standing"] = True
    return exporter
