"""The notebooks in a real kernel."""

import json
import shutil

import nbformat
import pytest
from generate import generated_files
from mishaps import pick_move
from nbclient import NotebookClient
from rubastaff.course.source import nbgrader_of
from samples import edited, model_answers, model_notebook
from support import FULL, HOMEWORKS, ROOT, blank, graded, run


def executed(notebook, folder, **options):
    notebook = nbformat.reads(json.dumps(notebook), 4)
    return NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(folder)}}, **options).execute()


def text_of(cell):
    return "\n".join(
        o.get("data", {}).get("text/plain") or o.get("text") or "\n".join(o.traceback) for o in cell.outputs
    )


def in_kernel(folder, *sources):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    return [text_of(cell) for cell in executed(notebook, folder, allow_errors=True).cells]


def test_generated_files_are_not_stale():
    stale = [str(path) for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `make assignments`"


def test_assignments_are_what_nbgrader_itself_generates(course):
    shutil.rmtree(course / "assignments")
    run("nbgrader", "generate_assignment", "hw*", cwd=course)
    for homework in HOMEWORKS:
        assert json.loads((course / "assignments" / homework / f"{homework}.ipynb").read_bytes()) == blank(homework)


def test_the_checkout_has_the_same_config_as_a_new_course(course):
    assert (ROOT / "nbgrader_config.py").read_text() == (course / "nbgrader_config.py").read_text()


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_every_part_has_one_test_cell(homework):
    cells = [c for c in model_notebook(homework)["cells"] if c["cell_type"] == "code" and nbgrader_of(c).get("grade")]
    expected = [
        f"{exercise.name}_{part}"
        for exercise in HOMEWORKS[homework].values()
        for part in (*(p.name for p in exercise.public_parts), "hidden")
    ]
    assert [nbgrader_of(cell)["grade_id"] for cell in cells] == expected


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_run_all_reaches_the_end_of_an_untouched_notebook(homework, tmp_path):
    (tmp_path / f"{homework}.ipynb").write_text(json.dumps(blank(homework)))
    cells = [cell for cell in executed(blank(homework), tmp_path).cells if cell.cell_type == "code"]
    checks = [text_of(cell) for cell in cells if cell.source.startswith("check(")]
    assert checks and all("not started" in text and "Traceback" not in text for text in checks)
    errors = [
        o
        for c in cells
        for o in c.outputs
        if o.output_type == "error" and "provoked-error" not in c.metadata.get("tags", ())
    ]
    assert all(len("\n".join(error.traceback).splitlines()) == 1 for error in errors)
    assert all(f"○ {name}: not started" in text_of(cells[-1]) for name in HOMEWORKS[homework])


def test_a_failure_shows_the_case_and_a_call_that_repeats_it(tmp_path):
    wrong = edited("hw4", "getMove", "len(T) + p)\n", "p)\n")
    _, _, shown = in_kernel(tmp_path, "import random\nfrom rubacheck.hw4 import check", wrong, "check(getMove)")
    for words in ("Hand: [0] 5", "Came back: (0, ", "Expected: (0, ", 'retry("getMove", H, T, P'):
        assert words in shown
    assert "Traceback" not in shown and ".py" not in shown


def test_runaways_are_stopped_and_the_kernel_lives(tmp_path):
    stubborn = pick_move("while True:", "    try:", "        x = 1", "    except:", "        pass")
    doubling = edited(
        "hw5",
        "getMove",
        "return helper(c, v, j + 1, M, L)",
        "L += L + [0]\n        return helper(c, v, j + 1, M, L * 99)",
    )
    leaving = "def pickMove(i, N, H, T, P):\n    exit()"
    shown = in_kernel(
        tmp_path, "import random\nfrom rubacheck.hw5 import check",
        stubborn, "check('pickMove')", doubling, "check('helper')", leaving, "check('pickMove')",
        "%time x = 1\n" + model_answers("hw5")["getMove"], "check('helper'); check(getMove)", "6 * 7",
    )  # fmt: skip
    assert "never ends" in shown[2] and "of its cell, in pickMove" in shown[2]
    assert "grew without limit" in shown[4]
    assert "end the whole program" in shown[6]
    assert shown[8].count("passed") == 8 and shown[9] == "42"


def test_check_refuses_calls_into_the_kit_and_explains_misuse(tmp_path):
    cheat = "from rubamazzetto.cards import card_names\ndef displayCard(c):\n    return card_names([c])"
    shown = in_kernel(
        tmp_path,
        "from rubacheck.hw4 import *",
        cheat,
        "check(displayCard)",
        "check('dael')",
        "check('deal')",
        "checkFile('hw4.ipynb')",
    )
    assert "belongs to the checks" in shown[2]
    assert "no exercise called 'dael'" in shown[3]
    assert "no function called deal" in shown[4]
    assert "no file called hw4.ipynb" in shown[5]


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_a_notebook_of_format_1_still_runs_and_is_graded_in_full(homework, old_course):
    path = old_course / "solutions" / homework / f"{homework}.ipynb"
    notebook = json.loads(path.read_bytes())
    cells = [cell for cell in executed(notebook, path.parent).cells if cell.cell_type == "code"]
    assert all(
        text_of(cell).endswith(": passed") for cell in cells if cell.source.startswith(("check(", "from rubacheck"))
    )
    report = graded(path.read_bytes(), name=path.name)
    assert report.score == FULL[homework] and not report.flags
