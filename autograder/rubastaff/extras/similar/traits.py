"""The traits of one hand-in: small things about it that another may have too, each with the lines that show it."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from rubaengine.core.outline import Outline
from rubaengine.core.results import Failure, State
from rubaengine.core.syntax import comments_in

from ...authoring.statements import statements_in
from ...grader.own_work import Passage, Reader
from .shapes import BLOCKS, Shaper, flat, has_loose_else

MOST_LINES = 600  # of one function; a longer one was pasted by accident
WORDS = 3  # in a row, of a comment or a message


class Kind(StrEnum):
    STRUCTURE = "structure"
    COMMENT = "comment"
    MESSAGE = "message"
    NAME = "name"
    RESULT = "result"
    TEXT = "text"  # all of the code, letter for letter


class Trait(NamedTuple):
    kind: Kind
    what: str


Spot = tuple[int, int]  # a passage, by its place, and a line of it
Traits = dict[Trait, set[Spot]]
Found = Iterator[tuple[Kind, str, Sequence[int]]]


def _temporaries(nodes: Sequence[ast.AST]) -> dict[str, ast.Assign]:
    """Variables that are set once and read once, and so only put a name to a part of an expression."""
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    assignments = (node for node in nodes if isinstance(node, ast.Assign))
    return {
        name.id: node for node in assignments if isinstance(name := node.targets[0], ast.Name) and uses[name.id] == 2
    }


def _roles(nodes: Sequence[ast.AST], shape: Shaper) -> dict[str, str]:
    """A variable is known by how it is first given a value, whatever it is called."""
    roles: dict[str, str] = {}
    for node in sorted((n for n in nodes if isinstance(n, ast.Assign | ast.For)), key=lambda node: node.lineno):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Name):
                roles.setdefault(target.id, f"<{crc32(shape(node).encode()):x}>")
    return roles


def _structure(nodes: Sequence[ast.AST], own: Collection[int], kept: Collection[str]) -> Found:
    """Statements and expressions alone, and each statement with the one above it and the one after it."""
    temporaries = {name: node for name, node in _temporaries(nodes).items() if name not in kept}
    in_place = {name: node.value for name, node in temporaries.items()}
    blanks = {node.id: "_" for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    shape = Shaper(kept, blanks | in_place)
    fine = Shaper(kept, blanks | _roles(nodes, shape) | in_place)

    def counts(node: ast.stmt) -> bool:
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return node.lineno in own and not is_text and node not in temporaries.values()

    for node in nodes:
        is_expression = isinstance(node, ast.Compare | ast.Call | ast.Subscript | ast.BinOp | ast.BoolOp)
        if isinstance(node, ast.stmt | ast.expr) and (counts(node) if isinstance(node, ast.stmt) else is_expression):
            yield from ((Kind.STRUCTURE, each(node), [node.lineno]) for each in (shape, fine) if node.lineno in own)
        for field in BLOCKS if isinstance(node, ast.stmt | ast.ExceptHandler) else ():
            is_loose = field == "orelse" and has_loose_else(node)
            block = [] if is_loose else list(filter(counts, flat(getattr(node, field, ()))))
            for each in block:
                yield Kind.STRUCTURE, f"{shape(node)}: {shape(each)}", [each.lineno]
            for one, other in pairwise(block):
                yield Kind.STRUCTURE, " ".join(sorted((shape(one), shape(other)))), [one.lineno, other.lineno]


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"'|%\w", "", text.casefold()))


def _phrases(kind: Kind, text: str, line: int) -> Found:
    words = words_in(text)[:60]
    for start in range(max(1, len(words) - WORDS + 1)) if words else ():
        yield kind, " ".join(words[start : start + WORDS]), [line]


def _wording(passage: Passage, nodes: Sequence[ast.AST], own: Collection[int], kept: Collection[str]) -> Found:
    for number, comment in comments_in("\n".join(passage.lines)):
        if (line := passage.first + number - 1) in own:
            yield from _phrases(Kind.COMMENT, comment, line)
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in (node for node in nodes if getattr(node, "lineno", 0) in own):
        match node:
            case ast.Constant(str(text)):
                yield from _phrases(Kind.COMMENT if node in docstrings else Kind.MESSAGE, text, node.lineno)
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.arg(name) if name not in kept:
                yield Kind.NAME, name, [node.lineno]


def _found_in(passage: Passage, outline: Outline) -> Found:
    # A parameter of the homework's keeps its meaning in a function of the student's own.
    names = [name for name, entry in outline.entries.items() if entry == passage.name] or {*outline.entries.values()}
    kept = {*outline.functions, "random", *(p for name in names for p in outline.functions.get(name, "").split())}
    own = {number for number, is_given in enumerate(passage.given, passage.first) if not is_given}
    top = passage.statement.node
    nodes = list(ast.walk(top)) if top and len(passage.lines) <= MOST_LINES else []
    yield from _wording(passage, nodes, own, kept)
    with suppress(RecursionError):
        yield from _structure(nodes, own, kept)


def traits_of(passages: Sequence[Passage], outline: Outline, notebook: Collection[Trait] = ()) -> Traits:
    """Without those that the notebook has too."""
    traits: Traits = defaultdict(set)
    for place, passage in enumerate(passages):
        for kind, what, lines in _found_in(passage, outline):
            traits[Trait(kind, what)].update((place, line) for line in lines)
    return {trait: spots for trait, spots in traits.items() if trait not in notebook}


@lru_cache(maxsize=1)
def notebook_traits(reader: Reader) -> frozenset[Trait]:
    """Those of its examples, and the phrases of its text."""
    statements = (statement for source in reader.sources for statement in statements_in(source))
    examples = [Passage("", s.first, s.text.split("\n"), [False] * (s.last - s.first + 1), s) for s in statements]
    text = (line for cell in reader.template["cells"] for line in re.split(r"\n|\. ", cell["source"]))
    phrases = (what for line in text for _, what, _ in _phrases(Kind.COMMENT, line, 0))
    worded = (Trait(kind, what) for what in phrases for kind in (Kind.COMMENT, Kind.MESSAGE))
    return frozenset([*traits_of(examples, reader.outlines[reader.homework]), *worded])


def result_traits(failures: Mapping[str, Failure | None]) -> dict[str, Trait]:
    """By exercise. Checks make a failing case as small as they can, so one fault gives one case."""
    traits = {}
    for name, failure in failures.items():
        if failure and failure.kind != State.NOT_STARTED and failure.paste and not failure.is_unfinished:
            how = failure.kind, failure.mistake, failure.paste, failure.fault.name if failure.fault else failure.result
            traits[name] = Trait(Kind.RESULT, repr([name, *how]))
    return traits
