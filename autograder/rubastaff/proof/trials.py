"""Runs the checks on every mutant and sample."""

import json
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from multiprocessing import get_context
from typing import NamedTuple

from rubacheck.finding import packaged_plans
from rubacheck.plan import Plan
from rubaengine.checks import Checks
from rubaengine.exercise import SIGNATURE
from rubaengine.grading import grade_hand_in
from rubaengine.outline import TestCell
from rubaengine.reader.answers import find_answers
from rubaengine.reader.document import parse_document
from rubaengine.results import Failure, PartResult

from ..course.folder import Course
from ..course.kit import kit_source
from ..course.model import try_model_answers
from ..course.plans import plan_of
from ..course.source import Json, Source, is_answer, nbgrader_of, read_notebook, read_source
from ..marking.hidden import with_hidden_cases
from ..marking.pool import core_count
from .corpus import Sample, samples
from .mutants import Mutant, mutants_of
from .samples import notebook_with


class Verdict(NamedTuple):
    failure: Failure | None  # the first that the student would see
    public: bool  # did a public check catch it?
    others: tuple[str, ...]  # other exercises that lost points by it
    kept: float  # the share of its exercise's points
    mistakes: set[str]  # all that it is told of


class Verdicts(NamedTuple):
    kits: list[tuple[Mutant, Verdict]]  # of model answers that are as the kit made them
    own: list[tuple[Mutant, Verdict]]
    samples: list[tuple[Sample, Verdict]]


class Bench(NamedTuple):
    """One homework of the course."""

    source: Source
    plan: Plan
    seed: str

    @property
    def answers(self) -> dict[str, str]:
        return _answers(self.source.notebook)

    def is_as_in_the_kit(self, exercise: str) -> bool:
        """Are its checks the kit's own?"""
        kit = packaged_plans().get(self.source.homework)
        own = exercise in self.plan.frozen | self.plan.files
        return kit is not None and not own and exercise in kit.outline.entries.keys() & self.plan.outline.subjects

    @property
    def is_the_kits(self) -> bool:
        """Then each mutant that survives must have its reason in survivors.toml."""
        homework = self.source.homework
        kit = packaged_plans().get(homework)
        if kit is None or self.plan.frozen or self.plan.files or self.plan.outline.tests != kit.outline.tests:
            return False
        return self.answers == _answers(read_notebook(kit_source(homework)))


def _answers(notebook: Json) -> dict[str, str]:
    return {nbgrader_of(cell)["grade_id"]: cell["source"] for cell in notebook["cells"] if is_answer(cell)}


_benches: dict[str, Bench] = {}  # in each process of the pool


def _set_up(benches: dict[str, Bench]) -> None:
    _benches.update(benches)


@cache
def _checks(homework: str, for_samples: bool) -> Checks:
    """Samples were labelled for the kit's own notebooks and points."""
    bench = _benches[homework]
    return with_hidden_cases(packaged_plans()[homework] if for_samples else bench.plan, bench.seed)


def _file_with(answer: Mutant | Sample, entry: str) -> str:
    if isinstance(answer, Sample):
        return json.dumps(notebook_with(answer.homework, **{entry: answer.source}))
    bench = _benches[answer.homework]
    if not bench.is_the_kits:
        cells = bench.source.notebook["cells"]
        cells = [c | {"source": answer.source} if nbgrader_of(c).get("grade_id") == answer.cell else c for c in cells]
        return json.dumps({"cells": cells})
    # In a plain file, no variable of an example can make up for a line that it lost.
    return "\n\n".join(["import random", *(bench.answers | {answer.cell: answer.source}).values()])


def judge(answer: Mutant | Sample) -> Verdict:
    """These are the kit's and the instructor's own code, so they run in this process."""
    checks = _checks(answer.homework, isinstance(answer, Sample))
    outline = checks.outline
    entry = outline.entries[answer.exercise]
    document = parse_document("sample", _file_with(answer, entry).encode())
    hand_in = find_answers(document, {outline.name: outline}, outline.name)
    # Each function is loaded on its own, so only the exercises that share its text are tried.
    sharing = {name for name in outline.entries if outline.entries[name] == entry}
    cells = tuple(cell for cell in checks.cells if sharing & {cell.about, *(name for name, _ in cell.parts)})

    def results(cells: Collection[TestCell]) -> list[PartResult]:
        return list(grade_hand_in(hand_in, checks._replace(cells=tuple(cells))).results)

    # Most mutants fail at once, and then the rest matters only where two exercises share a function.
    quick = results(cells[:2]) if len(sharing) == 1 and isinstance(answer, Mutant) else []
    tried = quick if any(result.failure for result in quick) else results(cells)
    failed = [(result, result.failure) for result in tried if result.failure]
    own = [(result, failure) for result, failure in failed if result.exercise == answer.exercise]
    first = next((failure for result, failure in own if result.part != SIGNATURE), own[0][1] if own else None)
    # By the rules, a helper that never returns, or that has swallowed getMove's steps, costs getMove too.
    excused = {result.exercise for result, failure in failed if failure.shared or failure.mistake == "wrong-indent"}
    others = {result.exercise for result, _ in failed} - {answer.exercise} - excused
    points = [(result.score, result.points) for result in tried if result.exercise == answer.exercise]
    kept = sum(score for score, _ in points) / (sum(most for _, most in points) or 1)
    hidden = {cell.id for cell in cells if cell.hidden}
    public = any(result.cell not in hidden for result, _ in own)
    return Verdict(first, public, tuple(others), kept, {failure.mistake for _, failure in own if failure.mistake})


def all_mutants(bench: Bench) -> Iterator[Mutant]:
    for cell, text in bench.answers.items():
        with suppress(SyntaxError):  # a cell with magics
            yield from mutants_of(bench.plan.outline, cell, text, bench.source.solution)


def verdicts_on(course: Course, homeworks: Collection[str], every: int = 1) -> Verdicts:
    """On all samples, and on one in `every` of the mutants of the kit's own answers."""
    seed = course.settings().seed
    benches = {name: Bench(read_source(course, name), plan_of(course, name, True), seed) for name in homeworks}
    for bench in benches.values():
        try_model_answers(course, bench.source, "so there is nothing to prove yet")
    kits = [mutant for bench in benches.values() if bench.is_the_kits for mutant in all_mutants(bench)][::every]
    own = [mutant for bench in benches.values() if not bench.is_the_kits for mutant in all_mutants(bench)]
    corpus = [s for s in samples() if s.homework in benches and benches[s.homework].is_as_in_the_kit(s.exercise)]
    with ProcessPoolExecutor(core_count(), get_context("spawn"), _set_up, (benches,)) as pool:
        verdicts = pool.map(judge, [*kits, *own, *corpus], chunksize=4)
        return Verdicts(*(list(zip(answers, verdicts, strict=False)) for answers in (kits, own, corpus)))  # type: ignore[arg-type]
