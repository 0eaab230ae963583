"""Runs a hand-in from its top, and reads each test cell's outputs as nbgrader does."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from rubaengine.checking.checks import Checks
from rubaengine.checking.grading import grade_hand_in
from rubaengine.checking.opening import Opener
from rubaengine.checking.report import Report
from rubaengine.core.calls import Fault, Stop
from rubaengine.core.errors import meaning, what_happened, where
from rubaengine.core.outline import TestCell
from rubaengine.core.results import Fact, Failure, State, Status
from rubaengine.reading.answers import HandIn
from rubaengine.reading.document import Cell

from ..course.source import Json, split
from ..sandbox.outputs import Order, Ran, Seen
from .aligning import Assembled, statement_by_statement
from .kernels import Kernels
from .setup import Setup

TOO_MUCH = "too much credit"  # a kind of failure
MOST_SHOWN = 1000  # characters
Cells = Sequence[tuple[Cell, Ran]]


class Executed(NamedTuple):
    report: Report
    cells: Cells = ()


def _to_run(cells: Sequence[Cell], work: Assembled, checks: Checks) -> Iterator[Cell]:
    """A homework that has checks is run only as far as its last test that is not one of them."""
    tests = {test.id for test in checks.outline.tests if test.has_own}
    last = max((n for n, cell in enumerate(cells) if cell.grade_id in tests or checks.outline.is_plain), default=-1)
    for cell in cells[: last + 1]:
        if cell.kind == "code" and not cell.is_skipped and (cell.grade_id in tests or not cell.is_test):
            yield from statement_by_statement(cell) if cell.is_answer and not work.document.is_notebook else [cell]


def _trouble(name: str, ran: Ran, fault: Fault, seconds: float) -> str:
    if ran.is_out_of_time:
        return f"{name} was still running after {seconds:g} seconds, so it was stopped. Look for an endless loop."
    if fault.name == "AssertionError":
        return f"{name} failed" + (f": {fault.message}" if fault.message else ".")
    return what_happened(name, fault)


def _place(fault: Fault) -> str:
    return f"{where(fault)}\n{fault.source}".strip()


def _of_a_fault(test: TestCell, ran: Ran, fault: Fault, setup: Setup, tests: Collection[str]) -> Failure:
    """A hidden line is never quoted. `tests` are the labels of all test cells."""
    line = "".join(setup.cells[test.id].split("\n")[ran.line - 1 : ran.line]).strip()
    facts: list[Fact] = [("The test's line", line)] if line and line in test.source else []
    facts += zip(("Left side", "Right side"), fault.sides, strict=False)
    facts += [("Where", _place(fault))] if fault.line and fault.file not in tests else []
    if fault.name != "AssertionError":
        hint = "" if ran.is_out_of_time else meaning(fault)
    elif line in test.source:
        hint = "Work that case by hand. Where does your code first do something else?"
    else:
        hint = "This is a hidden test. Read the task again: is there a case that your code leaves out?"
    summary = _trouble("The test", ran, fault, setup.seconds)
    return Failure(fault.kind, summary, tuple(facts), hint=hint, fault=fault._replace(source=""))


def _of_a_value(test: TestCell, text: str) -> Failure | None:
    """A number is partial credit, unless it is below 0. Any other value means nothing."""
    with suppress(ValueError):
        if (credit := float(text)) > test.points:
            return Failure(TOO_MUCH, f"The test {test.id} gives {credit:g} points, but has only {test.points:g}.")
        if 0 <= credit < test.points:
            summary, share = f"The test gives {credit:g} of its {test.points:g} points.", credit / test.points
            return Failure("partial credit", summary, hint="Which part of the test earns nothing?", share=share)
    return None


def _verdict(test: TestCell, ran: Ran, setup: Setup, tests: Collection[str]) -> Failure | None:
    """The first output that counts decides."""
    for kind, text in ran.outputs:
        if kind == Seen.ERROR:
            return _of_a_fault(test, ran, ran.fault or Fault(Stop.ERROR, text), setup, tests)
        if kind == Seen.ERR and not (setup.harmless and re.search(setup.harmless, text)):
            summary = "The test wrote a warning or an error, which counts as a failure."
            return Failure("stderr", summary, (("It wrote", text.strip()[:MOST_SHOWN]),), hint="Mend what it names.")
        if kind == Seen.VALUE:
            return _of_a_value(test, text)
    return None


def _with_its_cause(failure: Failure, above: Cells, given: Collection[str], seconds: float) -> Failure:
    """`above` are the cells from the nearest answer down, and `given` the texts of all that were handed out."""
    if above and all(cell.source.strip() in given for cell, _ in above):
        return Failure(State.NOT_STARTED, "The answer above this test is not started.")
    for cell, ran in above:
        if ran.fault and not cell.is_test:
            told = f"{_trouble(f'The code in {cell.label}', ran, ran.fault, seconds)}\n{_place(ran.fault)}".strip()
            hint = "Mend that earlier cell first: the test may fail only because it did."
            return failure._replace(facts=(*failure.facts, ("Before that", told)), hint=hint)
    return failure


def _failures(
    cells: Cells, work: Assembled, checks: Checks, given: Collection[str], setup: Setup
) -> Iterator[tuple[str, Failure | None]]:
    labels = {cell.label for cell, _ in cells if cell.is_test}
    places = {cell.grade_id: n for n, (cell, _) in enumerate(cells) if cell.is_test}
    present = {cell.grade_id for cell in work.document.cells}
    for test in (test for test in checks.outline.tests if test.has_own):
        if (n := places.get(test.id)) is None:  # the course has tagged it to be skipped, or its notebook is missing
            failure = None if test.id in present else Failure(State.NOT_STARTED, "Its notebook was not handed in.")
        elif (failure := _verdict(test, cells[n][1], setup, labels)) and failure.fault:
            answers = [k for k, (cell, _) in enumerate(cells[:n]) if cell.is_answer]
            start = answers[-1 if work.document.is_notebook else 0] if answers else n
            failure = _with_its_cause(failure, cells[start:n], given, setup.seconds)
        yield test.id, failure


def _files_for(setup: Setup, own: Mapping[str, bytes]) -> dict[str, bytes]:
    """The course's take the place of the student's, as in nbgrader."""
    taken = {folder.as_posix() for name in setup.files for folder in PurePosixPath(name).parents}
    fitting = (
        name
        for name in own
        if name not in taken and setup.files.keys().isdisjoint(map(str, PurePosixPath(name).parents))
    )
    kept = {name: own[name] for name in setup.students_own if name in own}
    return {**{name: own[name] for name in fitting}, **setup.files, **kept}


def run_and_grade(
    work: Assembled,
    hand_in: HandIn,
    checks: Checks,
    template: Json,
    opener: Opener,
    kernels: Kernels,
    own: Mapping[str, bytes],
) -> Executed:
    """`own` are the student's files."""
    setup, files = kernels.setup, _files_for(kernels.setup, own)
    cells = {name: list(_to_run(each, work, checks)) for name, each in work.notebooks.items()}
    orders = {
        name: [Order(c.label, setup.cells.get(c.grade_id, c.source), c.is_test, setup.seconds) for c in each]
        for name, each in cells.items()
        if each
    }
    if setup.is_confined:
        ran = kernels.run(orders, files)
    else:
        from .executor import executed  # it imports nbgrader, which is slow

        ran = executed(orders, files, split(template, checks.outline.name))
    done = [(cell, ran[cell.label]) for each in cells.values() for cell in each]
    has_own_files = any(files.get(name) != setup.files.get(name) for name in setup.students_own)
    given = set() if has_own_files else {"", *(cell["source"].strip() for cell in template["cells"])}
    failures = dict(_failures(done, work, checks, given, setup))
    report = grade_hand_in(hand_in, checks, opener, failures)
    if checks.outline.is_plain:  # the notes on finding answers by name do not apply
        written = (cell for cell in work.document.cells if not cell.is_notice)
        is_started = any(cell.source.strip() not in given or (cell.is_answer and cell.pictures) for cell in written)
        report = report._replace(status=Status.GRADED if is_started else Status.NOT_STARTED, notes=work.document.notes)
    odd = (failure.summary for failure in failures.values() if failure and failure.kind == TOO_MUCH)
    return Executed(report._replace(flags=(*work.flags, *report.flags, *odd)), done)
