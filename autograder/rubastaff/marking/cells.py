"""Scores the instructor's test cells: calls of the kit's checks, and any test code of the instructor's own."""

import ast
from functools import cache
from typing import NamedTuple

from rubacheck.exercises import HIDDEN, STAGES
from rubacheck.grading import GRADED, Opener, Report
from rubacheck.judges.common import fault_failure
from rubacheck.reader.answers import HandIn
from rubacheck.reader.document import Cell
from rubacheck.reader.program import Unit, compiled, program_for, units_of
from rubacheck.reader.statements import Statement, statements
from rubacheck.results import FAILED, PASSED, Failure, PartResult
from rubamazzetto.calls.records import Call

from ..problems import Problem
from .notebook import is_default_id

OWN_TEST = "courseTest"
OWN_TEST_STEPS = 2_000_000


class TestCell(NamedTuple):
    grade_id: str
    parts: tuple[tuple[str, str], ...]  # the kit's checks that it calls: (exercise, part)
    own: Unit | None  # the rest of it, as a function


@cache
def read_test_cell(stage: str, grade_id: str, source: str) -> TestCell:
    cell, exercises = Cell("code", source, OWN_TEST), STAGES[stage]
    parts: list[tuple[str, str]] = []
    rest: list[ast.stmt] = []
    for statement in statements(cell, []):
        match statement.node:
            case None:
                raise Problem(
                    f"Python cannot read line {statement.first} of the test cell {grade_id} in {stage}.ipynb. Mend it."
                )
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])) if name in exercises:
                parts += [(name, part.name) for part in exercises[name].public_parts]
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name) | ast.Name(name), ast.Constant(part)])):
                parts.append((str(name), str(part)))
            case ast.Expr(ast.Call(ast.Name("check_hidden"), [_, ast.Constant(name)])):
                parts.append((str(name), HIDDEN))
            case ast.ImportFrom(_, [ast.alias("check" | "check_hidden")]):
                pass
            case node:
                rest.append(node)
    for name, part in parts:
        if name not in exercises or part not in exercises[name].points:
            raise Problem(f"The test cell {grade_id} in {stage}.ipynb calls an unknown check: {name}, {part}. Mend it.")
    if not rest:
        return TestCell(grade_id, tuple(parts), None)
    function = ast.parse(f"def {OWN_TEST}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = rest
    unit = compiled(Statement(cell, 1, 1, function))
    if not isinstance(unit, Unit):
        raise Problem(f"The test cell {grade_id} in {stage}.ipynb cannot be compiled: {unit.message}. Mend it.")
    return TestCell(grade_id, tuple(parts), unit)


def _own_failure(test: Unit, hand_in: HandIn, opener: Opener) -> Failure | None:
    """The answers that the test names are the student's own. Stand-ins play the rest."""
    own = frozenset(test.uses & {exercise.entry for exercise in STAGES[hand_in.stage].values()})
    chosen = [hand_in.answers[name].statement for name in own & hand_in.answers.keys()]
    units = [unit for unit in units_of(hand_in) if not unit.binds & own]
    units += [unit for unit in map(compiled, chosen) if isinstance(unit, Unit)]
    program = program_for(hand_in, units, OWN_TEST, test)
    with opener(program._replace(own=own)) as answer:
        fault = answer.fault or next(answer.run([Call({}, steps=OWN_TEST_STEPS)])).fault
    if fault is None:
        return None
    # The test's own lines may be hidden ones, so they are never quoted.
    return fault_failure("The test", fault._replace(line=0) if fault.file == OWN_TEST else fault)


def cell_results(cell: TestCell, report: Report, hand_in: HandIn | None, opener: Opener) -> list[PartResult]:
    results = [result for result in report.results if (result.exercise, result.part) in cell.parts]
    if cell.own or not results:
        failure = None
        if hand_in is None or report.status != GRADED:
            failure = Failure(report.status, f"The hand-in's status is: {report.status}.")
        elif cell.own:
            failure = _own_failure(cell.own, hand_in, opener)
        name = cell.grade_id
        if is_default_id(name):
            called = [each for each in STAGES[report.stage or ""] if cell.own and each in cell.own.uses]
            name = " and ".join(called) or "One more check"
        results.append(PartResult(name, "own", "the course's own test", 0, FAILED if failure else PASSED, failure))
    return results
