"""What `ruba prove` says: the figures, and each mutant or sample that the checks get wrong."""

from collections import Counter
from typing import NamedTuple

from .corpus import KINDS, Sample, surviving_mutants
from .mutants import Mutant
from .trials import Verdict, Verdicts


class Proof(NamedTuple):
    figures: list[str]
    survivors: list[str]
    faults: list[str]
    missed: list[str]  # mutants of the course's own that keep their points


def _mutant_proof(results: list[tuple[Mutant, Verdict]]) -> Proof:
    reasons, survivors, faults, kinds = surviving_mutants(), [], [], Counter[str]()
    for mutant, verdict in results:
        key = f"{mutant.homework} {mutant.exercise}", mutant.change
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
    return Proof([f"{figure}. Of the rest, {rest}."], survivors, faults, [])


def _sample_fault(sample: Sample, verdict: Verdict) -> str:
    failure = verdict.failure
    if verdict.others:
        return f"also costs {', '.join(verdict.others)}."
    if sample.right:
        return f"is right, but loses points: {failure.summary}" if failure else ""
    if failure is None:
        return "is wrong, but loses nothing."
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


def _course_proof(results: list[tuple[Mutant, Verdict]]) -> Proof:
    """No machine can tell whether a mutant is still a right answer, so those that survive are shown, not faulted."""
    missed, figures, excused = [], [], surviving_mutants()
    for title in dict.fromkeys(f"{mutant.homework} {mutant.exercise}" for mutant, _ in results):
        own = [(m.change, verdict) for m, verdict in results if f"{m.homework} {m.exercise}" == title]
        survivors = [change for change, verdict in own if not verdict.failure and (title, change) not in excused]
        unseen = [change for change, verdict in own if verdict.failure and not verdict.public]
        missed += [f"{title}: {change}\n    keeps its points." for change in survivors]
        missed += [f"{title}: {change}\n    is caught only by the hidden checks." for change in unseen]
        caught = sum(bool(verdict.failure) for _, verdict in own)
        figures.append(
            f"{title}: {caught} of {len(own)} mutants lose points, {caught - len(unseen)} by the public checks."
        )
    advice = "Where a change above makes the answer wrong, add an input that shows it: to EXAMPLES, or to a test cell."
    return Proof(figures, [], [], [*missed, advice] if missed else [])


def _sample_proof(results: list[tuple[Sample, Verdict]]) -> Proof:
    found = ((sample, _sample_fault(sample, verdict)) for sample, verdict in results)
    faults = [f"{sample.homework} {sample.exercise}: {sample.name}\n    {fault}" for sample, fault in found if fault]
    blind = [result for result in results if result[0].blind]
    return Proof([_sample_figures("All samples", results), _sample_figures("Written blind", blind)], [], faults, [])


def proof_from(verdicts: Verdicts) -> Proof:
    proofs = [_mutant_proof(verdicts.kits)] if verdicts.kits else []
    proofs += [_course_proof(verdicts.own)] if verdicts.own else []
    proofs += [_sample_proof(verdicts.samples)] if verdicts.samples else []
    if not proofs:
        return Proof(["There is no model answer with a test to make mutants of."], [], [], [])
    return Proof(*([line for lines in field for line in lines] for field in zip(*proofs, strict=True)))
