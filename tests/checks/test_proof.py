"""The checks against mutants, sample answers, junk, and thousands of drawn cases."""

import re
from itertools import product

import pytest
from rubaengine.checking.grading import grade_hand_in
from rubaengine.checking.render import failure_html
from rubaengine.core.exercise import Part
from rubaengine.core.outline import TestCell as Cell
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubastaff.authoring.hidden import drawn_cases, with_hidden_cases
from rubastaff.authoring.mutants import Mutant
from rubastaff.workflows.prove import mutants_in, notes_on_mutants, try_all
from samples import model_answers, notebook_with, samples
from support import CHECKS, EXERCISES, HOMEWORKS, NO_COURSE, OUTLINES, PLANS, ROOT, as_bytes, graded, points
from sweeps import IS_WHOLE, swept


def as_a_mutant(sample):
    outline = OUTLINES[sample.homework]
    return Mutant(*sample[:3], sample.source, outline.homes[outline.entries[sample.exercise]])


def failures(tried):
    """Of its own exercise, with a wrong def line last."""
    own = [result for result in tried.results if result.exercise == tried.mutant.exercise and result.failure]
    return [result.failure for result in sorted(own, key=lambda result: result.part == "signature")]


def score(tried):
    return sum(result.score for result in tried.results if result.exercise == tried.mutant.exercise)


def others_it_costs(tried):
    """By the rules, a helper that never returns, or that has swallowed getMove's steps, costs getMove too."""
    failed = [result for result in tried.results if result.failure]
    excused = {each.exercise for each in failed if each.failure.shared or each.failure.mistake == "wrong-indent"}
    return {each.exercise for each in failed} - {tried.mutant.exercise} - excused


@pytest.fixture(scope="module")
def tried_samples():
    return list(zip(samples(), try_all(NO_COURSE, [*map(as_a_mutant, samples())], is_thorough=True), strict=True))


def test_every_sample_keeps_its_score_and_diagnosis(tried_samples):
    """After a change that is meant, put the new line in the file."""
    now = [
        " ".join([*sample[:3], f"{score(tried):g}", *sorted({each.mistake for each in failures(tried)} - {""})])
        for sample, tried in tried_samples
    ]
    assert now == (ROOT / "tests" / "data" / "verdicts.txt").read_text().splitlines()


def test_every_sample_is_judged_as_it_is_labelled(tried_samples):
    for sample, tried in tried_samples:
        own = failures(tried)
        assert tried.is_caught == tried.is_caught_in_public == (not sample.right), sample.name
        assert not others_it_costs(tried), sample.name
        assert {each.mistake for each in own} <= {"", *sample.mistakes}, sample.name
        assert sample.right or own[0].paste or own[0].facts or own[0].mistake, sample.name
        assert not sample.at_an_edge or 2 * score(tried) >= sum(points(*sample[:2]).values()), sample.name
    assert sum(bool(failures(tried)[0].mistake) for sample, tried in tried_samples if not sample.right) >= 175


@pytest.mark.sweep
@pytest.mark.parametrize("homework", HOMEWORKS)
def test_a_mutant_loses_points_in_public_unless_it_has_an_excuse(homework):
    mutants, excuses = list(mutants_in(NO_COURSE, homework)), notes_on_mutants(NO_COURSE, homework)[1]
    assert excuses.keys() <= {(mutant.exercise, mutant.change) for mutant in mutants} and len(mutants) > 80
    for tried in try_all(NO_COURSE, list(swept(mutants, every=25))):
        must_lose = (tried.mutant.exercise, tried.mutant.change) not in excuses
        assert tried.is_caught == tried.is_caught_in_public == must_lose, tried.mutant.change
        assert not others_it_costs(tried), tried.mutant.change


JUNK = [
    "True",
    "1.5",
    "'x'",
    "[[]]",
    "[None]",
    "(0, [[1]])",
    "(9, [9])",
    "[(0, 'x')]",
    "[(7, [-5])]",
    "{(1,): {}}",
    "print",
    "10**5000",
    "'\\ud800'",
]


@pytest.mark.sweep
@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_junk_is_explained_and_earns_only_the_def_line(homework, name):
    exercise = HOMEWORKS[homework][name]
    spoil = "[x.append(junk) for x in list(locals().values()) if type(x) is list and x is not junk]"
    for junk, more in swept(product(JUNK, ("pass", spoil, "print(junk is 1)")), every=4):
        body = f"junk = {junk}; {more}; return junk"
        source = f"def {exercise.name}{exercise.signature}: {body}"
        if exercise.inside:
            source = f"def getMove(i, N, H, T, P):\n {source}\n return helper(0, H[i][0][0], 0, [], [])"
        report = graded(source, homework)
        assert report.as_json()["exercises"][exercise.name]["score"] == 1, source
        assert failure_html(next(r.failure for r in report.by_exercise()[exercise.name] if r.failure)).encode()


def results_on(homework, exercise, source, part):
    hand_in = find_answers(
        parse_document("work", as_bytes(notebook_with(homework, **{exercise.entry: source}))), OUTLINES
    )
    return grade_hand_in(
        hand_in,
        CHECKS[homework]._replace(hidden={exercise.name: part}, cells=(Cell("", 0, ((exercise.name, part.name),)),)),
    ).results


def others_that_pass(homework, name):
    excuses = notes_on_mutants(NO_COURSE, homework)[1]
    right = [sample.source for sample in samples() if sample.right and sample[:2] == (homework, name)]
    return right + [
        each.source
        for each in mutants_in(NO_COURSE, homework)
        if each.exercise == name and (name, each.change) in excuses
    ]


@pytest.mark.sweep
@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_what_passes_in_public_agrees_with_the_reference_on_the_whole_domain(homework, name):
    """A difference found here needs a public case of its kind."""
    exercise = HOMEWORKS[homework][name]
    model = model_answers(homework)[exercise.entry]
    trials = [(model, 1000), *product(others_that_pass(homework, name), [60])] if IS_WHOLE else [(model, 100)]
    scale = 0.05 if exercise.name == "play" else 1  # a game is some 40 moves
    for n, (source, count) in enumerate(trials):
        cases = drawn_cases(OUTLINES[homework].module, exercise, int(count * scale), f"more {n}")
        [result] = results_on(homework, exercise, source, Part("more", "", lambda passed, cases=cases: cases))
        assert result.failure is None, source


@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_a_seed_changes_only_the_names_of_the_suits(homework, name):
    texts = {repr(with_hidden_cases(PLANS[homework], str(seed)).hidden[name].cases(frozenset())) for seed in range(6)}
    assert len({re.sub("spades|hearts|clubs|diamonds", "", text) for text in texts}) == 1
    assert len(texts) > 1 or name == "play"
