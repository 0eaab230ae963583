"""Which definition counts for each exercise, and which homework a file is."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..core.outline import Outline
from ..core.results import Status
from ..core.syntax import fingerprint, functions_in, parameter_names
from .document import Document, Unreadable
from .handed_out import examples_of
from .statements import Statement, statements
from .which import Heading, homework_of, homeworks_with
from .whole_cells import cells_for

_DEF = re.compile(r"^\s*(?:def|class)\s+(\w+)", re.MULTILINE)


class Definition(NamedTuple):
    name: str
    statement: Statement

    @property
    def node(self) -> ast.FunctionDef | None:
        return self.statement.node if isinstance(self.statement.node, ast.FunctionDef) else None

    @property
    def as_a_class(self) -> ast.ClassDef | None:
        return self.statement.node if isinstance(self.statement.node, ast.ClassDef) else None

    def is_untouched(self, outline: Outline) -> bool:
        if self.as_a_class:
            return outline.is_stub(self.as_a_class)
        return self.node is not None and outline.is_untouched(self.node)

    @property
    def functions(self) -> list[Heading]:
        """Itself, and those that are nested in it."""
        if self.node is None:
            return [(self.name, None)]
        return [(node.name, parameter_names(node)) for node in (self.node, *functions_in(self.node))]


class HandIn(NamedTuple):
    document: Document
    outline: Outline
    statements: tuple[Statement, ...]
    answers: dict[str, Definition]  # by top-level function
    notes: tuple[str, ...]
    out_of_reach: dict[str, str]  # why a function that stands in the file cannot be called


def _all_statements(document: Document, notes: list[str]) -> list[Statement]:
    """Code that was turned into a text cell comes first, so it counts only where nothing replaces it."""
    dormant: list[Statement] = []
    live: list[Statement] = []
    for cell in document.cells:
        if cell.kind == "code":
            live += statements(cell, notes)
        elif re.search(r"^(def|import|from) \w", cell.source, re.MULTILINE) and "```" not in cell.source:
            dormant += [s for s in statements(cell, []) if s.node]
    return dormant + live


def _definitions(statement: Statement) -> Iterator[Definition]:
    match statement.node:
        case None:
            if found := _DEF.search(statement.text):
                yield Definition(found[1], statement)
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            yield Definition(name, statement)
        case ast.If() | ast.Try() | ast.With() as block:
            for node in block.body:
                if isinstance(node, ast.FunctionDef):
                    yield Definition(node.name, statement._replace(node=node))


def _aliases(found: Sequence[Statement], definitions: Sequence[Definition]) -> Iterator[Definition]:
    """`total = myTotal`, where that is a function of the student's."""
    functions = {definition.name for definition in definitions}
    for statement in found:
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Name(other)) if other in functions and other != name:
                yield Definition(name, statement)


def _all_definitions(found: Sequence[Statement]) -> list[Definition]:
    definitions = [definition for statement in found for definition in _definitions(statement)]
    return [*definitions, *_aliases(found, definitions)]


def _inner(found: Sequence[Statement]) -> Iterator[Definition]:
    for statement in found:
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            for node in statement.node.body:
                if isinstance(node, ast.FunctionDef):
                    yield Definition(node.name, statement._replace(first=node.lineno, node=node))


def _chosen(
    outline: Outline, outlines: Mapping[str, Outline], candidates: Sequence[Definition], notes: list[str]
) -> Definition:
    """The last one that is not the stub. One that is broken, or another homework's, counts only as a last resort."""

    def rank(definition: Definition) -> tuple[bool, bool, bool]:
        started = not definition.is_untouched(outline)
        homes = homeworks_with(definition.functions[0], outlines)
        return outline.name in homes or not homes, started, definition.statement.node is not None

    chosen = max(reversed(candidates), key=rank) if len(candidates) > 1 else candidates[0]
    versions = {version_of(d) for d in candidates if len(candidates) > 1 and rank(d)[1]}
    if len(versions) > 1:
        notes.append(
            f"{chosen.name} has {len(versions)} differing definitions. The one at {chosen.statement.place} counts."
        )
    elif len(candidates) > 1:
        others = "the same each time or still the stub"
        notes.append(
            f"{chosen.name} is defined {len(candidates)} times, {others}. The one at {chosen.statement.place} counts."
        )
    if chosen.statement.cell.kind != "code":
        notes.append(f"{chosen.name} stands in a text cell ({chosen.statement.cell.label}), which was read as code.")
    return chosen


def version_of(definition: Definition) -> str:
    return fingerprint(definition.node) if definition.node else definition.statement.text


def find_answers(document: Document, outlines: Mapping[str, Outline], homework: str | None = None) -> HandIn:
    """`outlines` are those of every homework that the file could be."""
    try:
        return _find_answers(document, outlines, homework)
    except RecursionError:
        cause = f"{document.name} holds code that is nested too deeply to read"
        raise Unreadable(Status.TOO_LARGE, f"{cause}. Split its longest expression into several lines.") from None


def _find_answers(document: Document, outlines: Mapping[str, Outline], homework: str | None) -> HandIn:
    notes = list(document.notes)
    found = _all_statements(document, notes)
    definitions = _all_definitions(found)
    functions = {function for each in (*definitions, *_inner(found)) for function in each.functions}
    outline = outlines[homework_of(document.name, functions, outlines, homework)]
    examples = {each for name in outline.entries.values() for each in examples_of(name, found, outline)}
    if examples:
        found = [statement for statement in found if statement not in examples]
        definitions = _all_definitions(found)
    answers, out_of_reach = {}, {}
    for name in dict.fromkeys(outline.entries.values()):
        if outline.is_a_cell(name):
            if cells := cells_for(name, outline, found, document.is_notebook):
                answers[name] = _chosen(outline, outlines, [Definition(name, each) for each in cells], notes)
        elif candidates := [definition for definition in definitions if definition.name == name]:
            answers[name] = _chosen(outline, outlines, candidates, notes)
        elif inner := next((definition for definition in _inner(found) if definition.name == name), None):
            place = f"{inner.statement.cell.label}, line {inner.statement.first}"
            out_of_reach[name] = (
                f"{name} is defined inside another function or a class, at {place}, so it cannot be called."
            )
    if any("\n@app.cell" in cell.source for cell in document.cells):
        notes.append("The answers stand inside other functions, as marimo saves them, and were read from there.")
    return HandIn(document, outline, tuple(found), answers, tuple(dict.fromkeys(notes)), out_of_reach)
