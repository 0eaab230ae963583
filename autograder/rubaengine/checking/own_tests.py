"""Runs the instructor's own lines of a test cell, such as asserts."""

import ast
from collections.abc import Sequence
from functools import cache

from ..core.calls import Call, Fault
from ..core.exercise import OWN_TEST, Part
from ..core.judging import fault_failure
from ..core.outline import TestCell
from ..core.results import Failure
from ..reading.answers import HandIn
from ..reading.document import Cell
from ..reading.handed_out import is_started, overruling
from ..reading.needs import Unit, compiled
from ..reading.scratch import Scratch, possible_scratch
from ..reading.statements import Statement
from ..running.asserts import KeepSides
from .opening import Answers

FUNCTION = "courseTest"
STEPS = 2_000_000
PART = Part(OWN_TEST, "the course's own test", lambda passed: ())


@cache
def as_function(source: str) -> Unit | Fault:
    function = ast.parse(f"def {FUNCTION}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = KeepSides().visit(ast.parse(source)).body or function.body
    return compiled(Statement(Cell("code", source, FUNCTION), 1, 1, function))


def _test_in(cell: TestCell) -> Unit:
    test = as_function(cell.own)
    assert isinstance(test, Unit), "a test that cannot be compiled is refused when the notebook is read"
    return test


def is_unanswered(cell: TestCell, hand_in: HandIn) -> bool:
    """For a test that is about no function: would it meet nothing but what the notebook came with?"""
    outline = hand_in.outline
    if cell.about:
        names = _test_in(cell).uses & outline.handed_out.keys()
        is_in_doubt = any(outline.handed_out[name] for name in names)
    else:
        names = frozenset(outline.handed_out)
        is_in_doubt = bool(names or outline.entries)
    answers = (answer.node for name, answer in hand_in.answers.items() if name in names or not cell.about)
    if not is_in_doubt or any(not (node and outline.is_untouched(node)) for node in answers):
        return False
    return not any(is_started(name, hand_in.statements, outline) for name in names)


def _last_before(cell: TestCell, units: Sequence[Unit], hand_in: HandIn) -> Unit | None:
    """The last of these that stands above the test's cell or, if that is gone, the last that is an answer."""
    cells, answers = hand_in.document.cells, [answer.statement for answer in hand_in.answers.values()]
    above = cells[: next((n for n, each in enumerate(cells) if each.grade_id == cell.id), 0)]
    found = [unit for unit in units if unit.statement.cell in above or unit.statement in answers]
    return found[-1] if found else None


def _fault_of(cell: TestCell, answers: Answers) -> Fault | None:
    """The answers that the test names are the student's own. Stand-ins take the place of the rest."""
    test, hand_in = _test_in(cell), answers.hand_in
    own = answers.checks.own | test.uses.intersection(hand_in.outline.entries.values())
    examples = frozenset(overruling(cell.about, hand_in.statements, hand_in.outline))

    def fault_without(scratch: Scratch) -> Fault | None:
        with answers.open_with(FUNCTION, test, own, examples | scratch) as answer:
            return answer.fault or next(answer.run([Call({}, steps=STEPS)])).fault

    if (fault := fault_without(frozenset())) is None:
        return None
    units = answers.needs(FUNCTION, test, own, examples)
    last = _last_before(cell, units, hand_in)
    ways = possible_scratch([test, *(unit for unit in units if unit is not test)], last) if last else []
    # A variable is tried only as it stands, or each later value would be one more guess.
    for scratch in ways if cell.about in hand_in.answers else ways[:1]:
        if fault_without(scratch) is None:
            answers.skipped[cell.subject] = scratch
            return None
    return fault


def own_failure(cell: TestCell, answers: Answers) -> Failure | None:
    fault = _fault_of(cell, answers)
    if fault is None or fault.file != FUNCTION:
        return fault and fault_failure("The test", fault)
    # A hidden line is never quoted.
    facts = () if cell.hidden or not fault.source else (("The test's line", fault.source),)
    failure = fault_failure("The test", fault._replace(line=0, sides=() if cell.hidden else fault.sides))
    return failure._replace(facts=(*facts, *failure.facts))
