"""The autograded notebook: the course's own cells, with the student's work and the results put in."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import islice

from rubaengine.checking.render import results_html, results_text
from rubaengine.checking.report import Report
from rubaengine.core.results import PartResult, State, Status, told_once
from rubaengine.core.words import printable
from rubaengine.reading.answers import HandIn
from rubaengine.reading.document import Cell
from rubaengine.reading.statements import Statement
from rubaengine.reading.written import written_answers

from ..course.source import Json, nbgrader_of
from ..sandbox.outputs import Ran, Seen

OWN_CODE = "ruba_own_code"  # in the metadata: the student's functions that stand in no answer cell
LINE_NUMBERS = "ruba_line_numbers"  # in the metadata, for code that was cut out of a longer cell or file
_ASKS_THE_TUTOR = re.compile(r"(hint|predict|practice)\([^\n;]*\)")  # such a cell is nothing to mark


def in_markdown(html: str) -> str:
    """A Markdown cell that shows this HTML, and lets none of the text in it act as markup."""
    quoted = re.sub(r"[\n\\$`*_\[\]]", lambda match: f"&#{ord(match[0])};", html)
    return f'<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{quoted}</div>'


def as_text(text: str) -> str:
    """A Markdown cell that shows a student's words exactly."""
    return in_markdown(escape(printable(text)))


def _line_numbers(statements: Sequence[Statement]) -> list[int]:
    """For statements that are cut out, and joined with two blank lines. Those get 0."""
    return [n for each in statements for n in (0, 0, *range(each.first, each.first + each.text.count("\n") + 1))][2:]


def _answers_in(hand_in: HandIn, home: str) -> list[Statement]:
    return [d.statement for name, d in hand_in.answers.items() if hand_in.outline.homes.get(name) == home]


def _new_cell(kind: str, source: str, name: str) -> Json:
    code: Json = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": {}, "source": source, **code}


def _as_written(cell: Cell) -> str:
    """A student's text cell: their words as text, and under them the pictures that they pasted in."""
    words = re.sub(r"!\[[^\]\n]*\]\(attachment:[^)\n]*\)", "[picture]", cell.source) if cell.pictures else cell.source
    return as_text(words) + "".join(f'<img src="{picture}" alt="A pasted picture">' for picture in cell.pictures)


def pictures_in(cell: Json) -> list[str]:
    """In a text cell made here, where all else is escaped."""
    return re.findall(r'<img src="data:[^>]*>', "".join(cell["source"])) if cell["cell_type"] != "code" else []


def own_functions(template: Json, hand_in: HandIn) -> list[Statement]:
    """The functions and classes that the student added, or changed from the given ones."""
    course = "\n".join(cell["source"] for cell in template["cells"] if cell["cell_type"] == "code")
    definitions = (s for s in hand_in.statements if isinstance(s.node, ast.FunctionDef | ast.ClassDef))
    return [s for s in definitions if getattr(s.node, "name", "") not in hand_in.answers and s.text not in course]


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
    for home in set(hand_in.outline.homes.values()):
        own = _answers_in(hand_in, home)
        there = [d.statement for d in hand_in.answers.values() if own and d.statement.cell is own[0].cell]
        if own:
            cut_out = own[0].cell._replace(source="\n\n\n".join(statement.text for statement in own))
            found[home] = own[0].cell if hand_in.document.is_notebook and there == own else cut_out
    if hand_in.document.is_notebook:
        headers = (c for c in hand_in.document.cells if re.search(r"^student_id\s*=", c.source, re.MULTILINE))
        found |= {"header": header} if (header := next(headers, None)) else {}
    found |= written_answers(hand_in)
    return {
        name: cell for name, cell in found.items() if cell.pictures or cell.source.strip() not in ("", stubs.get(name))
    }


def _is_whole(placed: Cell, hand_in: HandIn | None) -> bool:
    """Is this a cell of the hand-in, and not just one function cut out of one?"""
    return hand_in is not None and (placed.kind != "code" or placed in hand_in.document.cells)


def _as_outputs(ran: Ran) -> Iterator[Json]:
    """Only text and pictures, so nothing that a student's code shows can act in a marker's browser."""
    for kind, text in ran.outputs:
        if kind == Seen.PICTURE:
            yield {"output_type": "display_data", "data": {"image/png": text}, "metadata": {}}
        else:
            name = "stderr" if kind in (Seen.ERR, Seen.ERROR) else "stdout"
            yield {"output_type": "stream", "name": name, "text": text if kind in (Seen.OUT, Seen.ERR) else f"{text}\n"}


