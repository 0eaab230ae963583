"""hint(), and the faulty line that it and `ruba grade` point to."""

import json
import re

import pytest
from answers import namespace_with, one_fault_answers
from rubaengine.checking.examine import first_unpassed
from rubaengine.notebook import hints
from rubaengine.notebook.live import answer_in
from samples import cell_named, edited, notebook_with, script_with
from support import CHECKS, EXERCISES, as_bytes, blank, run
from sweeps import swept

ONE_FAULT = {each.name: each for batch in (8, 7, 6, 3, 2, 1) for each in one_fault_answers(batch)}


@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_a_blank_gets_a_goal_and_then_a_plan_in_words(homework, name, said):
    stub = cell_named(blank(homework), "getMove" if name == "helper" else name)["source"]
    namespace = namespace_with(homework, "".join(stub))
    goal, plan, again = (said(namespace, f"hint({name!r})") for _ in range(3))
    assert goal.startswith(f"{name}: hint 1 of 2") and plan.startswith(f"{name}: hint 2 of 2") and again == goal
    assert "Start with one case" not in goal and len(plan) > 90
    assert "passes every check" in said(namespace_with(homework, ""), f"hint({name!r})")


def test_the_goal_is_that_of_the_gap_which_is_still_open(said):
    source = edited("hw4", "play", "p = t - len(T)", "raise NotImplementedError()")
    assert "Step 4." in said(namespace_with("hw4", source), "hint('play')")


def test_a_failure_gets_the_question_the_line_and_slow_motion_but_never_what_to_write(said):
    namespace = namespace_with("hw4", edited("hw4", "deal", "< 4", "<= 4"))
    question, line, slowly = (said(namespace, "hint(deal)") for _ in range(3))
    assert "Look at the comparison" in question
    assert "Look at line 7 of the cell that defines deal" in line and "7  while len(T) <= 4:" in line
    assert "slow motion" in slowly and "for lap in range(3):" in slowly
    assert "len(T) < 4" not in question + line + slowly

    said(namespace, "hint(deal)")
    other = namespace_with("hw4", edited("hw4", "deal", "range(3)", "range(2)"))
    assert said(other, "hint(deal)").startswith("deal: hint 1 of 3")


# One for each kind of edit, and each that another line could make up for.
KINDS = [
    "deck-counter-not-reset",
    "deck-comprehension-value-first",
    "deck-uses-n-as-value",
    "riffle-cuts-original-each-round",
    "riffle-two-ifs-two-pops",
    "shuffle-short-list-none",
    "entropy-previous-never-updated",
    "card-value-without-braces",
    "card-club-misspelt",
    "display-loop-variable-symbol",
    "table-sort-not-called",
    "deal-table-inside-rounds",
    "steal-compares-whole-cards",
    "steal-flag-overwritten",
    "play-done-after-bad-steal",
    "helper-stash-in-or-else-out",
    "helper-out-call-starts-from-l",
    "best-count-never-raised",
    "best-stash-counts-top-card-length",
    "pick-negative-card-accepted",
    "pick-duplicate-warned-not-refused",
    "v-lowered-for-out-too",
    "flag-overwritten-by-last",
    "rerolls-own-place",
    "plus-one-outside-index",
    "size-of-top-card",
]


@pytest.mark.sweep
@pytest.mark.parametrize("name", swept(KINDS, every=3))
def test_the_line_is_the_true_one_and_the_code_is_left_as_it_was(name, said):
    sample = ONE_FAULT[name]
    namespace = namespace_with(sample.homework, sample.source)
    codes = {key: value.__code__ for key, value in namespace.items() if hasattr(value, "__code__")}
    said(namespace, f"hint({sample.exercise!r})")
    lines = {int(line) for line in re.findall(r"(?m)^(\d+)  ", said(namespace, f"hint({sample.exercise!r})"))}
    assert lines.intersection(sample.lines) and len(lines) <= 3
    assert all(namespace[key].__code__ is code for key, code in codes.items())


def test_edits_that_fill_a_global_list_end_in_a_hint(said):
    namespace = namespace_with("hw3", next(s.source for s in one_fault_answers(4) if s.name == "deck-global-list"))
    rungs = [said(namespace, "hint('createDeck')") for _ in range(3)]  # each meets another result
    assert [re.search(r"hint (\d) of 3", rung)[1] for rung in rungs] == ["1", "2", "3"]
    assert len(namespace["all_cards"]) < 5000  # the search ended soon


