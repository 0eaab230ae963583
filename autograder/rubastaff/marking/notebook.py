"""The autograded notebook: the course's own cells, with the student's work and the results put in."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any

from rubacheck.grading import Report
from rubacheck.reader.answers import HandIn
from rubacheck.reader.document import Cell
from rubacheck.render import printable, results_html, results_text
from rubacheck.results import PASSED, PartResult, told_once

Json = dict[str, Any]


def nbgrader_of(cell: Json) -> Json:
    metadata: Json = cell["metadata"].get("nbgrader", {})
    return metadata


def as_text(text: str) -> str:
    """A Markdown cell that shows a student's words exactly, and lets nothing in them act as markup."""
    quoted = re.sub(r"[\n\\$`*_\[\]]", lambda match: f"&#{ord(match[0])};", escape(printable(text)))
    return f'<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{quoted}</div>'


def _new_cell(kind: str, source: str, name: str) -> Json:
    code: Json = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": {}, "source": source, **code}


def text_cell(text: str, name: str) -> Json:
    return _new_cell("markdown", as_text(text), name)


def responses(template: Json, hand_in: HandIn | None) -> dict[str, Cell]:
    """The student's text for each answer cell, and for the header, where it differs from the stub."""
    if hand_in is None:
        return {}
    stubs = {
        nbgrader_of(c)["grade_id"]: c["source"].strip() for c in template["cells"] if nbgrader_of(c).get("solution")
    }
    found = {
        c.grade_id: c for c in hand_in.document.cells if c.source.strip() != stubs.get(c.grade_id, c.source.strip())
    }
    homes = [definition.statement.cell for definition in hand_in.answers.values()]
    for name, definition in hand_in.answers.items():
        cell = definition.statement.cell
        alone = hand_in.document.is_notebook and homes.count(cell) == 1
        found[name] = cell if alone else cell._replace(source=definition.statement.text)
    if hand_in.document.is_notebook:
        headers = [c for c in hand_in.document.cells if re.search(r"^student_id\s*=", c.source, re.MULTILINE)]
        found |= {"header": headers[0]} if headers else {}
    return {name: cell for name, cell in found.items() if cell.source.strip() != stubs.get(name)}


def _extras(template: Json, hand_in: HandIn | None, placed: Mapping[str, Cell]) -> dict[int, list[Json]]:
    """Everything else that the student wrote, by the place of the course's cell that it follows."""
    places = {cell["source"].strip(): n for n, cell in enumerate(template["cells"])}
    named = {nbgrader_of(cell).get("grade_id", cell.get("id")): n for n, cell in enumerate(template["cells"])}
    homes = {cell: named[name] for name, cell in placed.items() if name in named}
    extras: dict[int, list[Json]] = {}
    place = (
        max([n for n, c in enumerate(template["cells"]) if nbgrader_of(c).get("task")], default=len(template["cells"]))
        - 1
    )
    for number, cell in enumerate(hand_in.document.cells if hand_in else ()):
        known = homes.get(cell, places.get(cell.source.strip()))
        if known is not None:
            place = known
        elif cell.source.strip() and "### BEGIN HIDDEN TESTS" not in cell.source:
            code = f"# From the hand-in: {' '.join(cell.label.split())}\n{cell.source}"
            kind, source = ("code", code) if cell.kind == "code" else ("markdown", as_text(cell.source))
            extras.setdefault(place, []).append(_new_cell(kind, source, f"added-{number}"))
    return extras


def _outputs(results: Sequence[PartResult]) -> list[Json]:
    data = {"text/plain": results_text(results), "text/html": results_html(results)}
    outputs: list[Json] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    if any(result.state != PASSED for result in results):
        # nbgrader reads an error as "no points", so its own tools agree with the gradebook.
        outputs.append({"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []})
    return outputs


def _summary(report: Report) -> Json:
    notes = "".join(f"\n• {note}" for note in dict.fromkeys([*report.flags, *report.notes]))
    return text_cell(f"Status: {report.status}{notes}", "ruba-status")


def autograded_notebook(
    template: Json,
    report: Report,
    hand_in: HandIn | None,
    placed: Mapping[str, Cell],
    results: Mapping[str, Sequence[PartResult]],
) -> str:
    cells, extras = [_summary(report)], _extras(template, hand_in, placed)
    brief = iter(told_once([result for own in results.values() for result in own]))
    results = {name: list(islice(brief, len(own))) for name, own in results.items()}
    for place, original in enumerate(template["cells"]):
        cell, name = dict(original), nbgrader_of(original).get("grade_id", original.get("id"))
        if name in placed:
            cell["source"] = placed[name].source if cell["cell_type"] == "code" else as_text(placed[name].source)
        elif name in results:
            cell["outputs"] = _outputs(results[name])
        cells += [cell, *extras.get(place, ())]
    return json.dumps({**template, "cells": cells}) + "\n"
