"""What can be told from a definition's syntax."""

import ast
import hashlib
import io
import tokenize
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from .plain import MOST_BITS

BLOCKS = "body", "handlers", "orelse", "finalbody"


def _is_filler(node: object) -> bool:
    """A docstring, `pass`, `...`, a bare `return` or the stub's `raise`."""
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Call(ast.Name("NotImplementedError")) | ast.Name("NotImplementedError")):
            return True
    return False


def is_empty(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    return all(map(_is_filler, definition.body))


def _counts(node: object, without: Collection[str]) -> bool:
    return not _is_filler(node) and not (isinstance(node, ast.FunctionDef) and node.name in without)


def length(node: ast.AST, without: Collection[str]) -> int:
    """How many statements it holds, at any depth."""
    inside = (statement for block in BLOCKS for statement in getattr(node, block, ()))
    return sum(1 + length(statement, without) for statement in inside if _counts(statement, without))


def _shape(node: object, without: Collection[str]) -> object:
    """The same on every Python version, which ast.dump is not."""
    if isinstance(node, list):
        return [_shape(item, without) for item in node if _counts(item, without)]
    if isinstance(node, ast.AST):
        fields = [(name, _shape(v, without)) for name, v in ast.iter_fields(node) if name not in ("ctx", "kind")]
        return type(node).__name__, [field for field in fields if field[1] not in (None, [])]
    return hex(node) if isinstance(node, int) and node.bit_length() > MOST_BITS else node


def whole_key(statement: ast.stmt) -> str:
    """A digest of all of it, blind to comments, docstrings and layout."""
    return _key(ascii(_shape(statement, ())))


@lru_cache(maxsize=16)
def fingerprint(definition: ast.FunctionDef | ast.ClassDef, without: frozenset[str] = frozenset()) -> str:
    """Blind to comments, docstrings, layout, the def line, and the nested functions named in `without`."""
    digest = hashlib.sha256(ascii(_shape(definition.body, without)).encode()).hexdigest()[:16]
    return f"{length(definition, without)} {digest}"


def statements_within(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Far quicker than ast.walk, which also visits every expression."""
    for block in BLOCKS:
        for statement in getattr(node, block, ()):
            yield statement
            yield from statements_within(statement)


def functions_in(node: ast.AST) -> Iterator[ast.FunctionDef]:
    return (each for each in statements_within(node) if isinstance(each, ast.FunctionDef))


def nodes_within(node: ast.AST) -> list[ast.AST]:
    """As ast.walk gives them, but for operators and the like, in a third of the time."""
    nodes = [node]
    for each in nodes:
        for field in each._fields:
            if type(value := getattr(each, field, None)) is list:
                nodes += [child for child in value if isinstance(child, ast.AST)]
            elif isinstance(value, ast.AST) and value._fields:
                nodes.append(value)
    return nodes


def nested(definition: ast.FunctionDef, name: str) -> ast.FunctionDef | None:
    """The last function of this name defined inside another."""
    return {inner.name: inner for inner in functions_in(definition)}.get(name)


def outside_names(definition: ast.AST) -> set[str]:
    """The names that the function uses without having its own."""
    nodes = nodes_within(definition)
    names = [(node.id, isinstance(node.ctx, ast.Load)) for node in nodes if isinstance(node, ast.Name)]
    own = {name for name, loaded in names if not loaded} | {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return {name for name, _ in names} - own


def names_reached(definition: ast.FunctionDef, inner: str) -> set[str]:
    """The names in a nested function, and in each statement round it that has to do with a variable which it reads."""

    def names_in(node: ast.AST) -> set[str]:
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

    function = nested(definition, inner) or definition
    outer = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    outer |= {each.name for each in functions_in(definition)} - {inner}
    reached = outside_names(function)
    for _ in definition.body:  # enough rounds for any chain
        for node in definition.body:
            if node is not function and reached & outer & {*names_in(node), getattr(node, "name", "")}:
                reached |= names_in(node)
    return reached


def parameter_names(definition: ast.FunctionDef) -> str:
    return " ".join(parameter.arg for parameter in definition.args.args)


def written_signature(definition: ast.FunctionDef) -> str:
    """The parameters as written, without annotations."""
    arguments = ast.parse(f"def f({ast.unparse(definition.args)}): pass").body[0].args  # type: ignore[attr-defined]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"({ast.unparse(arguments)})"


def statement_keys(node: ast.AST, above: str = "") -> Iterator[tuple[ast.stmt, str]]:
    """Each statement inside, with a digest of its first line and of those that it stands under."""
    for block in BLOCKS:
        for inner in getattr(node, block, ()):
            first = {name: value for name, value in ast.iter_fields(inner) if name not in BLOCKS}
            shape = ascii([above, block, type(inner).__name__, [*filter(None, _shape(list(first.values()), ()))]])  # type: ignore[call-overload]
            key = _key(shape)
            if isinstance(inner, ast.stmt) and not (isinstance(inner, ast.Expr) and _is_filler(inner)):
                yield inner, key
            yield from statement_keys(inner, key)


def comments_in(source: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its line."""
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT and "YOUR CODE HERE" not in token.string:
                yield token.start[0], token.string.strip()


def comment_keys(source: str) -> Iterator[str]:
    return (_key(comment) for _, comment in comments_in(source))


def _key(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:8]
