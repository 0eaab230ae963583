"""Holds what an answer did against what the model answer did."""

from collections.abc import Collection, Iterator, Sequence
from math import isclose, isfinite
from statistics import median
from typing import Any, NamedTuple

from ..core.arrays import without_order
from ..core.calls import Call, Outcome, Stop
from ..core.judging import changed_arguments, fault_failure, got_and_expected, shown
from ..core.outline import Target
from ..core.results import Failure, Wrong
from .lines import EDGE, without_prompts_and_replies, wrong_lines

PRECISION = 1e-9


class Case(NamedTuple):
    args: dict[str, Any]
    result: Any = None
    changed: dict[str, Any] | None = None  # the arguments afterwards, if they are to change
    printed: str = ""
    raises: str = ""
    typed: Sequence[str] = ()  # the replies to input()
    files: dict[str, str] | None = None  # those that it brings
    written: dict[str, str] | None = None  # those that are to be made or changed


class Job(NamedTuple):
    """What is asked of an answer, going by what the model answer does."""

    returns: bool = True
    prints: bool = True
    any_order: bool = False
    near_zero: float = 0.0  # a difference that is only rounding, however small the number; 0 if it gives no floats
    tolerance: float = 0.0  # the instructor's, which also holds for numbers in text that is printed or written
    may_change: Collection[str] = ()  # arguments that an answer is free to change
    target: Target = Target.FUNCTION


def _floats_in(value: Any) -> Iterator[float]:
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats_in(item)
    elif type(value) is float and isfinite(value):
        yield abs(value)


def job_of(cases: Sequence[Case], asked: Job) -> Job:
    """`asked` holds what the instructor has said."""
    floats = list(_floats_in([(case.result, case.changed) for case in cases]))
    usual = median([each for each in floats if each] or [1.0])
    returns, prints = any(c.result is not None for c in cases), any(c.printed.strip() for c in cases)
    near_zero = asked.tolerance * EDGE or (PRECISION * min(1.0, usual) if floats else 0.0)
    return asked._replace(returns=returns, prints=prints or asked.target == Target.SCRIPT, near_zero=near_zero)


def alike(got: Any, expected: Any, near_zero: float = 0.0) -> bool:
    """Equal, but for rounding. True is not 1, and a tuple is not a list."""
    kinds = {type(got), type(expected)}
    if kinds <= {int, float}:
        if got == expected or (got != got and expected != expected):
            return True
        rounded = float in kinds and near_zero > 0 and abs(got) < 1e308 and abs(expected) < 1e308
        return rounded and isclose(got, expected, rel_tol=PRECISION, abs_tol=near_zero)
    if kinds in ({list}, {tuple}):
        return len(got) == len(expected) and all(alike(a, b, near_zero) for a, b in zip(got, expected, strict=True))
    if kinds == {dict}:
        return got.keys() == expected.keys() and all(alike(got[key], expected[key], near_zero) for key in expected)
    return (len(kinds) == 1 or kinds == {set, frozenset}) and bool(got == expected)


def _in_any_order(got: Any, expected: Any, near_zero: float) -> bool:
    got, expected = without_order(got), without_order(expected)
    if not (isinstance(expected, list | tuple) and type(got) is type(expected) and len(got) == len(expected)):
        return alike(got, expected, near_zero)
    left = list(expected)
    for item in got:
        if (place := next((n for n, other in enumerate(left) if alike(item, other, near_zero)), None)) is None:
            return False
        del left[place]
    return True


def _in_its_order(got: Any, expected: Any) -> Any:
    """Where any order passes, the right items as near to this one as they go."""
    if not (isinstance(got, list | tuple) and isinstance(expected, list | tuple)):
        return expected
    places = {repr(item): n for n, item in enumerate(got)}
    return type(expected)(sorted(expected, key=lambda item: places.get(repr(item), len(got))))


def _not_raised(name: str, raises: str, outcome: Outcome) -> Failure | None:
    fault = outcome.fault
    if fault and raises in fault.bases:
        return None
    if fault and (fault.kind != Stop.ERROR or fault.denied or fault.name == "NotImplementedError"):
        return fault_failure(name, fault)
    instead = fault_failure(name, fault).facts if fault else ()
    got = ("Raised", f"{fault.name}: {fault.message}".rstrip(": ")) if fault else ("Came back", shown(outcome.result))
    return Failure("not raised", f"{name} must raise {raises} here.", (got, *instead))


def _wrong_files(name: str, job: Job, case: Case, outcome: Outcome) -> Failure | None:
    written = outcome.files or {}
    for file, text in ((case.files or {}) | (case.written or {})).items():
        if (got := written.get(file, (case.files or {}).get(file))) is None:
            others = (("It wrote", ", ".join(written)),) if written else ()
            return Failure(Wrong.FILE, f"{name} did not write a file called {file}.", others)
        if facts := wrong_lines(f"{file} holds", got, text, job.tolerance):
            return Failure(Wrong.FILE, f"{name} did not leave the expected lines in {file}.", facts)
    return None


def compared(name: str, job: Job, case: Case, outcome: Outcome) -> Failure | None:
    if case.raises:
        return _not_raised(name, case.raises, outcome)
    if outcome.fault and not (job.target == Target.SCRIPT and outcome.fault.kind == Stop.EXIT):
        return fault_failure(name, outcome.fault)
    if job.returns and not (_in_any_order if job.any_order else alike)(outcome.result, case.result, job.near_zero):
        expected = shown(case.result) + (", in any order" if job.any_order else "")
        expected += f", to within {job.tolerance:g}" if job.tolerance else ""
        values = outcome.result, _in_its_order(outcome.result, case.result) if job.any_order else case.result
        if job.target == Target.VARIABLE:
            facts = ((f"{name} is", shown(outcome.result)), ("Expected", expected))
            summary = f"With these values, your cell does not give {name} the right value."
            return Failure(Wrong.RESULT, summary, facts, values=values)
        summary = f"{name} did not return the right result."
        if alike(without_order(outcome.result), without_order(case.result), job.near_zero):
            summary += " The values are right: look at the index, and at the order of the columns."
        return Failure(Wrong.RESULT, summary, got_and_expected(shown(outcome.result), expected), values=values)
    printed, doubtful = without_prompts_and_replies(outcome, case.typed)
    if job.prints and (lines := wrong_lines("Printed", printed, case.printed, job.tolerance, doubtful)):
        return Failure(
            Wrong.PRINTED, f"{name} did not print the expected lines.", lines, values=(printed, case.printed)
        )
    for key, after in (case.changed or {}).items():
        if key not in job.may_change and not alike(outcome.args.get(key), after, job.near_zero):
            facts = (f"{key} afterwards", shown(outcome.args.get(key))), ("Expected", shown(after))
            summary = f"{name} must change {key} itself, and in just this way."
            return Failure(Wrong.IN_PLACE, summary, facts, values=(outcome.args.get(key), after))
    free = {*(case.changed or {}), *job.may_change}
    kept = {
        key: value for key, value in case.args.items() if key not in free and not alike(outcome.args.get(key), value)
    }
    return _wrong_files(name, job, case, outcome) or changed_arguments(name, Call(kept), outcome)
