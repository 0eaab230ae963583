"""Splits cells into top-level statements, so that a broken one costs nothing but itself."""

import ast
import copy
import re
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..core.calls import Fault, Stop
from ..core.errors import Cause, causes_of
from ..core.plain import plain_text
from .document import Cell
from .ipython import code_under_a_magic
from .newer import parse_newer

_MAGIC = re.compile(r"\s*([%!]|[\w, ]+=\s*[%!]|\?|[\w.]+\?+\s*$)")
_TIMED = re.compile(r"(\s*(?:[\w, ]+= *)?)%time +(?=[\w, ]+=|\w+\()")  # what follows is run just as it is
_CONTINUES = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
# What a web page or a word processor makes of code. It is undone only where Python cannot read the original.
_PASTED = str.maketrans("\xa0“”‘’–—−", " \"\"''---", "\u200b\ufeff\0")
MOST_TRIES = 400  # extra parses for one cell, so that a file of junk is still read quickly


@lru_cache(maxsize=8)
def _lines(source: str) -> list[str]:
    return source.split("\n")


class Statement(NamedTuple):
    cell: Cell
    first: int  # line numbers within the cell, from 1
    last: int
    node: ast.stmt | None  # None if it cannot be parsed
    fault: Fault | None = None

    @property
    def text(self) -> str:
        text = "\n".join(_lines(self.cell.source)[self.first - 1 : self.last])
        return textwrap.dedent(text) if text[:1].isspace() or " \n" in text or "\t" in text else text

    def holds(self, other: "Statement") -> bool:
        """Only the statement that stands for a whole cell holds others."""
        return other.cell is self.cell and other.node is not self.node and self.first <= other.first <= self.last

    @property
    def place(self) -> str:
        return f"{self.cell.label}, line {self.first}"


def syntax_fault(error: Exception, cell: Cell, offset: int = 0) -> Fault:
    lines = _lines(cell.source)
    if not isinstance(error, SyntaxError):
        return Fault(Stop.ERROR, "SyntaxError", "this code is nested too deeply to read", cell.label, offset + 1)
    line = max(1, min((error.lineno or 1) + offset, len(lines)))
    message = re.sub(r"(?<=line )\d+", lambda match: str(int(match[0]) + offset), error.msg)
    return Fault(Stop.ERROR, type(error).__name__, message, cell.label, line, lines[line - 1].strip()[:200])


def _parse(text: str) -> ast.Module | Exception:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        with warnings.catch_warnings(action="ignore"):
            return parse_newer(text) or error
    except (ValueError, RecursionError, MemoryError) as error:
        return error


# The given cells are the same in every hand-in. Nothing changes these trees.
_parse_cell = lru_cache(maxsize=100)(_parse)


def _parse_mended(text: str, notes: list[str]) -> ast.Module | Exception:
    """Parse, allowing for magics, shell lines, tabs and what copying from a web page leaves behind."""
    parsed = _parse(text)
    for _ in range(20):
        if not isinstance(parsed, SyntaxError):
            break
        lines, number = text.split("\n"), (parsed.lineno or 0) - 1
        if not (0 <= number < len(lines) and _MAGIC.match(lines[number])):
            break
        line = lines[number]
        if timed := _TIMED.match(line):
            lines[number] = timed[1] + line[timed.end() :]
        else:
            lines[number] = line[: len(line) - len(line.lstrip())] + "pass"
        text = "\n".join(lines)
        parsed = _parse(text)
        notes.append("Magics and shell lines (% and !) were not run.")
    spaced = text.translate(_PASTED)
    for mended in dict.fromkeys((spaced, spaced.expandtabs(4), spaced.expandtabs(8))):
        if isinstance(parsed, Exception) and mended != text and isinstance(again := _parse(mended), ast.Module):
            notes.append("Mixed tabs, unusual spaces, dashes or curly quotes were read as plain ones.")
            return again
    return parsed


@lru_cache(maxsize=32)  # so that a given cell's statements stay the same ones, and are compiled once
def _one_name_each(node: ast.Import | ast.ImportFrom) -> list[ast.Import | ast.ImportFrom]:
    """So that a missing library does not take `random` with it."""
    singles = [copy.copy(node) for _ in node.names]
    for single, alias in zip(singles, node.names, strict=True):
        single.names = [alias]
    return singles


def _flattened(cell: Cell, nodes: list[ast.stmt]) -> Iterator[Statement]:
    for node in nodes:
        first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
        last = node.end_lineno or first
        match node:
            case ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                yield from _flattened(cell, node.body)
            case ast.FunctionDef(decorator_list=[mark]) if ast.unparse(mark).startswith("app.cell"):
                # marimo saves each cell as a function that returns the names which it defines.
                yield from _flattened(cell, [inner for inner in node.body if not isinstance(inner, ast.Return)])
            case ast.FunctionDef(decorator_list=[mark, *others]) if ast.unparse(mark).startswith("app.function"):
                bare = copy.copy(node)
                bare.decorator_list = others
                yield Statement(cell, node.lineno, last, bare)
            case ast.Import(names) | ast.ImportFrom(_, names) if len(names) > 1:
                yield from (Statement(cell, first, last, single) for single in _one_name_each(node))
            case ast.Expr() if code := code_under_a_magic(node):
                label = f"{cell.label}, the cell in line {first}"
                yield from statements(Cell("code", plain_text(code, len(code)), label), [])
            case _:
                yield Statement(cell, first, last, node)


def _is_unfinished(parsed: ast.Module | Exception) -> bool:
    return isinstance(parsed, Exception) and Cause.UNFINISHED_STATEMENT in causes_of(parsed)


def statements(cell: Cell, notes: list[str]) -> list[Statement]:
    """The cell's statements. What had to be mended is added to `notes`."""
    text = textwrap.dedent(cell.source) if cell.source.lstrip("\n")[:1].isspace() else cell.source
    whole = _parse_cell(text) if len(text) < 5000 else _parse(text)
    if isinstance(whole, ast.Module):
        return list(_flattened(cell, whole.body))
    lines = text.split("\n")
    starts = [
        n for n, line in enumerate(lines) if not n or not (_CONTINUES.match(line) or lines[n - 1].startswith("@"))
    ]
    starts.append(len(lines))
    found: list[Statement] = []
    here, tries = 0, MOST_TRIES
    while here < len(starts) - 1:
        first, end = starts[here], here + 1
        parsed = alone = _parse_mended("\n".join(lines[first : starts[end]]), notes)
        # A string or a bracket may run on over lines that start in the first column.
        while tries and end < len(starts) - 1 and _is_unfinished(parsed):
            tries, end = tries - 1, end + 1
            parsed = _parse_mended("\n".join(lines[first : starts[end]]), notes)
        if isinstance(parsed, ast.Module):
            found += _flattened(cell, ast.increment_lineno(parsed, first).body)
        else:
            assert isinstance(alone, Exception)
            end = here + 1
            found.append(Statement(cell, first + 1, starts[end], None, syntax_fault(alone, cell, first)))
        here = end
    return found
