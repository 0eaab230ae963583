"""checkFile(): a student's whole notebook, as the grader will read it."""

import os
import time
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from ..checking.checks import Checks
from ..checking.grading import grade_hand_in
from ..checking.render import MARKS, advice, heading, overall, overview_html, results_html, results_text, safe
from ..checking.report import Report
from ..core.outline import Outline
from ..core.results import State, told_once
from ..core.words import printable
from ..reading.answers import HandIn, find_answers
from ..reading.document import Unreadable, read_document
from ..reading.header import header_of
from ..reading.written import PLACEHOLDER, written_answers
from ..tutor.clarity import Note, clarity_notes
from .check import show_problem
from .live import own_notebooks, unsaved, work_so_far
from .screen import shell, show, stoppable

MOST_CLARITY_NOTES = 10
IN_ORDER = (
    "This leaves out the test cells that have lines of their own. To try those, restart the kernel and run all cells."
)
NOT_ON_DISK = (
    "Python cannot see this notebook's file here, so this checks the cells that you have run, and not the saved file. "
    "Before you hand in, restart the kernel and run all cells, so that the two are the same."
)


def _on_the_header(hand_in: HandIn) -> list[str]:
    header = header_of(hand_in)
    missing = hand_in.outline.header and not (header["name"] and header["student_id"])
    return ["Your name or your id is still empty, at the top."] if missing else []


def _on_the_file(hand_in: HandIn, namespace: dict[str, Any]) -> list[str]:
    """What no check would notice is missing."""
    written, cells = written_answers(hand_in).values(), hand_in.document.cells
    blank = any(not cell.source for cell in written) if written else any(PLACEHOLDER in c.source for c in cells)
    changed = " and ".join(unsaved(hand_in, namespace) if hand_in.document.is_notebook else [])
    return [
        *([f"The saved {changed} is not the one that you last ran. Save, or run its cell again."] if changed else []),
        *_on_the_header(hand_in),
        *(["The written answer is still blank."] if blank else []),
        *([IN_ORDER] if hand_in.outline.in_order else []),
    ]


def _show_report(subject: str, report: Report, reminders: Sequence[str], clarity: Sequence[Note]) -> None:
    lead = f"{subject}: {report.score:g} of {report.max_score:g} points on the public checks."
    told = told_once(report.results)
    remarks = [remark for result in told for remark in result.remarks]
    notes = [*reminders, *report.flags, *dict.fromkeys(remarks), *report.notes]
    lines = [f"{MARKS[overall(own)]} {name}: {overall(own)}" for name, own in report.by_exercise().items()]
    # The saved file can fail where the cells above passed, so the failures are shown here too.
    failed = [result for result in told if result.state == State.FAILED and result.failure]
    details = "".join(f"<details><summary>{escape(heading(r))}</summary>{results_html([r])}</details>" for r in failed)
    show(
        printable("\n".join([lead, *lines, *notes, *([results_text(failed)] if failed else [])])),
        f"<p>{safe(lead)}</p>{overview_html(report.results)}{details}"
        + "".join(f"<p>Note: {safe(n)}</p>" for n in notes),
    )
    if clarity:
        more = [f"... and {len(clarity) - MOST_CLARITY_NOTES} more."] if len(clarity) > MOST_CLARITY_NOTES else []
        lines = [f"{note.place}: {note.text}" for note in clarity[:MOST_CLARITY_NOTES]]
        show(*advice("Clarity: this is advice, and costs no points from the checks", [*lines, *more]))


def _check_saved(checks: Checks, outlines: Mapping[str, Outline], file: Path, namespace: dict[str, Any]) -> None:
    hand_in = find_answers(read_document(file), outlines, checks.outline.name)
    report = grade_hand_in(hand_in, checks)
    saved = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
    _show_report(
        f"{file.name}, as saved at {saved}", report, _on_the_file(hand_in, namespace), clarity_notes(hand_in, checks)
    )


def _check_what_was_run(checks: Checks) -> None:
    outline = checks.outline
    hand_in = work_so_far(outline)
    unseen = ["Text cells are out of Python's sight, so make sure of your written answer."] if outline.written else []
    # The notes are about how a file was read, and this is none.
    report = grade_hand_in(hand_in, checks)._replace(notes=())
    _show_report(
        "The cells that you have run",
        report,
        [NOT_ON_DISK, *_on_the_header(hand_in), *unseen],
        clarity_notes(hand_in, checks),
    )


@stoppable("the check")
def check_file(checks: Checks, outlines: Mapping[str, Outline], path: str | None, namespace: dict[str, Any]) -> None:
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # the grader is running the test cells itself
    homework = checks.outline.name
    files = [Path(path)] if path else own_notebooks(outlines, homework, namespace)
    try:
        if len(files) > 1:
            choices = " or ".join(f"checkFile({str(each)!r})" for each in files)
            show_problem(f"Which of the files in this folder is this notebook? Save it, and then run {choices}.")
        elif files or not shell():
            _check_saved(checks, outlines, files[0] if files else Path(f"{homework}.ipynb"), namespace)
        else:
            _check_what_was_run(checks)
    except Unreadable as problem:
        show_problem(str(problem))
