"""Notes on what was repaired or left out of a hand-in, and flags for what a human should see."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator

from ..core.kit import CHECKS, ENGINE, KIT, STAFF
from .answers import HandIn
from .statements import Statement

WAITS_OR_ENDS = {"input", "exit", "quit", "_exit", "main"}
MOST_NOTES = 5  # of each kind


def _top_level_nodes(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        if not isinstance(node := waiting.pop(), ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield node
            waiting.extend(ast.iter_child_nodes(node))


def _left_over(statement: Statement, waiting: Collection[str], examples: Collection[str]) -> str:
    for node in _top_level_nodes(statement.node) if statement.node else ():
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in WAITS_OR_ENDS or name in waiting:
                return f"A left-over call of {name}() at {statement.place} was skipped."
            case ast.While(ast.Compare(ast.Name(name))) if name in examples:
                return ""  # the notebook's own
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
    tests = {test.id: test for test in hand_in.outline.tests}
    counts = Counter(cell.grade_id for cell in cells)
    if repeated := [name for name, count in counts.items() if count > 1]:
        yield f"Some cells appear twice ({', '.join(repeated[:MOST_NOTES])}). Each check was run once."
    code = [(cell.source.strip(), cell.grade_id) for cell in cells if cell.kind == "code"]
    intact = {name for source, name in code if name in tests and (tests[name].hidden or source == tests[name].source)}
    intact |= {name for source, name in code if name == hand_in.outline.setup and hand_in.outline.module in source}
    if changed := [name for name in (hand_in.outline.setup, *tests) if name and name not in intact]:
        yield f"Given cells are missing or changed ({', '.join(changed[:MOST_NOTES])}). The course's own were used."
    for name, definition in hand_in.answers.items():
        if definition.statement.cell.grade_id != hand_in.outline.homes.get(name, name):
            yield f"{name} was found outside its answer cell, at {definition.statement.place}."


def notes_on(hand_in: HandIn, waiting: Collection[str]) -> list[str]:
    document, homework = hand_in.document, hand_in.outline.name
    notes = list(hand_in.notes)
    if document.name not in (f"{homework}.ipynb", f"{homework}.py"):
        notes.append(f"The file is called {document.name}. It was graded as {homework}.")
    notes += _cell_notes(hand_in) if document.is_notebook else ()
    answers = [definition.statement.fault for definition in hand_in.answers.values()]
    cells = [found.statement for name, found in hand_in.answers.items() if hand_in.outline.is_a_cell(name)]
    own = [each for each in hand_in.statements if not (each.cell.is_test or any(cell.holds(each) for cell in cells))]
    broken = [s.fault for s in own if s.fault and s.fault not in answers]
    notes += [f"Python cannot read {f.file}, line {f.line}. It was skipped." for f in broken[:MOST_NOTES]]
    left_over = (_left_over(statement, waiting, hand_in.outline.examples) for statement in own)
    return notes + list(filter(None, left_over))[:MOST_NOTES]


def _is_inside_the_kit(module: str) -> bool:
    """A notebook may import a library's package, the checks' package, and any homework's checks."""
    package, *rest = module.split(".")
    return package in KIT and (package in (ENGINE, STAFF) or len(rest) > (package == CHECKS))


def _suspicion(node: ast.AST) -> str:
    match node:
        case ast.Constant(str(text)) if re.search(r"(^|[/\\])(solutions([/\\]|$)|gradebook\.db)", text):
            return "names the course's solutions or gradebook"
        case ast.ImportFrom("rubastaff", [ast.alias("check_hidden")]):
            return ""
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            if _is_inside_the_kit(module):
                return f"imports {module}, which is part of the checks"
        case ast.Attribute(_, "settrace"):
            return "interferes with the tracing that the checks use"
    return ""


def flags_on(hand_in: HandIn) -> list[str]:
    outline = hand_in.outline
    lacking = (
        name for name in outline.entries.values() if outline.handed_out.get(name) and name not in hand_in.answers
    )
    flags = [f"There is no {name} but the notebook's own example, which earns nothing." for name in lacking]
    for statement in hand_in.statements:
        # Walking every statement is slow, and nearly none has one of these words.
        if statement.node and re.search("solutions|gradebook|ruba|settrace", statement.text):
            reason = next(filter(None, map(_suspicion, ast.walk(statement.node))), "")
            flags += [f"The code at {statement.place} {reason}."] if reason else []
    return list(dict.fromkeys(flags))[:MOST_NOTES]
