"""Grades a whole hand-in. Where its code runs, and with which cases, is up to the caller."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from rubamazzetto.calls.explain import where
from rubamazzetto.calls.guard import KIT
from rubamazzetto.calls.records import Call, Fault, Outcome
from rubamazzetto.calls.run import memory_limit
from rubamazzetto.calls.surroundings import replaced

from .examine import Answer, examine
from .exercises import STAGES, Exercise, Part
from .loading import load
from .perform import perform, signature_of
from .reader.answers import HandIn, find_answers
from .reader.document import Document, Unreadable, read_document
from .reader.program import Program, Unit, compiled, program_for, units_of
from .reader.remarks import flags_on, notes_on
from .render import results_text
from .results import FAILED, NOT_STARTED, Failure, PartResult

GRADED = "graded"

Opener = Callable[[Program], AbstractContextManager[Answer]]
PartsOf = Callable[[Exercise], Sequence[Part]]


class Report(NamedTuple):
    stage: str | None  # None if an unreadable file does not show it
    status: str
    results: tuple[PartResult, ...] = ()
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # why a human should look

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results)

    @property
    def max_score(self) -> float:
        return sum(result.points for result in self.results)

    @property
    def was_read(self) -> bool:
        return self.status in (GRADED, NOT_STARTED)

    def by_exercise(self) -> dict[str, list[PartResult]]:
        grouped: dict[str, list[PartResult]] = {}
        for result in self.results:
            grouped.setdefault(result.exercise, []).append(result)
        return grouped

    def as_json(self) -> dict[str, Any]:
        exercises = {
            name: {
                "score": sum(result.score for result in results),
                "max_score": sum(result.points for result in results),
                "feedback": results_text(results),
                "mistake": next((r.failure.mistake for r in results if r.failure and r.failure.mistake), None),
            }
            for name, results in self.by_exercise().items()
        }
        notes = list(dict.fromkeys([*self.notes, *self.flags]))
        totals = {"score": self.score, "max_score": self.max_score, "exercises": exercises}
        return {"stage": self.stage, "status": self.status, "flagged": bool(self.flags), "notes": notes, **totals}


def public_parts(exercise: Exercise) -> Sequence[Part]:
    return exercise.public_parts


def local_answer(stage: str, name: str, function: Callable[..., object]) -> Answer:
    def run(calls: Sequence[Call]) -> Iterator[Outcome]:
        return (perform(stage, name, function, call) for call in calls)

    return Answer(run, signature_of(function))


def no_calls(calls: Sequence[Call]) -> Iterator[Outcome]:
    raise AssertionError("an answer that did not load cannot be called")


def _files_beside(program: Program) -> list[str]:
    """Modules of the student's own, which the grader will not have."""
    names = program.uses - sys.stdlib_module_names - set(KIT)
    return [name for name in names for folder in {".", sys.path[0]} if Path(folder, f"{name}.py").is_file()]


@contextmanager
def open_here(program: Program) -> Iterator[Answer]:
    """Load an answer into this very process: for students checking their own work."""
    with memory_limit(), replaced(sys.modules, dict.fromkeys(_files_beside(program))):
        function = load(program)
        yield (
            Answer(no_calls, fault=function)
            if isinstance(function, Fault)
            else local_answer(program.stage, program.name, function)
        )


def _opened(hand_in: HandIn, units: list[Unit], name: str, opener: Opener) -> AbstractContextManager[Answer]:
    definition = hand_in.answers.get(name)
    unit = compiled(definition.statement) if definition else None
    if not isinstance(unit, Unit):
        return nullcontext(Answer(no_calls, fault=unit, absence=hand_in.out_of_reach.get(name, "")))
    return opener(program_for(hand_in, units, name, unit))


def _results(hand_in: HandIn, opener: Opener, parts_of: PartsOf) -> Iterator[PartResult]:
    units = units_of(hand_in)
    for name, exercises in groupby(STAGES[hand_in.stage].values(), key=lambda exercise: exercise.entry):
        definition = hand_in.answers[name].node if name in hand_in.answers else None
        with _opened(hand_in, units, name, opener) as answer:
            for exercise in exercises:
                results = examine(exercise, answer._replace(definition=definition), parts_of(exercise))
                # An answer that leans on the kit or on other files earns nothing, not even for its def line.
                cheat = next(filter(_is_borrowed, (result.failure for result in results)), None)
                yield from (result._replace(state=FAILED, failure=cheat) if cheat else result for result in results)


def _is_borrowed(failure: Failure | None) -> bool:
    fault = failure and failure.fault
    return fault is not None and (fault.kind == "kit" or fault.name == "PermissionError")


def _grader_lacks(fault: Fault | None, document: Document) -> str:
    """Why code that fails here may well have worked on the student's computer."""
    python = "Python {}.{}".format(*sys.version_info)
    if fault and fault.missing and fault.name != "NameError":
        return f"The code at {where(fault)} needs what the grader's {python} lacks: {fault.message}."
    if fault and fault.name == "SyntaxError" and document.python > sys.version_info[:2]:
        return "The grader's {} cannot read {}, and the notebook was run on Python {}.{}.".format(
            python, where(fault), *document.python
        )
    return ""


def grade_hand_in(hand_in: HandIn, opener: Opener = open_here, parts_of: PartsOf = public_parts) -> Report:
    results = list(_results(hand_in, opener, parts_of))
    flags = flags_on(hand_in)
    for failure in (result.failure for result in results if result.failure):
        if _is_borrowed(failure) or failure.kind == "blocked":
            flags.append(failure.summary)
        flags += filter(None, [_grader_lacks(failure.fault, hand_in.document)])
    flags += hand_in.out_of_reach.values()
    if not (hand_in.answers or hand_in.out_of_reach):
        flags.append(
            f"{hand_in.document.name} defines none of {hand_in.stage.upper()}'s functions. Is it the right file?"
        )
    status = NOT_STARTED if all(result.state == NOT_STARTED for result in results) else GRADED
    return Report(hand_in.stage, status, tuple(results), tuple(notes_on(hand_in)), tuple(dict.fromkeys(flags)))


def refused(stage: str | None, status: str, reason: str, parts_of: PartsOf = public_parts) -> Report:
    """The report on a hand-in that could not be graded: no credit, and flagged."""
    results = [
        PartResult(exercise.name, part.name, part.title, part.points, FAILED, Failure(status, reason))
        for exercise in STAGES.get(stage or "", {}).values()
        for part in parts_of(exercise)
    ]
    return Report(stage, status, tuple(results), flags=(reason,))


def grade_file(
    path: Path, stage: str | None = None, opener: Opener = open_here, parts_of: PartsOf = public_parts
) -> Report:
    try:
        hand_in = find_answers(read_document(path), stage)
    except Unreadable as problem:
        named = next((name for name in STAGES if name in path.name.lower()), None)
        return refused(stage or named, problem.status, str(problem), parts_of)
    return grade_hand_in(hand_in, opener, parts_of)
