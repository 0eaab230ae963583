"""Exercises made from a model answer and its inputs, and the mistakes that an instructor makes with them."""

import json
import os

import pytest
from authoring import add_cells, answer, cell, rewrite
from rubaengine.core.refusal import Refusal
from rubastaff.authoring.plans import homework_named, own_homeworks
from rubastaff.course.folder import course_around, course_at
from rubastaff.workflows.grade import grade_in_full
from rubastaff.workflows.handout.one_file import hand_out
from rubastaff.workflows.new import add_exercise
from samples import model_answers
from support import edit_source

NUMBER = "def inputs(random):\n    return {'x': random.randint(0, 60)}"
NUMBERS = "def inputs(random):\n    return {'x': [random.randint(-9, 9) for _ in range(random.randint(0, 5))]}"


@pytest.fixture
def lab(course, monkeypatch):
    monkeypatch.chdir(course)
    add_exercise(course_at(course), "lab-1", "f")
    return course


def set_task(course, model, checks):
    rewrite(course, "lab-1", "f", answer("f(x)", *model.split("\n")))
    (course / "checks" / "lab-1" / "f.py").write_text(checks)


def report_on(course, source, homework="lab-1"):
    (course / "work.py").write_text(source)
    return grade_in_full(course / "work.py", homework).as_json()


@pytest.mark.parametrize(
    ("model", "checks", "right", "wrong"),
    [
        ("return x / 10 * 3", NUMBER, "return 0.3 * x", "return round(x * 0.3)"),
        ("return x * 1.602e-19", NUMBER, "return x * 1602 / 1e22", "return 0"),
        ("return 3 ** (x + 200)", NUMBER, "return pow(3, 200) * 3 ** x", "return 3 ** (x + 200) + 1"),
        ("return x > 7", NUMBER, "return not x <= 7", "return int(x > 7)"),
        ("return {n % 3 for n in x}", NUMBERS, "return set(n % 3 for n in x[::-1])", "return {n % 2 for n in x}"),
        (
            "return [n for n in x if n]",
            NUMBERS + "\nANY_ORDER = True",
            "return sorted(filter(None, x))",
            "return list(set(x) - {0})",
        ),
        ("x.sort()", NUMBERS, "x[:] = sorted(x)", "x = sorted(x)"),
        ("return sorted(x)", NUMBERS, "return sorted(list(x))", "x.sort(); return x"),
        ("print('*' * x)", NUMBER, "print(x * '*', '')", "return '*' * x"),
        (
            "if not x:\n    raise ValueError('none')\nreturn sum(x) / len(x)",
            NUMBERS,
            "import statistics; return statistics.mean(x)",
            "return sum(x) / len(x)",
        ),
        ("return (x, [x])", NUMBER, "return x, [x]", "return [x, [x]]"),
    ],
)
def test_a_right_answer_loses_nothing_and_a_wrong_one_earns_nothing(lab, model, checks, right, wrong):
    set_task(lab, model, checks)
    assert [report_on(lab, f"def f(x):\n    {body}")["score"] for body in (right, wrong)] == [4, 0]


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("def f(x):\n    print(sum(x))", "prints-not-returns"),
        ("def f(x):\n    y = sum(x)", "no-return"),
        ("seen = []\ndef f(x):\n    seen.extend(x)\n    return sum(seen)", "remembers"),
        ("def f(x):\n    while True:\n        x = x", "endless-loop"),
        ("def f(x):\n    return sum(x[:4])", "only-above-3-x"),
    ],
)
def test_a_usual_mistake_is_named(lab, source, mistake):
    set_task(lab, "return sum(x)", NUMBERS)
    result = report_on(lab, source)["exercises"]["f"]
    assert (result["score"], result["mistake"]) == (0, mistake)


@pytest.mark.parametrize(
    ("model", "checks", "words"),
    [
        ("return 1 / x", NUMBER, r"fails on f\(0\).*ZeroDivisionError.*keep that input out of checks/lab-1/f.py"),
        ("y = x", NUMBER, "any answer would pass"),
        ("import random\nreturn random.random()", NUMBER, "another result each time"),
        ("return range(x)", NUMBER, "not plain data"),
        ("while True:\n    pass", NUMBER, "raise STEPS"),
        ("return (x", NUMBER, "no model answer to run for f.*never closed"),
        ("return x", NUMBER.replace("'x'", "'y'"), 'f needs {"x": ...}'),
        ("return x", NUMBER + "\nANYORDER = True", "Did you mean ANY_ORDER"),
        ("return x", NUMBER + " + nothing", "checks/lab-1/f.py, line 2: NameError"),
        ("return x", "def inputs(:", "checks/lab-1/f.py, line 1: SyntaxError"),
        ("return x", NUMBER.replace("60", "6\x000"), "checks/lab-1/f.py, line 2: SyntaxError"),
        ("return x", "", "needs a function inputs"),
        ("return x", "EXERCISE = 1", "must be an Exercise"),
    ],
)
def test_a_faulty_exercise_is_refused_with_its_cause(lab, model, checks, words):
    set_task(lab, model, checks)
    with pytest.raises(Refusal, match=words):
        hand_out(course_at(lab), "lab-1", lab / "out.zip")
    assert not (lab / "out.zip").exists()
    assert report_on(lab, "def pickMove(i, N, H, T, P): pass", "hw5")["status"] == "not started"


