"""Names the mistake behind a failure, from behaviour alone.

A guess is tested on further calls before it is named. When no guess fits, or the evidence is thin, there is
no name: a wrong hint is worse than none. A mistake's id is never changed.
"""

import ast
import re
from collections.abc import Callable, Iterable, Sequence

from ..core.calls import Call, Fault, Outcome, Stop
from ..core.errors import Cause, causes_of
from ..core.exercise import Exercise
from ..core.plain import Opaque
from ..core.results import Failure, Finding, Mistake, Runner, Wrong

Guess = tuple[str, Callable[[Call, Outcome], object]]  # a mistake, and whether an outcome is what it would give

# Those of any exercise, and what a teaching assistant would say.
MISTAKES = {
    "prints-not-returns": Mistake("The answer is printed, but not returned.", "What does the caller get from a print?"),
    "returns-not-prints": Mistake("The text is returned, but this function's job is to print it."),
    "no-return": Mistake("None came back.", "Does every way through the function end in a return with a value?"),
    "changes-argument": Mistake(
        "The caller's own list or dictionary is changed.",
        "Which line removes, adds or sorts? Should it work on a copy?",
    ),
    "rebinds-list": Mistake(
        "The caller's list does not change.", "`name = ...` makes a new list. What changes the one you were given?"
    ),
    "endless-loop": Mistake("The loop never ends.", "What has to change for its condition to become false?"),
    "endless-recursion": Mistake(
        "The calls never reach a base case.", "Is there one for every way to end, and does every call move on?"
    ),
    "index-past-end": Mistake(
        "An index is outside its list.", "What is the last valid one? How far does yours go, and can it be below 0?"
    ),
    "unknown-name": Mistake(
        "A name is used before it has a value.",
        "Is it spelt the same everywhere, and set on every path, even if a loop runs no times?",
    ),
    "name-taken": Mistake(
        "A variable has the name of the function that it calls, and so hides it.", "What else could it be called?"
    ),
    "not-its-own": Mistake(
        "A name that the function never sets comes from outside it.",
        "Should it be one of the parameters, or be set inside?",
    ),
    "none-as-value": Mistake(
        "None is used as if it were a value.",
        "Which call gives None? append does, and so does a function with no return.",
    ),
    "text-as-number": Mistake(
        "Text and numbers are mixed up: '3' is not 3.", "Where is an f-string, str() or int() needed?"
    ),
    "returns-too-early": Mistake(
        "Only the first turn of a loop has any effect.",
        "Is a return or a break inside it? Or does something need starting afresh for each turn?",
    ),
    "shared-list": Mistake(
        "One call sees what an earlier one left.", "Is every list and dictionary made afresh, inside the function?"
    ),
    "if-not-while": Mistake(
        "This is done once, where it may be needed several times.", "What would repeat it for as long as it is needed?"
    ),
}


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


def _looks_like_a_result(printed: str) -> bool:
    try:
        return isinstance(ast.literal_eval(printed.strip().splitlines()[-1][:2000]), int | float | list | tuple | dict)
    except (ValueError, SyntaxError, IndexError, TypeError, MemoryError, RecursionError):
        return False


def _error(fault: Fault) -> str | None:
    causes = causes_of(fault)
    return first_true(
        ("name-taken", fault.name == "UnboundLocalError" and re.match(r"(\w+) *= *\1\(", fault.source)),
        ("unknown-name", Cause.UNKNOWN_NAME in causes),
        ("none-as-value", Cause.NONE_AS_A_VALUE in causes),
        ("index-past-end", Cause.PAST_THE_END in causes),
        ("text-as-number", Cause.TEXT_AND_NUMBER in causes),
    )


def _is_about_the_result(exercise: Exercise, finding: Finding) -> bool:
    """A judge may be reading what was printed or changed, and then None is no fault."""
    call, outcome, failure = finding
    other = exercise.judge(call, outcome._replace(result=Opaque("<a value>"), tally=()))
    if other == failure:
        return not (exercise.prints or outcome.printed) and outcome.args == call.args
    return other is None or other.kind == failure.kind


def _in_any_exercise(exercise: Exercise, finding: Finding) -> str | None:
    outcome, kind = finding.outcome, finding.failure.kind
    if kind == Stop.ERROR and (fault := outcome.fault or finding.failure.fault):
        return _error(fault)
    if kind == Wrong.CHANGED:
        return "changes-argument"
    if outcome.result is None and not outcome.fault and exercise.returns and _is_about_the_result(exercise, finding):
        return "prints-not-returns" if _looks_like_a_result(outcome.printed) else "no-return"
    return None


def mistake_in(exercise: Exercise, finding: Finding, run: Runner, inner: frozenset[str]) -> str | None:
    """`inner` names the nested exercises. They search, and a search may be merely too slow."""
    fault = finding.outcome.fault
    if fault and fault.runaway and finding.failure.kind == fault.kind:  # further calls would only run away too
        searching = fault.recursing or not inner.isdisjoint(fault.within)
        return first_true(
            ("endless-loop", fault.kind == Stop.STEPS and not searching),
            ("endless-recursion", fault.kind == Stop.RECURSION),
        )
    try:
        return exercise.diagnose(finding, run) or _in_any_exercise(exercise, finding)
    except (TypeError, ValueError, LookupError, AttributeError):
        return None  # results too strange for any guess; the failure itself still stands


def named(exercise: Exercise, failure: Failure, mistake: str | None) -> Failure:
    if known := exercise.mistakes.get(mistake or "") or MISTAKES.get(mistake or ""):
        failure = failure._replace(title=known.title, hint=known.question)
    return failure._replace(mistake=mistake) if mistake else failure
