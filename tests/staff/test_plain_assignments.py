"""What an assignment that was written for nbgrader gains from the kit. test_as_nbgrader_does.py has what it keeps."""

import json
import sys
import zipfile

import pytest
from authoring import cell, filled_in
from rubaengine.core.refusal import Refusal
from stock import PYTHON, cell_scores, check, hand_in_all, hidden, solution, write_assignment
from support import autograde, hand_in, ruba, run
from sweeps import slow

CELLS = [
    solution("a", "a = 1"),
    check("a-test", "assert a + 1 == 2"),
    solution("b", "b = 2"),
    check("b-test", "assert b\n" + hidden("assert b * 21 == int(open('private/key.txt').read())"), 2),
]
FILES = {"work.ipynb": CELLS, "private/key.txt": "42", "data/n.txt": "7"}
RIGHT = {"a": "a = 1", "b": "b = 2"}


def add(course, files=FILES, **kernel):
    write_assignment(course / "solutions" / "ps", files, **kernel)


def set_in(course, file, text):
    (course / file).write_text(f"{(course / file).read_text()}\n{text}\n")


def totals(course):
    return {student: sum(scores.values()) for student, scores in cell_scores(course, "ps").items()}


@pytest.fixture
def released(course):
    add(course)
    ruba(course, "handout", "ps")
    return course / "assignments" / "ps"


def test_files_travel_but_not_private_ones(course, released):
    ruba(course, "handout", "ps", "--single", "--out", "one.ipynb")
    run("nbgrader", "generate_assignment", "ps", "--force", cwd=course)
    names = zipfile.ZipFile(course / "ps.zip").namelist()
    assert "ps/data/n.txt" in names and not [name for name in names if "private" in name]
    assert (released / "data" / "n.txt").exists() and not (released / "private").exists()
    (folder := course / "elsewhere").mkdir()
    (course / "one.ipynb").rename(folder / "one.ipynb")
    run("jupyter", "execute", "--allow-errors", "one.ipynb", cwd=folder)
    assert [path.read_text() for path in folder.rglob("*.txt")] == ["7"]
    hand_in(course, "ada", "ps", filled_in(folder / "one.ipynb", **RIGHT), "one.ipynb")
    autograde(course, "ps")
    assert totals(course) == {"ada": 3}


@slow
def test_gradescope_has_the_private_files_too(course, released, tmp_path):
    ruba(course, "gradescope", "ps")
    zipfile.ZipFile(course / "gradescope-ps.zip").extractall(tmp_path / "source")
    run("python", "-m", "venv", tmp_path / "bare")
    run("bash", tmp_path / "source" / "setup.sh", PATH=f"{tmp_path / 'bare' / 'bin'}:/usr/bin:/bin")
    write_assignment(tmp_path / "submission", {"work.ipynb": filled_in(released / "work.ipynb", a="a = 0", b="b = 2")})
    run("bash", tmp_path / "source" / "run_autograder")
    assert sum(test["score"] for test in json.loads((tmp_path / "results" / "results.json").read_bytes())["tests"]) == 2


def test_a_cell_that_hangs_crashes_or_strays_costs_only_what_depends_on_it(course, released):
    set_in(course, "nbgrader_config.py", "c.Execute.timeout = 1")
    troubles = {
        "loop": "while True:\n    pass",
        "deaf": "while True:\n    try:\n        while True:\n            pass\n    except BaseException:\n        pass",
        "crash": "import os\nos._exit(1)",
        "exit": "exit()",
        "asks": "a = input()",
        "reads": f"open({str(course / 'ruba.toml')!r}).read()\na = 1",
        "leaves": "open('private/key.txt', 'a').write(' ')\nopen('left.txt', 'w')",
        "looks": "open('left.txt')\na = 1",
    }
    for student, source in troubles.items():
        hand_in_all(course, released, student, RIGHT | {"a": source})
    autograde(course, "ps")
    assert totals(course) == dict.fromkeys(troubles, 2)


def test_a_failed_assert_shows_both_sides_and_never_a_hidden_line(course, released):
    hand_in_all(course, released, "ada", {"a": "a = 776", "b": "b = 3"})
    told = " ".join(ruba(course, "grade", "submitted/ada/ps/work.ipynb").split())
    assert "Left side: 777" in told and "Right side: 2" in told and "assert a + 1 == 2" in told
    assert "key.txt" not in told


def test_damaged_files_keep_their_points(course, released):
    whole = filled_in(released / "work.ipynb", **RIGHT)
    hand_in(course, "renamed", "ps", whole, "work (1).ipynb")
    hand_in(course, "no-tests", "ps", whole | {"cells": [c for c in whole["cells"] if "test" not in c["id"]]})
    hand_in(course, "no-ids", "ps", whole | {"cells": [c | {"metadata": {}} for c in whole["cells"]]})
    hand_in(course, "script", "ps", "a = 1\nb = 2\n", "work.py")
    autograde(course, "ps")
    assert totals(course) == dict.fromkeys(("renamed", "no-tests", "no-ids", "script"), 3)


def test_what_confinement_forbids_is_refused_with_the_setting_that_allows_it(course):
    answer = solution("a", "import subprocess", "a = int(subprocess.check_output(['echo', '1']))")
    add(course, {"work.ipynb": [answer, CELLS[1]]})
    with pytest.raises(Refusal, match=r'runs another program.*allow = \["programs"\] under \[ps\]'):
        ruba(course, "handout", "ps")
    set_in(course, "ruba.toml", '[ps]\nallow = ["programs"]')
    assert "earn full marks" in ruba(course, "handout", "ps")


def test_points_for_nothing_are_refused_unless_they_are_meant(course):
    add(course, {"work.ipynb": [*CELLS[:2], check("free", "pass")]})
    with pytest.raises(Refusal, match=r"untouched handout earns 1 point, from work/free.*self_test = false"):
        ruba(course, "handout", "ps")
    set_in(course, "ruba.toml", "[ps]\nself_test = false")
    assert "earn full marks" not in ruba(course, "handout", "ps")


def test_another_language_is_run_by_nbgraders_executor(course, tmp_path, monkeypatch):
    """Python's kernel stands in for it. A variable shows that it is the one that the notebook names."""
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = PYTHON | {"name": "other", "language": "R"}
    write_assignment(tmp_path, {"kernels/other/kernel.json": kernel | {"argv": command, "env": {"OTHER": "1"}}})
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    answer = solution("a", "import os", "a = int(os.environ['OTHER'])")
    add(course, {"work.ipynb": [answer, CELLS[1]]}, kernel=kernel)
    ruba(course, "handout", "ps")
    notebook = filled_in(course / "assignments" / "ps" / "work.ipynb", a=answer["source"])
    write_assignment(tmp_path / "in", {"ada/work.ipynb": notebook})
    ruba(course, "collect", "ps", tmp_path / "in")
    autograde(course, "ps")
    assert totals(course) == {"ada": 1}
    with pytest.raises(Refusal, match="is not in Python"):
        ruba(course, "site", "ps")


def test_the_site_refuses_a_library_that_it_cannot_carry(course):
    add(course, FILES | {"work.ipynb": [cell("imports", "import numpy"), *CELLS]})
    with pytest.raises(Refusal, match=r"cannot carry numpy.*`ruba handout ps` gives a zip"):
        ruba(course, "site", "ps")
