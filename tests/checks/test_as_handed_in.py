"""A right answer keeps its points whatever stands round it, and however the notebook was pasted or exported."""

import json
import textwrap

import nbformat
import pytest
from mishaps import code
from nbconvert import PythonExporter
from samples import cell_named
from support import blank, exported, hand_in, run

SYMBOLS = "symbols = {'spades': '♠', 'hearts': '♥', 'clubs': '♣', 'diamonds': '♦'}"
CARD = "def displayCard(c):\n    return str(c[0]) + symbols[c[1]]"
RIGHT = f"{SYMBOLS}\n{CARD}"
WRONG = RIGHT.replace("c[0]", "c[0] % 10")
BY_A_FUNCTION = f"{SYMBOLS}\ndef sign(suit):\n    return symbols[suit]\n" + CARD.replace("symbols[c[1]]", "sign(c[1])")
BY_CHANCE = RIGHT.replace("c[0]", "random.randint(c[0], c[0])")


def notebook(answer, *below, above=None):
    """HW4 with only displayCard answered, and scratch cells at its end."""
    work = blank("hw4")
    home = cell_named(work, "displayCard")
    home["source"] = answer
    if above:
        work["cells"].insert(work["cells"].index(home), code(above))
    work["cells"] += map(code, below)
    return work


def prompted(source, first=">>> ", rest="... "):
    return "\n".join((rest if line.startswith(" ") else first) + line for line in source.split("\n"))


def as_script(answer):
    cells = [nbformat.v4.new_code_cell(source) for source in ("import random", answer)]
    return PythonExporter().from_notebook_node(nbformat.v4.new_notebook(cells=cells))[0]


def from_colab(answer):
    commented = textwrap.indent(f"%%time\n{answer}", "# ")
    return f"# Commented out IPython magic to ensure Python compatibility.\n{commented}\n\nprint('done')\n"


WITH_SCRATCH = {
    "star-import": notebook(BY_CHANCE, "from random import *\nprint(randint(1, 6))"),
    "star-import-above": notebook(BY_CHANCE, above="from random import *"),
    "module-replaced": notebook(BY_CHANCE, "from random import random\nrandom()"),
    "other-module": notebook(BY_CHANCE, "from numpy import random"),
    "global-reused": notebook(RIGHT, "symbols = 'abc'\nprint(symbols)"),
    "global-reused-often": notebook(RIGHT, *(f"symbols = {n}" for n in range(9))),
    "global-in-a-loop": notebook(RIGHT, "for symbols in range(3):\n    print(symbols)"),
    "global-changed": notebook(RIGHT, "symbols['clubs'] = 'C'"),
    "global-deleted": notebook(RIGHT, "del symbols"),
    "global-below-then-reused": notebook(CARD, SYMBOLS, "symbols = []"),
    "function-reused": notebook(BY_A_FUNCTION, "def sign(x):\n    return x > 0"),
    "builtin-redefined": notebook(RIGHT, "def str(x):\n    return 'x'"),
    "script": f"{RIGHT}\n\nsymbols = 3\n",
}
AS_IT_STANDS = {
    "mended-below": notebook(RIGHT.replace("♣", "C"), SYMBOLS),
    "prompts": notebook(prompted(RIGHT)),
    "prompts-and-output": notebook(prompted(RIGHT) + "\n...\n>>> displayCard((1, 'clubs'))\n'1♣'"),
    "prompts-of-ipython": notebook(prompted(RIGHT, "In [1]: ", "   ...: ")),
    "prompts-in-a-script": prompted(RIGHT),
    "prompts-in-a-docstring": notebook(RIGHT.replace("(c):\n", '(c):\n    """\n>>> 1 +\n... 1\n"""\n')),
    "timed": notebook(f"%%time\n{RIGHT}"),
    "timed-and-exported": as_script(f"%%time\n{RIGHT}"),
    "captured-and-exported": as_script(f"%%capture --no-stderr\n{RIGHT}"),
    "one-line-timed": notebook(f"%time {RIGHT}"),
    "one-line-timed-and-exported": as_script(f"%time {RIGHT}"),
    "timed-in-colab": from_colab(RIGHT),
}
FAULTY = {
    "wrong-with-scratch": notebook(WRONG, "symbols = 'abc'"),
    "wrong-with-prompts": notebook(prompted(WRONG)),
    "wrong-and-exported": as_script(f"%%time\n{WRONG}"),
}


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    for student, work in (WITH_SCRATCH | AS_IT_STANDS | FAULTY | {"wrong": notebook(WRONG)}).items():
        hand_in(course, student, "hw4", work, "hw4.py" if isinstance(work, str) else None)
    return course


@pytest.fixture(scope="module")
def rows(course):
    run("nbgrader", "autograde", "hw4", cwd=course)
    return exported(course, "hw4")


@pytest.mark.parametrize("student", WITH_SCRATCH | AS_IT_STANDS)
def test_a_right_answer_keeps_its_points(rows, student):
    assert float(rows[student]["automatic_score"]) == 3
    assert ("scratch work" in rows[student]["notes"]) == (student in WITH_SCRATCH)


@pytest.mark.parametrize("student", FAULTY)
def test_a_wrong_answer_gains_and_loses_nothing_by_it(rows, student):
    assert 0 < float(rows[student]["automatic_score"]) == float(rows["wrong"]["automatic_score"]) < 3


def test_the_feedback_is_on_the_answers_own_fault(course):
    def feedback(student):
        done = run("ruba", "grade", f"submitted/{student}/hw4/hw4.ipynb", "--json", cwd=course)
        return json.loads(done.stdout)["exercises"]["displayCard"]["feedback"]

    assert feedback("wrong-with-scratch") == feedback("wrong")