def figures_in(cell: Json) -> list[str]:
    """As addresses."""
    found = ("".join(output.get("data", {}).get("image/png", "")).strip() for output in cell.get("outputs", ()))
    return [f"data:image/png;base64,{text}" for text in found if re.fullmatch(r"[\w+/=]+", text, re.A)]


def _extras(
    template: Json, hand_in: HandIn | None, placed: Mapping[str, Cell], shown: Mapping[str, list[Json]]
) -> dict[int, list[Json]]:
    """Everything else that the student wrote, by the place of the course's cell that it follows."""
    places = {cell["source"].strip(): n for n, cell in enumerate(template["cells"])}
    named = {nbgrader_of(cell).get("grade_id", cell.get("id")): n for n, cell in enumerate(template["cells"])}
    homes = {
        (cell.label, cell.kind): named[name]
        for name, cell in placed.items()
        if _is_whole(cell, hand_in) and name in named
    }
    extras: dict[int, list[Json]] = {}
    place = (
        max([n for n, c in enumerate(template["cells"]) if nbgrader_of(c).get("task")], default=len(template["cells"]))
        - 1
    )
    for number, cell in enumerate(hand_in.document.cells if hand_in else ()):
        known = homes.get((cell.label, cell.kind), places.get(cell.source.strip()))
        if known is not None:
            place = known
        elif _ASKS_THE_TUTOR.fullmatch(cell.source.strip()):
            continue
        elif cell.source.strip() and not cell.is_notice and "### BEGIN HIDDEN TESTS" not in cell.source:
            code = f"# From the hand-in: {' '.join(cell.label.split())}\n{cell.source}"
            kind, source = ("code", code) if cell.kind == "code" else ("markdown", _as_written(cell))
            outputs = {"outputs": shown.get(cell.source.strip(), [])} if kind == "code" else {}
            extras.setdefault(place, []).append(_new_cell(kind, source, f"added-{number}") | outputs)
    return extras


def _outputs(results: Sequence[PartResult]) -> list[Json]:
    data = {"text/plain": results_text(results), "text/html": results_html(results)}
    outputs: list[Json] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    if any(result.state != State.PASSED for result in results):
        # nbgrader reads an error as "no points", so its own tools agree with the gradebook.
        outputs.append({"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []})
    return outputs


def _summary(report: Report) -> Json:
    notes = "".join(f"\n• {note}" for note in dict.fromkeys([*report.flags, *report.notes]))
    # Lateness is settled later, so this says only how the file was read.
    lead = "The checks were run on this hand-in." if report.status == Status.GRADED else f"Status: {report.status}"
    return text_cell(lead + notes, "ruba-status")


def autograded_notebook(
    template: Json,
    report: Report,
    hand_in: HandIn | None,
    placed: Mapping[str, Cell],
    results: Mapping[str, Sequence[PartResult]],
    ran: Sequence[tuple[Cell, Ran]] = (),
) -> str:
    """`ran` are the cells of a hand-in that was run from its top."""
    outputs = {cell.grade_id or cell.source.strip(): list(_as_outputs(own)) for cell, own in ran}
    cells, extras = [_summary(report)], _extras(template, hand_in, placed, outputs)
    brief = iter(told_once([result for own in results.values() for result in own]))
    results = {name: list(islice(brief, len(own))) for name, own in results.items()}
    for place, original in enumerate(template["cells"]):
        cell, name = dict(original), nbgrader_of(original).get("grade_id", original.get("id"))
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs.get(name) or outputs.get(cell["source"].strip(), [])
        if name in placed:
            cell["source"] = placed[name].source if cell["cell_type"] == "code" else _as_written(placed[name])
            if hand_in and not _is_whole(placed[name], hand_in):
                cell["metadata"] = cell["metadata"] | {LINE_NUMBERS: _line_numbers(_answers_in(hand_in, name))}
        elif name in results:
            cell["outputs"] = [*(each for each in cell["outputs"] if "data" in each), *_outputs(results[name])]
        cells += [cell, *extras.get(place, ())]
    shown = {cell.label for cell in placed.values() if cell.kind == "code" and _is_whole(cell, hand_in)}
    others = [s for s in own_functions(template, hand_in) if s.cell.label not in shown] if hand_in else []
    own_code = {OWN_CODE: "\n\n\n".join(s.text for s in others), LINE_NUMBERS: _line_numbers(others)}
    metadata = template["metadata"] | (own_code if others else {})
    return json.dumps({**template, "cells": cells, "metadata": metadata}) + "\n"
