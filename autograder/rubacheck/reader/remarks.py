"""Notes on what was repaired or left out of a hand-in, and flags for what a human should see."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from ..exercises import EDGES, HIDDEN, STAGES
from .answers import HandIn
from .document import Document
from .statements import Statement

WAITS_OR_ENDS = {"play", "input", "exit", "quit", "_exit", "pickMove", "pickCard", "main"}
PUBLIC_MODULES = {"rubamazzetto", "rubacheck", "rubacheck.hw3", "rubacheck.hw4", "rubacheck.hw5"}
MOST_NOTES = 5  # of each kind


def _top_level_nodes(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        if not isinstance(node := waiting.pop(), ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield node
            waiting.extend(ast.iter_child_nodes(node))


def _left_over(statement: Statement) -> str:
    for node in _top_level_nodes(statement.node) if statement.node else ():
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in WAITS_OR_ENDS:
                return f"A left-over call of {name}() at {statement.place} was skipped."
            case ast.While():
                return f"A loop outside any function, at {statement.place}, was not allowed to hold up grading."
            case ast.Name("check", ast.Store()):
                return f"The name check is given a new value at {statement.place}. The course's checks were used."
    return ""


def _cell_notes(hand_in: HandIn) -> Iterator[str]:
    cells = [cell for cell in hand_in.document.cells if cell.grade_id]
    if not cells:
        yield "The notebook has no nbgrader metadata. Answers were found by their function names."
        return
    exercises = STAGES[hand_in.stage].values()
    tests = {f"{e.name}_{part}": f'check("{e.name}", "{part}")' for e in exercises for part in e.points}
    counts = Counter(cell.grade_id for cell in cells)
    if not any(name.endswith(EDGES) for name in counts):  # a notebook of format 1
        tests = {name: text for name, text in tests.items() if not name.endswith(EDGES)}
    if repeated := [name for name, count in counts.items() if count > 1]:
        yield f"Some cells appear twice ({', '.join(repeated[:MOST_NOTES])}). Each check was run once."
    intact = {
        cell.grade_id
        for cell in cells
        if cell.kind == "code" and (cell.grade_id.endswith(HIDDEN) or cell.source.strip() == tests.get(cell.grade_id))
    }
    intact |= {c.grade_id for c in cells if c.kind == "code" and c.grade_id == "setup" and "import check" in c.source}
    if changed := [name for name in ("setup", *tests) if name not in intact]:
        yield f"Given cells are missing or changed ({', '.join(changed[:MOST_NOTES])}). The course's own were used."
    for name, definition in hand_in.answers.items():
        if definition.statement.cell.grade_id != name:
            yield f"{name} was found outside its answer cell, at {definition.statement.place}."


def read_as_python(document: Document) -> str:
    return f"{document.name} was read as a Python file."


def notes_on(hand_in: HandIn) -> list[str]:
    document = hand_in.document
    notes = list(hand_in.notes)
    if document.name not in (f"{hand_in.stage}.ipynb", f"{hand_in.stage}.py"):
        notes.append(f"The file is called {document.name}. It was graded as {hand_in.stage}.")
    notes += _cell_notes(hand_in) if document.is_notebook else [read_as_python(document)]
    answers = [definition.statement.fault for definition in hand_in.answers.values()]
    own = [statement for statement in hand_in.statements if not statement.cell.is_test]
    broken = [s.fault for s in own if s.fault and s.fault not in answers]
    notes += [f"Python cannot read {f.file}, line {f.line}. It was skipped." for f in broken[:MOST_NOTES]]
    return notes + [note for note in map(_left_over, own) if note][:MOST_NOTES]


def _suspicion(node: ast.AST) -> str:
    match node:
        case ast.Constant(str(text)) if re.search(r"(^|[/\\])(solutions([/\\]|$)|gradebook\.db)", text):
            return "names the course's solutions or gradebook"
        case ast.ImportFrom("rubastaff", [ast.alias("check_hidden")]):
            return ""
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            if re.match(r"ruba(mazzetto|check|staff)\b", module) and module not in PUBLIC_MODULES:
                return f"imports {module}, which is part of the checks"
        case ast.Attribute(_, "settrace"):
            return "interferes with the tracing that the checks use"
    return ""


def flags_on(hand_in: HandIn) -> list[str]:
    flags = []
    for statement in hand_in.statements:
        # Walking every statement is slow, and nearly none has one of these words.
        if statement.node and re.search("solutions|gradebook|ruba|settrace", statement.text):
            reason = next(filter(None, map(_suspicion, ast.walk(statement.node))), "")
            flags += [f"The code at {statement.place} {reason}."] if reason else []
    return list(dict.fromkeys(flags))[:MOST_NOTES]
