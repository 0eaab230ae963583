"""Mistakes that look alike in every exercise, and the testing of guesses."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence

from rubamazzetto.calls.records import Call, Fault, Outcome

from ..results import Finding, Runner

Guess = tuple[str, Callable[[Call, Outcome], object]]  # a mistake, and whether an outcome is what it would give

RETURN_NOTHING = ("showTable", "deal")


def first_fit(guesses: Iterable[Guess], calls: Sequence[Call], run: Runner) -> str | None:
    """The mistake that predicts the outcome of every one of these calls, if just one does."""
    trials = []
    for call, outcome in zip(calls, run(calls), strict=True):
        if outcome.fault:
            return None
        trials.append((call, outcome))
    fitting = {mistake for mistake, predicts in guesses if all(predicts(*trial) for trial in trials)}
    return fitting.pop() if len(fitting) == 1 else None


def first_true(*tests: tuple[str, object]) -> str | None:
    return next((mistake for mistake, holds in tests if holds), None)


def runaway(fault: Fault) -> str | None:
    if fault.kind == "memory":
        return None
    return {"steps": None if fault.in_helper else "endless-loop", "recursion": "endless-recursion"}.get(fault.kind)


def _error(fault: Fault) -> str | None:
    name, message = fault.name, fault.message
    return first_true(
        ("unknown-name", name in ("NameError", "UnboundLocalError")),
        ("none-as-value", name in ("TypeError", "AttributeError") and "NoneType" in message),
        ("index-past-end", name == "IndexError" and "empty" not in message),
        ("missing-stash", name == "KeyError" and message.isdigit() and re.search(r"\bP(\[|\.pop)", fault.source)),
        ("value-vs-card", name == "TypeError" and "'tuple'" in message and "'int'" in message),
        ("card-as-index", name == "TypeError" and "slices, not tuple" in message),
        (
            "text-as-number",
            name == "TypeError" and re.search(r"\bstr\b.*\bint\b|\bint\b.*\bstr\b|slices, not str", message),
        ),
    )


def _looks_like_a_result(printed: str) -> bool:
    try:
        return isinstance(ast.literal_eval(printed.strip().splitlines()[-1][:2000]), int | list | tuple)
    except (ValueError, SyntaxError, IndexError, TypeError, MemoryError, RecursionError):
        return False


def any_exercise(name: str, finding: Finding) -> str | None:
    outcome, kind = finding.outcome, finding.failure.kind
    if kind == "error" and outcome.fault:
        return _error(outcome.fault)
    if kind == "changed":
        return "changes-argument"
    if outcome.result is None and not outcome.fault and name not in (*RETURN_NOTHING, "helper", "play"):
        return "prints-not-returns" if _looks_like_a_result(outcome.printed) else "no-return"
    return None
