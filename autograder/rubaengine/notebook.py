"""What students call in a notebook: check, retry and checkFile."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from .calls.records import Call, Outcome
from .calls.run import memory_limit
from .checks import Checks
from .examine import Answer, examine
from .exercise import Exercise, Part
from .grading import grade_hand_in
from .judging import NoAnswer, shown
from .live import answer_in, own_notebooks, unsaved
from .outline import Outline
from .reader.answers import HandIn, find_answers
from .reader.document import Unreadable, read_document
from .reader.header import header_of
from .reader.written import PLACEHOLDER, written_answers
from .render import MARKS, heading, overall, overview_html, panel, printable, results_html, results_text, safe
from .results import PartResult, State, told_once
from .screen import CheckFailed, show, stoppable
from .words import counted

STEPS_TO_REPEAT = 8_000_000  # more than any case allows
MOST_LINES = 40  # of what a call printed, from its start and from its end


def _examined(checks: Checks, exercise: Exercise, answer: Answer, parts: Sequence[Part]) -> list[PartResult]:
    with stoppable("the check"), memory_limit():
        return examine(checks.outline, exercise, answer, parts)


def check_parts(checks: Checks, exercise: Exercise, parts: Sequence[Part], namespace: dict[str, Any]) -> None:
    results = _examined(checks, exercise, answer_in(namespace, checks, exercise.entry), parts)
    failure = next((result.failure for result in results if result.failure), None)
    untouched = overall(results) == State.NOT_STARTED
    brief = [result._replace(failure=None) for result in results] if untouched else results
    show(results_text(brief), results_html(brief))
    if failure and untouched:
        raise CheckFailed(f"{failure.summary} {failure.hint}")
    if failure:
        # nbgrader's Validate shows only the error, and not what the cell displayed.
        validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
        raise CheckFailed(results_text(results) if validating else "Not yet. Mend it, run its cell, and check again.")


def _exercise(checks: Checks, name: str) -> Exercise:
    outline = checks.outline
    if name not in outline.entries:
        raise CheckFailed(f"{outline.title} has no exercise called {name!r}. It has {', '.join(outline.entries)}.")
    if name not in checks.exercises:
        raise CheckFailed(f"{name} is checked by the test cells under it. Run those, or save and run checkFile().")
    return checks.exercises[name]


def check_in(checks: Checks, what: str | Callable[..., object], part: str | None, namespace: dict[str, Any]) -> None:
    known_as = (name for name in checks.outline.entries if namespace.get(name) is what)
    exercise = _exercise(checks, what if isinstance(what, str) else next(known_as, getattr(what, "__name__", "")))
    parts = [each for each in exercise.public_parts if part in (None, each.name)]
    if not parts:
        names = ", ".join(each.name for each in exercise.public_parts)
        raise CheckFailed(f"The checks for {exercise.name} have no part called {part!r}. They have {names}.")
    check_parts(checks, exercise, parts, namespace if isinstance(what, str) else {exercise.entry: what})


def _shortened(printed: str) -> str:
    lines = [line[:300] for line in printed.splitlines()]
    if len(lines) > 2 * MOST_LINES:
        lines[MOST_LINES:-MOST_LINES] = [f"... ({counted(len(lines) - 2 * MOST_LINES, 'line')} left out)"]
    return printable("\n".join(lines))


def retry_in(
    checks: Checks,
    namespace: dict[str, Any],
    name: str,
    /,
    *args: object,
    typed: Sequence[str] | None = None,
    seed: int = 0,
    times: int = 1,
    scene: str | None = None,
    given: str = "",
    steps: int = STEPS_TO_REPEAT,
) -> None:
    """It does not raise when the case fails, so a cell that is left behind does not stop Run All."""
    exercise = _exercise(checks, name)
    usual = exercise.first_case
    if len(args) != len(usual.args):
        raise CheckFailed(f'retry needs these arguments: retry("{name}", {", ".join(usual.args)})')
    call = usual._replace(
        args=dict(zip(usual.args, args, strict=True)),
        replies=usual.replies if typed is None else tuple(typed),
        seed=seed,
        steps=steps,
        repeat=times,
        scene=exercise.scene if scene is None else scene,
        way=given,
    )
    answer, outcomes = answer_in(namespace, checks, exercise.entry), list[Outcome]()

    def noting(calls: Sequence[Call]) -> Iterator[Outcome]:
        for outcome in answer.run(calls):
            outcomes.append(outcome)
            yield outcome

    try:
        part = Part("retry", "this case", lambda passed: [call], exact=True)
        [result] = _examined(checks, exercise, answer._replace(run=noting), [part])
    except NoAnswer:
        _show_call(outcomes[0], with_result=True)
        print("The checks do not hold the right result for these values, so compare it with what you expect.")
        return
    except (TypeError, ValueError, LookupError, AssertionError):
        show(*_message(f"The checks cannot judge {name} on these values. Paste the lines again, as they were."))
        return
    if outcomes:
        _show_call(outcomes[0], with_result=not result.failure)
    result = result._replace(remarks=(), failure=result.failure and result.failure._replace(paste="", printed=None))
    show(results_text([result]), results_html([result]))


def _show_call(outcome: Outcome, with_result: bool) -> None:
    if outcome.printed:
        print(_shortened(outcome.printed))
    if with_result and outcome.result is not None:
        print("Came back:", shown(outcome.result))


def _message(text: str) -> tuple[str, str]:
    return text, panel(State.FAILED, safe(text))


def _reminders(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """What no check would notice is missing."""
    header, written = header_of(hand_in), written_answers(hand_in).values()
    blank = any(not cell.source for cell in written) or any(
        PLACEHOLDER in c.source for c in hand_in.document.cells if not written
    )
    changed = unsaved(hand_in, namespace) if hand_in.document.is_notebook else []
    reminders = {
        f"The saved {' and '.join(changed)} is not the one that you last ran. Save, or run its cell again.": changed,
        "Your name or your id is still empty, at the top.": hand_in.outline.header
        and not (header["name"] and header["student_id"]),
        "The written answer is still blank.": blank,
    }
    return [note for note, due in reminders.items() if due]


def check_file(checks: Checks, outlines: Mapping[str, Outline], path: str | None, namespace: dict[str, Any]) -> None:
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # the grader is running the test cells itself
    homework = checks.outline.name
    file, *others = [Path(path)] if path else own_notebooks(outlines, homework, namespace)
    if others:
        choices = " or ".join(f"checkFile({str(each)!r})" for each in (file, *others))
        show(*_message(f"Which of the files in this folder is this notebook? Save it, and then run {choices}."))
        return
    try:
        hand_in = find_answers(read_document(file), outlines, homework)
    except Unreadable as problem:
        show(*_message(str(problem)))
        return
    with stoppable("the check"):
        report = grade_hand_in(hand_in, checks)
    saved = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
    lead = f"{file.name}, as saved at {saved}: {report.score:g} of {report.max_score:g} points on the public checks."
    told = told_once(report.results)
    remarks = [remark for result in told for remark in result.remarks]
    notes = [*_reminders(hand_in, namespace), *report.flags, *dict.fromkeys(remarks), *report.notes]
    lines = [f"{MARKS[overall(own)]} {name}: {overall(own)}" for name, own in report.by_exercise().items()]
    # The saved file can fail where the cells above passed, so the failures are shown here too.
    failed = [result for result in told if result.state == State.FAILED and result.failure]
    details = "".join(f"<details><summary>{escape(heading(r))}</summary>{results_html([r])}</details>" for r in failed)
    show(
        printable("\n".join([lead, *lines, *notes, *([results_text(failed)] if failed else [])])),
        f"<p>{safe(lead)}</p>{overview_html(report.results)}{details}"
        + "".join(f"<p>Note: {safe(n)}</p>" for n in notes),
    )
