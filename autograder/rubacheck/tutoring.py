"""Joins the tutor to a homework: its lessons, and slow motion with the cards drawn."""

from collections.abc import Callable, Iterable
from typing import Any

from rubaengine.calls.records import Call
from rubaengine.checks import Checks
from rubaengine.live import answer_in
from rubaengine.notebook import call_from, check_in, exercise_named, name_of
from rubaengine.results import Runner
from rubaengine.screen import CheckFailed, shell
from rubaengine.tutor.hints import hint_in
from rubaengine.tutor.lessons import judge_hunt, judge_prediction, with_warm_up

from .plan import lessons_of

Namespace = dict[str, Any]
What = str | Callable[..., object]


def knowing(checks: Checks, what: What, namespace: Namespace) -> tuple[Checks, str]:
    """The checks that know of this exercise or warm-up, and its name."""
    name = name_of(what, checks, namespace)
    warm_up = lessons_of(checks.outline.module).warm_ups.get(name)
    return with_warm_up(checks, name, warm_up) if warm_up and name not in checks.exercises else checks, name


def _show_slowly(name: str, run: Runner, call: Call) -> None:
    from rubamazzetto.step_through import SlowMotion

    if shell():
        SlowMotion(name, run, call)._ipython_display_()
    else:
        print(SlowMotion(name, run, call))


def hint(checks: Checks, namespace: Namespace, what: What) -> None:
    checks, name = knowing(checks, what, namespace)
    if name not in checks.outline.entries:
        raise _missing("exercise or warm-up", name, [*checks.exercises, *lessons_of(checks.outline.module).warm_ups])
    hint_in(checks, exercise_named(checks, name), namespace, _show_slowly)


def step_through(checks: Checks, namespace: Namespace, what: What, *args: object, **how: Any) -> object:
    from rubamazzetto.step_through import MOST_STEPS, SlowMotion, StepThrough

    if not isinstance(what, str):
        return StepThrough(what, *args, **how)
    checks, name = knowing(checks, what, namespace)
    exercise = exercise_named(checks, name)
    if not (answer := answer_in(namespace, checks, exercise.entry)).signature:
        raise CheckFailed(f"There is no function called {exercise.entry} yet. Run the cell that defines it.")
    how.setdefault("steps", MOST_STEPS)  # for a pasted case that names no limit
    return SlowMotion(exercise.entry, answer.run, call_from(exercise, *args, **how))


def _missing(kind: str, name: object, known: Iterable[str]) -> CheckFailed:
    return CheckFailed(f"This homework has no {kind} called {name!r:.60}. It has: {', '.join(known) or 'none'}.")


def practice(checks: Checks, namespace: Namespace, what: What) -> None:
    known, name = knowing(checks, what, namespace)
    if known is checks:
        raise _missing("warm-up", name, lessons_of(checks.outline.module).warm_ups)
    try:
        check_in(known, name, "cases", namespace)
    except CheckFailed as failed:
        print(failed)


def predict(module: str, name: str, answer: object) -> None:
    predictions = lessons_of(module).predictions
    if not isinstance(name, str) or name not in predictions:
        raise _missing("prediction", name, predictions)
    judge_prediction(predictions[name], answer)


def bug_hunt(module: str, inputs: object) -> None:
    if not (hunt := lessons_of(module).hunt):
        raise CheckFailed("This homework has no bug hunt.")
    judge_hunt(hunt, inputs)
