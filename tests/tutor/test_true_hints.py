"""What a hint says is true of the student's code, and of the case that is shown."""

import json
import re

import pytest
from answers import namespace_with
from authoring import answer, cell
from rubaengine.checking.naming.returning import why_none
from rubaengine.core.exercise import EDGES
from rubaengine.notebook import hints
from rubastaff.authoring.statements import nodes_in
from samples import edited, model_answers, samples
from support import EXERCISES, HOMEWORKS, as_bytes, graded, ruba
from variations import rewritten

HELPER = HOMEWORKS["hw5"]["helper"]
TAKES = "L = helper(c, v - T[j - N][0], j + 1, M + [j], L)"
NO_STASHES = "elif j != i and j in P:\n            L = helper(c, v - P[j][-1][0], j + 1, M + [j], L)", ""
FOUND, ENDED = "if v == 0:\n            return L + [(c, M)]", "if v < 0 or j == N + len(T):\n            return L"
SWAPS_BASE_CASES = f"{FOUND}\n        {ENDED}", f"{ENDED}\n        {FOUND}"
SHARES_M = TAKES, "M.append(j); L = helper(c, v - T[j - N][0], j + 1, M, L)"
ZERO_IS_FALSE = """def getMove(H, T, P):
    for c in range(len(H)):
        target = None
        for p in P:
            if H[c][0] == P[p][-1][0]:
                target = len(T) + p
        for t in range(len(T)):
            if H[c][0] == T[t][0]:
                target = t
        if target:
            return (c, target)
    return (0, None)"""


@pytest.fixture
def second_hint(said):
    def second_hint(homework, name, source):
        namespace = namespace_with(homework, source)
        said(namespace, f"hint({name!r})")
        return said(namespace, f"hint({name!r})")

    return second_hint


def lines_shown(hint):
    return re.findall(r"(?m)^\d+  (.*)", hint)


def test_a_search_that_finds_no_line_claims_no_more_than_that(second_hint):
    hint = second_hint("hw5", "helper", rewritten("hw5", "getMove", (TAKES, "pass"), (FOUND, "pass")))
    assert hint.splitlines()[-2:] == [hints.NO_LINE, HELPER.guides["table"].plan]
    assert "may still be a small one" in hint


@pytest.mark.parametrize(("old", "new"), [("v - T", "v + T"), ("j >= N", "j > N")])
def test_a_slip_is_found_while_the_stashes_are_left_for_later(second_hint, old, new):
    [line] = lines_shown(second_hint("hw5", "helper", rewritten("hw5", "getMove", NO_STASHES, (old, new))))
    assert new in line


def test_the_plan_is_for_the_part_that_fails(second_hint):
    hint = second_hint("hw5", "helper", rewritten("hw5", "getMove", NO_STASHES))
    assert hint.splitlines()[-1] == HELPER.guides["stashes"].plan


@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_every_ordinary_part_has_a_plan_of_its_own(homework, name):
    exercise = HOMEWORKS[homework][name]
    assert exercise.guides.keys() == {part.name for part in exercise.parts} - {EDGES}


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        ([(TAKES, "v = v - T[j - N][0]; M = M + [j]; L = helper(c, v, j + 1, M, L)")], "both-calls-take"),
        ([(TAKES, "v -= T[j - N][0]; M.append(j); L = helper(c, v, j + 1, M, L)")], "both-calls-take"),
        ([SHARES_M, SWAPS_BASE_CASES], "base-case-order"),
        ([SHARES_M], "shared-M"),
    ],
)
def test_the_mistake_that_is_named_is_the_cause_of_the_case_shown(edits, mistake):
    report = graded(rewritten("hw5", "getMove", *edits), "hw5")
    assert report.as_json()["exercises"]["helper"]["mistake"] == mistake


