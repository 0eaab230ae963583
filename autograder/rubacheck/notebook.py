"""What students call in a notebook: check, retry and checkFile."""

import os
import time
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from rubamazzetto.calls.records import Call
from rubamazzetto.calls.run import memory_limit
from rubamazzetto.cards import counted
from rubamazzetto.screen import calmly, shell, show, stoppable

from .examine import examine
from .exercises import STAGES, STEPS_TO_REPEAT, Exercise, Part
from .grading import grade_hand_in
from .judges.common import shown
from .live import answer_in, own_notebooks, unsaved
from .reader.answers import HandIn, find_answers
from .reader.document import Unreadable, read_document
from .reader.header import header_of
from .reader.remarks import read_as_python
from .reader.written import PLACEHOLDER, written_answer
from .render import MARKS, heading, overall, overview_html, panel, printable, results_html, results_text, safe
from .results import FAILED, NOT_STARTED, PartResult, told_once

MOST_LINES = 40  # of what a call printed, from its start and from its end


class CheckFailed(AssertionError):
    """Raised so that nbgrader withholds a cell's points. The explanation has already been shown."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def calm_unfinished_functions() -> None:
    """A cell that calls a stub says so in one line. An untouched notebook has several such cells."""

    def handler(ipython: Any, kind: type, error: BaseException, trace: Any, tb_offset: int | None = None) -> None:
        last = trace
        while last.tb_next:
            last = last.tb_next
        code = last.tb_frame.f_code
        if last.tb_frame.f_globals is ipython.user_ns and not error.args:
            calmly(error, f"This cell needs {code.co_name}. Finish it, delete its raise line, and run its cell.")
        ipython.showtraceback((kind, error, trace))

    if (ipython := shell()) and not ipython.custom_exceptions:
        ipython.set_custom_exc((NotImplementedError,), handler)


def _examined(exercise: Exercise, parts: Sequence[Part], namespace: dict[str, Any]) -> list[PartResult]:
    with stoppable("the check"), memory_limit():
        return examine(exercise, answer_in(namespace, exercise), parts)


def check_parts(exercise: Exercise, parts: Sequence[Part], namespace: dict[str, Any]) -> None:
    results = _examined(exercise, parts, namespace)
    failure = next((result.failure for result in results if result.failure), None)
    untouched = overall(results) == NOT_STARTED
    brief = [result._replace(failure=None) for result in results] if untouched else results
    show(results_text(brief), results_html(brief))
    if failure and untouched:
        raise CheckFailed(f"{failure.summary} {failure.hint}")
    if failure:
        # nbgrader's Validate shows only the error, and not what the cell displayed.
        validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
        raise CheckFailed(results_text(results) if validating else "Not yet. Mend it, run its cell, and check again.")


def _exercise(stage: str, name: str) -> Exercise:
    if name not in STAGES[stage]:
        raise CheckFailed(f"{stage.upper()} has no exercise called {name!r}. It has {', '.join(STAGES[stage])}.")
    return STAGES[stage][name]


def check_in(stage: str, what: str | Callable[..., object], part: str | None, namespace: dict[str, Any]) -> None:
    known_as = (name for name in STAGES[stage] if namespace.get(name) is what)
    exercise = _exercise(stage, what if isinstance(what, str) else next(known_as, getattr(what, "__name__", "")))
    parts = [each for each in exercise.public_parts if part in (None, each.name)]
    if not parts:
        names = ", ".join(each.name for each in exercise.public_parts)
        raise CheckFailed(f"The checks for {exercise.name} have no part called {part!r}. They have {names}.")
    check_parts(exercise, parts, namespace if isinstance(what, str) else {exercise.entry: what})


def _shortened(printed: str) -> str:
    lines = [line[:300] for line in printed.splitlines()]
    if len(lines) > 2 * MOST_LINES:
        lines[MOST_LINES:-MOST_LINES] = [f"... ({counted(len(lines) - 2 * MOST_LINES, 'line')} left out)"]
    return printable("\n".join(lines))


def retry_in(
    stage: str,
    namespace: dict[str, Any],
    name: str,
    *args: object,
    typed: Sequence[str] | None = None,
    seed: int = 0,
    times: int = 1,
    scene: str | None = None,
    given: str = "",
    steps: int = STEPS_TO_REPEAT,
) -> None:
    """It does not raise when the case fails, so a cell that is left behind does not stop Run All."""
    exercise = _exercise(stage, name)
    usual = exercise.first_case
    if len(args) != len(usual.args):
        raise CheckFailed(f'retry needs these arguments: retry("{name}", {", ".join(usual.args)})')
    replies = usual.replies if typed is None else tuple(typed)
    arguments = dict(zip(usual.args, args, strict=True))
    call = Call(arguments, replies, seed, steps, times, usual.watch, exercise.scene if scene is None else scene, given)
    answer = answer_in(namespace, exercise)
    try:
        with stoppable("the call"), memory_limit():
            outcome = next(answer.run([call])) if answer.signature else None
        [result] = _examined(exercise, [Part("retry", "this case", 0, lambda passed: [call], exact=True)], namespace)
    except (TypeError, ValueError, LookupError, AssertionError):
        show(*_message(f"The checks cannot judge {name} on these values. Paste the lines again, as they were."))
        return
    if outcome and outcome.printed:
        print(_shortened(outcome.printed))
    if result.failure:
        facts = tuple(fact for fact in result.failure.facts if fact[0] not in ("It printed", "Dialogue"))
        result = result._replace(failure=result.failure._replace(paste="", facts=facts))
    elif outcome and outcome.result is not None:
        print("Came back:", shown(outcome.result))
    show(results_text([result._replace(remarks=())]), results_html([result._replace(remarks=())]))


def _message(text: str) -> tuple[str, str]:
    return text, panel(FAILED, safe(text))


def _reminders(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """What no check would notice is missing."""
    header, written = header_of(hand_in), written_answer(hand_in)
    blank = not written.source if written else any(PLACEHOLDER in cell.source for cell in hand_in.document.cells)
    changed = unsaved(hand_in, namespace) if hand_in.document.is_notebook else []
    reminders = {
        f"The saved {' and '.join(changed)} is not the one that you last ran. Save, or run its cell again.": changed,
        "Your name or your id is still empty, at the top.": not (header["name"] and header["student_id"]),
        "The written answer is still blank.": blank,
    }
    return [note for note, due in reminders.items() if due]


def check_file(stage: str, path: str | None, namespace: dict[str, Any]) -> None:
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # the grader is running the test cells itself
    file, *others = [Path(path)] if path else own_notebooks(stage, namespace)
    if others:
        choices = " or ".join(f"checkFile({str(each)!r})" for each in (file, *others))
        show(*_message(f"Which of the files in this folder is this notebook? Save it, and then run {choices}."))
        return
    try:
        hand_in = find_answers(read_document(file), stage)
    except Unreadable as problem:
        show(*_message(str(problem)))
        return
    with stoppable("the check"):
        report = grade_hand_in(hand_in)
    saved = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
    lead = f"{file.name}, as saved at {saved}: {report.score:g} of {report.max_score:g} points on the public checks."
    remarks = [remark for result in told_once(report.results) for remark in result.remarks]
    notes = [*_reminders(hand_in, namespace), *report.flags, *dict.fromkeys(remarks)]
    notes += [note for note in report.notes if note != read_as_python(hand_in.document)]
    lines = [f"{MARKS[overall(own)]} {name}: {overall(own)}" for name, own in report.by_exercise().items()]
    # The saved file can fail where the cells above passed, so the failures are shown here too.
    failed = [result for result in told_once(report.results) if result.state == FAILED and result.failure]
    details = "".join(f"<details><summary>{escape(heading(r))}</summary>{results_html([r])}</details>" for r in failed)
    show(
        printable("\n".join([lead, *lines, *notes, *([results_text(failed)] if failed else [])])),
        f"<p>{safe(lead)}</p>{overview_html(report.results)}{details}"
        + "".join(f"<p>Note: {safe(n)}</p>" for n in notes),
    )
