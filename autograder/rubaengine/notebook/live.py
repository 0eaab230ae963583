"""A student's answers as they stand in a running kernel, and which saved notebook that kernel belongs to."""

import ast
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..checking.checks import Checks
from ..checking.examine import Answer
from ..checking.opening import as_written, local_answer, names_behind, no_calls
from ..checking.own_code import definition_of, in_a_kernel
from ..core.kit import filename_for
from ..core.outline import Outline, Target
from ..core.syntax import fingerprint
from ..reading.answers import HandIn, find_answers, version_of
from ..reading.document import Cell, Document, Unreadable, read_document
from ..reading.header import FIELDS
from ..reading.ipython import without_prompts
from ..reading.needs import Unit, compiled
from ..reading.packed import without_packed
from ..reading.statements import Statement, statements
from ..reading.whole_cells import heading_in
from ..running.blame import keep_source
from .screen import shell

MOST_NOTEBOOKS = 30


def work_so_far(outline: Outline) -> HandIn:
    """The cells that were run, read as a file is. Their lines can then be quoted."""
    document = cells_run(f"{outline.name}.ipynb")
    for cell in document.cells:
        keep_source(filename_for(cell.label), cell.source)
    return find_answers(document, {outline.name: outline}, outline.name)


def _cell_in(namespace: dict[str, Any], checks: Checks, entry: str) -> Answer:
    hand_in, made = work_so_far(checks.outline), dict[str, Any]()
    unit = compiled(hand_in.answers[entry].statement) if entry in hand_in.answers else None
    if not isinstance(unit, Unit):
        return Answer(no_calls, fault=unit)
    exec(unit.code, namespace, made)
    return as_written(local_answer(checks.stand_ins, entry, made[entry], checks.own), hand_in, entry)


def answer_in(namespace: dict[str, Any], checks: Checks, entry: str) -> Answer:
    outline, function = checks.outline, namespace.get(entry)
    if outline.is_a_cell(entry):
        return _cell_in(namespace, checks, entry)
    if not callable(function):
        return Answer(no_calls)
    answer = local_answer(checks.stand_ins, entry, function, checks.own)
    if outline.target(entry) == Target.CLASS and entry in (hand_in := work_so_far(outline)).answers:
        return as_written(answer, hand_in, entry)
    return answer._replace(
        definition=definition_of(function, entry),
        uses=lambda: names_behind(work_so_far(outline), entry),
        functions=partial(in_a_kernel, entry, outline, namespace),
    )


def unsaved(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """The answers that were last run in another form than the file has."""
    entries = hand_in.outline.entries.values()
    live = {name: definition_of(namespace[name], name) for name in entries if callable(namespace.get(name))}
    saved = {name: version_of(definition) for name, definition in hand_in.answers.items()}
    return [name for name, node in live.items() if node and node.name == name and fingerprint(node) != saved.get(name)]


def _notebooks_here(outlines: Mapping[str, Outline], homework: str) -> Iterator[tuple[Path, HandIn]]:
    for path in islice(sorted(Path().glob("*.ipynb")), MOST_NOTEBOOKS):
        with suppress(Unreadable):
            if (hand_in := find_answers(read_document(path), outlines, homework)).answers:
                yield path, hand_in


def own_notebooks(outlines: Mapping[str, Outline], homework: str, namespace: dict[str, Any]) -> list[Path]:
    """The saved file of this very notebook or, if that cannot be told, each that it could be. There may be none."""
    if "google.colab" in sys.modules:  # its notebooks are never on its kernel's disk
        return []
    if editors := namespace.get("__vsc_ipynb_file__"):
        return [Path(editors)] if os.path.isfile(editors) else []
    # Jupyter Server gives the name that the notebook had when its kernel started, so it may be out of date.
    started_as = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    here = dict(_notebooks_here(outlines, homework))
    alike = [path for path, hand_in in here.items() if not unsaved(hand_in, namespace)]
    if started_as.suffix == ".ipynb" and started_as.is_file() and (started_as in alike or not alike):
        return [started_as]
    usual = Path(f"{homework}.ipynb")  # even if it cannot be read, since checkFile then says why
    return alike or list(here) or [usual] * usual.is_file()


def _declared(statement: Statement) -> str:
    """The function that it defines, even if it cannot be read, or the field of the header that it fills."""
    match statement.node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)], ast.Constant()) if name in FIELDS and "student_id" in statement.cell.source:
            return name
    return found[1] if (found := re.match(r"(?:def|class)\s+(\w+)", statement.text)) else ""


def cells_run(name: str) -> Document:
    """The cells that this kernel has run, without what a later one defined again."""
    cells, later = list[Cell](), set[str]()
    for number, source in reversed(list(enumerate(shell().history_manager.input_hist_raw if shell() else ()))):
        cell = Cell("code", without_prompts(without_packed(source)), f"cell [{number}]")
        found, lines = statements(cell, []), cell.source.split("\n")
        if heading := heading_in(cell.source):  # such a cell counts whole, or not at all
            cells += [] if heading.line in later else [cell]
            later.add(heading.line)
            continue
        for old in (statement for statement in found if _declared(statement) in later):
            lines[old.first - 1 : old.last] = [""] * (old.last - old.first + 1)
        later.update(filter(None, map(_declared, found)))
        cells.append(cell._replace(source="\n".join(lines)))
    return Document(name, tuple(reversed(cells)), is_notebook=False)
