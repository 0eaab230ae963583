"""Marks one student's folder."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rubacheck.plan import Plan, plan_from
from rubaengine.checks import Checks
from rubaengine.grading import grade_hand_in, noting_the_type, refused
from rubaengine.opening import Opener
from rubaengine.outline import Outline, outline_from
from rubaengine.reader.answers import HandIn
from rubaengine.reader.document import Unreadable
from rubaengine.reader.header import header_of
from rubaengine.reader.written import written_answers
from rubaengine.report import Report
from rubaengine.results import PartResult, State, Status

from ..classwork.facts import Entry, Stamp
from ..course.source import Json, nbgrader_of
from .folder import pick_hand_in
from .hidden import with_hidden_cases
from .notebook import autograded_notebook, responses
from .own_work import Reader


class Scheme(NamedTuple):
    """All that marking needs from the course."""

    plan: Plan  # hidden cases included
    seed: str
    template: Json  # the notebook as students get it
    outlines: dict[str, Outline]  # of every homework that a hand-in could be

    @property
    def homework(self) -> str:
        return self.plan.outline.name

    def checks(self) -> Checks:
        return with_hidden_cases(self.plan, self.seed)

    def as_json(self) -> list[Any]:
        return [
            self.plan.as_json(),
            self.seed,
            self.template,
            [outline.as_json() for outline in self.outlines.values()],
        ]


def scheme_from(plan: Json, seed: str, template: Json, outlines: list[Json]) -> Scheme:
    return Scheme(plan_from(plan), seed, template, {each["name"]: outline_from(each) for each in outlines})


class Marked(NamedTuple):
    report: Report
    earned: dict[str, bool | None]  # by graded cell; None is for a human to decide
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


def _marked(scheme: Scheme, report: Report, hand_in: HandIn | None) -> Marked:
    outline = scheme.plan.outline
    results = {test.id: [result for result in report.results if result.cell == test.id] for test in outline.tests}
    placed = responses(scheme.template, hand_in)
    earned: dict[str, bool | None] = {name: all(r.state == State.PASSED for r in own) for name, own in results.items()}
    present = {*(cell.grade_id for cell in hand_in.document.cells), *written_answers(hand_in)} if hand_in else set()
    unanswered = set()
    for cell in map(nbgrader_of, scheme.template["cells"]):
        name = cell.get("grade_id", "")
        # A written answer whose cell is gone may stand elsewhere in the file, so a human has to look.
        if cell.get("solution") and name not in placed and (name in present or report.status != Status.GRADED):
            unanswered.add(name)
        if name not in earned and (cell.get("grade") or cell.get("task")):
            blank = name in unanswered or (report.status != Status.GRADED and not cell.get("solution"))
            earned[name] = False if blank else None
    notebook = autograded_notebook(scheme.template, report, hand_in, placed, results)
    written = {name: cell.source.split() for name, cell in sorted(placed.items()) if name != "header"}
    work = _digest(report.status, report.score, written)
    texts = {name: written.get(outline.homes.get(entry, entry)) for name, entry in outline.entries.items()}
    basis = {
        test.id: _digest(
            earned[test.id], work if test.own else [texts.get(r.exercise) for r in results[test.id] if test.parts]
        )[:16]
        for test in outline.tests
    }
    header = header_of(hand_in) if hand_in else {}
    read = Reader(scheme.template, scheme.outlines, scheme.homework).own_work(hand_in).digest if hand_in else ""
    return Marked(report, earned, frozenset(unanswered), notebook, results, header, work, read, basis)


def mark(scheme: Scheme, checks: Checks, folder: Path, opener: Opener) -> Marked:
    try:
        hand_in, notes, flags = pick_hand_in(folder, scheme.outlines, scheme.homework)
    except Unreadable as problem:
        return _marked(scheme, refused(checks, problem), None)
    report = noting_the_type(grade_hand_in(hand_in, checks, opener), hand_in.document)
    return _marked(scheme, report._replace(notes=(*notes, *report.notes), flags=(*flags, *report.flags)), hand_in)


def grader_fault(scheme: Scheme, cause: str, remedy: str) -> Marked:
    """No score at all, rather than a zero."""
    reason = f"The grader failed on this hand-in, so it has no score yet. {remedy} Cause: {cause}"
    report = Report(scheme.homework, Status.GRADER_FAULT, flags=(reason,))
    notebook = autograded_notebook(scheme.template, report, None, {}, {})
    return Marked(report, {}, frozenset(), notebook, {}, {}, basis={test.id: "" for test in scheme.plan.outline.tests})
