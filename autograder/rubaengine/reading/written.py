"""Written answers, in a notebook or in a .py file."""

import ast
import re
import textwrap

from .answers import HandIn
from .document import Cell

HEADING = "# Written answer (the question is in the notebook):"
PLACEHOLDER = "YOUR ANSWER HERE"


def _after_heading(hand_in: HandIn, cell: Cell, number: int) -> str | None:
    """The comments and bare strings between one of the headings and the next code or heading."""
    lines = cell.source.split("\n")
    starts = [n for n, line in enumerate(lines, 1) if re.match(r"(?i)#+\s*written answer", line)]
    if number >= len(starts):
        return None
    start, end, *_ = *starts[number : len(hand_in.outline.written)], len(lines) + 1
    text = dict(enumerate(lines, 1))
    text[start] = lines[start - 1].partition(":")[2]
    for statement in (s for s in hand_in.statements if s.cell is cell and start < s.first < end):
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


def _written_answer(hand_in: HandIn, name: str, number: int) -> Cell | None:
    found = [cell for cell in hand_in.document.cells if cell.grade_id == name]
    for cell in () if hand_in.document.is_notebook else hand_in.document.cells:
        if (text := _after_heading(hand_in, cell, number)) is not None:
            found.append(Cell("markdown", text, cell.label, name))
    cells = [cell._replace(source=cell.source.replace(PLACEHOLDER, "").strip()) for cell in found]
    return max(reversed(cells), key=lambda cell: bool(cell.source), default=None)


def written_answers(hand_in: HandIn) -> dict[str, Cell]:
    """Those that can be found, by id: each as a text cell, which is empty if nothing was written."""
    found = (_written_answer(hand_in, name, number) for number, name in enumerate(hand_in.outline.written))
    return {cell.grade_id: cell for cell in found if cell}
