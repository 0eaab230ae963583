"""A student's code as highlighted lines."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text
from rubaengine.core.words import printable

from ..grader.own_work import Passage

MOST_LINES, LONGEST = 500, 400  # of one passage; and characters of one line
# code.css has a colour for each.
CLASSES = {Comment: "c", String.Doc: "c", String: "s", Number: "n", Keyword: "k", Operator.Word: "k"}
CLASSES |= {Name.Function: "f", Name.Builtin: "b"}
_LEXER = PythonLexer(stripnl=False)


class Line(NamedTuple):
    number: int  # in its cell, as the student sees it
    html: Markup
    indent: int
    is_given: bool
    is_blank: bool


def highlighted(passage: Passage, reworded: Callable[[str], str] = str, in_colour: bool = True) -> list[Line]:
    """`reworded` is applied to comments and strings, which only colouring finds."""
    shown = [line[:LONGEST] + ("…" if len(line) > LONGEST else "") for line in passage.lines[:MOST_LINES]]
    rows: list[list[str]] = [[]]
    source = printable("\n".join(shown)).expandtabs(4) + "\n"
    for kind, text in _LEXER.get_tokens(source) if in_colour else [(Text, source)]:
        name = next((CLASSES[each] for each in reversed(kind.split()) if each in CLASSES), "")
        for n, piece in enumerate((reworded(text) if name in ("c", "s") else text).split("\n")):
            if n:
                rows.append([])
            rows[-1].append(f'<span class="{name}">{escape(piece)}</span>' if name and piece else str(escape(piece)))
    lines = [
        Line(number, Markup("".join(row)), len(text) - len(text.lstrip()), is_given, not text.strip())
        for number, (row, text, is_given) in enumerate(zip(rows, shown, passage.given, strict=False), passage.first)
    ]
    if more := len(passage.lines) - len(shown):
        lines.append(Line(passage.first + len(shown), Markup(f"… and {more} more lines"), 0, False, False))
    return lines
