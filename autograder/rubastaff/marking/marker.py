"""Marks one student's folder. A marker process does this for one folder after another."""

import gc
import hashlib
import pickle
import sys
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from rubacheck.exercises import STAGES
from rubacheck.grading import GRADED, Opener, Report, grade_hand_in, refused
from rubacheck.reader.answers import HandIn
from rubacheck.reader.document import Unreadable
from rubacheck.reader.header import header_of
from rubacheck.reader.written import written_answer
from rubacheck.results import PASSED, PartResult

from ..hidden import all_parts
from ..problems import Problem
from ..workers.client import Workers
from .cells import cell_results, read_test_cell
from .folder import pick_hand_in
from .notebook import Json, autograded_notebook, nbgrader_of, responses

GRADER_FAULT = "grader fault"
TO_START = "Look for a cause above, check the space for temporary files, or set RUBA_WORKERS=spawn."


class Scheme(NamedTuple):
    """All that marking needs from the course."""

    stage: str
    seed: str
    template: Json  # the notebook as students get it
    tests: dict[str, str]  # each test cell's source, hidden lines included


class Marked(NamedTuple):
    report: Report
    earned: dict[str, bool | None]  # by graded cell; None is for a human to decide
    unanswered: frozenset[str]  # answer cells that hold only the stub
    notebook: str
    results: dict[str, list[PartResult]]  # by test cell
    header: dict[str, str]
    work: str = ""  # a digest of the answers, blind to outputs and layout
    basis: dict[str, str] = {}  # noqa: RUF012 - by test cell: a digest of the answers that it judges; never changed


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(list(values)).encode()).hexdigest()


def _marked(scheme: Scheme, report: Report, hand_in: HandIn | None, opener: Opener) -> Marked:
    tests = [read_test_cell(scheme.stage, name, source) for name, source in scheme.tests.items()]
    results = {test.grade_id: cell_results(test, report, hand_in, opener) for test in tests}
    placed = responses(scheme.template, hand_in)
    earned: dict[str, bool | None] = {name: all(r.state == PASSED for r in own) for name, own in results.items()}
    present = (
        {cell.grade_id for cell in (*hand_in.document.cells, written_answer(hand_in)) if cell} if hand_in else set()
    )
    unanswered = set()
    for cell in map(nbgrader_of, scheme.template["cells"]):
        name = cell.get("grade_id", "")
        # A written answer whose cell is gone may stand elsewhere in the file, so a human has to look.
        if cell.get("solution") and name not in placed and (name in present or report.status != GRADED):
            unanswered.add(name)
        if name not in earned and (cell.get("grade") or cell.get("task")):
            blank = name in unanswered or (report.status != GRADED and not cell.get("solution"))
            earned[name] = False if blank else None
    notebook = autograded_notebook(scheme.template, report, hand_in, placed, results)
    written = {name: cell.source.split() for name, cell in sorted(placed.items()) if name != "header"}
    work = _digest(report.status, report.score, written)
    entries = {exercise.name: exercise.entry for exercise in STAGES[scheme.stage].values()}
    basis = {
        test.grade_id: _digest(
            earned[test.grade_id], work if test.own else [written.get(entries[e]) for e, _ in test.parts]
        )[:16]
        for test in tests
    }
    header = header_of(hand_in) if hand_in else {}
    return Marked(report, earned, frozenset(unanswered), notebook, results, header, work, basis)


def mark(scheme: Scheme, folder: Path, opener: Opener) -> Marked:
    parts = all_parts(scheme.seed)
    try:
        hand_in, notes, flags = pick_hand_in(folder, scheme.stage)
    except Unreadable as problem:
        return _marked(scheme, refused(scheme.stage, problem.status, str(problem), parts), None, opener)
    report = grade_hand_in(hand_in, opener, parts)
    report = report._replace(notes=(*notes, *report.notes), flags=(*flags, *report.flags))
    return _marked(scheme, report, hand_in, opener)


def grader_fault(scheme: Scheme, cause: str) -> Marked:
    """No score at all, rather than a zero."""
    reason = f"The grader failed on this hand-in, so it has no score yet. Run autograde again. Cause: {cause}"
    report = Report(scheme.stage, GRADER_FAULT, flags=(reason,))
    return Marked(report, {}, frozenset(), autograded_notebook(scheme.template, report, None, {}, {}), {}, {})


def serve() -> None:
    """The body of a marker process. It is the kit's own code at both ends of these pipes, so they carry pickles."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer

    def send(reply: object) -> None:
        replies.write(pickle.dumps(reply))
        replies.flush()

    with ExitStack() as stack, suppress(EOFError, BrokenPipeError):
        try:
            workers = stack.enter_context(Workers())
            send(workers.protections())
        except (OSError, RuntimeError) as error:
            send(Problem(f"The grader cannot start its workers, so nothing was graded: {error}. {TO_START}"))
            return
        scheme: Scheme = pickle.load(requests)
        gc.set_threshold(50_000)  # parsing makes many objects and few cycles
        while True:
            folder: Path = pickle.load(requests)
            try:
                marked = mark(scheme, folder, workers.open)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                send(grader_fault(scheme, f"{error!r:.200} in {Path(place.filename).name}, line {place.lineno}."))
                return  # its successor starts clean
            send(marked)
