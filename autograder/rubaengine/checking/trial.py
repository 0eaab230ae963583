"""Tries an answer on some cases, and makes a failure as small as it can."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import NamedTuple

from ..core.calls import Call, Outcome, Stop
from ..core.exercise import Exercise, Reading
from ..core.judging import fault_failure
from ..core.results import Failure, Finding, Judge, Runner

# Counts, not clocks, so that the same answer always gets the same feedback.
MOST_SHRINK_STEPS = 600_000
COST_OF_A_TRY = 1000
DEAR = Stop.MEMORY, Stop.TIME, Stop.BLOCKED, Stop.DIED  # whatever their steps


class Trial(NamedTuple):
    """How an answer fared on a part's cases."""

    readings: Sequence[Reading]  # the first under which every case passed or, after a failure, all under which it fails
    finding: Finding | None
    outcomes: Sequence[Outcome]  # as far as it got


class Examiner(NamedTuple):
    exercise: Exercise
    run: Runner
    paid: Collection[str] = ()  # kinds of side failure for which an earlier part has paid

    def _judged(self, judge: Judge, call: Call, outcome: Outcome) -> Failure | None:
        if outcome.fault and not self.exercise.judges_faults:
            return fault_failure(self.exercise.name, outcome.fault)
        failure = judge(call, outcome)
        return None if failure and failure.aside and failure.kind in self.paid else failure

    def verdict(self, judge: Judge, call: Call, outcome: Outcome) -> Finding | None:
        failure = self._judged(judge, call, outcome)
        if failure and self.exercise.watches_failures and not (outcome.fault and outcome.fault.runaway):
            seen = next(self.run([call._replace(watch=0)]))
            outcome = outcome._replace(inner_calls=seen.inner_calls, inner_depth=seen.inner_depth)
            failure = self._judged(judge, call, outcome)
        if failure and (again := self.exercise.second_try(call, outcome)):
            outcome = next(self.run([again]))
            failure = self._judged(judge, again, outcome)
        return Finding(call, outcome, failure) if failure else None

    def wrong_for_all(self, readings: Sequence[Reading], call: Call, outcome: Outcome) -> Finding | None:
        findings = [self.verdict(reading.judge, call, outcome) for reading in readings]
        return findings[0] if all(findings) else None

    def trial(self, readings: Sequence[Reading], calls: Sequence[Call]) -> Trial:
        """The cases must all pass under some one reading of the exercise."""
        seen: list[tuple[Call, Outcome]] = []
        rest = zip(calls, self.run(calls), strict=True)
        findings: list[Finding] = []
        for reading in readings:
            finding = next(filter(None, starmap(partial(self.verdict, reading.judge), _replayed(seen, rest))), None)
            outcomes = [outcome for _, outcome in seen]
            if finding is None:
                return Trial([reading], None, outcomes)
            findings.append(finding)
        # Best to show a case that is wrong under every reading.
        agreed = next(filter(None, (self.wrong_for_all(readings, f.call, f.outcome) for f in findings)), None)
        return Trial(readings, agreed, outcomes) if agreed else Trial(readings[:1], findings[0], outcomes)

    def shrunk(self, readings: Sequence[Reading], finding: Finding, enough: int = 0) -> Finding:
        """Take away one thing after another for as long as the answer still fails in the same way.

        It stops once the arguments and the result can be written in `enough` characters.
        """
        budget = MOST_SHRINK_STEPS
        while finding.failure.kind not in DEAR and len(repr([finding.call.args, finding.outcome.result])) > enough:
            for call in self.exercise.smaller(finding.call):
                if budget <= 0:
                    return finding
                outcome = next(self.run([call]))
                # Runaways use their whole budget, so few of them can be afforded.
                budget -= 5 * call.steps if outcome.fault and outcome.fault.kind == Stop.STEPS else COST_OF_A_TRY
                smaller = self.wrong_for_all(readings, call, outcome)
                if smaller and smaller.failure.kind == finding.failure.kind:
                    finding = smaller
                    break
            else:
                break
        return finding


def _replayed(seen: list[tuple[Call, Outcome]], rest: Iterable[tuple[Call, Outcome]]) -> Iterator[tuple[Call, Outcome]]:
    yield from list(seen)
    for pair in rest:
        seen.append(pair)
        yield pair
