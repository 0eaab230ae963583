"""What a student wrote themself, without the lesson around it: for markers to read, and for comparing."""

import ast
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.outline import Outline, is_default_id
from rubaengine.core.syntax import outside_names
from rubaengine.reading.answers import HandIn
from rubaengine.reading.document import Cell, Unreadable
from rubaengine.reading.statements import Statement

from ..authoring.statements import imports_the_kit, names_bound
from ..course.rubric import title_for
from ..course.source import Json, nbgrader_of
from .choosing import pick_hand_in
from .notebook import own_functions, responses


class Passage(NamedTuple):
    """One top-level statement, with the comments that stand directly above and below it."""

    name: str  # empty unless it is a function or a class
    first: int  # the number of its first line, in its cell
    lines: list[str]
    given: list[bool]  # for each line: did the notebook come with it?
    statement: Statement


class OwnWork(NamedTuple):
    hand_in: HandIn | None = None  # None if no file can be read
    passages: Sequence[Passage] = ()
    written: Sequence[Cell] = ()  # the answers that are not functions
    cells: Sequence[Passage] = ()  # of a plain assignment: the same code as whole cells, with all its comments

    @property
    def text(self) -> str:
        """As a Python file."""
        texts = (
            "\n".join(passage.lines) + "\n" * (3 if passage.name else 1) for passage in self.cells or self.passages
        )
        return "".join(texts).rstrip() + "\n"

    @property
    def code_digest(self) -> str:
        """Blind to blank lines, and to where in the file the code stands."""
        passages = sorted(
            [line.rstrip() for line in passage.lines if line.strip()] for passage in self.cells or self.passages
        )
        return hashlib.sha256(ascii(passages).encode()).hexdigest()

    @property
    def digest(self) -> str:
        written = [(cell.source.split(), cell.pictures) for cell in self.written]
        return hashlib.sha256(ascii([self.code_digest, written]).encode()).hexdigest()


def name_of(statement: Statement) -> str:
    if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
        return statement.node.name
    broken = statement.node is None and re.search(r"(?m)^\s*def\s+(\w+)", statement.text)
    return broken[1] if broken else ""


def _names_needed(statements: Sequence[Statement]) -> set[str]:
    functions = (each.node for each in statements if isinstance(each.node, ast.FunctionDef))
    return {name for function in functions for name in outside_names(function)}


def _with_comments(statement: Statement) -> Statement:
    lines, first, last = statement.cell.source.split("\n"), statement.first, statement.last
    while first > 1 and lines[first - 2].startswith("#") and not lines[statement.first - 1].startswith(" "):
        first -= 1
    while last < len(lines) and re.match(r"\s+#", lines[last]):
        last += 1
    return statement._replace(first=first, last=last)


class Reader:
    """Reads hand-ins of one homework."""

    def __init__(self, template: Json, outlines: Mapping[str, Outline], homework: str) -> None:
        """`template` is the notebook as students get it."""
        self.template, self.outlines, self.homework = template, outlines, homework
        # A written answer is the student's even where it is the model's, word for word.
        written = outlines[homework].written
        cells = [c | {"source": ""} if nbgrader_of(c).get("grade_id") in written else c for c in template["cells"]]
        self._blank = template | {"cells": cells}
        self.sources = [cell["source"] for cell in template["cells"] if cell["cell_type"] == "code"]
        self._lines = {line.strip() for source in self.sources for line in source.split("\n")}

    def read(self, path: Path) -> OwnWork:
        """A file, or a student's folder."""
        try:
            return self.own_work(pick_hand_in(path, self.template, self.outlines, self.homework).hand_in)
        except Unreadable:
            return OwnWork()

    def own_work(self, hand_in: HandIn) -> OwnWork:
        outline, answers = hand_in.outline, [answer.statement for answer in hand_in.answers.values()]
        given = {"", *(source.strip() for source in self.sources)}
        cells = [
            c for c in hand_in.document.cells if outline.is_plain and c.kind == "code" and c.source.strip() not in given
        ]
        found = (s for s in hand_in.statements if s.cell in cells) if outline.is_plain else self._statements(hand_in)
        own = (each for each in found if not any(answer.holds(each) for answer in answers if outline.targets))
        passages = {(s.cell.label, s.first): self._passage(s) for s in own}
        others = [
            (n, c) for n, c in responses(self._blank, hand_in).items() if not (outline.is_plain and c.kind == "code")
        ]
        written = [c._replace(grade_id=n) for n, c in others if n not in ("header", *outline.homes.values())]
        return OwnWork(hand_in, list(passages.values()), written, [*map(self._whole, cells)])

    def _whole(self, cell: Cell) -> Passage:
        lines = cell.source.rstrip().split("\n")
        stubs = (
            each["source"] for each in self.template["cells"] if nbgrader_of(each).get("grade_id") == cell.grade_id
        )
        stub = {line.strip() for line in next(stubs, "").split("\n")}
        name = title_for(cell.grade_id) if cell.grade_id and not is_default_id(cell.grade_id) else cell.label
        return Passage(name, 1, lines, [line.strip() in stub for line in lines], Statement(cell, 1, len(lines), None))

    def _statements(self, hand_in: HandIn) -> Iterator[Statement]:
        """Imports and constants, extra functions, and then the answers. A warm-up only if one of those uses it."""
        answers = [answer.statement for answer in hand_in.answers.values()]
        extras = {name_of(statement): statement for statement in own_functions(self.template, hand_in)}
        warm_ups = set(hand_in.outline.warm_ups.split())
        used = _names_needed([*answers, *(extras[name] for name in extras.keys() - warm_ups)])
        functions = [statement for name, statement in extras.items() if name in used or name not in warm_ups]
        used |= _names_needed([extras[name] for name in used & extras.keys() & warm_ups])
        for statement in hand_in.statements:
            if isinstance(node := statement.node, ast.Import | ast.ImportFrom | ast.Assign | ast.AnnAssign):
                is_used, is_new = not used.isdisjoint(names_bound(node)), statement.text.strip() not in self._lines
                if isinstance(node, ast.Import | ast.ImportFrom):
                    is_wanted = is_used or (is_new and not imports_the_kit(node))
                else:
                    is_given = any(statement.text in source for source in self.sources)
                    is_wanted = is_used and not is_given and statement not in answers
                if is_wanted:
                    yield statement
        yield from (*functions, *answers)

    def _passage(self, statement: Statement) -> Passage:
        name = name_of(statement)
        whole = _with_comments(statement) if name else statement
        lines = whole.text.split("\n")
        heads = f"def {name}(", f"class {name}", f"SCRIPT {name}", f"VARIABLE {name}"
        origin = next((source for source in self.sources if name and any(each in source for each in heads)), "")
        given = [not name and line.strip() in self._lines for line in lines]
        before, now = ([line.strip() for line in text] for text in (origin.split("\n"), lines))
        for _, start, size in SequenceMatcher(None, before, now, autojunk=False).get_matching_blocks():
            given[start : start + size] = [True] * size
        return Passage(name, whole.first, lines, given, statement)
