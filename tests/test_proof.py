"""The checks against mutants, sample answers, junk, and thousands of drawn cases."""

import re
from itertools import product

import pytest
from rubacheck.exercises import EXERCISES, STAGES, Part
from rubacheck.grading import grade_hand_in
from rubacheck.reader.answers import find_answers
from rubacheck.reader.document import parse_document
from rubacheck.render import failure_html
from rubastaff.hidden import drawn_cases, hidden_part
from rubastaff.proof.corpus import samples, surviving_mutants
from rubastaff.proof.run import all_mutants
from rubastaff.samples import model_answers, notebook_with
from support import as_bytes, graded, run


def test_the_whole_proof_holds():
    figures = run("ruba", "prove").stdout.splitlines()[-2]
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


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: f"{exercise.stage} {exercise.name}")
def test_junk_is_explained_and_earns_only_the_def_line(exercise):
    spoil = "[x.append(junk) for x in list(locals().values()) if type(x) is list and x is not junk]"
    for junk, more in product(JUNK, ("pass", spoil, "print(junk is 1)")):
        body = f"junk = {junk}; {more}; return junk"
        source = f"def {exercise.name}{exercise.signature}: {body}"
        if exercise.inside:
            source = f"def getMove(i, N, H, T, P):\n {source}\n return helper(0, H[i][0][0], 0, [], [])"
        report = graded(source, exercise.stage)
        assert report.as_json()["exercises"][exercise.name]["score"] == 1, source
        assert failure_html(next(r.failure for r in report.by_exercise()[exercise.name] if r.failure)).encode()


def results_on(exercise, source, part):
    hand_in = find_answers(parse_document("work", as_bytes(notebook_with(exercise.stage, **{exercise.entry: source}))))
    return grade_hand_in(hand_in, parts_of=lambda each: [part] if each is exercise else []).results


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: f"{exercise.stage} {exercise.name}")
def test_what_passes_in_public_agrees_with_the_reference_on_the_whole_domain(exercise):
    """A difference found here needs a public case of its kind."""
    key, survivors = f"{exercise.stage} {exercise.name}", surviving_mutants()
    others = [s.source for s in samples() if s.right and f"{s.stage} {s.exercise}" == key]
    others += [
        m.source for m in all_mutants(exercise.stage) if m.exercise == exercise.name and (key, m.change) in survivors
    ]
    scale = 0.05 if exercise.name == "play" else 1  # a game is some 40 moves
    for n, (source, count) in enumerate(
        [(model_answers(exercise.stage)[exercise.entry], 1000), *product(others, [60])]
    ):
        cases = drawn_cases(exercise, int(count * scale), f"more {n}")
        [result] = results_on(exercise, source, Part("more", "", 0, lambda passed, cases=cases: cases))
        assert result.failure is None, source


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: f"{exercise.stage} {exercise.name}")
def test_a_seed_changes_only_the_names_of_the_suits(exercise):
    texts = {repr(hidden_part(exercise, str(seed)).cases(frozenset())) for seed in range(6)}
    assert len({re.sub("spades|hearts|clubs|diamonds", "", text) for text in texts}) == 1
    assert len(texts) > 1 or exercise is STAGES["hw4"]["play"]
