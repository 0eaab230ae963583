"""`ruba prove`: runs the checks on every mutant and sample, and reports each one that they get wrong."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

from rubacheck.exercises import HIDDEN, SIGNATURE, STAGES
from rubacheck.grading import PartsOf, grade_hand_in
from rubacheck.reader.answers import find_answers
from rubacheck.reader.document import parse_document
from rubacheck.results import Failure, PartResult

from ..hidden import all_parts
from ..marking.notebook import nbgrader_of
from ..marking.pool import core_count
from ..samples import notebook_with, script_with
from ..sources import kit_source
from .corpus import KINDS, Sample, samples, surviving_mutants
from .mutants import Mutant, mutants_of


class Verdict(NamedTuple):
    failure: Failure | None  # the first that the student would see
    public: bool  # did a public check catch it?
    others: tuple[str, ...]  # other exercises that lost points by it
    kept: float  # the share of its exercise's points
    mistakes: set[str]  # all that it is told of


class Proof(NamedTuple):
    figures: list[str]
    survivors: list[str]
    faults: list[str]


def judge(answer: Mutant | Sample, seed: str) -> Verdict:
    """These are the kit's own samples, so they run in this process."""
    entry = STAGES[answer.stage][answer.exercise].entry

    # A mutant stands in a plain file, where no variable of an example can make up for a line that it lost.
    cells, is_sample = {entry: answer.source}, isinstance(answer, Sample)
    text = json.dumps(notebook_with(answer.stage, **cells)) if is_sample else script_with(answer.stage, **cells)
    hand_in = find_answers(parse_document("sample", text.encode()), answer.stage)

    def failing(parts_of: PartsOf) -> list[PartResult]:
        # Each function is loaded on its own among stand-ins, so only those that share its text can be touched.
        report = grade_hand_in(hand_in, parts_of=lambda exercise: parts_of(exercise) if exercise.entry == entry else [])
        return [result for result in report.results if result.failure]

    # Most mutants fail at once, and then the rest matters only where two exercises share a function.
    alone = sum(exercise.entry == entry for exercise in STAGES[answer.stage].values()) == 1
    failed = (alone and not is_sample and failing(lambda exercise: exercise.parts[:1])) or failing(all_parts(seed))
    own = [result for result in failed if result.exercise == answer.exercise]
    first = next((r.failure for r in own if r.part != SIGNATURE), own[0].failure if own else None)
    # By the rules, a helper that never returns costs getMove too.
    others = {r.exercise for r in failed if r not in own} - {
        r.exercise for r in failed if r.failure and r.failure.shared
    }
    kept = 1 - sum(result.points for result in own) / sum(STAGES[answer.stage][answer.exercise].points.values())
    mistakes = {result.failure.mistake for result in own if result.failure and result.failure.mistake}
    return Verdict(first, any(result.part != HIDDEN for result in own), tuple(others), kept, mistakes)


def all_mutants(stage: str) -> Iterator[Mutant]:
    for cell in json.loads(kit_source(stage).read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code" and nbgrader_of(cell).get("solution"):
            yield from mutants_of(stage, "".join(cell["source"]))


def _mutant_proof(results: list[tuple[Mutant, Verdict]]) -> Proof:
    reasons, survivors, faults, kinds = surviving_mutants(), [], [], Counter[str]()
    for mutant, verdict in results:
        key = f"{mutant.stage} {mutant.exercise}", mutant.change
        title = ": ".join(key)
        if verdict.failure is None and key in reasons:
            survivors.append(f"{title}\n    {reasons[key].why}")
            kinds[reasons[key].kind] += 1
        elif verdict.failure is None:
            faults.append(f"{title}\n    survives. Add a case that catches it, or say in survivors.toml why it may.")
        elif key in reasons:
            faults.append(f"{title}\n    is listed as a survivor, but loses points: {verdict.failure.summary}")
        faults += [f"{title}\n    also costs {other}." for other in verdict.others]
    caught = [verdict for _, verdict in results if verdict.failure]
    figure = (
        f"Mutants: {len(caught)} of {len(results)} lose points, {sum(v.public for v in caught)} by the public checks"
    )
    rest = ", ".join(f"{kinds[kind]} {words}" for kind, words in KINDS.items())
    return Proof([f"{figure}. Of the rest, {rest}."], survivors, faults)


def _sample_fault(sample: Sample, verdict: Verdict) -> str:
    failure = verdict.failure
    if verdict.others:
        return f"also costs {', '.join(verdict.others)}."
    if failure is None or sample.right:
        return (
            f"is right, but loses points: {failure.summary}"
            if failure
            else ""
            if sample.right
            else "is wrong, but loses nothing."
        )
    if unlabelled := verdict.mistakes - set(sample.mistakes):
        return f"is diagnosed as {', '.join(unlabelled)}, and is not labelled so."
    if sample.at_an_edge and verdict.kept < 0.5:
        return "is wrong only at an edge, but loses more than half of its points."
    shown = failure.paste or failure.facts or failure.mistake
    return "" if shown else "gets neither a counterexample nor a located error."


def _sample_figures(title: str, results: list[tuple[Sample, Verdict]]) -> str:
    right = [verdict for sample, verdict in results if sample.right]
    wrong = [(sample, verdict) for sample, verdict in results if not sample.right]
    named = [v.failure.mistake in s.mistakes for s, v in wrong if v.failure and v.failure.mistake]
    passed, caught = sum(not v.failure for v in right), sum(bool(v.failure) for _, v in wrong)
    return (
        f"{title}: {passed} of {len(right)} right answers get full marks. Of {len(wrong)} wrong ones, "
        f"{caught} are caught, {sum(v.public for _, v in wrong)} by the public checks; "
        f"{sum(named)} are diagnosed rightly and {named.count(False)} wrongly."
    )


def prove(stages: Collection[str], seed: str) -> Proof:
    mutants = [mutant for stage in stages for mutant in all_mutants(stage)]
    corpus = [sample for sample in samples() if sample.stage in stages]
    answers: list[Mutant | Sample] = [*mutants, *corpus]
    with ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        verdicts = list(pool.map(judge, answers, [seed] * len(answers), chunksize=4))
    proof = _mutant_proof(list(zip(mutants, verdicts, strict=False)))
    results = list(zip(corpus, verdicts[len(mutants) :], strict=True))
    for sample, verdict in results:
        if fault := _sample_fault(sample, verdict):
            proof.faults.append(f"{sample.stage} {sample.exercise}: {sample.name}\n    {fault}")
    proof.figures.append(_sample_figures("All samples", results))
    proof.figures.append(_sample_figures("Written blind", [result for result in results if result[0].blind]))
    return proof
