"""What students call in a notebook: check, checkFile and replay."""

import ast
import inspect
import linecache
import os
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from rubamazzetto.calls.run import memory_limit

from .cases.hw4 import game_call
from .examine import Answer, examine
from .exercises import STAGES, Exercise, Part
from .grading import grade_file, local_answer, no_calls
from .reader.answers import HandIn, find_answers
from .reader.document import Cell, read_document
from .reader.header import header_of
from .reader.statements import statements
from .render import MARKS, heading, overall, overview_html, panel, printable, results_html, results_text, safe
from .results import FAILED, NOT_STARTED


class CheckFailed(AssertionError):
    """Raised so that nbgrader withholds a cell's points. The explanation has already been shown."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and ipython.get_ipython() is not None


def _show(text: str, html: str) -> None:
    if _in_notebook():
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding))


def _definition_of(function: Callable[..., object]) -> ast.FunctionDef | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:  # the cell also holds magics
        found = statements(Cell("code", "".join(linecache.getlines(code.co_filename)), ""), [])
        tree = ast.Module([statement.node for statement in found if statement.node], [])
    later = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and n.name == code.co_name]
    return min((n for n in later if n.lineno >= code.co_firstlineno), key=lambda n: n.lineno, default=None)


def _answer_in(namespace: dict[str, Any], exercise: Exercise) -> Answer:
    function = namespace.get(exercise.entry)
    if not callable(function):
        return Answer(no_calls)
    return local_answer(exercise.stage, exercise.entry, function)._replace(definition=_definition_of(function))


def check_parts(exercise: Exercise, parts: Sequence[Part], namespace: dict[str, Any]) -> None:
    with memory_limit():
        results = examine(exercise, _answer_in(namespace, exercise), parts)
    failure = next((result.failure for result in results if result.failure), None)
    untouched = overall(results) == NOT_STARTED
    shown = [result._replace(failure=None) for result in results] if untouched else results
    _show(results_text(shown), results_html(shown))
    if failure:
        raise CheckFailed(
            f"{failure.summary} {failure.hint}" if untouched else "Not yet. Mend it, run its cell, and check again."
        )


def check_in(stage: str, what: str | Callable[..., object], part: str | None, namespace: dict[str, Any]) -> None:
    name = what if isinstance(what, str) else getattr(what, "__name__", "")
    exercise = STAGES[stage].get(name)
    if exercise is None:
        raise CheckFailed(f"{stage.upper()} has no exercise called {name!r}. It has {', '.join(STAGES[stage])}.")
    parts = [each for each in exercise.public_parts if part in (None, each.name)]
    if not parts:
        names = ", ".join(each.name for each in exercise.public_parts)
        raise CheckFailed(f"The checks for {name} have no part called {part!r}. They have {names}.")
    check_parts(exercise, parts, namespace if isinstance(what, str) else {exercise.entry: what})


def _saved_notebook(stage: str) -> Path:
    """This very notebook, even if it was renamed, where Jupyter says which that is."""
    running = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    return running if running.suffix == ".ipynb" and running.is_file() else Path(f"{stage}.ipynb")


def _blanks(hand_in: HandIn) -> list[str]:
    """What no check would notice is missing."""
    header = header_of(hand_in)
    blanks = {
        "Your name or your id is still empty, at the top.": not (header["name"] and header["student_id"]),
        "The written answer still says YOUR ANSWER HERE.": any(
            "YOUR ANSWER HERE" in c.source for c in hand_in.document.cells
        ),
    }
    return [note for note, blank in blanks.items() if blank]


def check_file(stage: str, path: str | None) -> None:
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # the grader is running the test cells itself
    file = Path(path) if path else _saved_notebook(stage)
    report = grade_file(file, stage)
    if not report.was_read:
        _show(report.flags[0], panel(FAILED, safe(report.flags[0])))
        return
    saved = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
    lead = f"{file.name}, as saved at {saved}: {report.score:g} of {report.max_score:g} points on the public checks."
    notes = [*_blanks(find_answers(read_document(file), stage)), *report.flags]
    notes += [note for note in report.notes if not note.endswith("was read as a Python file.")]
    lines = [f"{MARKS[overall(own)]} {name}: {overall(own)}" for name, own in report.by_exercise().items()]
    failed = next(([result] for result in report.results if result.state == FAILED), [])
    # The saved file can fail where the cell above passed, so the first failure is shown here too.
    details = (
        f"<details><summary>{escape(heading(failed[0]))}</summary>{results_html(failed)}</details>" if failed else ""
    )
    _show(
        printable("\n".join([lead, *lines, *notes, *([results_text(failed)] if failed else [])])),
        f"<p>{safe(lead)}</p>{overview_html(report.results)}{details}"
        + "".join(f"<p>Note: {safe(n)}</p>" for n in notes),
    )


def replay_game(N: int, seed: int, moves: str, namespace: dict[str, Any]) -> None:
    exercise, call = STAGES["hw4"]["play"], game_call(N, seed, moves)
    answer = _answer_in(namespace, exercise)
    if answer.signature:
        print(printable(next(answer.run([call])).printed))
    check_parts(exercise, [Part("replay", "this game", 0, lambda: [call])], namespace)
