"""Predictions, warm-ups, bug hunts and clarity notes."""

import ast
import re

import pytest
from answers import namespace_with
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubaengine.tutor.clarity import clarity_notes
from samples import cell_named, edited, model_notebook, notebook_with, samples
from support import CHECKS, HOMEWORKS, OUTLINES, as_bytes, blank

LESSONS = {homework: CHECKS[homework].lessons for homework in HOMEWORKS}
SOLVED = {
    "addFronts": "return [a + b for a, b in zip(A, B)]",
    "passes": "at = [D.index(card) for card in createDeck(len(D) // 4)]\n"
    "    return 1 + sum(a > b for a, b in zip(at, at[1:]))",
    "humanIndex": "return N + t if t < len(T) else t - len(T)",
    "playCard": "stash.append(hand.pop(c))",
    "bestSteal": "open = [p for p in P if P[p][-1][0] in dict(H)]\n"
    "    return max(open, key=lambda p: sum(card[0] for card in P[p]), default=None)",
    "sumFrom": "return values[j] + sumFrom(values, j + 1) if j < len(values) else 0",
    "waysTo": "if v == 0 or j == len(values):\n        return L + [M] * (v == 0)\n"
    "    return waysTo(values, v, j + 1, M, waysTo(values, v - values[j], j + 1, M + [j], L))",
    "longest": "return max(lists, key=len)",
    "toNumbers": "try:\n        return list(map(int, reply.split()))\n    except ValueError:\n        return None",
    "hasRepeat": "return len(set(M)) < len(M)",
}
EXPOSING = {
    "hw3": [[(10, "spades"), (2, "spades"), (1, "hearts"), (3, "hearts")], [(1, "diamonds"), (2, "clubs")]],
    "hw4": [(2, 20, 5), (2, 4, 0), (5, 30, 0)],
    "hw5": [(4, [9, 1, 1, 1, 1])],
}


@pytest.fixture
def said(capsys):
    return lambda homework, code: namespace_with(homework, code) and capsys.readouterr().out


def sources(homework, kind):
    return ["".join(cell["source"]) for cell in blank(homework)["cells"] if cell["cell_type"] == kind]


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_every_predict_takes_an_answer_and_explains_each_likely_wrong_one(homework, said):
    asked = re.findall(r'^predict\("(.*)", \.\.\.\)$', "\n".join(sources(homework, "code")), re.MULTILINE)
    assert sorted(asked) == sorted(LESSONS[homework].predictions)
    assert len(asked) == "".join(sources(homework, "markdown")).count("**Predict")
    for name, prediction in LESSONS[homework].predictions.items():
        assert said(homework, f"predict({name!r}, ...)").startswith("○ Put your answer")
        for spelling in (prediction.right, f" {prediction.right} ".upper()):
            assert said(homework, f"predict({name!r}, {spelling!r})").startswith("✓ Right"), spelling
        for wrong, why in prediction.wrong:
            assert why in said(homework, f"predict({name!r}, {wrong!r})")
        assert prediction.form in said(homework, f"predict({name!r}, {{'<b>': print}})")


@pytest.mark.parametrize(("homework", "name"), [(h, name) for h in HOMEWORKS for name in LESSONS[h].warm_ups])
def test_a_warm_up_is_checked_has_hints_and_never_raises(homework, name, said):
    cell = "".join(cell_named(blank(homework), f"{homework}-{name}")["source"])
    assert f"def {name}{LESSONS[homework].warm_ups[name].signature}:" in cell
    assert "not started" in said(homework, cell) and "hint 1 of 2" in said(homework, f"{cell}\nhint({name})")
    assert "passed" in said(homework, cell.replace("raise NotImplementedError()", SOLVED[name]))
    assert "To repeat it" in said(homework, cell.replace("raise NotImplementedError()", "return 'junk'"))


def test_a_recursive_warm_up_must_recurse(said):
    assert "never calls itself" in said("hw5", "def sumFrom(values, j):\n    return sum(values[j:])\npractice(sumFrom)")


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_every_box_can_be_caught_but_not_by_the_given_input(homework, said):
    given = "".join(cell_named(blank(homework), f"{homework}-hunt-inputs")["source"])
    assert said(homework, given).startswith("You have caught 0 of 4")
    assert said(homework, f"bugHunt({EXPOSING[homework]})").startswith("You have caught 4 of 4")
    for junk in ("7", "[None]", "[(1, 2)]", "[[(1, 'clubs'), (1, 'clubs')]]", "[(2, -1, 0)]", "[(5, [0])]"):
        assert "cannot be tried" in said(homework, f"bugHunt({junk})"), junk


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_examples_leave_behind_no_name_that_an_answer_uses(homework):
    trees = [ast.parse(sample.source) for sample in samples() if sample.homework == homework]
    used = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert OUTLINES[homework].examples and used.isdisjoint(OUTLINES[homework].examples)


def notes(homework, notebook):
    hand_in = find_answers(parse_document("work", as_bytes(notebook)), OUTLINES, homework)
    return [(note.kind, note.place) for note in clarity_notes(hand_in, CHECKS[homework])]


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_clarity_has_no_remark_on_the_stubs_or_on_commented_work(homework):
    assert notes(homework, blank(homework)) == []
    assert {kind for kind, _ in notes(homework, model_notebook(homework))} <= {"comment"}


def test_clarity_remarks_on_what_is_unused_left_over_bare_or_unexplained():
    deal = edited("hw4", "deal", "        while", "        spare = 1\n        report(T)\n        while")
    deal = "def report(T):\n    print(T)\n" + deal.replace("except IndexError", "except")
    table = edited("hw4", "showTable", "    cards = []", "    print('here')\n" + "    cards = []\n" * 7)
    assert sorted(notes("hw4", notebook_with("hw4", deal=deal, showTable=table, play=""))) == [
        ("comment", "showTable, line 1"),
        ("except", "deal, line 13"),
        ("print", "report, line 2"),
        ("print", "showTable, line 9"),
        ("unused", "deal, line 9"),
    ]
    explained = table.replace("    print('here')", "    # The table's cards.")
    assert notes("hw4", notebook_with("hw4", showTable=explained, play="")) == []


def test_check_file_gives_the_notes_and_takes_nothing_off(said, tmp_path):
    (path := tmp_path / "hw4.ipynb").write_bytes(
        as_bytes(notebook_with("hw4", deal=edited("hw4", "deal", " IndexError", "")))
    )
    shown = said("hw4", f"checkFile({str(path)!r})")
    assert "18 of 18 points" in shown and "deal, line 9: A bare except:" in shown
