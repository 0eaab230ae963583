"""The shape of a piece of code: what is left when its names, its texts and its choice of spelling are gone."""

import ast
import builtins
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

BLOCKS = "body", "orelse", "handlers", "finalbody"
TEXT = "text"
_JUMPS = ast.Return | ast.Continue | ast.Break | ast.Raise
# Each comparison as one of a few: its name, whether the sides change places, and whether it is negated.
_COMPARISONS: dict[type, tuple[str, bool, bool]] = {
    ast.Gt: ("Lt", True, False),
    ast.GtE: ("Lt", False, True),
    ast.LtE: ("Lt", True, True),
    ast.NotEq: ("Eq", False, True),
    ast.NotIn: ("In", False, True),
    ast.Is: ("Eq", False, False),
    ast.IsNot: ("Eq", False, True),
}


def _negated(shape: str) -> str:
    return shape.removeprefix("not ") if shape.startswith("not ") else f"not {shape}"


def _clauses(test: ast.expr, operator: type) -> Iterator[ast.expr]:
    match test:
        case ast.BoolOp(own, values) if type(own) is operator:
            yield from (clause for value in values for clause in _clauses(value, operator))
        case ast.Compare(left, operators, rest) if operator is ast.And and rest[1:]:
            pairs = zip(pairwise([left, *rest]), operators, strict=True)
            yield from (ast.Compare(one, [each], [other]) for (one, other), each in pairs)
        case _:
            yield test


def flat(block: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """An elif is one more statement, and so is what stands under an else that a return makes needless."""
    for node in block:
        yield node
        if has_loose_else(node):
            yield from flat(getattr(node, "orelse", ()))


def has_loose_else(node: ast.AST) -> bool:
    if not isinstance(node, ast.If):
        return False
    return isinstance(node.body[-1], _JUMPS) or [type(each) for each in node.orelse] == [ast.If]


class Shaper:
    def __init__(self, kept: Collection[str], stand_ins: Mapping[str, ast.expr | str]) -> None:
        """The names in `kept` are the homework's own. Any other becomes its stand-in, or else a blank."""
        self.kept, self.stand_ins = kept, stand_ins
        self._known: dict[ast.AST, str] = {}

    def __call__(self, node: ast.AST) -> str:
        """Of a statement, only its head."""
        if node not in self._known:
            self._known[node] = "_"  # for a name that stands for itself
            self._known[node] = self._shape(node)
        return self._known[node]

    def _either_way(self, operator: str, *parts: ast.expr) -> str:
        return f"{operator}({','.join(sorted(map(self, parts)))})"

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        match left, operator, right:
            case (ast.Call(ast.Name("len"), [whole]), _, ast.Constant(0)) | (whole, _, ast.List([])):
                return _negated(self(whole)) if isinstance(operator, ast.Eq) else self(whole)
            case _, ast.Eq(), ast.Constant(bool(truth)):
                return self(left) if truth else _negated(self(left))
        name, is_swapped, is_negated = _COMPARISONS.get(type(operator), (type(operator).__name__, False, False))
        left, right = (right, left) if is_swapped else (left, right)
        shape = self._either_way(name, left, right) if name == "Eq" else f"{name}({self(left)},{self(right)})"
        return _negated(shape) if is_negated else shape

    def _name(self, name: str) -> str:
        if name in self.kept or (name in vars(builtins) and name not in self.stand_ins):
            return name
        stand_in = self.stand_ins.get(name, "_")
        return stand_in if isinstance(stand_in, str) else self(stand_in)

    def _shape(self, node: ast.AST) -> str:
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(str()) | ast.JoinedStr():
                return TEXT
            case ast.Constant(value):
                return f"{value!r:.20}" if not isinstance(value, int) or abs(value) < 10**9 else "huge"
            case ast.UnaryOp(ast.Not(), operand):
                return _negated(self(operand))
            case ast.Compare(left, [operator], [right]):
                return self._comparison(left, operator, right)
            case ast.BoolOp(ast.Or()):
                return self._either_way("Or", *_clauses(node, ast.Or))
            case ast.BoolOp() | ast.Compare():
                return self._either_way("And", *_clauses(node, ast.And))
            case ast.BinOp(left, ast.Add() | ast.Mult() as operator, right):
                is_text = TEXT in (self(left), self(right))
                return TEXT if is_text else self._either_way(type(operator).__name__, left, right)
            case ast.AugAssign(target, operator, value):
                return self(ast.Assign([target], ast.BinOp(target, operator, value)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as target, "append"), [item])):
                return self(ast.Assign([target], ast.BinOp(target, ast.Add(), ast.List([item]))))
            case ast.Call(ast.Name("range") as function, [ast.Constant(0), end]):
                return self(ast.Call(function, [end], []))
            case ast.Call(ast.Name("print")):
                return "print"
            case ast.Call(ast.Name(name), arguments) if name not in self.kept and name not in vars(builtins):
                return self._either_way("own", *arguments)
            case ast.FunctionDef(_, arguments):
                return self._either_way("def", *(ast.Name(each.arg) for each in arguments.args))
            case ast.If(test):  # its branches may have changed places
                return f"If({self(test).removeprefix('not ')})"
            case ast.Attribute(value, member):
                return f"{self(value)}.{member}"
        inside = (
            each
            for field, value in ast.iter_fields(node)
            if isinstance(node, ast.expr) or field not in BLOCKS
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, ast.AST) and not isinstance(each, ast.expr_context)
        )
        return f"{type(node).__name__}({','.join(map(self, inside))})"
