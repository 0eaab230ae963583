"""Scripts, variables and classes, cases with files or arrays, and the one-line options."""

import re

import pytest
from authoring import answer, rewrite
from rubaengine.core.refusal import Refusal
from rubastaff.workflows.grade import grade_in_full
from support import ruba

CLASS = "class f:\n    {}\n    def add(self, amount):\n        {}\n    def value(self):\n        return self.n"
INIT = "def __init__(self, start):\n        self.n = start"
ASKS = "who = input({0!r})\nn = int(input({0!r}))\n"
LISTS = "def inputs(random):\n    return {'x': [random.randint(1, 9) for _ in range(random.randint(1, 5))]}\n"
FRAMES = "import pandas\ndef inputs(random):\n    mm = [random.randint(0, 9) for _ in range(3)]\n"
FRAMES += "    return {'x': pandas.DataFrame({'day': ['a', 'b', 'c'], 'mm': mm})}\n"
TEXTS = "def inputs(random):\n    return {'x': 'in.txt', 'files': {'in.txt': 'ab\\n' * random.randint(0, 30)}}"


@pytest.fixture
def told(course, monkeypatch):
    """The score of an answer to f, and what the student is told."""
    monkeypatch.chdir(course)

    def grade(source):
        (course / "work.py").write_text(source)
        result = grade_in_full(course / "work.py", "lab").as_json()
        return result["score"], result["exercises"]["f"]["feedback"]

    return grade


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "words"),
    [
        (
            "script",
            [
                ASKS.format("") + "print(f'Hello, {who}!\\n' * n, end='')",
                ASKS.format("Hello, who goes there?\n") + "while n:\n    print('Hello,', who + '!')\n    n -= 1",
                "print('Name?')\nw = input()\nprint('N?')\nfor _ in range(int(input())):\n    print(f'Hello, {w}!')",
            ],
            ASKS.format("? ") + "for _ in range(n):\n    print(f'Hello {who}!')",
            "Hello, ",
        ),
        ("variable", ["f = height * width", "f = 0\nfor _ in range(width):\n    f += height"], "f = 12", "right value"),
        (
            "class",
            [CLASS.format(INIT, "self.n += amount")],
            CLASS.format("def __init__(self, start):\n        f.n = start", "f.n += amount"),
            "a.value()",
        ),
    ],
)
def test_each_scaffold_works_as_it_stands(course, told, kind, right, wrong, words):
    ruba(course, "new", "lab", "f", "--kind", kind)
    assert "earn full marks" in ruba(course, "handout", "lab")
    assert 'hint(\\"f\\")' in (course / "assignments" / "lab" / "lab.ipynb").read_text()
    assert re.search(r"f: (\d+) of \1 mutants lose points", ruba(course, "prove", "lab"))
    heading = {"script": "### SCRIPT f\n", "variable": "### VARIABLE f FROM width, height\n", "class": ""}[kind]
    assert [told(heading + source)[0] for source in right] == [4] * len(right)
    score, feedback = told(heading + wrong)
    assert score == 0 and words in feedback


@pytest.mark.parametrize(
    ("model", "checks", "right", "wrong"),
    [
        ("return sum(x) / 7", LISTS + "TOLERANCE = 0.01", "return round(sum(x) / 7, 2)", "return round(sum(x) / 7)"),
        ("return sum(x) / 4 + 10", LISTS + "TOLERANCE = 0.05", "return round(sum(x) / 4 + 10, 1)", "return 10"),
        (
            "return x[x.mm > 4]",
            FRAMES + "ANY_ORDER = True",
            "return x[x.mm > 4].iloc[::-1, ::-1].reset_index(drop=True)",
            "return x",
        ),
        ("return max(x)", LISTS + "MAY_CHANGE = ['x']", "x.sort(); return x.pop()", "return x.pop()"),
        ("return min(x)", LISTS + "FORBIDDEN = ['sorted']", "return min(x)  # not sorted", "return sorted(x)[0]"),
        (
            "with open('out.txt', 'w') as out:\n    out.write(open(x).read().upper())",
            TEXTS,
            "import pathlib; pathlib.Path('out.txt').write_text(pathlib.Path(x).read_text().upper())",
            "import pathlib; pathlib.Path('out.txt').write_text(pathlib.Path(x).read_text())",
        ),
        (
            "return x - x.mean()",
            "import numpy\ndef inputs(random):\n    return {'x': numpy.array([random.random() for _ in range(3)])}",
            "return x - x.sum() / len(x)",
            "return x - x[0]",
        ),
        (
            "return x[x.mm > 4]",
            FRAMES,
            "return x.query('mm >= 5')",
            "return x[x.mm >= 4]",
        ),
    ],
)
def test_options_files_and_arrays(course, told, model, checks, right, wrong):
    ruba(course, "new", "lab", "f")
    rewrite(course, "lab", "f", answer("f(x)", *model.split("\n")))
    (course / "checks" / "lab" / "f.py").write_text(checks)
    assert [told(f"def f(x):\n    {body}")[0] for body in (right, wrong)] == [4, 0]


def test_parameter_names_are_held_unless_they_are_set_free(course, told):
    ruba(course, "new", "lab", "f")
    file, renamed = course / "checks" / "lab" / "f.py", "def f(values):\n    return sum(values)"
    assert told(renamed)[0] < 4
    file.write_text(file.read_text() + "ANY_NAMES = True\n")
    assert told(renamed)[0] == 4
    file.write_text(file.read_text() + "TOLERENCE = 1\n")
    with pytest.raises(Refusal, match="Did you mean TOLERANCE"):
        told(renamed)


def test_a_class_starts_each_case_afresh_and_what_it_shares_is_still_seen(course, told):
    def stack(shared, header, start):
        methods = "def push(self, x):\n        self.all.append(x)\n    def size(self):\n        return len(self.all)"
        making = f"def __init__({header}):\n        f.made += 1\n        {start}"
        return f"class f:\n    made = 0\n    {shared}\n    {making}\n    {methods}"

    ruba(course, "new", "lab", "f", "--kind", "class")
    rewrite(course, "lab", "f", right := stack("", "self", "self.all = []"))
    cases = "def inputs(random):\n    return ['a = f()', *random.randint(0, 9) * ['a.push(1)'], 'a.size()', 'f.made']"
    (course / "checks" / "lab" / "f.py").write_text(cases)
    assert told(right)[0] == 4
    for wrong in (stack("all = []", "self", ""), stack("", "self, all=[]", "self.all = all")):
        score, feedback = told(wrong)
        assert score == 0 and "a.size() gives 2" in feedback
