"""Examines one answer: runs a part's cases, and makes the first failure as small and as clear as it can."""

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rubamazzetto.calls.records import Call, Fault, Outcome

from .definitions import borrowed_shuffle, is_stub, nested, written_signature
from .exercises import SIGNATURE, Exercise, Part
from .judges.common import fault_failure, first_difference
from .mistakes import mistake_in, named
from .results import FAILED, NOT_STARTED, PASSED, Failure, Finding, Judge, PartResult, Runner

# Counts, not clocks, so that the same answer always gets the same feedback.
MOST_SHRINK_STEPS = 600_000
COST_OF_A_TRY = 1000


class Answer(NamedTuple):
    """A student's top-level function, wherever it runs."""

    run: Runner
    signature: str = ""  # empty if there is no such function
    definition: ast.FunctionDef | None = None
    fault: Fault | None = None  # why it could not be read or loaded


def examine(exercise: Exercise, answer: Answer, parts: Iterable[Part]) -> list[PartResult]:
    obstacle, explained = _obstacle(exercise, answer), False
    results = []
    for part in parts:
        if obstacle:
            failure: Failure | None = obstacle
        elif part.name == SIGNATURE:
            failure = _wrong_signature(exercise, answer)
        else:
            # Only the first failure is shown in full, so only that one is worth shrinking and naming.
            failure = _forbidden_method(exercise, answer) or _wrong_behaviour(
                exercise, answer.run, part.cases(), not explained
            )
            explained = explained or failure is not None
        state = PASSED if failure is None else NOT_STARTED if failure.kind == NOT_STARTED else FAILED
        results.append(PartResult(exercise.name, part.name, part.title, part.points, state, failure))
    return results


def _obstacle(exercise: Exercise, answer: Answer) -> Failure | None:
    """Why nothing about this answer can be checked, if that is so."""
    name, definition = exercise.name, answer.definition
    if answer.fault:
        failure = fault_failure(exercise.entry, answer.fault)
        both = " That costs both helper and getMove." if exercise.stage == "hw5" and exercise.entry == "getMove" else ""
        detail = (
            f"{answer.fault.name}: {answer.fault.message.rstrip('.')}."
            if answer.fault.kind == "error"
            else failure.summary
        )
        return failure._replace(kind="unreadable", summary=f"Python cannot load {exercise.entry}.{both} {detail}")
    if not answer.signature:
        hint = "Check the spelling of its name, and in a notebook run the cell that defines it."
        return Failure(NOT_STARTED, f"There is no function called {exercise.entry} yet.", hint=hint)
    if definition and exercise.inside:
        definition = nested(definition, name)
        if definition is None:
            summary = f"There is no function called {name} inside {exercise.inside}."
            return named(Failure("not nested", summary), "helper-not-nested")
    if definition and is_stub(exercise.stage, definition):
        hint = "Replace YOUR CODE HERE and the raise line under it. In a notebook, then run that cell."
        return Failure(NOT_STARTED, f"{name} is not started.", hint=hint)
    return None


def _wrong_signature(exercise: Exercise, answer: Answer) -> Failure | None:
    signature = answer.signature
    if exercise.inside:
        inner = answer.definition and nested(answer.definition, exercise.name)
        signature = written_signature(inner) if inner else "(?)"
    if signature == exercise.signature:
        return None
    lines = first_difference(f"def {exercise.name}{signature}:", f"def {exercise.name}{exercise.signature}:")
    summary = "The def line must be exactly as given: the same names, order and defaults."
    return Failure(SIGNATURE, summary, (("First difference", lines),))


def _forbidden_method(exercise: Exercise, answer: Answer) -> Failure | None:
    if exercise.name == "shuffle" and answer.definition and (method := borrowed_shuffle(answer.definition)):
        return named(Failure("borrowed", f"shuffle uses {method}."), "library-shuffle")
    return None


def verdict(exercise: Exercise, run: Runner, judge: Judge, call: Call, outcome: Outcome) -> Finding | None:
    def judged(call: Call, outcome: Outcome) -> Failure | None:
        if outcome.fault and not exercise.judges_faults:
            return fault_failure(exercise.name, outcome.fault)
        return judge(call, outcome)

    failure = judged(call, outcome)
    if failure and (again := exercise.second_try(call, outcome)):
        outcome = next(run([again]))
        failure = judged(again, outcome)
    return Finding(call, outcome, failure) if failure else None


def _wrong_behaviour(exercise: Exercise, run: Runner, calls: Sequence[Call], explain: bool) -> Failure | None:
    """None if every case passes under some one reading of the exercise."""
    readings, findings = list(exercise.judges), []
    seen: list[tuple[Call, Outcome]] = []
    outcomes = zip(calls, run(calls), strict=True)
    for judge in readings:
        finding = next(filter(None, (verdict(exercise, run, judge, *pair) for pair in _replayed(seen, outcomes))), None)
        if finding is None:
            return None
        findings.append(finding)
    # Best to show a case that is wrong under every reading.
    agreed = next(filter(None, (_wrong_for_all(exercise, run, readings, f.call, f.outcome) for f in findings)), None)
    finding = agreed or findings[0]
    failure = finding.failure
    if explain:
        finding = _shrunk(exercise, run, readings if agreed else readings[:1], finding)
        failure = named(finding.failure, mistake_in(exercise.stage, exercise.name, finding, run))
    cards = failure.cards or tuple(exercise.picture(finding.call))
    return failure._replace(cards=cards, paste=exercise.paste(finding.call))


def _replayed(seen: list[tuple[Call, Outcome]], rest: Iterable[tuple[Call, Outcome]]) -> Iterable[tuple[Call, Outcome]]:
    yield from list(seen)
    for pair in rest:
        seen.append(pair)
        yield pair


def _wrong_for_all(
    exercise: Exercise, run: Runner, judges: Sequence[Judge], call: Call, outcome: Outcome
) -> Finding | None:
    findings = [verdict(exercise, run, judge, call, outcome) for judge in judges]
    return findings[0] if all(findings) else None


def _shrunk(exercise: Exercise, run: Runner, judges: Sequence[Judge], finding: Finding) -> Finding:
    """Take away one thing after another for as long as the answer still fails."""
    budget = MOST_SHRINK_STEPS
    while finding.failure.kind not in ("time", "blocked", "died", "memory"):
        for call in exercise.smaller(finding.call):
            if budget <= 0:
                return finding
            outcome = next(run([call]))
            # Runaways use their whole budget, so few of them can be afforded.
            budget -= 5 * call.steps if outcome.fault and outcome.fault.kind == "steps" else COST_OF_A_TRY
            if smaller := _wrong_for_all(exercise, run, judges, call, outcome):
                finding = smaller
                break
        else:
            break
    return finding
