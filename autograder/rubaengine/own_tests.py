"""Runs the instructor's own lines of a test cell, such as asserts."""

import ast
from functools import cache

from .calls.records import Call, Fault
from .exercise import OWN_TEST, Part
from .judging import fault_failure
from .opening import Answers
from .outline import TestCell
from .reader.document import Cell
from .reader.program import Unit, compiled
from .reader.statements import Statement
from .results import Failure

FUNCTION = "courseTest"
STEPS = 2_000_000
PART = Part(OWN_TEST, "the course's own test", lambda passed: ())


@cache
def as_function(source: str) -> Unit | Fault:
    function = ast.parse(f"def {FUNCTION}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = ast.parse(source).body or function.body
    return compiled(Statement(Cell("code", source, FUNCTION), 1, 1, function))


def own_failure(cell: TestCell, answers: Answers) -> Failure | None:
    """The answers that the test names are the student's own. Stand-ins take the place of the rest."""
    test = as_function(cell.own)
    assert isinstance(test, Unit), "a test that cannot be compiled is refused when the notebook is read"
    named = test.uses.intersection(answers.checks.outline.entries.values())
    with answers.open_with(FUNCTION, test, answers.checks.own | named) as answer:
        fault = answer.fault or next(answer.run([Call({}, steps=STEPS)])).fault
    if fault is None or fault.file != FUNCTION:
        return fault and fault_failure("The test", fault)
    # A hidden line is never quoted.
    facts = () if cell.hidden or not fault.source else (("The test's line", fault.source),)
    return fault_failure("The test", fault._replace(line=0))._replace(facts=facts)
