"""What can be told from a definition's syntax: is it still the stub, and what is nested in it?"""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rubamazzetto.calls.watch import HELPER

STUBS_FILE = Path(__file__).with_name("stubs.json")


def _is_filler(node: object) -> bool:
    """A docstring, `pass`, `...`, a bare `return` or the stub's `raise`."""
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Call(ast.Name("NotImplementedError")) | ast.Name("NotImplementedError")):
            return True
    return False


def _outline(node: object) -> object:
    """The same on every Python version, which ast.dump is not. `helper` is an exercise of its own."""
    if isinstance(node, list):
        return [_outline(n) for n in node if not _is_filler(n) and not _is_helper(n)]
    if isinstance(node, ast.AST):
        fields = [(name, _outline(value)) for name, value in ast.iter_fields(node) if name not in ("ctx", "kind")]
        return type(node).__name__, [field for field in fields if field[1] not in (None, [])]
    return node


def _is_helper(node: object) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name == HELPER


@lru_cache(maxsize=16)
def fingerprint(definition: ast.FunctionDef) -> str:
    """Blind to comments, docstrings, layout and the def line."""
    return hashlib.sha256(ascii(_outline(definition.body)).encode()).hexdigest()[:16]


@cache
def _stubs() -> dict[str, Any]:
    """For each homework, its stubs' fingerprints and the variables that its examples leave behind."""
    stubs: dict[str, Any] = json.loads(STUBS_FILE.read_text(encoding="utf-8"))
    return stubs


def is_stub(stage: str, definition: ast.FunctionDef) -> bool:
    empty = all(map(_is_filler, definition.body))
    return empty or fingerprint(definition) == _stubs()[stage]["stubs"].get(definition.name)


def nested(definition: ast.FunctionDef, name: str) -> ast.FunctionDef | None:
    """The last function of this name defined inside another."""
    inner = [n for n in _statements_in(definition) if isinstance(n, ast.FunctionDef) and n.name == name]
    return inner[-1] if inner else None


def _statements_in(node: ast.AST) -> Iterator[ast.AST]:
    """Far quicker than ast.walk, which also visits every expression."""
    for block in ("body", "handlers", "orelse", "finalbody"):
        for statement in getattr(node, block, ()):
            yield statement
            yield from _statements_in(statement)


def version(definition: ast.FunctionDef) -> str:
    """A fingerprint of the function together with any `helper` inside it."""
    helper = nested(definition, HELPER)
    return fingerprint(definition) + (fingerprint(helper) if helper else "")


def is_untouched(stage: str, definition: ast.FunctionDef) -> bool:
    """Is it the stub, and so is any `helper` inside it?"""
    helper = nested(definition, HELPER)
    return is_stub(stage, definition) and (helper is None or is_stub(stage, helper))


def example_variables_in(stage: str, definition: ast.FunctionDef) -> list[str]:
    """Variables of the notebook's examples that the function uses without having its own."""
    nodes = list(ast.walk(definition))
    names = [(node.id, isinstance(node.ctx, ast.Load)) for node in nodes if isinstance(node, ast.Name)]
    own = {name for name, loaded in names if not loaded} | {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return sorted({name for name, _ in names} & set(_stubs()[stage]["examples"]) - own)


def written_signature(definition: ast.FunctionDef) -> str:
    """The parameters as written, without annotations."""
    arguments = ast.parse(f"def f({ast.unparse(definition.args)}): pass").body[0].args  # type: ignore[attr-defined]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"({ast.unparse(arguments)})"


def borrowed_shuffle(definition: ast.FunctionDef) -> str:
    """Ways round Fisher-Yates that the guard cannot see, mostly because they run in C."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            keys = [ast.unparse(keyword.value) for keyword in node.keywords if keyword.arg == "key"]
            if called.endswith(("sort", "sorted")) and any("rand" in key for key in keys):
                return "a sort by random keys"
            if called.endswith((".permutation", ".shuffle")) or called == "riffle":
                return called
    return ""
