"""One student's sheet: a few cases, and a mixture of questions on them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from rubaengine.core.calls import Call
from rubaengine.core.results import Failure

from ...grader.own_work import OwnWork, Passage
from ...grader.process import Bench
from ...pages.code import Line, highlighted
from .questions import ASKERS, Question, outcome_of
from .runs import Run, Runner, own_places

FEWEST, MOST, MOST_CASES = 3, 5, 3


class Order(NamedTuple):
    student: str
    folder: Path
    seed: str
    failed: frozenset[str] | None  # the exercises that lost points; None if it is not graded


class Case(NamedTuple):
    entry: str
    call: Call
    questions: list[Question]
    failure: Failure | None  # what the checks say of it, for the key


class Sheet(NamedTuple):
    cases: Sequence[Case] = ()
    code: Sequence[list[Line]] = ()
    why_not: str = ""  # if it has no questions, or too few

    @property
    def size(self) -> int:
        return sum(len(case.questions) for case in self.cases)


def _runs(runner: Runner, order: Order, rng: Random) -> Iterator[Run]:
    """One on a fault first, if there is one. Then one for each function, and then for the exercises inside them."""
    started = [exercise for exercise in runner.checks.exercises.values() if runner.is_started(exercise)]
    suspects = (exercise for exercise in started if order.failed is None or exercise.name in order.failed)
    failing = (run for exercise in suspects if (run := runner.failing_case(exercise)) and run.trace.lines)
    yield from islice(failing, 1)
    firsts = list({exercise.entry: exercise for exercise in reversed(started)}.values())[::-1]
    ordered = sorted(started, key=lambda exercise: (exercise not in firsts, not exercise.by_hand))
    yield from filter(None, (runner.small_case(exercise, rng) for exercise in ordered))


def _chosen(runner: Runner, runs: Iterator[Run], rng: Random) -> list[tuple[Run, list[Question]]]:
    """Each kind of question once, spread over two cases; then more cases, and only then a kind again."""
    cases: list[tuple[Run, list[Question]]] = []
    offers: list[dict[object, Iterator[Question]]] = []
    used: set[object] = set()

    def asked() -> int:
        return sum(len(questions) for _, questions in cases)

    def ask(n: int, most: int, anew: bool = True) -> None:
        run, questions = cases[n]
        for asker in sorted(ASKERS, key=lambda asker: not (run.failure and asker is outcome_of)):
            is_wanted = len(questions) < most and asked() < MOST and not (anew and asker in used)
            if is_wanted and (question := next(offers[n][asker], None)):
                questions.append(question)
                used.add(asker)

    for run in runs:
        if own_places(run, runner):
            cases.append((run, []))
            offers.append({asker: asker(run, runner, rng) for asker in ASKERS})
            ask(len(cases) - 1, 2 if run.failure or len(cases) > 1 else 3)
            ask(len(cases) - 1, 1, anew=False)
        if asked() == MOST or sum(bool(questions) for _, questions in cases) == MOST_CASES:
            break
    for most in range(2, MOST + 1):
        for n in range(len(cases)):
            ask(n, most, anew=asked() >= FEWEST)
    return [(run, questions) for run, questions in cases if questions]


def _needed(work: OwnWork, runner: Runner, runs: Sequence[Run]) -> list[Passage]:
    """The student's own imports and constants, and the functions that ran."""
    ran = {id(runner.passages.get(place)) for run in runs for place in run.trace.lines}
    return [own for own in work.passages if id(own) in ran or not (own.name or all(own.given))]


def _listed(passage: Passage) -> list[Line]:
    """Without blank lines and the notebook's own comments, so that a sheet is one page."""
    is_text = [bool(re.fullmatch(r'\s*(#.*|""".*""")', line)) for line in passage.lines]
    lines = zip(highlighted(passage, in_colour=False), [*is_text, False], strict=False)
    return [line for line, says in lines if not (line.is_blank or (says and line.is_given))]


def composing(bench: Bench, order: Order) -> Sheet:
    work, rng = bench.reader.read(order.folder), Random(order.seed)
    if not work.hand_in:
        return Sheet(why_not="Its file cannot be read.")
    with Runner(bench, work) as runner:
        if not any(map(runner.is_started, bench.checks.exercises.values())):
            return Sheet(why_not="No exercise is started, or Python cannot read it.")
        chosen = _chosen(runner, _runs(runner, order, rng), rng)
    sheet = Sheet(
        [Case(run.entry, run.call, own, run.failure and run.failure._replace(case=None)) for run, own in chosen],
        [_listed(passage) for passage in _needed(work, runner, [run for run, _ in chosen])],
    )
    too_few = "Too little of its code runs, or it is too long or too random to trace by hand."
    return sheet._replace(why_not=too_few if sheet.size < FEWEST else "")
