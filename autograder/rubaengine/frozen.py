"""A simple exercise: its cases and their right results are data, which the model answer gave."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import isclose
from typing import Any, NamedTuple

from .calls.records import Call, Outcome, Stop
from .exercise import Exercise, Part, Passed, hidden_part, part
from .judging import NoAnswer, changed_arguments, fault_failure, first_difference, got_and_expected, shown
from .mistakes import first_true
from .results import Failure, Finding


class Case(NamedTuple):
    args: dict[str, Any]
    result: Any = None
    changed: dict[str, Any] | None = None  # the arguments afterwards, if they are to change
    printed: str = ""
    raises: str = ""


class Frozen(NamedTuple):
    name: str
    signature: str
    parts: tuple[str, ...]  # the public cases are shared out among these
    any_order: bool
    steps: int
    public: list[Case]  # the instructor's examples first, and then from the smallest up
    hidden: list[Case]


def size(value: Any) -> tuple[int, int]:
    """Fewer things, and then smaller numbers and shorter texts, are easier to follow by hand."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        sizes = [size(item) for item in value]
        return 1 + sum(things for things, _ in sizes), sum(bulk for _, bulk in sizes)
    if isinstance(value, str):
        return 1 + len(value), 0
    return 1, 2 * abs(value) + (value < 0) if isinstance(value, int) else len(repr(value))


def alike(got: Any, expected: Any) -> bool:
    """Equal, but for rounding. True is not 1, and a tuple is not a list."""
    if type(expected) is float and type(got) in (int, float):
        both_nan = got != got and expected != expected
        return both_nan or (abs(got) < 1e308 and isclose(got, expected, rel_tol=1e-9, abs_tol=1e-9)) or got == expected
    if type(expected) is int or type(got) is not type(expected):
        return {type(got), type(expected)} in ({int}, {int, float}, {set, frozenset}) and bool(got == expected)
    if isinstance(expected, list | tuple):
        return len(got) == len(expected) and all(map(alike, got, expected))
    if isinstance(expected, dict):
        return got.keys() == expected.keys() and all(alike(got[key], expected[key]) for key in expected)
    return bool(got == expected)


def _in_any_order(got: Any, expected: Any) -> bool:
    if not (isinstance(expected, list | tuple) and type(got) is type(expected) and len(got) == len(expected)):
        return alike(got, expected)
    left = list(expected)
    for item in got:
        if (place := next((n for n, other in enumerate(left) if alike(item, other)), None)) is None:
            return False
        del left[place]
    return True


def lines_of(printed: str) -> list[str]:
    return [line.rstrip() for line in printed.rstrip().splitlines()]


def _wrong_lines(name: str, lines: list[str], expected: list[str]) -> Failure:
    facts = [("Printed", "\n".join(lines[:12]) or "nothing"), ("Expected", "\n".join(expected[:12]) or "nothing")]
    differing = [pair for pair in zip(lines, expected, strict=False) if pair[0] != pair[1]]
    facts += [("First difference", first_difference(*pair)) for pair in differing[:1]]
    return Failure("printed", f"{name} did not print the expected lines.", tuple(facts))


def compared(name: str, case: Case, outcome: Outcome, any_order: bool, prints: bool, returns: bool) -> Failure | None:
    fault = outcome.fault
    if fault and not (fault.kind == Stop.ERROR and fault.name == case.raises):
        return fault_failure(name, fault)
    if case.raises:
        facts = got_and_expected(shown(outcome.result), f"raise {case.raises}(...)")
        return None if fault else Failure("no error", f"{name} must raise {case.raises} here.", facts)
    if returns and not (_in_any_order if any_order else alike)(outcome.result, case.result):
        facts = got_and_expected(shown(outcome.result), shown(case.result) + ", in any order" * any_order)
        return Failure("wrong", f"{name} did not return the right result.", facts)
    if prints and lines_of(outcome.printed) != lines_of(case.printed):
        return _wrong_lines(name, lines_of(outcome.printed), lines_of(case.printed))
    for key, after in (case.changed or {}).items():
        if not alike(outcome.args.get(key), after):
            facts = (f"{key} afterwards", shown(outcome.args.get(key))), ("Expected", shown(after))
            return Failure("in place", f"{name} must change {key} itself, and in just this way.", facts)
    kept = {key: value for key, value in case.args.items() if key not in (case.changed or {})}
    return changed_arguments(name, Call(kept), outcome)


def _mistake(case: Case, finding: Finding) -> str | None:
    call, outcome, failure = finding
    prints_it = lines_of(outcome.printed)[-1:] == [str(case.result)]
    return first_true(
        ("rebinds-list", failure.kind == "in place" and outcome.args == call.args),
        ("returns-not-prints", failure.kind == "printed" and not outcome.printed and isinstance(outcome.result, str)),
        ("prints-not-returns", failure.kind == "wrong" and outcome.result is None and prints_it),
    )


def _calls(cases: Sequence[Case], steps: int, passed: Passed = frozenset()) -> list[Call]:
    return [Call(case.args, steps=steps) for case in cases]


def exercise_from(frozen: Frozen) -> tuple[Exercise, Part]:
    """The exercise, and its hidden part."""
    name, cases, count = frozen.name, [*frozen.public, *frozen.hidden], len(frozen.parts)
    known = {repr(case.args): case for case in cases}
    # Only the public cases decide what the job is, so that students and the grader agree.
    prints = any(case.printed.strip() for case in frozen.public)
    returns = any(case.result is not None for case in frozen.public)

    def judge(call: Call, outcome: Outcome) -> Failure | None:
        case = known.get(repr(call.args)) or next((case for case in cases if alike(case.args, call.args)), None)
        if case:
            return compared(name, case, outcome, frozen.any_order, prints, returns)
        if outcome.fault:
            return fault_failure(name, outcome.fault)
        raise NoAnswer

    def smaller(call: Call) -> Iterator[Call]:
        by_size = sorted(frozen.public, key=lambda case: size(case.args))
        return (other for other in _calls(by_size, frozen.steps) if size(other.args) < size(call.args))

    def illustrated(call: Call, failure: Failure) -> Failure:
        arguments = ", ".join(shown(value, 600) for value in call.args.values())
        return failure._replace(facts=(("The call", f"{name}({arguments})"), *failure.facts))

    titles = {each: "the right results" if count == 1 else each for each in frozen.parts}
    exercise = Exercise(
        name=name,
        signature=frozen.signature,
        prints=prints,
        returns=returns and all(case.result is not None for case in frozen.public if not case.raises),
        parts=tuple(
            part(each, titles[each], partial(_calls, frozen.public[n::count] or frozen.public, frozen.steps))
            for n, each in enumerate(frozen.parts)
        ),
        smaller=smaller,
        judge=judge,
        judges_faults=True,
        diagnose=lambda finding, run: _mistake(known[repr(finding.call.args)], finding),
        illustrated=illustrated,
    )
    return exercise, hidden_part(partial(_calls, frozen.hidden or frozen.public, frozen.steps))
