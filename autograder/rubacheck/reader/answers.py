"""Which definition counts for each exercise, and which homework a file is."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rubamazzetto.calls.watch import HELPER

from ..definitions import is_untouched, nested, version
from ..exercises import STAGES
from .document import Document, Unreadable
from .statements import Statement, statements

_DEF = re.compile(r"^\s*def\s+(\w+)", re.MULTILINE)

# Functions that belong to one stage only, and the parameters of those whose name two stages share.
OWN_NAMES = {"bits": "hw3", "riffle": "hw3", "entropy": "hw3", "pickCard": "hw4", HELPER: "hw5"}
OWN_PARAMETERS = {
    ("getMove", "H T P"): "hw4",
    ("pickMove", "prompt i N T P"): "hw4",
    ("play", "N"): "hw4",
    ("getMove", "i N H T P"): "hw5",
    ("pickMove", "i N H T P"): "hw5",
    ("play", "N K"): "hw5",
}


class Definition(NamedTuple):
    name: str
    statement: Statement

    @property
    def node(self) -> ast.FunctionDef | None:
        return self.statement.node if isinstance(self.statement.node, ast.FunctionDef) else None

    @property
    def stage(self) -> str | None:
        """The only homework that this could belong to, if there is just one."""
        if self.node and self.name == "getMove" and nested(self.node, HELPER):
            return "hw5"
        parameters = " ".join(a.arg for a in self.node.args.args) if self.node else ""
        return OWN_NAMES.get(self.name) or OWN_PARAMETERS.get((self.name, parameters))


class HandIn(NamedTuple):
    document: Document
    stage: str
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
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            yield Definition(name, statement)
        case ast.If() | ast.Try() | ast.With() as block:
            for node in block.body:
                if isinstance(node, ast.FunctionDef):
                    yield Definition(node.name, statement._replace(node=node))


def _aliases(found: Sequence[Statement], definitions: Sequence[Definition]) -> Iterator[Definition]:
    """`shuffle = myShuffle`, where that is a function of the student's."""
    functions = {definition.name for definition in definitions}
    for statement in found:
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Name(other)) if other in functions and other != name:
                yield Definition(name, statement)


def _inner(found: Sequence[Statement]) -> Iterator[Definition]:
    for statement in found:
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            for node in statement.node.body:
                if isinstance(node, ast.FunctionDef) and node.name != HELPER:
                    yield Definition(node.name, statement._replace(first=node.lineno, node=node))


def _stage_of(document: Document, definitions: Sequence[Definition], wanted: str | None) -> str:
    names = {definition.name for definition in definitions}
    marks = {stage: len({d.name for d in definitions if d.stage == stage}) for stage in STAGES}
    likeliest = max(marks, key=marks.__getitem__)
    if wanted:
        lacks_own = not marks[wanted] and marks[likeliest]
        if lacks_own and (marks[likeliest] > 1 or not names & STAGES[wanted].keys() - {"getMove", "pickMove"}):
            cause = f"{document.name} is {likeliest.upper()}, not {wanted.upper()}"
            raise Unreadable("wrong homework", f"{cause}. Hand in {wanted}.ipynb instead.")
        return wanted
    named = re.search(r"(?:hw|homework)[ _-]*0?([345])", document.name, re.IGNORECASE)
    if named and (marks[f"hw{named[1]}"] or not any(marks.values())):
        return f"hw{named[1]}"
    counts = {stage: (marks[stage], len(names & STAGES[stage].keys())) for stage in STAGES}
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    if counts[best] == counts[second]:
        remedy = "Name it hw3, hw4 or hw5, or give --stage."
        raise Unreadable("unknown homework", f"Nothing in {document.name} shows which homework it is. {remedy}")
    return best


def _chosen(stage: str, candidates: Sequence[Definition], notes: list[str]) -> Definition:
    """The last one that is not the stub. One that is broken, or another homework's, counts only as a last resort."""

    def rank(definition: Definition) -> tuple[bool, bool, bool]:
        started = not (definition.node and is_untouched(stage, definition.node))
        return definition.stage in (None, stage), started, definition.statement.node is not None

    chosen = max(reversed(candidates), key=rank)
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
    return version(definition.node) if definition.node else definition.statement.text


def find_answers(document: Document, stage: str | None = None) -> HandIn:
    try:
        return _find_answers(document, stage)
    except RecursionError:
        cause = f"{document.name} holds code that is nested too deeply to read"
        raise Unreadable("too large", f"{cause}. Split its longest expression into several lines.") from None


def _find_answers(document: Document, stage: str | None) -> HandIn:
    notes = list(document.notes)
    found = _all_statements(document, notes)
    definitions = [definition for statement in found for definition in _definitions(statement)]
    definitions += _aliases(found, definitions)
    stage = _stage_of(document, [*definitions, *_inner(found)], stage)
    answers, out_of_reach = {}, {}
    for name in dict.fromkeys(exercise.entry for exercise in STAGES[stage].values()):
        if candidates := [definition for definition in definitions if definition.name == name]:
            answers[name] = _chosen(stage, candidates, notes)
        elif inner := next((definition for definition in _inner(found) if definition.name == name), None):
            place = f"{inner.statement.cell.label}, line {inner.statement.first}"
            out_of_reach[name] = (
                f"{name} is defined inside another function or a class, at {place}, so it cannot be called."
            )
    if any("\n@app.cell" in cell.source for cell in document.cells):
        notes.append("The answers stand inside other functions, as marimo saves them, and were read from there.")
    return HandIn(document, stage, tuple(found), answers, tuple(dict.fromkeys(notes)), out_of_reach)
