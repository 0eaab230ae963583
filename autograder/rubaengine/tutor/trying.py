"""Tries edits of an answer on the checks, as cheaply as it can, until its steps are spent."""

import ast
import marshal
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, takewhile
from types import CodeType
from typing import Any, NamedTuple

from ..checking.examine import first_finding
from ..checking.trial import Examiner
from ..core.calls import Call, Outcome, Stop
from ..core.exercise import Exercise
from ..core.results import Finding, Runner
from .own_code import Own

# The search is bounded by counts and not by a clock, so the same code always gets the same line.
MOST_STEPS = 1_850_000
STEPS_TO_FINISH = 700_000  # the trial of an edit that is under way
COST_OF_A_CALL, COST_OF_AN_EVENT = 350, 300  # in steps, for the kit's own work
STEPS_OF_ONE_CALL = 300_000  # an edit may be right and very slow, and would use up the search
LEAST_STEPS = 1500  # that an edit may take on one case, however few the student's own code took
FEW_EVENTS, FEW_REPEATS, MOST_SEEDS = 8, 250, 12
DEAR = Stop.MEMORY, Stop.TIME, Stop.BLOCKED, Stop.DIED  # whatever their steps

Patch = tuple[str, bytes]


class Sieve(NamedTuple):
    call: Call
    is_only_a_start: bool = False


class Spent(Exception):
    """The search has used all its steps."""


def patch_for(own: Own, node: ast.FunctionDef) -> Patch | None:
    """None for an edit that is no Python, such as a break outside a loop."""
    tree = ast.parse(f"class {own.of_class}: pass" if own.of_class else "")
    holder: Any = tree.body[0] if own.of_class else tree
    holder.body, path = [node], [*filter(None, (own.of_class, node.name))]
    try:
        code: CodeType = compile(tree, own.filename, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
    for name in path:
        code = next(inner for inner in code.co_consts if isinstance(inner, CodeType) and inner.co_name == name)
    return ".".join(path), marshal.dumps(code)


class Search:
    def __init__(self, exercise: Exercise, run: Runner, as_it_is: Patch) -> None:
        self.exercise, self._run, self.as_it_is, self.left = exercise, run, as_it_is, MOST_STEPS
        self._at_a_glance = replace(exercise, watches_failures=False, second_try=lambda call, outcome: None)
        self.sieves: list[Sieve] = []  # cases that earlier edits failed, the most telling first
        self._tallies: dict[str, object] = {}

    def runner(self, patch: Patch) -> Runner:
        def run(calls: Sequence[Call]) -> Iterator[Outcome]:
            bounded = [
                call._replace(patch=patch, counted=True, steps=min(call.steps, STEPS_OF_ONE_CALL)) for call in calls
            ]
            for outcome in self._run(bounded):
                self.left -= COST_OF_A_CALL + outcome.steps + COST_OF_AN_EVENT * len(outcome.events)
                if outcome.fault and outcome.fault.kind in DEAR:
                    self.left -= MOST_STEPS // 3
                if self.left < -STEPS_TO_FINISH:
                    raise Spent
                yield outcome

        return run

    def _finding(self, patch: Patch, call: Call) -> tuple[Outcome, Finding | None]:
        examiner = Examiner(self._at_a_glance, self.runner(patch))
        outcome = next(examiner.run([call]))
        return outcome, examiner.wrong_for_all(self.exercise.readings, call, outcome)

    def add_sieve(self, call: Call) -> None:
        """Many edits loop for ever, so none gets far more steps than the student's own code took."""
        if call.repeat > 2:  # the dearest kind, so it goes last, and after a shorter run of it
            repeats = (1, min(call.repeat, FEW_REPEATS), call.repeat)
            shares = {repeat: max(LEAST_STEPS, call.steps * repeat // call.repeat) for repeat in repeats}
            return self.sieves.extend(Sieve(call._replace(repeat=n, steps=steps)) for n, steps in shares.items())
        own, _ = self._finding(self.as_it_is, call)
        enough = call.steps // 8 if own.fault else 4 * own.steps  # a call that was stopped says little
        self.sieves.insert(0, Sieve(call._replace(steps=min(call.steps, max(LEAST_STEPS, enough)))))
        if len(own.events) > FEW_EVENTS and (start := self._early_failure(self.sieves[0].call, len(own.events))):
            self.sieves.insert(0, Sieve(start, is_only_a_start=True))

    def _early_failure(self, call: Call, events: int) -> Call | None:
        """A long case may go wrong near its start, with this seed or another. That will do to refuse most edits."""
        for most in takewhile(lambda most: most < events + FEW_EVENTS, (FEW_EVENTS * 2**n for n in count())):
            for start in (call._replace(seed=call.seed + n, events=most) for n in range(MOST_SEEDS)):
                if (finding := self._finding(self.as_it_is, start)[1]) and finding.failure.kind != Stop.STEPS:
                    return start._replace(events=most + 2)
        return None

    def _tally(self, call: Call) -> object:
        if (key := repr(call)) not in self._tallies:
            self._tallies[key] = self._finding(self.as_it_is, call)[0].tally
        return self._tallies[key]

    def mends(self, patch: Patch) -> bool:
        if self.left < 0:
            raise Spent
        for n, (call, is_only_a_start) in enumerate(self.sieves):
            outcome, finding = self._finding(patch, call)
            if call.repeat == FEW_REPEATS and outcome.tally == self._tally(call):
                return False  # it does just what it did before, so the long run would fail too
            if finding and not (is_only_a_start and finding.failure.kind == Stop.STEPS):
                if call.repeat <= 2 and not self.sieves[0].is_only_a_start:
                    self.sieves.insert(0, self.sieves.pop(n))
                return False
        finding = first_finding(self._at_a_glance, self.runner(patch))
        if finding and not finding.failure.is_unfinished:  # a later gap may not be filled yet
            self.add_sieve(finding.call)
            return False
        return True

    @cached_property
    def may_mean_another_reading(self) -> bool:
        """If the code as it is does best under the first, an edit that makes it fit another undoes something right."""
        examiner, passes = Examiner(self._at_a_glance, self.runner(self.as_it_is)), [0] * len(self.exercise.readings)
        calls = self.exercise.parts[-1].cases(frozenset(part.name for part in self.exercise.parts))
        for call, outcome in zip(calls, examiner.run(calls), strict=True):
            for n, reading in enumerate(self.exercise.readings):
                passes[n] += examiner.verdict(reading.judge, call, outcome) is None
        return max(passes[1:]) >= passes[0]

    def as_taught(self, patch: Patch) -> bool:
        """Does it pass under the exercise's first reading? An edit that only makes it fit another is a poorer guide."""
        plain = replace(self._at_a_glance, other_readings=())
        return not self.exercise.other_readings or not first_finding(plain, self.runner(patch))
