"""Runs a student's own code on small cases, and keeps what it did."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from random import Random
from typing import NamedTuple, Self

from rubaengine.checking.examine import Answer, first_unpassed, obstacle
from rubaengine.checking.opening import Answers, no_calls
from rubaengine.core.calls import CELL, Call, Outcome
from rubaengine.core.calls import STEPS as DRIVEN
from rubaengine.core.exercise import Exercise
from rubaengine.core.kit import filename_for
from rubaengine.core.results import Failure
from rubaengine.reading.needs import Unit, compiled
from rubaengine.running.standins import OWN

from ...grader.own_work import OwnWork, Passage
from ...grader.process import Bench
from ...sandbox.client import ready
from ...sandbox.tracing import Trace, trace_from

# What can be traced in five minutes. Most of those lines are tests that are plainly false.
MOST_LINES, MOST_CALLS, LONGEST_CASE = 130, 20, 420  # the last is in characters
FEW_LINES = 90  # beyond which a smaller case is preferred
STEPS = 5000
TRIED = 3  # cases of an exercise that has none for tracing by hand
Place = tuple[str, int]  # a file name and a line


class Run(NamedTuple):
    entry: str  # the function that is called
    call: Call
    outcome: Outcome
    trace: Trace
    failure: Failure | None = None  # what the checks say of this case

    @property
    def is_short(self) -> bool:
        """Can all of it be traced by hand?"""
        return self.trace.is_whole and len(self.trace.lines) <= MOST_LINES and len(self.trace.calls) <= MOST_CALLS


@lru_cache(maxsize=64)  # the given functions are the same in every hand-in
def _keeps_state(statement: ast.stmt | None) -> bool:
    """Could one call leave something behind in it for the next?"""
    if not isinstance(statement, ast.FunctionDef):
        return not isinstance(statement, ast.Import | ast.ImportFrom)
    if statement.decorator_list or not all(
        isinstance(each, ast.Constant | ast.Tuple) for each in statement.args.defaults
    ):
        return True
    return any(
        type(node) is ast.Global or (type(node) is ast.Attribute and type(node.ctx) is ast.Store)
        for node in ast.walk(statement)
    )


class Runner:
    """Each call is as the first after a fresh start, among the student's own versions of the other functions."""

    def __init__(self, bench: Bench, work: OwnWork) -> None:
        assert work.hand_in
        self.checks, self.hand_in, self._workers = bench.checks, work.hand_in, bench.workers
        self._answers, self._stack = Answers(work.hand_in, bench.checks, bench.workers.open), ExitStack()
        self._open: tuple[str, Answer] | None = None
        self.passages: Mapping[Place, Passage] = {
            (filename_for(passage.statement.cell.label), number): passage
            for passage in work.passages
            for number in range(passage.first, passage.first + len(passage.lines))
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._close()

    def _close(self) -> None:
        self._stack.close()
        self._open = None

    def is_started(self, exercise: Exercise) -> bool:
        found = self.hand_in.answers.get(exercise.entry)
        if not (found and found.node and isinstance(compiled(found.statement), Unit)):
            return False
        return obstacle(self.checks.outline, exercise.name, Answer(no_calls, "(?)", found.node)) is None

    def run(self, entry: str, call: Call) -> Run:
        if not (self._open and self._open[0] == entry):
            self._close()
            unit = compiled(self.hand_in.answers[entry].statement)
            assert isinstance(unit, Unit)
            program = self._answers.program(entry, unit, frozenset(self.hand_in.answers))
            answer = self._stack.enter_context(self._workers.open_ready(ready(program, for_tracing=True)))
            self._open = "" if any(_keeps_state(step.node) for step in program.steps) else entry, answer
        answer, call = self._open[1], Call(call.args, call.replies, steps=STEPS, way=OWN, patch=call.patch, traced=True)
        outcome = Outcome(fault=answer.fault) if answer.fault else next(answer.run([call]))
        try:
            return Run(entry, call, outcome, trace_from(outcome.trace))
        except (TypeError, ValueError):
            return Run(entry, call, outcome, Trace([], [], False))

    def small_case(self, exercise: Exercise, rng: Random) -> Run | None:
        """The largest that is short or, failing that, the smallest, of which only the start may be asked about."""
        if exercise.by_hand:
            calls = exercise.by_hand(rng)
        else:
            usual = exercise.parts[0].cases(frozenset()) if not exercise.scene else ()
            fitting = [call for call in usual if _fits(call)]
            calls = rng.sample(fitting, min(TRIED, len(fitting)))
        run = None
        for call in calls:
            if (run := self.run(exercise.entry, call)).is_short and len(run.trace.lines) <= FEW_LINES:
                break
        return run

    def failing_case(self, exercise: Exercise) -> Run | None:
        """The checks' own, which they have made as small as they can."""
        self._close()
        with self._answers.open(exercise.entry) as answer:
            failure = first_unpassed(self.checks.outline, exercise, answer).failure
        if not (failure and failure.case and _fits(failure.case)) or failure.is_unfinished:
            return None
        return self.run(exercise.entry, failure.case)._replace(failure=failure)


def _fits(call: Call) -> bool:
    is_plain = call.files is None and not call.has_arrays and call.scene not in (CELL, DRIVEN)
    return is_plain and len(repr([*call.args.values(), call.replies])) <= LONGEST_CASE


def own_places(run: Run, runner: Runner) -> Sequence[Place]:
    """The lines that ran and that the student wrote, in order and with repeats.

    Another answer's are left out, since what stands in for a given function does not call the student's own.
    """
    others = runner.hand_in.answers.keys() - {run.entry}
    passages = ((place, runner.passages.get(place)) for place in run.trace.lines)
    return [place for place, own in passages if own and own.name not in others and not own.given[place[1] - own.first]]
