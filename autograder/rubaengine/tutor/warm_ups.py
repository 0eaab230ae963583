"""A warm-up is a frozen exercise, so checks, hints and slow motion need nothing more for it."""

import ast
import re
from dataclasses import replace
from typing import Any

from ..checking.checks import Checks
from ..checking.comparing import Case, Job
from ..checking.frozen import Frozen, exercise_from
from ..core.calls import Call
from ..core.lessons import WarmUp
from ..core.results import Failure


def _not_recursive(definition: ast.FunctionDef) -> Failure | None:
    if any(isinstance(node, ast.Name) and node.id == definition.name for node in ast.walk(definition)):
        return None
    hint = "See to one item, and leave the rest to another call of this same function."
    return Failure("not recursive", f"{definition.name} never calls itself, and that is what it is for.", hint=hint)


def with_warm_up(checks: Checks, name: str, warm_up: WarmUp) -> Checks:
    """Checks in which it is an exercise like any other."""
    parameters = re.findall(r"\w+", warm_up.signature)

    def case(*values: Any) -> Case:
        *given, wanted = values
        arguments = dict(zip(parameters, given, strict=True))
        return Case(arguments, None, wanted) if warm_up.changes else Case(arguments, wanted)

    cases = [case(*values) for values in warm_up.cases]
    exercise, _ = exercise_from(
        Frozen(name, warm_up.signature, ("cases",), Job(any_order=warm_up.any_order), 20_000, cases, [])
    )
    illustrated = exercise.illustrated

    def asking(call: Call, failure: Failure) -> Failure:
        return illustrated(call, failure if failure.advice else failure._replace(hint=warm_up.question))

    exercise = replace(exercise, guides={"cases": warm_up.guide}, illustrated=asking)
    exercise = replace(exercise, forbidden=_not_recursive) if warm_up.recursive else exercise
    outline = checks.outline._replace(entries=checks.outline.entries | {name: name})
    return checks._replace(outline=outline, exercises={**checks.exercises, name: exercise})
