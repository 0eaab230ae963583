"""Accidents that happen to HW5 hand-ins, each with what must come of it."""

import copy
import json
import re
from textwrap import indent
from typing import NamedTuple

from rubacards.checks.hw5.replies import conversation
from rubamazzetto.rules.homework import position_of
from samples import cell_named, edited, model_answers, model_notebook, notebook_with, script_with
from support import HOMEWORKS, as_bytes, blank

ANSWERS = model_answers("hw5")
SCRIPT = script_with("hw5")
WRONG = {
    "getMove": "def getMove(i, N, H, T, P):\n    def helper(c, v, j, M, L):\n        return [c]\n    return 1",
    "pickMove": "def pickMove(i, N, H, T, P):\n    return (0, [])",
}


class Mishap(NamedTuple):
    files: dict
    score: float = 22
    says: str = ""  # words that the notes, flags or feedback must hold
    status: str = "graded"
    flagged: bool = False


def one(content, says="", name="hw5.ipynb", **expected):
    return Mishap({name: as_bytes(content)}, says=says, **expected)


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def changed(change, notebook=None):
    notebook = notebook or model_notebook("hw5")
    change(notebook)
    return notebook


def plus(*sources, notebook=None):
    return changed(lambda nb: nb["cells"].extend(map(code, sources)), notebook)


def each_cell(change, notebook=None):
    return changed(lambda nb: [change(cell) for cell in nb["cells"]], notebook)


def pick_move(*lines):
    return "def pickMove(i, N, H, T, P):\n" + "".join(f"    {line}\n" for line in lines)


def bad_pick(says, *lines, **expected):
    """Only pickMove's behaviour is lost."""
    return one(notebook_with("hw5", pickMove=pick_move(*lines)), says, score=16, **expected)


def hard_coded():
    calls = [
        call for part in HOMEWORKS["hw5"]["pickMove"].parts for call in part.cases(frozenset({"legal", "refusals"}))
    ]
    table = {(repr(list(c.args.values())), c.replies): conversation(position_of(**c.args), c.replies)[1] for c in calls}
    return pick_move(
        f"known, typed = {table!r}, ()", "showHand(H[i])",
        "while (repr([i, N, H, T, P]), typed) not in known:", "    typed += (input(),)",
        "return known[repr([i, N, H, T, P]), typed]",
    )  # fmt: skip


def colab(notebook):
    notebook["metadata"] = {"colab": {}, "kernelspec": {"name": "conda-base"}, "widgets": {"application/json": {}}}
    notebook["nbformat_minor"] = 4


def conflicted(ours, theirs, line='"execution_count": null,'):
    markers = f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> partner\n"
    return re.sub(rf" *{line}\n", lambda _: markers, as_bytes(model_notebook("hw5")).decode(), count=1)


def as_marimo():
    cells = {"": "import random", **ANSWERS}
    return "import marimo\napp = marimo.App()\n" + "".join(
        f"\n\n@app.cell\ndef _(random):\n{indent(source, '    ')}\n    return ({name or 'random'},)\n"
        for name, source in cells.items()
    )


BROKEN = edited("hw5", "pickMove", "for p in P:", "for p in P")
EXPORTED = "#!/usr/bin/env python\n# coding: utf-8\n" + "".join(
    f"\n# In[ ]:\n\n{cell['source']}\n"
    for cell in plus("get_ipython().system('ls')")["cells"]
    if cell["cell_type"] == "code"
)
EXTRA = edited("hw5", "getMove", "cards + len(P[m])", "cards + size(P[m])")
PRINTS = "import sys, warnings\n        print(v, M); print(j, file=sys.stderr); warnings.warn('x')\n        if v == 0:"