def test_a_search_that_runs_out_of_memory_ends_in_the_plan(said, monkeypatch):
    monkeypatch.setattr(hints, "lead_for", lambda *args: bytes(2**60))
    namespace = namespace_with("hw4", edited("hw4", "deal", "range(3)", "range(1)"))
    assert hints.NO_LINE in [said(namespace, "hint(deal)") for _ in range(2)][1]


def test_a_line_is_found_while_later_gaps_are_still_open(said):
    source = edited("hw4", "play", "p = t - len(T)", "raise NotImplementedError()").replace("done = True", "pass", 1)
    namespace = namespace_with("hw4", source)
    said(namespace, "hint(play)")
    assert "missing near line 27 " in said(namespace, "hint(play)")


@pytest.mark.parametrize(
    "source",
    [
        "displayCard = lambda c: c",
        "def outer(n):\n    def displayCard(c):\n        return n\n    return displayCard\ndisplayCard = outer(1)",
        "import functools\n@functools.cache\ndef displayCard(c):\n    return c[0]",
        "def displayCard(c):\n" + "    x = [c, c[0], c[1]]\n" * 2000,
        "def displayCard(c):\n    return c" + " + c" * 300,
        "def displayCard(c):\n    yield c",
    ],
    ids=["lambda", "closure", "decorated", "huge", "deep", "generator"],
)
def test_an_odd_answer_gets_the_failure_and_then_its_case_in_slow_motion(source, said):
    namespace = namespace_with("hw4", source)
    checks = CHECKS["hw4"]
    answer = answer_in(namespace, checks, "displayCard")
    failure = first_unpassed(checks.outline, checks.exercises["displayCard"], answer).failure
    question, line, slowly = (said(namespace, "hint('displayCard')") for _ in range(3))
    assert failure.summary in question and hints.WATCH in slowly
    # Any line that it quotes is the student's own.
    quoted = re.findall(r"(?m)^(\d+)  (.*)", line)
    assert quoted or hints.NO_LINE in line
    assert all(source.split("\n")[int(number) - 1].strip() == text for number, text in quoted)


def test_each_of_two_faults_gets_its_line_in_turn(said):
    second = edited("hw4", "deal", "< 4", "<= 4")
    for source, line in ((second.replace("range(3)", "range(2)"), "range(2)"), (second, "<= 4")):
        namespace = namespace_with("hw4", source)
        assert said(namespace, "hint(deal)").startswith("deal: hint 1 of 3")
        assert line in said(namespace, "hint(deal)").splitlines()[-1]


def test_ruba_grade_gives_the_line_in_a_py_file(tmp_path):
    wrong = {
        "displayCard": "def displayCard(c):\n    return (c[0]",
        "deal": edited("hw4", "deal", "T.append(D.pop())", "H[0].append(1)"),
        "getMove": edited("hw4", "getMove", "P[p][-1]", "P[p][0]"),
        "showTable": "def showTable(N, T, P):\n    while True:\n        pass",
    }
    (tmp_path / "hw4.py").write_text(script := script_with("hw4", **wrong))
    report = json.loads(run("ruba", "grade", "hw4.py", "--json", cwd=tmp_path).stdout)["exercises"]
    lines = {name: entry["line"] and script.split("\n")[entry["line"] - 1].strip() for name, entry in report.items()}
    expected = {"displayCard": "return (c[0]", "getMove": "if H[c][0] == P[p][0][0]:"}
    assert lines == dict.fromkeys(("showTable", "deal", "play")) | expected

    (tmp_path / "hw5.ipynb").write_bytes(
        as_bytes(notebook_with("hw5", getMove=edited("hw5", "getMove", "j != i", "j == i")))
    )
    assert re.search(r"The line to look at: cell \d+, line 13", run("ruba", "grade", "hw5.ipynb", cwd=tmp_path).stdout)
    report = json.loads(run("ruba", "grade", "hw5.ipynb", "--json", cwd=tmp_path).stdout)["exercises"]
    assert report["helper"]["line"] == 13 and report["helper"]["cell"].startswith("cell ")


def test_ruba_grade_gives_no_points_to_an_answer_that_calls_the_kit(tmp_path):
    borrowed = (
        "def createDeck(N=10, S=()):\n    from rubamazzetto.cards import fresh_deck\n    return list(fresh_deck(N))"
    )
    (tmp_path / "hw3.py").write_text(borrowed)
    report = json.loads(run("ruba", "grade", "hw3.py", "--json", cwd=tmp_path).stdout)
    assert (report["score"], report["flagged"]) == (0, True)
