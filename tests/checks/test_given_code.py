"""What the notebook came with earns nothing, and takes nothing from a student who writes the same."""

import json

import pytest
from authoring import answer, cell
from samples import cell_named, model_notebook
from support import as_bytes, autograde, blank, hand_in, ruba

EXAMPLE = "def double(n):\n    return n * 2"
CELLS = [
    cell("setup", "from rubacheck.lab import check"),
    cell("example", EXAMPLE),
    cell("double", answer("double(n)", "return n + n"), solution=True),
    cell("double_test", "assert double(3) == 6", 1, locked=True),
    cell("sum_example", "total = sum([4, 6])"),
    cell("total", "### BEGIN SOLUTION\ntotal = 1 + 2 + 3 + 4\n### END SOLUTION", solution=True),
    cell("total_test", "assert total == 10", 2, locked=True),
    cell("half", answer("half(n)", "return n / 2"), solution=True),
    cell("half_test", "assert half(3) == 1.5", 4, locked=True),
    cell("squares", "squares = []\n### BEGIN SOLUTION\nsquares += [0, 1]\n### END SOLUTION", solution=True),
    cell("squares_test", "assert all(n * n == n for n in squares)", 8, locked=True),
    cell("later_example", "def half(n):\n    return n // 2\ntotal = 0"),
]
STUBS = {
    "double": "def double(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    "total": "# YOUR CODE HERE\nraise NotImplementedError()",
    "squares": "squares = []\n# YOUR CODE HERE\nraise NotImplementedError()",
    "half": "def half(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
}


def notebook(**sources):
    cells = [each | {"source": (STUBS | sources).get(each["id"], each["source"])} for each in CELLS]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def script(**sources):
    return "\n\n".join(each["source"] for each in notebook(**sources)["cells"] if "test" not in each["id"])


@pytest.fixture(scope="module")
def lab(new_course):
    course = new_course()
    (course / "solutions" / "lab").mkdir()
    (course / "solutions" / "lab" / "lab.ipynb").write_bytes(as_bytes(notebook() | {"cells": CELLS}))
    (course / "ruba.toml").write_text('seed = "tests"\n[lab]')
    return course


@pytest.mark.parametrize("saved_as", [notebook, script])
@pytest.mark.parametrize(
    ("sources", "score"),
    [
        ({}, 0),
        ({"double": "", "total": "", "half": ""}, 0),
        ({"example": "# Mine.\ndef double(n):\n\n    return (n*2)", "total": "total = 1 / 0"}, 0),
        ({"double": "def double(n):\n    return n", "total": "total = 9"}, 0),
        ({"double": EXAMPLE, "total": "total = sum([4, 6])"}, 3),
        ({"total": "total = 10", "half": "def half(n):\n    return n * 0.5"}, 6),
        ({"squares": "squares = []\n[squares.append(n) for n in (0, 1)]"}, 8),
        ({"squares": "squares = []\ndef fill():\n    squares.append(1)\nfill()"}, 8),
    ],
    ids=[
        "blank",
        "emptied",
        "example retyped",
        "wrong",
        "same as the example",
        "above a later example",
        "fills",
        "calls",
    ],
)
def test_only_the_students_own_code_is_graded(lab, saved_as, sources, score):
    (lab / "work").write_bytes(as_bytes(saved_as(**sources)))
    assert json.loads(ruba(lab, "grade", "work", "--stage", "lab", "--json"))["score"] == score


def test_a_written_answer_that_is_the_models_is_shown_to_the_marker(course):
    work, model = blank("hw3"), cell_named(model_notebook("hw3"), "riffles_answer")["source"]
    source = json.loads((course / "solutions" / "hw3" / "hw3.ipynb").read_bytes())
    cell_named(work, "riffles_answer")["source"] = cell_named(source, "riffles_answer")["source"]
    cell_named(work, "entropy")["source"] = "def entropy(D):\n    return 0"
    hand_in(course, "same", "hw3", work)
    autograde(course, "hw3")
    ruba(course, "mark", "hw3", "--out", "packets")
    [packet] = (path.read_text(encoding="utf-8") for path in (course / "packets").glob("*.html"))
    assert model[:30] in packet and "No answer was found" not in packet
