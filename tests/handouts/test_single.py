"""The single notebook, in a kernel that has nothing of the kit."""

import json
import subprocess

import nbformat
import pytest
from authoring import filled_in
from installs import environment_with
from kernels import kernel_in, newer_python
from samples import cell_named, edited, header, model_answers
from support import FULL, HOMEWORKS, as_bytes, exported, graded, hand_in, ruba, run

LIVE = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """With ipykernel and what it needs, as they are installed here, and nothing else."""
    python, _ = environment_with(tmp_path_factory.mktemp("bare"), "ipykernel")
    for absent in ("rubacheck", "anywidget", "ipywidgets", "matplotlib"):
        assert subprocess.run([python, "-c", f"import {absent}"], capture_output=True).returncode
    return python


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    ruba(course, "new", "hw6", "total")
    for homework in (*HOMEWORKS, "hw6"):
        ruba(course, "handout", homework, "--single")
    return course


def done(course, homework):
    return filled_in(course / f"{homework}.ipynb", header=header("A. Student", "ada"), **model_answers(homework))


def run_all(kernel, notebook):
    """Each cell's source, what it showed, and the kinds of that. checkFile() runs every check, so one other will do."""
    shown, code = [], [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    repeated = [cell for cell in code if cell["source"].startswith("check(")][1:]
    for cell in (cell for cell in code if cell not in repeated):
        shown.append((cell["source"], kernel.run(cell["source"]), kernel.kinds))
        assert not kernel.raised or "provoked-error" in cell["metadata"]["tags"], shown[-1][1]
    return shown


@pytest.mark.parametrize("homework", HOMEWORKS)
@pytest.mark.parametrize("with_anywidget", [False, True])
def test_it_needs_no_other_file(course, bare_python, tmp_path, homework, with_anywidget):
    with kernel_in(tmp_path, newer_python() if with_anywidget else bare_python) as kernel:
        shown = run_all(kernel, done(course, homework))
    assert all(text.endswith(": passed") for source, text, _ in shown if source.startswith("check("))
    widgets = [each for each in shown if each[0].startswith(("CardTable(", "RiffleSteps(", "RecursionTree("))]
    assert len(widgets) == 2
    for _, text, kinds in widgets:
        assert "text/html" in kinds and (LIVE in kinds) == with_anywidget != ("%pip install anywidget" in text)
    whole = shown[-1][1]
    assert whole.startswith("The cells that you have run") and "✗" not in whole and "○" not in whole
    assert "not the saved file" in whole and "still empty" not in whole
    assert list(tmp_path.iterdir()) == []


def test_with_no_file_the_last_version_that_was_run_is_checked(course, bare_python, tmp_path):
    notebook, right = done(course, "hw4"), model_answers("hw4")["deal"]
    setup = cell_named(notebook, "setup")["source"]
    with kernel_in(tmp_path, bare_python) as kernel:
        assert kernel.run(setup.replace('_unpack("e', '_unpack("x')).startswith("This cell is damaged.")
        kernel.run(header("", ""))
        for source in (setup, right, edited("hw4", "deal", "< 4", "< 3"), setup):
            kernel.run(source)
        shown = kernel.run("checkFile()")
        assert "✗ deal" in shown and "○ play" in shown and "id is still empty" in shown
        kernel.run(f"{right}\n{header('A', 'a')}")
        shown = kernel.run("checkFile()")
        assert "✓ deal" in shown and "still empty" not in shown
        kernel.run(right.replace("):", ")", 1))
        assert "Python cannot load deal" in kernel.run("checkFile()")

        (tmp_path / "hw4.ipynb").write_bytes(as_bytes(notebook))
        assert kernel.run("checkFile()").startswith("hw4.ipynb, as saved at")
        assert kernel.run("__vsc_ipynb_file__ = '/elsewhere/hw4.ipynb'\ncheckFile()").startswith("The cells that")


def test_a_courses_own_homework_brings_its_checks(course, bare_python, tmp_path):
    notebook = filled_in(course / "hw6.ipynb")
    with kernel_in(tmp_path, bare_python) as kernel:
        kernel.open(notebook)
        assert "Expected" in kernel.run("def total(numbers):\n    return -1\ncheck('total')")


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_its_set_up_is_one_folded_cell_and_it_is_read_like_any_other(course, homework):
    notebook = nbformat.read(course / f"{homework}.ipynb", 4)
    nbformat.validate(notebook)
    assert [cell.id for cell in notebook.cells if "_unpack" in cell.source] == ["setup"]
    assert cell_named(notebook, "setup").metadata.jupyter.source_hidden
    report = graded(done(course, homework), name=f"{homework}.ipynb")
    assert (report.score, report.notes, report.flags) == (FULL[homework], (), ())


def test_markers_never_see_the_packed_checks(course):
    hand_in(course, "ada", "hw5", done(course, "hw5"))
    run("nbgrader", "autograde", "hw5", cwd=course)
    assert exported(course, "hw5")["ada"]["automatic_score"] == "22.0"
    cells = json.loads((course / "autograded" / "ada" / "hw5" / "hw5.ipynb").read_bytes())["cells"]
    assert not [cell for cell in cells if "_unpack" in cell["source"] or cell["id"].startswith("added-")]


def test_it_replaces_no_other_notebook(course):
    source = course / "solutions" / "hw5" / "hw5.ipynb"
    (course / "mine.ipynb").write_bytes(before := source.read_bytes())
    assert "inside solutions" in run("ruba", "handout", "hw5", "--single", cwd=source.parent, ok=False).text
    assert (
        "is there already" in run("ruba", "handout", "hw5", "--single", "--out=mine.ipynb", cwd=course, ok=False).text
    )
    assert source.read_bytes() == (course / "mine.ipynb").read_bytes() == before
