"""The checks against mutants, sample answers, junk, and thousands of drawn cases."""

import re
from itertools import product

import pytest
from rubacheck.finding import packaged_plans
from rubaengine.exercise import Part
from rubaengine.grading import grade_hand_in
from rubaengine.outline import TestCell as Cell
from rubaengine.reader.answers import find_answers
from rubaengine.reader.document import parse_document
from rubaengine.render import failure_html
from rubastaff.course.plans import nearest_course
from rubastaff.course.source import read_source
from rubastaff.marking.hidden import drawn_cases, with_hidden_cases
from rubastaff.proof.corpus import samples, surviving_mutants
from rubastaff.proof.findings import proof_from
from rubastaff.proof.samples import model_answers, notebook_with
from rubastaff.proof.trials import Bench, all_mutants, verdicts_on
from support import CHECKS, EXERCISES, HOMEWORKS, OUTLINES, ROOT, as_bytes, graded, points
from sweeps import IS_WHOLE, swept

EVERY = 25  # of the mutants; `ruba prove` tries them all


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    return verdicts_on(nearest_course(tmp_path_factory.mktemp("no course")), HOMEWORKS, EVERY)


def test_every_sample_keeps_its_score_and_diagnosis(verdicts):
    """After a change that is meant, put the new line in the file."""
    now = [
        " ".join([*s[:3], f"{v.kept * sum(points(*s[:2]).values()):g}", *sorted(v.mistakes)])
        for s, v in verdicts.samples
    ]
    assert now == (ROOT / "tests" / "data" / "verdicts.txt").read_text().splitlines()


def test_the_whole_proof_holds(verdicts):
    proof = proof_from(verdicts)
    assert not proof.faults and len(verdicts.kits) >= 667 / EVERY and not verdicts.own
    figures = proof.figures[-2]
    passed, right, wrong, caught, public, rightly, wrongly = map(int, re.findall(r"\d+", figures))
    assert passed == right >= 170 and public == caught == wrong >= 240
    assert rightly >= 175 and wrongly == 0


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
    key, survivors = f"{homework} {name}", surviving_mutants()
    bench = Bench(read_source(nearest_course(ROOT), homework), packaged_plans()[homework], "")
    right = [s.source for s in samples() if s.right and f"{s.homework} {s.exercise}" == key]
    return right + [m.source for m in all_mutants(bench) if m.exercise == name and (key, m.change) in survivors]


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
    texts = {
        repr(with_hidden_cases(packaged_plans()[homework], str(seed)).hidden[name].cases(frozenset()))
        for seed in range(6)
    }
    assert len({re.sub("spades|hearts|clubs|diamonds", "", text) for text in texts}) == 1
    assert len(texts) > 1 or name == "play"
