"""Nothing is graded or handed out until the grader has shown that it scores this assignment rightly."""

import json
import os
import shutil

import pytest
from authoring import add_cells, answer, cell, rewrite
from rubaengine.core.refusal import Refusal
from support import as_bytes, hand_in, read_csv, ruba, run

RIGHT, JUNK = "def double(n):\n    return n + n", "def double(n):\n    return 'junk'"


def with_test(course, source, **metadata):
    """A homework with a test cell of the instructor's own."""
    test = cell("test", source, 2, locked=True)
    test["metadata"] |= metadata
    cells = [cell("double", answer("double(n)", "return 2 * n"), solution=True), test]
    cells.insert(0, cell("setup", "from rubacheck.lab import check"))
    (course / "solutions" / "lab").mkdir()
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    (course / "solutions" / "lab" / "lab.ipynb").write_bytes(as_bytes(notebook))
    (course / "ruba.toml").write_text('seed = "tests"\n[lab]')
    return course


def score(course, source):
    (course / "work.py").write_text(source)
    return json.loads(ruba(course, "grade", "work.py", "--stage", "lab", "--json"))["score"]


@pytest.mark.parametrize(
    "source",
    [
        "2 if double(3) == 6 else 0",
        "sum(double(n) == 2 * n for n in (1, 2))",
        "def mark():\n    if double(3) != 6:\n        return 0\nmark()",
        "### BEGIN HIDDEN TESTS\n2.0 * (double(3) == 6)\n### END HIDDEN TESTS",
        "import sys\nif double(3) != 6:\n    print('Wrong', file=sys.stderr)",
        "import warnings\nif double(3) != 6:\n    warnings.warn('Wrong')",
        "%time assert double(3) == 6",
        "# Not for autotest.\nassert (double(3)\n        % 7 == 6)",
        "import unittest\nunittest.TestCase().assertEqual(double(3), 6)",
        "def test():\n    assert double(3) == 6\ntest()",
        "assert double(3) == 6\n'Well done'",
        "assert double(3) == 6\ndouble(4);",
    ],
)
def test_a_test_cell_means_what_it_does_to_nbgrader(course, source):
    assert [score(with_test(course, source), RIGHT), score(course, JUNK)] == [2, 0]


def test_a_test_that_nbgrader_would_skip_is_refused(course):
    with pytest.raises(Refusal, match="untouched handout earns 2 points, from test"):
        score(with_test(course, "assert double(3) == 6", tags=["skip-execution"]), RIGHT)


def test_the_untouched_handout_must_earn_nothing(course):
    with_test(course, "try:\n    assert limit > 0\nexcept NameError:\n    pass")
    rewrite(course, "lab", "double", "### BEGIN SOLUTION\nlimit = 5\n### END SOLUTION")
    with pytest.raises(Refusal, match="untouched handout earns 2 points, from test"):
        score(course, "limit = 5")


def test_no_command_goes_on_when_the_model_answer_fails(course):
    hand_in(with_test(course, "assert double(3) == 6"), "right", "lab", RIGHT, "lab.py")
    run("nbgrader", "autograde", "lab", cwd=course)
    graded = (course / "autograded" / "right" / "lab" / "lab.ipynb").read_bytes()
    rewrite(course, "lab", "test", "assert double(3) == 7, 'Try 3.'")
    said = run("nbgrader", "autograde", "lab", cwd=course, ok=False).text
    assert "the model answers earn 0 of 2 points" in said and "Try 3." in said
    exchange = "--CourseDirectory.course_id=cs1", f"--Exchange.root={course.parent}"
    run("nbgrader", "generate_assignment", "lab", "--force", cwd=course)
    assert "earn 0 of 2 points" in run("nbgrader", "release_assignment", "lab", *exchange, cwd=course, ok=False).text
    assert not list(course.parent.glob("cs1/outbound/*"))
    for command in (["regrade", "--yes"], ["gradescope"], ["handout"], ["site"]):
        with pytest.raises(Refusal, match="earn 0 of 2 points"):
            ruba(course, *command, "lab")
    assert (course / "autograded" / "right" / "lab" / "lab.ipynb").read_bytes() == graded
    assert not [*course.glob("*.zip"), *course.glob("site"), *course.glob("*.backup")]


def test_the_proof_is_run_once_for_each_state_of_the_course(course, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def proofs_after_grading():
        assert score(course, RIGHT) == 2
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("rubamazzetto/proved/*")}

    with_test(course, "assert double(3) == 6")
    first = proofs_after_grading()
    assert len(first) == 1 and proofs_after_grading() == first
    rewrite(course, "lab", "double", answer("double(n)", "return n * 2"))
    assert len(proofs_after_grading()) == 2
    (course / "ruba.toml").write_text('seed = "another"\n[lab]')
    assert len(proofs_after_grading()) == 3
    (libraries := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(libraries)
    assert len(proofs_after_grading()) == 4
    os.utime(libraries, (0, 0))
    assert len(proofs_after_grading()) == 5


def test_a_second_notebook_with_points_is_refused_and_one_without_is_passed_over(course):
    hand_in(with_test(course, "assert double(3) == 6"), "right", "lab", RIGHT, "lab.py")
    folder = course / "solutions" / "lab"
    shutil.copy(folder / "lab.ipynb", folder / "part2.ipynb")
    add_cells(course, "lab", cell("more", "assert double(0) == 0", 1))
    assert "part2.ipynb is worth 2 more points" in run("nbgrader", "autograde", "lab", cwd=course, ok=False).text
    assert not (course / "autograded").exists()
    (folder / "part2.ipynb").write_bytes(as_bytes({"cells": [cell("notes", "x = 1")]}))
    run("nbgrader", "autograde", "lab", cwd=course)
    run("nbgrader", "export", "--assignment", "lab", cwd=course)
    assert [(row["score"], row["max_score"]) for row in read_csv(course / "grades.csv")] == [("3.0", "3.0")]
