"""Holds a class's steps against the model answer's, and names the first that differs."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..core.calls import Fault, Outcome, Stop
from ..core.judging import fault_failure, shown
from ..core.results import Fact, Failure, Wrong
from .comparing import Case, Job, compared


def step_outcomes(outcome: Outcome) -> Iterator[Outcome]:
    for value, printed, fault in outcome.result:
        yield Outcome(value, printed=printed, fault=fault and Fault(Stop(fault[0]), *fault[1:]))


def _action(step: str) -> str:
    """Its last method's name, such as .deposit("""
    return "".join(re.findall(r"\.\w+\(", step)[-1:]) or step


def actions_with_a_value(cases: Sequence[Case]) -> set[str]:
    """What any other returns is up to the student."""
    steps = (pair for case in cases for pair in zip(case.args["steps"], case.result, strict=True))
    return {_action(step) for step, (value, _, _) in steps if value is not None}


def listed(steps: Sequence[str]) -> Fact:
    return "The steps", "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def compared_steps(name: str, job: Job, valued: Collection[str], case: Case, outcome: Outcome) -> Failure | None:
    """A case's result is each step's value, what it prints, and the exception that it is to raise."""
    steps: list[Any] = case.args["steps"]
    if outcome.fault:
        stopped = fault_failure(name, outcome.fault)
        return stopped._replace(facts=(listed(steps), *stopped.facts))
    for number, (step, expected, got) in enumerate(zip(steps, case.result, step_outcomes(outcome), strict=True), 1):
        right = Case({}, expected[0], None, *expected[1:])
        if failure := compared(step, job._replace(returns=_action(step) in valued), right, got):
            lead = f"{step} gives {shown(got.result, 80)}." if failure.kind == Wrong.RESULT else failure.summary
            summary = f"Step {number} is the first that differs: {lead}"
            return failure._replace(summary=summary, facts=(listed(steps[:number]), *failure.facts))
    return compared(name, job._replace(returns=False, prints=False), case, outcome)
