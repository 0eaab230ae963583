"""The checks against mutants and sample answers, and the quality of what they say."""

import re
import textwrap
from itertools import product

import pytest
from rubacheck.exercises import EXERCISES, STAGES
from rubacheck.grading import grade_hand_in
from rubacheck.judges.common import shown, shown_cards
from rubacheck.mistakes.catalogue import MISTAKES
from rubacheck.reader.answers import find_answers
from rubacheck.reader.document import parse_document
from rubacheck.render import failure_html
from rubastaff.hidden import hidden_part
from rubastaff.proof.corpus import samples
from rubastaff.samples import edited, model_answers, script_with
from support import FULL, graded, lost, run

SAMPLES = {sample.name: sample for sample in samples()}


def report_on(name):
    sample = SAMPLES[name]
    return graded(
        script_with(sample.stage, **{STAGES[sample.stage][sample.exercise].entry: sample.source}), sample.stage
    )


def first_failure(report):
    return next(result.failure for result in report.results if result.failure)


def test_the_whole_proof_holds():
    figures = run("ruba", "prove").stdout.splitlines()[-2]
    passed, right, wrong, caught, public, rightly, wrongly = map(int, re.findall(r"\d+", figures))
    assert passed == right >= 40 and caught == wrong >= 60
    assert public >= 0.95 * wrong and rightly >= 0.9 * wrong and wrongly == 0


def test_every_label_is_in_the_catalogue():
    assert {mistake for sample in samples() for mistake in sample.mistakes} <= MISTAKES.keys()


@pytest.mark.parametrize(
    "name",
    [
        "from-zero",
        "prints-the-card",
        "bottom-card",
        "tops-up-once",
        "pops-the-top",
        "discard-stays",
        "appends-to-M",
        "hw4-discard",
        "no-try",
    ],
)
def test_a_fault_costs_only_its_own_exercise(name):
    assert lost(report_on(name)) == {SAMPLES[name].exercise}


@pytest.mark.parametrize(
    "name", ["values-outside", "same-bits-every-round", "wraps-round", "position-for-player", "most-never-updated"]
)
def test_the_pasted_call_gives_what_came_back(name):
    failure = first_failure(report_on(name))
    given = "def bits(n): return [random.randint(0, 1) for _ in range(n)]\n" + model_answers("hw3")["createDeck"]
    namespace, (*setup, call) = {}, [line for line in failure.paste.splitlines() if not line.startswith("#")]
    exec("\n".join(["import random", given, SAMPLES[name].source, *setup]), namespace)

    result = eval(call, namespace)
    assert dict(failure.facts)["Came back"] in (shown(result), shown_cards(result))


def test_a_failure_is_shrunk_until_nothing_can_go():
    only_when_crowded = edited("hw5", "getMove", "if v == 0:", "if v == 0 and len(M) < 4:")
    failure = first_failure(graded(script_with("hw5", getMove=only_when_crowded)))
    assert [len(cards) for _, cards in failure.cards] == [0, 4, 1] and "N = 2\nH = [[], [" in failure.paste
    dialogue = dict(first_failure(report_on("negative-card")).facts)
    assert dialogue["Typed"] == "'-1', then '0', then ''"


def test_most_cards_must_be_read_one_way_throughout():
    mixed = edited("hw5", "getMove", "cards + len(P[m])", "cards + (len(P[m]) if len(T) < 3 else 1)")
    assert lost(graded(script_with("hw5", getMove=mixed))) == {"getMove"}


@pytest.mark.parametrize(
    "line", ["D, rounds=5", "D, r=4", "D, r", "D, *, r=5", "r=5, D=None", "D, r=5.0", "D, r=5, *more"]
)
def test_another_signature_costs_only_its_own_point(line):
    source = edited("hw3", "riffle", "D, r=5", line).replace(
        "range(r)", "range(rounds)" if "rounds" in line else "range(r)"
    )
    assert graded(script_with("hw3", riffle=source)).score == FULL["hw3"] - 1


def test_helper_and_get_move_earn_their_points_apart():
    model = model_answers("hw5")["getMove"]
    helper_only = model[: model.index("    # Step 3")] + "    raise NotImplementedError()"
    assert lost(graded(script_with("hw5", getMove=helper_only))) == {"getMove"}
    start, end = model.index("        if v == 0"), model.index("    # Step 1")
    for body in ("raise NotImplementedError()", "return L"):
        assert lost(graded(script_with("hw5", getMove=f"{model[:start]}        {body}\n{model[end:]}"))) == {"helper"}
    # A helper that finds nothing must not hide a step 4 that was never written.
    nothing = f"{model[:start]}        return L\n{model[end : model.index('    # Step 4')]}"
    assert lost(graded(script_with("hw5", getMove=nothing))) == {"helper", "getMove"}


def test_steps_indented_into_helper_are_named():
    start, rest = model_answers("hw5")["getMove"].split("    # Step 1")
    report = graded(script_with("hw5", getMove=start + textwrap.indent("    # Step 1" + rest, "    ")))
    assert [entry["mistake"] for entry in report.as_json()["exercises"].values()] == [
        "wrong-indent",
        "wrong-indent",
        None,
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0, [], L)\n", "0, [], L)\n        if L:\n            break\n"),
        ("if v == 0:", "P.setdefault(i, [(1, 'clubs')])\n        if v == 0:"),
    ],
    ids=["searches one card only", "helper changes P"],
)
def test_a_fault_between_helper_and_get_move_still_costs_once(old, new):
    assert lost(graded(script_with("hw5", getMove=edited("hw5", "getMove", old, new)))) == {"getMove"}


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


@pytest.mark.parametrize("seed", range(12))
def test_the_model_answers_pass_under_any_seed(seed):
    for stage in ("hw4", "hw5"):
        hand_in = find_answers(parse_document("work.py", script_with(stage).encode()))
        assert not lost(grade_hand_in(hand_in, parts_of=lambda exercise: [hidden_part(exercise, str(seed))]))


def test_students_text_stays_text():
    failure = first_failure(
        graded(script_with("hw4", showTable="def showTable(N, T, P):\n    print('<script>\\x1b[2J')"))
    )
    assert "<script>" not in failure_html(failure) and "&lt;script&gt;\\x1b[2J" in failure_html(failure)
