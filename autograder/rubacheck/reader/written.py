"""HW3's written answer, in a notebook or in a .py file."""

import ast
import re
import textwrap

from .answers import HandIn
from .document import Cell

WRITTEN = {"hw3": "riffles_answer"}  # the id of its cell
HEADING = "# Written answer (the question is in the notebook):"
PLACEHOLDER = "YOUR ANSWER HERE"


def _after_heading(hand_in: HandIn, cell: Cell) -> str | None:
    """The comments and bare strings between the heading and the next code."""
    lines = cell.source.split("\n")
    start = next((n for n, line in enumerate(lines, 1) if re.match(r"(?i)#+\s*written answer", line)), None)
    if start is None:
        return None
    text, end = dict(enumerate(lines, 1)), len(lines) + 1
    text[start] = lines[start - 1].partition(":")[2]
    for statement in (s for s in hand_in.statements if s.cell is cell and s.first > start):
        match statement.node:
            case ast.Expr(ast.Constant(str(words))):
                text |= dict.fromkeys(range(statement.first, statement.last + 1), "") | {statement.first: words}
            case None:
                pass  # prose without its # signs
            case _:
                end = statement.first
                break
    own = (re.sub(r"^#+ ?", "", text[n]) for n in range(start, end) if not text[n].startswith("if __name__"))
    return textwrap.dedent("\n".join(own)).strip()


def written_answer(hand_in: HandIn) -> Cell | None:
    """As a text cell, which is empty if nothing was written. None if it cannot be found."""
    name = WRITTEN.get(hand_in.stage)
    if name is None:
        return None
    found = [cell for cell in hand_in.document.cells if cell.grade_id == name]
    for cell in () if hand_in.document.is_notebook else hand_in.document.cells:
        if (text := _after_heading(hand_in, cell)) is not None:
            found.append(Cell("markdown", text, cell.label, name))
    cells = [cell._replace(source=cell.source.replace(PLACEHOLDER, "").strip()) for cell in found]
    return max(reversed(cells), key=lambda cell: bool(cell.source), default=None)
