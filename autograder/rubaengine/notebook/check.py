"""What students call in a notebook: check and retry."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ..checking.checks import Checks
from ..checking.examine import Answer, examine
from ..checking.render import overall, panel, results_html, results_text, safe
from ..core.calls import STEPS, Call, Outcome
from ..core.exercise import Exercise, Part
from ..core.judging import NoAnswer, shown
from ..core.plain import plain
from ..core.results import PartResult, State
from ..core.words import counted, printable
from ..running.run import memory_limit
from .live import answer_in
from .screen import CheckFailed, show, stoppable

STEPS_TO_REPEAT = 8_000_000  # more than any case allows
MOST_LINES = 40  # of what a call printed, from its start and from its end


def _examined(checks: Checks, exercise: Exercise, answer: Answer, parts: Sequence[Part]) -> list[PartResult]:
    with stoppable("the check"), memory_limit():
        return examine(checks.outline, exercise, answer, parts)


def _offer(checks: Checks, exercise: Exercise, namespace: dict[str, Any]) -> str:
    importing = "" if callable(namespace.get("hint")) else f"from {checks.outline.module} import hint; "
    return f'Stuck? In a new cell, run {importing}hint("{exercise.name}")'


def check_parts(checks: Checks, exercise: Exercise, parts: Sequence[Part], namespace: dict[str, Any]) -> None:
    results = _examined(checks, exercise, answer_in(namespace, checks, exercise.entry), parts)
    failure = next((result.failure for result in results if result.failure), None)
    untouched = overall(results) == State.NOT_STARTED
    brief = [result._replace(failure=None) for result in results] if untouched else results
    show(results_text(brief), results_html(brief))
    if failure and untouched:
        raise CheckFailed(f"{failure.summary} {failure.advice} {_offer(checks, exercise, namespace)}")
    if failure:
        # nbgrader's Validate shows only the error, and not what the cell displayed.
        validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
        again = f"Not yet. Mend it, run its cell, and check again. {_offer(checks, exercise, namespace)}"
        raise CheckFailed(results_text(results) if validating else again)


def exercise_named(checks: Checks, name: str) -> Exercise:
    outline = checks.outline
    if name not in outline.entries:
        raise CheckFailed(f"{outline.title} has no exercise called {name!r}. It has {', '.join(outline.entries)}.")
    if name not in checks.exercises:
        raise CheckFailed(f"{name} is checked by the test cells under it. Run those, or save and run checkFile().")
    return checks.exercises[name]


def name_of(what: str | Callable[..., object], checks: Checks, namespace: dict[str, Any]) -> str:
    known_as = (name for name in checks.outline.entries if namespace.get(name) is what)
    return what if isinstance(what, str) else next(known_as, getattr(what, "__name__", ""))


def check_in(checks: Checks, what: str | Callable[..., object], part: str | None, namespace: dict[str, Any]) -> None:
    exercise = exercise_named(checks, name_of(what, checks, namespace))
    parts = [each for each in exercise.public_parts if part in (None, each.name)]
    if not parts:
        names = ", ".join(each.name for each in exercise.public_parts)
        raise CheckFailed(f"The checks for {exercise.name} have no part called {part!r}. They have {names}.")
    check_parts(checks, exercise, parts, namespace if isinstance(what, str) else namespace | {exercise.entry: what})


def _shortened(printed: str) -> str:
    lines = [line[:300] for line in printed.splitlines()]
    if len(lines) > 2 * MOST_LINES:
        lines[MOST_LINES:-MOST_LINES] = [f"... ({counted(len(lines) - 2 * MOST_LINES, 'line')} left out)"]
    return printable("\n".join(lines))


def call_from(
    exercise: Exercise,
    /,
    *args: object,
    typed: Sequence[str] | None = None,
    files: Mapping[str, str] = {},
    seed: int = 0,
    times: int = 1,
    scene: str | None = None,
    given: str = "",
    steps: int = STEPS_TO_REPEAT,
) -> Call:
    """The call that a failure's pasted lines stand for."""
    usual = exercise.first_case
    if len(args) != len(usual.args):
        raise CheckFailed(f'That needs these arguments: ("{exercise.name}", {", ".join(usual.args)})')
    beside = {name: None for name, text in (usual.files or {}).items() if text is None}
    return usual._replace(
        args=dict(zip(usual.args, map(plain, args) if usual.has_arrays else args, strict=True)),
        replies=usual.replies if typed is None else tuple(typed),
        files=None if usual.files is None else {**beside, **files},
        seed=seed,
        steps=steps,
        repeat=times,
        scene=exercise.scene if scene is None else scene,
        way=given,
    )


def retry_in(checks: Checks, namespace: dict[str, Any], name: str, /, *args: object, **how: Any) -> None:
    """It does not raise when the case fails, so a cell that is left behind does not stop Run All."""
    exercise = exercise_named(checks, name)
    call = call_from(exercise, *args, **how)
    answer, outcomes = answer_in(namespace, checks, exercise.entry), list[Outcome]()

    def noting(calls: Sequence[Call]) -> Iterator[Outcome]:
        for outcome in answer.run(calls):
            outcomes.append(outcome)
            yield outcome

    try:
        part = Part("retry", "this case", lambda passed: [call], exact=True)
        [result] = _examined(checks, exercise, answer._replace(run=noting), [part])
    except NoAnswer:
        _show_call(outcomes[0], call.scene, with_result=True)
        print("The checks do not hold the right result for these values, so compare it with what you expect.")
        return
    except (TypeError, ValueError, LookupError, AssertionError):
        show_problem(f"The checks cannot judge {name} on these values. Paste the lines again, as they were.")
        return
    if outcomes:
        _show_call(outcomes[0], call.scene, with_result=not result.failure)
    result = result._replace(remarks=(), failure=result.failure and result.failure._replace(paste="", printed=None))
    show(results_text([result]), results_html([result]))


def _show_call(outcome: Outcome, scene: str, with_result: bool) -> None:
    if outcome.printed:
        print(_shortened(outcome.printed))
    if with_result and outcome.result is not None and scene != STEPS:
        print("Came back:", shown(outcome.result))


def show_problem(text: str) -> None:
    show(text, panel(State.FAILED, safe(text)))
