"""A simple exercise: its cases and their right results are data, which the model answer gave."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ..core.calls import Call, Outcome
from ..core.exercise import Exercise, Part, Passed, hidden_part, part
from ..core.judging import NoAnswer, fault_failure, shown
from ..core.results import Failure, Finding, Mistake, Runner, Wrong
from ..running.wire import decode, encode
from .comparing import Case, alike, compared, job_of, lines_of
from .mistakes import first_true

MISTAKES = {
    "remembers": Mistake(
        "The same call gives another result each time, so something is left over from earlier calls.",
        "Is every list, dictionary and total made afresh, inside the function?",
    ),
}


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


def _mistake(case: Case, finding: Finding) -> str | None:
    call, outcome, failure = finding
    prints_it = lines_of(outcome.printed)[-1:] == [str(case.result)]
    return first_true(
        ("rebinds-list", failure.kind == Wrong.IN_PLACE and outcome.args == call.args),
        (
            "returns-not-prints",
            failure.kind == Wrong.PRINTED and not outcome.printed and isinstance(outcome.result, str),
        ),
        ("prints-not-returns", failure.kind == Wrong.RESULT and outcome.result is None and prints_it),
    )


def _differs_the_second_time(call: Call, run: Runner) -> bool:
    first, second = run([call, call])
    return not (first.fault or second.fault or alike([first.result, first.printed], [second.result, second.printed]))


def _calls(cases: Sequence[Case], steps: int, passed: Passed = frozenset()) -> list[Call]:
    return [Call(case.args, steps=steps) for case in cases]


def exercise_from(frozen: Frozen) -> tuple[Exercise, Part]:
    """The exercise, and its hidden part."""
    name, cases, count = frozen.name, [*frozen.public, *frozen.hidden], len(frozen.parts)
    known = {repr(case.args): case for case in cases}
    # Only the public cases decide what the job is, so that students and the grader agree.
    job = job_of(frozen.public, frozen.any_order)

    def judge(call: Call, outcome: Outcome) -> Failure | None:
        case = known.get(repr(call.args)) or next((case for case in cases if alike(case.args, call.args)), None)
        if case:
            return compared(name, job, case, outcome)
        if outcome.fault:
            return fault_failure(name, outcome.fault)
        raise NoAnswer

    def smaller(call: Call) -> Iterator[Call]:
        by_size = sorted(frozen.public, key=lambda case: size(case.args))
        return (other for other in _calls(by_size, frozen.steps) if size(other.args) < size(call.args))

    def diagnose(finding: Finding, run: Runner) -> str | None:
        probes = _calls([known[repr(finding.call.args)], frozen.public[-1]], frozen.steps)
        if any(_differs_the_second_time(probe, run) for probe in probes):
            return "remembers"
        return _mistake(known[repr(finding.call.args)], finding)

    def illustrated(call: Call, failure: Failure) -> Failure:
        arguments = ", ".join(shown(value, 600) for value in call.args.values())
        return failure._replace(facts=(("The call", f"{name}({arguments})"), *failure.facts))

    titles = {each: "the right results" if count == 1 else each for each in frozen.parts}
    exercise = Exercise(
        name=name,
        signature=frozen.signature,
        prints=job.prints,
        returns=job.returns and all(case.result is not None for case in frozen.public if not case.raises),
        parts=tuple(
            part(each, titles[each], partial(_calls, frozen.public[n::count] or frozen.public, frozen.steps))
            for n, each in enumerate(frozen.parts)
        ),
        smaller=smaller,
        judge=judge,
        judges_faults=True,
        diagnose=diagnose,
        mistakes=MISTAKES,
        illustrated=illustrated,
    )
    return exercise, hidden_part(partial(_calls, frozen.hidden or frozen.public, frozen.steps))


def frozen_text(frozen: Frozen) -> str:
    return encode(frozen).decode()


def frozen_from(text: str) -> Frozen:
    frozen = Frozen(*decode(text.encode()))
    return frozen._replace(public=[*map(Case._make, frozen.public)], hidden=[*map(Case._make, frozen.hidden)])


@lru_cache(maxsize=64)
def exercise_in(text: str) -> tuple[Exercise, Part]:
    return exercise_from(frozen_from(text))
