"""For an exercise's own `diagnose`: a guess at the mistake is tested on further calls before it is named.

When no guess fits, or the evidence is thin, there is no name: a wrong hint is worse than none.
"""

from collections.abc import Callable, Iterable, Sequence

from ..core.calls import Call, Outcome
from ..core.results import Finding, Runner

Guess = tuple[str, Callable[[Call, Outcome], object]]  # a mistake, and whether an outcome is what it would give


def first_fit(guesses: Iterable[Guess], calls: Sequence[Call], run: Runner, shown: Finding) -> str | None:
    """The mistake that predicts the outcome of every one of these calls, if just one does.

    It must predict the case that is `shown` too, since that may be the work of another fault.
    """
    trials = []
    for call, outcome in zip(calls, run(calls), strict=True):
        if outcome.fault:
            return None
        trials.append((call, outcome))
    fitting = [(mistake, predicts) for mistake, predicts in guesses if all(predicts(*trial) for trial in trials)]
    if len(dict(fitting)) != 1 or shown.outcome.fault:
        return None
    return next((mistake for mistake, predicts in fitting if predicts(shown.call, shown.outcome)), None)


def first_true(*tests: tuple[str, object]) -> str | None:
    return next((mistake for mistake, holds in tests if holds), None)
