"""Syntax that a student's Python accepts and the grader's older one may not."""

import ast
import re
import sys

_STRING = re.compile(r"""#[^\n]*|(?:(?<!\w)(?P<prefix>(?i:rf|fr|rb|br|[frbu])))?(?P<quote>'{3}|"{3}|'|")""")
_FIELD = "_ruba_field_"
# Each keeps the code on its line.
_REWRITES = [
    (version, re.compile(pattern, re.MULTILINE), replacement)
    for version, pattern, replacement in (
        ((3, 12), r"^([ \t]*(?:def|class) +\w+)\[[^\]\n]*\]", r"\1"),  # type parameters
        ((3, 12), r"^([ \t]*)type +(\w+)(?:\[[^\]\n]*\])? *=", r"\1\2 = lambda:"),  # a type alias
        ((3, 14), r"^([ \t]*except +)([\w.]+(?: *, *[\w.]+)+) *:", r"\1(\2):"),  # no brackets round the exceptions
    )
    if sys.version_info < version
]


class _Fields:
    """From 3.12 an f-string's fields may hold any quotes, backslashes and line breaks. This lifts them out."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.lifted: list[str] = []

    def code(self) -> str:
        parts = []
        while found := _STRING.search(self.text, self.at):
            parts.append(self.text[self.at : found.start()])
            self.at = found.end()
            written = self._string(found) if found["quote"] else found[0]
            lost_lines = self.text.count("\n", found.start(), self.at) - written.count("\n")
            parts.append(written + ' \\\n""' * lost_lines)
        return "".join([*parts, self.text[self.at :]])

    def _take(self, size: int) -> str:
        if self.at >= len(self.text):
            raise EOFError
        self.at += size
        return self.text[self.at - size : self.at]

    def _string(self, opening: re.Match[str]) -> str:
        parts, quote, formatted = [opening[0]], opening["quote"], "f" in (opening["prefix"] or "").lower()
        while not self.text.startswith(quote, self.at):
            ahead = self.text[self.at : self.at + 3]
            if formatted and ahead == "\\N{":
                parts.append(self._take(max(3, self.text.find("}", self.at) + 1 - self.at)))
            elif formatted and ahead[:1] == "{" and ahead[:2] != "{{":
                parts.append(self._field())
            else:
                pair = ahead[:2] == "{{" or (ahead[:1] == "\\" and ahead[1:2] not in "{}")
                parts.append(self._take(2 if pair else 1))
        return "".join([*parts, self._take(len(quote))])

    def _field(self) -> str:
        self._take(1)
        start, depth, before = self.at, 0, len(self.lifted)
        while depth or not re.match(r"[}:]|!(?!=)", self.text[self.at : self.at + 2]):
            if found := _STRING.match(self.text, self.at):
                self.at = found.end()
                _ = found["quote"] and self._string(found)
            else:
                character = self._take(1)
                depth += (character in "([{") - (character in ")]}")
        self.lifted[before:] = [self.text[start : self.at].rstrip().removesuffix("=")]
        parts = [f"{{{_FIELD}{before}"]
        while not self.text.startswith("}", self.at):
            parts.append(self._field() if self.text.startswith("{", self.at) else self._take(1))
        return "".join([*parts, self._take(1)])


def _parse_with_fields(text: str) -> ast.Module:
    fields = _Fields(text)
    tree = ast.parse(fields.code())

    class PutBack(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            if not node.id.startswith(_FIELD):
                return node
            [statement] = _parse_with_fields(f"({fields.lifted[int(node.id.removeprefix(_FIELD))]}\n)").body
            assert isinstance(statement, ast.Expr)
            for inner in ast.walk(statement.value):
                ast.copy_location(inner, node)
            return statement.value

    return ast.Module([PutBack().visit(statement) for statement in tree.body], [])


def parse_newer(text: str) -> ast.Module | None:
    """The tree, if the text is Python once newer syntax is allowed for."""
    for _, pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    try:
        return _parse_with_fields(text) if sys.version_info < (3, 12) else ast.parse(text)
    except (SyntaxError, ValueError, EOFError, IndexError, RecursionError, MemoryError):
        return None
