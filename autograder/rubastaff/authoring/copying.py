"""Flags code that was pasted from the checks or a library, both of which students get.

Code is compared by its shape, so other names, comments and layout change nothing.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from rubaengine.core.plan import CheckFiles
from rubaengine.reading.answers import HandIn

from .libraries import library_modules, library_of

RUN = 30  # nodes in a row that must agree: about three lines. No sample answer shares as many by chance.
MOST_NAMED = 20
LONG_TEXT = 100  # characters, from which a text counts by itself, as a table of results would
_METHODS = {name for kind in (str, list, dict, set, Random) for name in dir(kind)}
_PASSED_OVER = ("ctx", "annotation", "returns", "decorator_list")


def _shapes(node: ast.AST, found: list[str]) -> list[str]:
    if type(node) is ast.Constant:
        is_long = isinstance(node.value, str) and len(node.value) > LONG_TEXT
        found += [" ".join(str(node.value).split())] * RUN if is_long else ["Constant"]
    elif type(node) is ast.Name or (type(node) is ast.Attribute and _is_a_field(node)):
        found.append("Name")
    elif not (type(node) is ast.Expr and type(node.value) is ast.Constant):
        found.append(node.attr if type(node) is ast.Attribute else type(node).__name__.removeprefix("Ann"))
        for field in node._fields:
            inner = None if field in _PASSED_OVER else getattr(node, field, None)
            for child in inner if type(inner) is list else (inner,):
                if isinstance(child, ast.AST):
                    _shapes(child, found)
    return found


def _is_a_field(node: ast.Attribute) -> bool:
    """That of a record, which is pasted as a variable."""
    return type(node.value) is ast.Name and node.attr not in _METHODS


def _runs(node: ast.stmt) -> Iterator[tuple[str, ...]]:
    shapes = _shapes(node, [])
    return zip(*(shapes[start:] for start in range(RUN)), strict=False)


def _is_telling(run: tuple[str, ...]) -> bool:
    """Not that of a list of numbers or the like, which are all alike."""
    return len(set(run)) > RUN // 4 or len(run[0]) > LONG_TEXT


@lru_cache(maxsize=8)
def runs_handed_out(files: CheckFiles) -> dict[int, str]:
    """The file of each run."""
    trees = dict(zip((files.label(name) for name, _ in files.sources), files.trees, strict=True))
    for folder in {library_of(path) for path in library_modules(files.trees)}:
        trees |= {
            path.relative_to(folder.parent).as_posix(): ast.parse(path.read_bytes()) for path in folder.rglob("*.py")
        }
    nodes = ((label, node) for label, tree in trees.items() for node in tree.body)
    return {hash(run): label for label, node in nodes for run in _runs(node) if _is_telling(run)}


@lru_cache(maxsize=256)  # the notebook's own statements are the same in every hand-in
def _origin(files: CheckFiles, node: ast.stmt) -> str | None:
    return next(filter(None, map(runs_handed_out(files).get, map(hash, _runs(node)))), None)


def pasted_code(files: CheckFiles, hand_in: HandIn) -> Iterator[str]:
    given = hand_in.outline.functions.keys() - hand_in.outline.entries.keys()
    own = ((each.place, each.node) for each in hand_in.statements if each.node)
    origins = {place: _origin(files, node) for place, node in own if getattr(node, "name", "") not in given}
    if matches := [f"{place} ({origin})" for place, origin in origins.items() if origin]:
        yield f"Code that came with the handout matches the code at {'; '.join(matches[:MOST_NAMED])}."