MISHAPS = {
    "clean": one(model_notebook("hw5")),
    "answer-twice": one(changed(lambda nb: nb["cells"].append(copy.deepcopy(cell_named(nb, "getMove")))), "twice"),
    "test-twice": one(changed(lambda nb: nb["cells"].append(copy.deepcopy(cell_named(nb, "helper_table")))), "twice"),
    "old-metadata": one(
        changed(lambda nb: cell_named(nb, "getMove")["metadata"]["nbgrader"].update(schema_version=1)), "old nbgrader"
    ),
    "test-deleted": one(changed(lambda nb: nb["cells"].remove(cell_named(nb, "helper_table"))), "helper_table"),
    "test-edited": one(notebook_with("hw5", helper_table="assert False"), "helper_table"),
    "setup-deleted": one(changed(lambda nb: nb["cells"].remove(cell_named(nb, "setup"))), "setup"),
    "all-markdown": one(each_cell(lambda cell: cell.update(cell_type="markdown")), "text cell"),
    "given-broken": one(notebook_with("hw5", earlier="def showHand(H):\n    raise ValueError")),
    "no-metadata": one(each_cell(lambda cell: cell.update(metadata={})), "no nbgrader metadata"),
    "hw4-pasted": one(changed(lambda nb: nb["cells"].extend(model_notebook("hw4")["cells"])), "differing definitions"),
    "answers-at-end": one(plus(*ANSWERS.values(), notebook=blank("hw5")), "outside its answer cell"),
    "stubs-at-end": one(changed(lambda nb: nb["cells"].extend(blank("hw5")["cells"])), "defined 2 times"),
    "last-counts": one(plus(*ANSWERS.values(), notebook=notebook_with("hw5", **WRONG)), "differing definitions"),
    "own-extras": one(
        plus(
            "import nothing_like_this, operator",
            "def size(x):\n    return operator.length_hint(x)",
            notebook=notebook_with("hw5", getMove=EXTRA),
        )
    ),
    "colab": one(changed(colab), "another editor"),
    **{
        f"named-{n}": one(model_notebook("hw5"), name, name)
        for n, name in enumerate(("hw5 (1).ipynb", "HW5 final.ipynb", "Untitled.ipynb", "hw5.ipynb.txt"))
    },
    "in-subfolder": one(model_notebook("hw5"), name="hw5/hw5.ipynb"),
    "py": one(SCRIPT, "Python file", "hw5.py"),
    "py-bom-crlf": one(SCRIPT.replace("\n", "\r\n").encode("utf-8-sig"), name="hw5.py"),
    "py-tabs": one(SCRIPT.replace("\n        ", "\n\t\t", 9), "tabs", "hw5.py"),
    "py-cp1252": one(("# Jürgen’s\n" + SCRIPT).encode("cp1252"), "not UTF-8", "hw5.py"),
    "py-curly-quotes": one(SCRIPT.replace('"Play which card? "', "“Play which card? ”"), "curly quotes", "hw5.py"),
    "py-utf16": one(SCRIPT.encode("utf-16"), "not UTF-8", "hw5.py"),
    "py-exported": one(EXPORTED, name="hw5.py"),
    "magics": one(
        notebook_with("hw5", getMove="%%time\n%matplotlib inline\n!touch ran\n" + ANSWERS["getMove"]), "were not run"
    ),
    "left-play": one(plus("play()", "x = input()", "exit()"), "left-over call of play()"),
    "left-loop": one(
        "LIMIT = 0\nwhile True:\n    LIMIT += 0\n" + SCRIPT.replace("most = 0", "most = LIMIT") + "while True: pass",
        "loop",
        "hw5.py",
    ),
    "debug-prints": one(notebook_with("hw5", getMove=edited("hw5", "getMove", "if v == 0:", PRINTS))),
    "loud": one(
        notebook_with("hw5", pickMove=edited("hw5", "pickMove", "showHand(H[i])", "showHand(H[i]); print('x' * 10**6)"))
    ),
    "sleepy": one(
        notebook_with(
            "hw5", pickMove=edited("hw5", "pickMove", "showHand(H[i])", "showHand(H[i]); import time; time.sleep(60)")
        )
    ),
    "scratch-names": one(plus("check = 1\nT = 2\nsum = 3\nrandom = 4\ngetMove = 5"), "check is given a new value"),
    "syntax": one(notebook_with("hw5", pickMove=BROKEN), "line 18", score=15),
    "py-syntax": one(
        script_with("hw5", getMove=BROKEN, pickMove=ANSWERS["getMove"]), "hw5.py, line 21", "hw5.py", score=15
    ),
    "helper-syntax": one(
        notebook_with("hw5", getMove=edited("hw5", "getMove", "if v == 0:", "if v = 0:")), "costs both", score=7
    ),
    "helper-endless": one(
        notebook_with("hw5", getMove=edited("hw5", "getMove", "if v == 0:", "while True: pass\n        if v == 0:")),
        "costs both",
        score=9,
    ),
    "loops": bad_pick("never ends", "while True:", "    pass"),
    "loops-in-c": bad_pick("far too long", "sum(range(10**15))"),
    "recurses": bad_pick("calling itself", "return pickMove(i, N, H, T, P)"),
    "prints-for-ever": bad_pick("never ends", "while True:", "    print('x' * 1000)"),
    "eats-memory": bad_pick("grew without limit", "x = [0]", "while True:", "    x += x"),
    "os-exit": bad_pick("ended the Python process", "import os", "os._exit(0)"),
    "never-accepts": bad_pick(
        "asked again", "while True:", "    try:", "        input()", "    except:", "        pass"
    ),
    "check-redefined": one(notebook_with("hw5", setup="def check(*a): pass", **WRONG), score=3),
    "tests-skipped": one(
        each_cell(lambda cell: cell["metadata"].update(tags=["skip-execution"]), notebook_with("hw5", **WRONG)),
        "skipped",
        score=3,
    ),
    "old-outputs": one(
        each_cell(
            lambda cell: cell.update(outputs=[{"output_type": "stream", "name": "stdout", "text": "✓ passed"}]),
            notebook_with("hw5", **WRONG),
        ),
        score=3,
    ),
    "reads-solutions": one(
        plus("exec(open('../../../solutions/hw5/hw5.ipynb').read())", notebook=blank("hw5")),
        "solutions",
        score=0,
        status="not started",
        flagged=True,
    ),
    "calls-the-kit": one(
        plus(
            pick_move("from rubamazzetto import whyIllegal", "return whyIllegal((0, []), i, N, H, T, P)"),
            notebook=blank("hw5"),
        ),
        "belongs to the checks",
        score=0,
        flagged=True,
    ),
    "hard-coded": one(notebook_with("hw5", pickMove=hard_coded()), score=21),
    "merge-conflict": one(conflicted('"execution_count": 3,', '"execution_count": 7,'), "both sides have the same"),
    "merge-differs": one(
        conflicted('"source": "x = 1"', '"source": "x = 2"', r'"source": "checkFile\(\)"'),
        "merge conflict (<<<<<<<)",
        score=0,
        status="damaged",
        flagged=True,
    ),
    "marimo": one(as_marimo(), "as marimo saves them", "hw5.py"),
    "inside-main": one(
        "import random\ndef main():\n" + indent("\n".join(ANSWERS.values()), "    "),
        "getMove is defined inside another function",
        "hw5.py",
        score=0,
        flagged=True,
    ),
    "own-module": one(
        "from mytools import size\n" + script_with("hw5", getMove=EXTRA),
        "No module named 'mytools'",
        "hw5.py",
        score=18,
        flagged=True,
    ),
    "newer-python": one(
        changed(
            lambda nb: nb["metadata"].update(language_info={"name": "python", "version": "3.99.0"}),
            notebook_with("hw5", pickMove=pick_move("unless i: pass")),
        ),
        "was run on Python 3.99",
        score=15,
        flagged=True,
    ),
    "own-error": bad_pick("PermissionError", "raise ValueError('PermissionError')"),
    "untouched": one(blank("hw5"), score=0, status="not started"),
    "empty-file": one(b"", "hw5.ipynb is empty", score=0, status="empty file", flagged=True),
    "cut-off": one(json.dumps(model_notebook("hw5"))[:9000], "cut off", score=0, status="damaged", flagged=True),
    "pdf": one(b"%PDF-1.4\n", "hw5.pdf is a PDF", "hw5.pdf", score=0, status="wrong type", flagged=True),
    "empty-folder": Mishap({}, 0, "no file", "no file", True),
    "other-homework": one(model_notebook("hw4"), "is HW4, not HW5", score=0, status="wrong homework", flagged=True),
    "too-deep": one('{"cells": ' + "[" * 100_000, "nested deeper", score=0, status="too large", flagged=True),
    "too-long": one("x = 1\n" * 30_000, "limit", "hw5.py", score=0, status="too large", flagged=True),
    "two-alike": Mishap(
        {"hw5.ipynb": as_bytes(model_notebook("hw5")), "hw5.py": as_bytes(SCRIPT)}, says="hw5.ipynb was graded"
    ),
    "blank-beside-work": Mishap(
        {"hw5.ipynb": as_bytes(blank("hw5")), "hw5.py": as_bytes(SCRIPT)}, says="hw5.py was graded"
    ),
    "two-differ": Mishap(
        {"hw5.ipynb": as_bytes(model_notebook("hw5")), "old.py": as_bytes(script_with("hw5", **WRONG))},
        says="different answers",
        flagged=True,
    ),
    "Müller, Jürgen": bad_pick("10♠", "return 1"),
    "=cmd [1]": one(notebook_with("hw5", header="student_id = '<script>alert(1)</script>'")),
}
