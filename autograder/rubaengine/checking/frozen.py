"""A simple exercise: its cases and their right results are data, which the model answer gave."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from ..core.arrays import libraries_in
from ..core.calls import BY_PLACE, CELL, STEPS, Call, Outcome
from ..core.exercise import Cases, Exercise, Part, hidden_part, part
from ..core.judging import NoAnswer, fault_failure, shown
from ..core.outline import Target
from ..core.results import Fact, Failure, Finding, Mistake, Runner, Wrong
from ..running.wire import decode, encode
from .comparing import Case, Job, alike, compared, job_of
from .lines import lines_of
from .mistakes import first_true
from .naming.nearness import leaves
from .steps import actions_with_a_value, compared_steps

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
    asked: Job  # what the instructor has said of it
    steps: int
    public: list[Case]  # the instructor's examples first, and then from the smallest up
    hidden: list[Case]
    forbidden: Sequence[str] = ()
    any_names: bool = False
    beside: Sequence[str] | None = None  # if each call is to have a folder of its own: the files to copy into it

    @property
    def scene(self) -> str:
        scenes = {Target.CLASS: STEPS, Target.SCRIPT: CELL, Target.VARIABLE: CELL}
        return scenes.get(self.asked.target, BY_PLACE if self.any_names else "")

    @property
    def job(self) -> Job:
        """Only the public cases decide it, so that students and the grader agree."""
        return job_of(self.public, self.asked)

    def call(self, case: Case) -> Call:
        files = None if self.beside is None else {**dict.fromkeys(self.beside), **(case.files or {})}
        call = Call(case.args, tuple(case.typed), steps=self.steps, scene=self.scene, files=files)
        return call._replace(has_arrays=bool(libraries_in(case.args)))

    def judge(self) -> Callable[[Case, Outcome], Failure | None]:
        if self.asked.target == Target.CLASS:
            return partial(compared_steps, self.name, self.job, actions_with_a_value(self.public))
        return partial(compared, self.name, self.job)


def inputs_of(call: Call) -> list[Any]:
    return [
        call.args,
        list(call.replies),
        {name: text for name, text in (call.files or {}).items() if text is not None},
    ]


def _shown_case(frozen: Frozen, call: Call) -> Iterator[Fact]:
    arguments, typed, files = inputs_of(call)
    if frozen.asked.target == Target.FUNCTION:
        yield "The call", f"{frozen.name}({', '.join(shown(value, 600) for value in arguments.values())})"
    elif frozen.asked.target == Target.VARIABLE:
        yield "Given", "\n".join(f"{name} = {shown(value, 600)}" for name, value in arguments.items())
    if typed:
        yield "Typed", "\n".join(reply or "(just Enter)" for reply in typed)
    yield from ((name, text.rstrip()[:1000] or "(an empty file)") for name, text in files.items())


def size(value: Any) -> tuple[int, int]:
    """Fewer things, and then smaller numbers and shorter texts, are easier to follow by hand."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        sizes = [size(item) for item in value]
        return 1 + sum(things for things, _ in sizes), sum(bulk for _, bulk in sizes)
    if isinstance(value, str):
        return 1 + len(value), int(value[:9]) if value.isdecimal() else 0  # a number that is typed
    return 1, 2 * abs(value) + (value < 0) if isinstance(value, int) else len(repr(value))


def _oddness(case: Case) -> int:
    """An empty list teaches less than one item does, and that less than two. So does an empty result."""
    rows = [each for each in case.args.values() if isinstance(each, list | tuple | str | dict | set)]
    is_for_nothing = case.result in ([], (), "", {})
    return max([2 * (2 - len(row)) for row in rows] + [is_for_nothing])


def _plainness(case: Case) -> tuple[int, ...]:
    """Of two that are as long, the one whose values differ is the easier to follow."""
    things, bulk = size([case.args, case.typed, case.files or {}])
    return _oddness(case), things, -len(set(map(repr, leaves(case.args)))), bulk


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


def exercise_from(frozen: Frozen) -> tuple[Exercise, Part]:
    """The exercise, and its hidden part."""
    name, count, job, compare = frozen.name, len(frozen.parts), frozen.job, frozen.judge()
    public, hidden = ([frozen.call(case) for case in cases] for cases in (frozen.public, frozen.hidden))
    cases = list(zip(map(inputs_of, (*public, *hidden)), (*frozen.public, *frozen.hidden), strict=True))
    known = {repr(inputs): case for inputs, case in cases}

    def case_of(call: Call) -> Case | None:
        return known.get(repr(inputs_of(call))) or next((c for each, c in cases if alike(each, inputs_of(call))), None)

    def judge(call: Call, outcome: Outcome) -> Failure | None:
        if case := case_of(call):
            return compare(case, outcome)
        if outcome.fault:
            return fault_failure(name, outcome.fault)
        raise NoAnswer

    @cache
    def plainest() -> list[tuple[tuple[int, ...], Call]]:
        return sorted(zip(map(_plainness, frozen.public), public, strict=True), key=itemgetter(0))

    def smaller(call: Call) -> Iterator[Call]:
        most = _plainness(case_of(call) or Case(call.args))
        return (other for own, other in plainest() if own < most)

    def diagnose(finding: Finding, run: Runner) -> str | None:
        if any(_differs_the_second_time(probe, run) for probe in (finding.call, public[-1])):
            return "remembers"
        case = case_of(finding.call)
        return _mistake(case, finding) if case and job.target == Target.FUNCTION else None

    def illustrated(call: Call, failure: Failure) -> Failure:
        return failure._replace(facts=(*_shown_case(frozen, call), *failure.facts))

    def always(calls: list[Call]) -> Cases:
        return lambda passed: calls

    def share(n: int) -> list[Call]:
        pairs = list(zip(frozen.public, public, strict=True))
        return [call for _, call in sorted(pairs[n::count] or pairs, key=lambda pair: _oddness(pair[0]))]

    titles = {each: "the right results" if count == 1 else each for each in frozen.parts}
    has_results = job.returns and all(case.result is not None for case in frozen.public if not case.raises)
    exercise = Exercise(
        name=name,
        signature=frozen.signature if job.target == Target.FUNCTION else "",
        any_names=frozen.any_names,
        prints=job.prints or job.target != Target.FUNCTION or any(case.typed for case in frozen.public),
        returns=has_results and job.target == Target.FUNCTION,
        parts=tuple(part(each, titles[each], always(share(n))) for n, each in enumerate(frozen.parts)),
        smaller=smaller,
        scene=frozen.scene,
        judge=judge,
        judges_faults=True,
        forbidden_names=frozen.forbidden,
        diagnose=diagnose,
        mistakes=MISTAKES,
        illustrated=illustrated,
    )
    return exercise, hidden_part(always(hidden or public))


def frozen_text(frozen: Frozen) -> str:
    return encode(frozen).decode()


def frozen_from(text: str) -> Frozen:
    frozen = Frozen(*decode(text.encode()))
    public, hidden = ([*map(Case._make, cases)] for cases in (frozen.public, frozen.hidden))
    asked = Job(*frozen.asked)
    return frozen._replace(asked=asked._replace(target=Target(asked.target)), public=public, hidden=hidden)


@lru_cache(maxsize=64)
def exercise_in(text: str) -> tuple[Exercise, Part]:
    return exercise_from(frozen_from(text))
