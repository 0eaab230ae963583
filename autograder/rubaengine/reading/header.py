"""The names and ids at the top of a hand-in."""

import ast

from .answers import HandIn

FIELDS = ("name", "student_id", "partner_name", "partner_id")


def header_of(hand_in: HandIn) -> dict[str, str]:
    """The first value that each field is given, since `name` may be reused further down."""
    values: dict[str, str] = {}
    for statement in hand_in.statements:
        match statement.node:
            case ast.Assign([ast.Name(field)], ast.Constant(str() | int() as value)) if field in FIELDS:
                values.setdefault(field, str(value).strip()[:200])
    return {field: values.get(field, "") for field in FIELDS}
