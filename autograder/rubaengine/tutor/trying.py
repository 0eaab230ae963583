"""Tries versions of an answer on a few telling cases, as cheaply as it can, until its steps are spent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, takewhile
from typing import NamedTuple

from ..checking.examine import first_finding
from ..checking.naming.nearness import worth
from ..checking.trial import DEAR, Examiner
from ..core.calls import Call, Outcome, Patch, Stop
from ..core.exercise import Exercise
from ..core.results import Failure, Runner

# The search is bounded by counts and not by a clock, so the same code always gets the same line.
MOST_STEPS = 2_200_000
STEPS_TO_FINISH = 700_000  # the trial of an edit that is under way
COST_OF_A_CALL, COST_OF_AN_EVENT = 250, 300  # in steps, for the kit's own work
FEW_ITEMS, COST_OF_AN_ITEM = 1000, 10  # a longer result is slow to copy and judge, however few steps it took
STEPS_OF_ONE_CALL = 300_000  # an edit may be right and very slow, and would use up the search
LEAST_STEPS = 1500  # that an edit may take on one case, however few the student's own code took
FEW_EVENTS, FEW_REPEATS, MOST_SEEDS = 8, 250, 12
LOOKED_AT, FAILING, PASSING = 24, 3, 2  # numbers of cases, besides the one that is shown
CHEAP, STEPS_TO_LOOK = 1200, 60_000  # steps, for one of those and for choosing them


class Case(NamedTuple):
    call: Call
    is_only_a_start: bool = False  # is it stopped early, on purpose?
    readings: int | None = None  # how many of the exercise's it may pass under, if not all


class Mark(NamedTuple):
    """How one version fared on one case."""

    failure: Failure | None
    worth: float
    outcome: Outcome

    @property
    def cost(self) -> int:
        return _cost(self.outcome)


class Spent(Exception):
    """The search has used all its steps."""


def _cost(outcome: Outcome) -> int:
    events = COST_OF_AN_EVENT * len(outcome.events) // (1 + 9 * _are_draws(outcome))
    items = max(0, len(outcome.result) - FEW_ITEMS) if type(outcome.result) is list else 0
    return COST_OF_A_CALL + outcome.steps + events + COST_OF_AN_ITEM * items


def _are_draws(outcome: Outcome) -> bool:
    return bool(outcome.events) and not isinstance(next(iter(outcome.events[0]), ""), str)


def _spread(cases: Sequence[Case], most: int) -> Sequence[Case]:
    return cases if len(cases) <= most else [cases[(2 * n + 1) * len(cases) // (2 * most)] for n in range(most)]


class Bench:
    def __init__(self, exercise: Exercise, run: Runner, as_it_is: Patch) -> None:
        self.exercise, self._run, self.as_it_is, self.left = exercise, run, as_it_is, MOST_STEPS
        self._at_a_glance = replace(exercise, watches_failures=False, second_try=lambda call, outcome: None)
        self._sieves: list[tuple[Case, int]] = []  # cases that refused a version, with their parts' places
        self._worths: dict[str, float] = {}

    def _runner(self, patch: Patch) -> Runner:
        def run(calls: Sequence[Call]) -> Iterator[Outcome]:
            bounded = [call._replace(patch=patch, steps=min(call.steps, STEPS_OF_ONE_CALL)) for call in calls]
            for outcome in self._run(bounded):
                self.left -= _cost(outcome)
                if outcome.fault and outcome.fault.kind in DEAR:
                    self.left -= MOST_STEPS // 3
                if self.left < -STEPS_TO_FINISH:
                    raise Spent
                yield outcome

        return run

    def mark(self, patch: Patch, case: Case) -> Mark:
        examiner = Examiner(self._at_a_glance, self._runner(patch))
        outcome = next(examiner.run([case.call]))
        finding = examiner.wrong_for_all(self.exercise.readings[: case.readings], case.call, outcome)
        if finding and case.is_only_a_start and finding.failure.kind == Stop.STEPS:
            finding = None
        if not (finding and finding.failure.values):
            return Mark(finding and finding.failure, worth(finding), outcome)
        if (values := repr(finding.failure.values)) not in self._worths:  # most edits give one of a few results
            self._worths[values] = worth(finding)
        return Mark(finding.failure, self._worths[values], outcome)

    def cheaply(self, patch: Patch, call: Call) -> list[Case]:
        """A failing call, after any shorter forms of it that will do to refuse most edits.

        Many edits loop for ever, so none gets far more steps than this version took.
        """
        if call.repeat > 2:
            repeats = (1, min(call.repeat, FEW_REPEATS), call.repeat)
            shares = {repeat: max(LEAST_STEPS, call.steps * repeat // call.repeat) for repeat in repeats}
            return [Case(call._replace(repeat=n, steps=steps)) for n, steps in shares.items() if n <= FEW_REPEATS]
        failure, _, own = self.mark(patch, Case(call._replace(steps=min(call.steps, 30_000))))
        enough = min(call.steps // 8, 20 * own.steps + 1000 * len(own.events), 20_000) if own.fault else 4 * own.steps
        if own.fault and own.fault.runaway:  # a call that was stopped says little
            enough = min(call.steps // 8, 3000)
        call = call._replace(steps=min(call.steps, max(LEAST_STEPS, enough)))
        start = len(own.events) > FEW_EVENTS and not _are_draws(own) and self._early_failure(patch, call, own)
        return [start, Case(call)] if start else [Case(call, readings=None if failure else 1)]

    def _early_failure(self, patch: Patch, call: Call, own: Outcome) -> Case | None:
        """A long case may go wrong near its start, with this seed or another."""
        lengths = (FEW_EVENTS * 2**n for n in count())
        for most in takewhile(lambda most: most < len(own.events) + FEW_EVENTS, lengths):
            for start in (call._replace(seed=call.seed + n, events=most) for n in range(MOST_SEEDS)):
                if self.mark(patch, Case(start, is_only_a_start=True)).failure:
                    return Case(start._replace(events=most + 2), is_only_a_start=True)
        return None

    def panel(self, shown: Call, part: int) -> list[Case]:
        """The case that is shown, and a few more of its part that are cheap: some that fail, and some that pass."""
        cases = self.cheaply(self.as_it_is, shown)
        calls = self.exercise.parts[part].cases(frozenset(each.name for each in self.exercise.parts[:part]))
        if cases[1:]:
            return cases
        others = [Case(each._replace(steps=min(each.steps, cases[0].call.steps), way=shown.way)) for each in calls]
        others = [each for each in others if each.call.repeat <= 2 and each.call[:3] != shown[:3]]
        looked_at = takewhile(lambda _: self.left > MOST_STEPS - STEPS_TO_LOOK, _spread(others, LOOKED_AT))
        marks = [(each, self.mark(self.as_it_is, each)) for each in looked_at]
        cheap = [(each, mark.failure) for each, mark in marks if mark.cost < CHEAP]
        failing, passing = ([each for each, failure in cheap if bool(failure) == fails] for fails in (True, False))
        return [*cases, *_spread(failing, FAILING), *_spread(passing, PASSING)]

    def refusal(self, patch: Patch) -> tuple[Call, int] | None:
        """A public case that it fails, and the place of that case's part."""
        for case, part in self._sieves:
            if self.mark(patch, case).failure:
                return case.call, part
        found = first_finding(self._at_a_glance, self._runner(patch))
        if not found or found[1].failure.is_unfinished:  # a later gap may not be filled yet
            return None
        part, (call, _, _) = found
        self._sieves += [(case, part) for case in self.cheaply(patch, call) if not case.is_only_a_start]
        self._sieves.sort(key=lambda sieve: sieve[1])
        return call, part

    @cached_property
    def may_mean_another_reading(self) -> bool:
        """If the code as it is does best under the first, an edit that makes it fit another undoes something right."""
        examiner, passes = Examiner(self._at_a_glance, self._runner(self.as_it_is)), [0] * len(self.exercise.readings)
        calls = self.exercise.parts[-1].cases(frozenset(part.name for part in self.exercise.parts))
        for call, outcome in zip(calls, examiner.run(calls), strict=True):
            for n, reading in enumerate(self.exercise.readings):
                passes[n] += examiner.verdict(reading.judge, call, outcome) is None
        return max(passes[1:]) >= passes[0]

    def as_taught(self, patch: Patch) -> bool:
        """Does it pass under the exercise's first reading? An edit that only makes it fit another is a poorer guide."""
        plain = replace(self._at_a_glance, other_readings=())
        return not self.exercise.other_readings or not first_finding(plain, self._runner(patch))