@pytest.mark.parametrize(
    ("homework", "source", "line"),
    [
        ("hw4", ZERO_IS_FALSE, "if target:"),
        ("hw5", edited("hw5", "getMove", "cards > most", "str(cards) > str(most)"), "if str(cards) > str(most):"),
    ],
    ids=["zero is false", "counts as text"],
)
def test_no_innocent_line_is_pointed_to(second_hint, homework, source, line):
    assert lines_shown(second_hint(homework, "getMove", source)) == [line]


def test_a_list_that_is_returned_twice_is_shown_with_cards_alone():
    report = graded("import functools\n@functools.cache\n" + model_answers("hw3")["createDeck"], "hw3")
    failure = next(result.failure for result in report.by_exercise()["createDeck"] if result.failure)
    facts = dict(failure.facts)
    assert (failure.mistake, facts["First call"], facts["Second call"]) == ("shared-list", "[(1, 'clubs')]", "[]")


def test_a_list_that_is_given_away_only_once_fails_every_check_and_is_left_whole():
    namespace = namespace_with("hw3", next(sample.source for sample in samples() if sample.name == "deck-shelf"))
    for _ in range(2):
        with pytest.raises(AssertionError):
            exec("check('createDeck', 'cards')", namespace)
    assert all(len(deck) == N * len(S) for (N, S), deck in namespace["madeDecks"].items())


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return x.reverse()", "reverse("),
        ("y = x.sort()\n    return y", "sort("),
        ("if x:\n        return g(x)\n    else:\n        return x", "did reach a return"),
    ],
)
def test_a_function_that_always_returns_is_not_asked_whether_it_does(body, words):
    assert words in why_none(nodes_in(f"def f(x):\n    {body}")[0])
    assert why_none(nodes_in("def f(x):\n    if x:\n        return x")[0]) is None


OWN_CHECKS = {
    "payment": "def inputs(random):\n    return {'r': random.randint(1, 9) / 100, 'months': random.randint(1, 30)}",
    "flipped": "EXAMPLES = [{'lst': [1, 2]}, {'lst': [3, 1, 2]}]",
    "greet": """from rubaengine import Call, Exercise, Failure, part
def judge(call, outcome):
    if call.args["name"] not in outcome.printed:
        return Failure("name", "The name is not printed.")
cases = part("cases", "greets", lambda passed: [Call({"name": "Ada"})])
EXERCISE = Exercise(name="greet", signature="(name)", parts=(cases,), draw=lambda r: Call({"name": "Bo"}), judge=judge)
""",
}
OWN_MODELS = {
    "payment": answer("payment(r, months)", "return r / (1 - (1 + r) ** -months)"),
    "flipped": answer("flipped(lst)", "return lst[::-1]"),
    "greet": answer("greet(name)", "print('Hello', name)"),
}
OWN_WORK = """def payment(r, months):
    growth = (1 + r) ** months
    return r / (1 - growth)
def flipped(lst):
    return list(lst).reverse()
def greet(name):
    print('Hello, name')
"""


def test_hints_on_a_courses_own_exercises(course):
    cells = []
    for name, model in OWN_MODELS.items():
        cells += [cell(name, model, solution=True), cell(f"{name}_test", f"check({name!r})", 1, locked=True)]
    notebook = {"cells": [cell("setup", "from rubacheck.lab import check", locked=True), *cells], "nbformat": 4}
    files = {"solutions/lab/lab.ipynb": notebook, "work.py": OWN_WORK}
    for name, content in (files | {f"checks/lab/{name}.py": text for name, text in OWN_CHECKS.items()}).items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_bytes(as_bytes(content))
    told = json.loads(ruba(course, "grade", "work.py", "--stage", "lab", "--json"))["exercises"]
    assert told["payment"]["line"] == 2
    assert (told["flipped"]["mistake"], told["flipped"]["line"]) == ("none-of-a-method", 5)
    assert (told["greet"]["score"], told["greet"]["mistake"]) == (0, None)
