"""Grades one student's folder."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from rubaengine.checking.checks import Checks
from rubaengine.checking.grading import grade_hand_in, noting_the_type, refused
from rubaengine.checking.opening import Opener
from rubaengine.checking.report import Report
from rubaengine.core.results import PartResult, Status, share_of
from rubaengine.reading.answers import HandIn
from rubaengine.reading.document import Unreadable
from rubaengine.reading.header import header_of
from rubaengine.reading.written import written_answers

from ..course.source import nbgrader_of, notebook_holding
from ..in_order.kernels import Kernels
from ..in_order.scoring import Executed, run_and_grade
from ..policy.facts import Entry, Stamp
from ..sandbox.client import Workers
from .choosing import own_files, pick_hand_in
from .notebook import autograded_notebook, responses
from .own_work import Reader
from .scheme import Scheme


class Graded(NamedTuple):
    report: Report
    earned: dict[str, float | None]  # by graded cell, the share of its points; None is for a human to decide
    unanswered: frozenset[str]  # answer cells that hold only the stub
    notebook: str
    results: dict[str, list[PartResult]]  # by test cell
    header: dict[str, str]
    work: str = ""  # a digest of the answers, blind to outputs and layout
    written: str = ""  # a digest of all that a marker reads
    basis: Mapping[str, str] = {}  # by test cell: a digest of the answers that it judges

    def entry(self, stamp: Stamp, borrowed: bool = False) -> Entry:
        report = self.report
        return Entry(
            stamp,
            report.status,
            self.earned,
            report.first_failures(),
            report.notes,
            report.flags,
            self.header,
            sorted(self.unanswered),
            borrowed,
            self.work,
            self.written,
            self.basis,
        )


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(list(values)).encode()).hexdigest()


def _graded(scheme: Scheme, run: Executed, hand_in: HandIn | None, missing: Collection[str] = ()) -> Graded:
    """`missing` are the notebooks that were not handed in."""
    outline, report = scheme.plan.outline, run.report
    results = {test.id: [result for result in report.results if result.cell == test.id] for test in outline.tests}
    placed = responses(scheme.template, hand_in)
    earned: dict[str, float | None] = {name: share_of(own) for name, own in results.items()}
    present = {*(cell.grade_id for cell in hand_in.document.cells), *written_answers(hand_in)} if hand_in else set()
    unanswered = set()
    for cell in map(nbgrader_of, scheme.template["cells"]):
        name = cell.get("grade_id", "")
        is_read = report.status == Status.GRADED and notebook_holding(outline.name, name) not in missing
        # A written answer whose cell is gone may stand elsewhere in the file, so a human has to look.
        if cell.get("solution") and name not in placed and (name in present or not is_read):
            unanswered.add(name)
        if name not in earned and (cell.get("grade") or cell.get("task")):
            blank = name in unanswered or not (is_read or cell.get("solution"))
            earned[name] = 0 if blank else None
    notebook = autograded_notebook(scheme.template, report, hand_in, placed, results, run.cells)
    written = {name: cell.source.split() for name, cell in sorted(placed.items()) if name != "header"}
    read = Reader(scheme.template, scheme.outlines, scheme.homework).own_work(hand_in).digest if hand_in else ""
    work = _digest(report.status, report.score, read if outline.is_plain else written)
    texts = {name: written.get(outline.homes.get(entry, entry)) for name, entry in outline.entries.items()}
    basis = {
        test.id: _digest(
            earned[test.id] == 1,
            work if test.own or outline.is_plain else [texts.get(r.exercise) for r in results[test.id] if test.parts],
        )[:16]
        for test in outline.tests
    }
    header = header_of(hand_in) if hand_in else {}
    return Graded(report, earned, frozenset(unanswered), notebook, results, header, work, read, basis)


def grade_folder(scheme: Scheme, checks: Checks, path: Path, opener: Opener, kernels: Kernels) -> Graded:
    """Or one file."""
    try:
        hand_in, notes, flags, work = pick_hand_in(path, scheme.template, scheme.outlines, scheme.homework)
    except Unreadable as problem:
        return _graded(scheme, Executed(refused(checks, problem)), None)
    if work:
        run = run_and_grade(work, hand_in, checks, scheme.template, opener, kernels, own_files(path))
    else:
        run = Executed(grade_hand_in(hand_in, checks, opener))
    report = run.report if checks.outline.is_plain else noting_the_type(run.report, hand_in.document)
    report = report._replace(notes=(*notes, *report.notes), flags=(*flags, *report.flags))
    missing = [name for name, cells in work.notebooks.items() if not cells] if work else []
    return _graded(scheme, run._replace(report=report), hand_in, missing)


def grade_one(scheme: Scheme, path: Path) -> Graded:
    """From this process."""
    with Workers(files=scheme.public_files) as workers, Kernels(scheme.setup, scheme.plan.outline.module) as kernels:
        return grade_folder(scheme, scheme.checks(), path, workers.open, kernels)


def grader_fault(scheme: Scheme, cause: str, remedy: str) -> Graded:
    """No score at all, rather than a zero."""
    reason = f"The grader failed on this hand-in, so it has no score yet. {remedy} Cause: {cause}"
    report = Report(scheme.homework, Status.GRADER_FAULT, flags=(reason,))
    notebook = autograded_notebook(scheme.template, report, None, {}, {})
    return Graded(report, {}, frozenset(), notebook, {}, {}, basis={test.id: "" for test in scheme.plan.outline.tests})