@pytest.mark.parametrize(
    ("added", "words"),
    [
        (cell("more", "### BEGIN HIDDEN TEST\nassert f([7]) == 7\n### END HIDDEN TEST", 1), "which is no marker"),
        (cell("scratch", "def f(numbers):\n    return sum(numbers)"), "students would get a working f"),
        (cell("f_cases", "assert f([]) == 0", 1) | {"id": "copy"}, "2 cells with the id f_cases"),
        (cell("more", "check('g')", 1), "unknown check: g. Mend its name, or write checks/lab-1/g.py"),
        (cell("more", "assert f([1]) == 2, 'Mine.'", 1), "earn 4 of 5 points(?s:.*)Mine"),
    ],
)
def test_a_notebook_that_would_leak_or_fail_is_not_handed_out(lab, added, words):
    add_cells(lab, "lab-1", added)
    with pytest.raises(Refusal, match=words):
        hand_out(course_at(lab), "lab-1", lab / "out.zip")


def test_given_code_and_a_tests_own_data_come_from_the_course(lab):
    def add(notebook):
        notebook["cells"][:0] = [cell("lesson", "def twice(n):\n    return 2 * n\ndata = 21")]

    edit_source(lab, "lab-1", add)
    set_task(lab, "return twice(x)", NUMBER)
    add_cells(lab, "lab-1", cell("more", "assert f(data) == 42", 1))
    assert report_on(lab, "def f(x):\n    return twice(x)\ndata = 5")["score"] == 5
    assert report_on(lab, "def f(x):\n    pass")["score"] == 0


def test_a_file_of_the_same_name_replaces_the_kits_checks(lab):
    rewrite(lab, "hw3", "entropy", answer("entropy(D)", "return len(D)"))
    (lab / "checks" / "hw3").mkdir()
    (lab / "checks" / "hw3" / "entropy.py").write_text("def inputs(r):\n    return {'D': [1] * r.randint(1, 9)}")
    assert report_on(lab, "def entropy(D):\n    return sum(D)", "hw3")["score"] == 4
    assert report_on(lab, model_answers("hw3")["entropy"], "hw3")["score"] == 1


def test_every_folder_with_a_notebook_is_a_homework(lab):
    plain = {"cells": [cell("a", "x = 1")], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    for path in ("ps1/problem1.ipynb", "ps2/ps2.ipynb", "ps3/ps3.ipynb", "hw3/hw3.ipynb"):
        (lab / "solutions" / path).parent.mkdir(exist_ok=True)
        (lab / "solutions" / path).write_text(json.dumps(plain))
    os.renames(lab / "solutions" / "hw5" / "hw5.ipynb", lab / "solutions" / "project" / "project.ipynb")
    assert own_homeworks(course_at(lab)) == ["hw3", "hw4", "hw5", "lab-1", "project", "ps1", "ps2", "ps3"]
    assert report_on(lab, "def pickMove(i, N, H, T, P):\n    return 1", None)["stage"] == "project"
    with pytest.raises(Refusal, match="ruba new hw9"):
        homework_named(course_at(lab), "hw9")


@pytest.mark.parametrize(
    ("homework", "name"),
    [("lab-1", "f"), ("hw4", "shuffle"), ("hw6", "class"), ("hw6", "sum"), ("../up", "g"), ("late", "g")],
)
def test_new_refuses_a_name_that_is_taken_or_unfit(lab, homework, name):
    before = {path: path.read_bytes() for path in lab.parent.rglob("*") if path.is_file()}
    with pytest.raises(Refusal):
        add_exercise(course_at(lab), homework, name)
    assert {path: path.read_bytes() for path in lab.parent.rglob("*") if path.is_file()} == before


def test_a_hand_in_is_never_taken_for_a_course(lab):
    folder = lab / "submitted" / "ann" / "hw5"
    folder.mkdir(parents=True)
    (folder / "ruba.toml").touch()
    (folder / "nbgrader_config.py").write_text("raise SystemExit('This ran.')")
    assert course_around(folder).root == lab
