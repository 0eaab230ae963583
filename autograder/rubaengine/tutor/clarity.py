"""Remarks on how clearly an answer is written. They are advice, and cost nothing."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..checking.checks import Checks
from ..checking.own_code import in_a_file
from ..core.syntax import comment_keys, statement_keys
from ..reading.answers import HandIn
from ..reading.statements import Statement

LONG = 15  # statements of the student's own, in one function
_DEBUGGING = re.compile(r"(?i)^\W*(debug|dbg|test(ing)?\b|(got|in|reached)? ?here\W*\d*$)|^\w{1,12} ?(=|is):? ?$")


class Note(NamedTuple):
    kind: str  # "unused", "print", "except" or "comment"
    function: str
    line: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.function}, line {self.line}"


def _unused(function: ast.FunctionDef, own: set[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    """A loop's variable may fairly go unused, and so may one of a pair."""
    nodes = list(ast.walk(function))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)}
    read |= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    for node in sorted(own, key=lambda node: node.lineno):
        match node:
            case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name) if name not in read and not name.startswith("_"):
                read.add(name)
                yield node, name


def _looks_like_debugging(arguments: list[ast.expr]) -> bool:
    """In a function whose job it is to print."""
    match arguments:
        case [ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(str(text)), *_]), *_]:
            return bool(_DEBUGGING.search(text))
    return False


def _notes_on(statement: Statement, checks: Checks, may_print: bool) -> Iterator[Note]:
    function, given = statement.node, checks.outline.stub_lines.split()
    assert isinstance(function, ast.FunctionDef)
    own = {node for node, key in statement_keys(function) if key not in given}

    def note(kind: str, node: ast.stmt | ast.ExceptHandler, text: str) -> Note:
        return Note(kind, function.name, node.lineno, text)

    for node, name in _unused(function, own):
        yield note("unused", node, f"{name} is given a value, but is never used. Is it still needed?")
    for each in ast.walk(function):
        match each:
            case ast.Expr(ast.Call(ast.Name("print"), arguments)) if each in own:
                if not may_print or _looks_like_debugging(arguments):
                    yield note("print", each, "This print looks left over from debugging. Is it meant for the user?")
            case ast.ExceptHandler(None):
                yield note(
                    "except", each, "A bare except: also hides your own mistakes. Name the error that you expect."
                )
    has_comment = any(key not in given for key in comment_keys(statement.text))
    is_explained = ast.get_docstring(function) and function.name not in checks.outline.entries
    if len(own) >= LONG and not (has_comment or is_explained):
        yield note(
            "comment", function, f"It has {len(own)} lines of yours, and no comment of yours. What does each part do?"
        )


def clarity_notes(hand_in: HandIn, checks: Checks) -> list[Note]:
    """On the answers, and on the extra functions that they use."""
    statements, may_print = {s.node: s for s in hand_in.statements}, dict[ast.FunctionDef, bool]()
    for entry in hand_in.answers:
        prints = entry not in checks.exercises or checks.exercises[entry].prints
        may_print |= {own.node: prints or may_print.get(own.node, False) for own in in_a_file(entry, hand_in)}
    return [
        note
        for node in may_print
        if node in statements
        for note in _notes_on(statements[node], checks, may_print[node])
    ]
