"""From `ruba init` to exported grades, through the real commands."""

import json
import zipfile

import pytest
from nbgrader.api import Gradebook
from samples import edited, model_answers, model_notebook, notebook_with
from support import FULL, HOMEWORKS, ROOT, blank, exported, hand_in, ruba, run, run_stock
from sweeps import IS_WHOLE

PARTLY_RIGHT = {
    "hw3": ({"riffle": edited("hw3", "riffle", "range(r)", "range(1)")}, 17),
    "hw4": ({"deal": edited("hw4", "deal", "(N, D, T, H)", "(N, D, T, H=None)")}, 21),
    "hw5": ({"getMove": edited("hw5", "getMove", "j != i and ", "")}, 18),
}


def three_students(course):
    for homework in HOMEWORKS:
        hand_in(course, "model", homework, (ROOT / "solutions" / homework / f"{homework}.ipynb").read_bytes())
        hand_in(course, "blank", homework, blank(homework))
        hand_in(course, "partly", homework, notebook_with(homework, **PARTLY_RIGHT[homework][0]))
    return course


def expected(homework):
    return {"model": FULL[homework], "blank": 0, "partly": PARTLY_RIGHT[homework][1]}


@pytest.fixture(scope="module")
def graded_course(new_course):
    course = three_students(new_course())
    run("nbgrader", "autograde", "hw*", cwd=course)
    return course


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_a_pattern_grades_every_homework(graded_course, homework):
    rows = exported(graded_course, homework)
    assert {student: float(row["automatic_score"]) for student, row in rows.items()} == expected(homework)
    assert [rows[s]["status"] for s in ("model", "blank")] == ["graded", "not started"]
    assert not any(row["flags"] for row in rows.values())


@pytest.mark.sweep
def test_stock_nbgrader_gives_the_same_scores(course):
    """Each homework has a hand-in with cells that pass and cells that fail. The other six are for `make proof`."""
    config = course / "nbgrader_config.py"
    config.write_text(config.read_text().replace("install(c)", "pass"))
    students = list(expected("hw3")) if IS_WHOLE else ["partly"]
    run_stock("autograde", "hw*", "--student", "*" if IS_WHOLE else "partly", cwd=three_students(course))
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for homework in HOMEWORKS:
            scores = {each.student_id: each.score for each in book.assignment_submissions(homework)}
            assert scores == {student: expected(homework)[student] for student in students}


def test_validate_passes_the_model_and_fails_the_blank(course):
    hand_in(course, "model", "hw5", model_notebook("hw5"))
    hand_in(course, "partly", "hw5", notebook_with("hw5", **PARTLY_RIGHT["hw5"][0]))
    notebooks = "submitted/model/hw5/hw5.ipynb", "assignments/hw5/hw5.ipynb", "submitted/partly/hw5/hw5.ipynb"
    text = run_stock("validate", *notebooks, cwd=course)
    assert "helper must find every legal capture" in text and "Not yet" not in text
    assert text.index("Success! Your notebook passes all the tests.") < text.index("VALIDATION FAILED ON 12 CELL(S)")


def test_feedback_shows_the_failing_case_and_no_secrets(graded_course):
    run("ruba", "export", "hw5", "--automatic-only", cwd=graded_course)
    pages = {
        s: (graded_course / "feedback" / s / "hw5" / "hw5.html").read_text(encoding="utf-8") for s in expected("hw5")
    }
    assert "cannot take their own stash" in pages["partly"] and "points: 18 of 22" in pages["partly"]
    assert "check_hidden" not in pages["blank"] + pages["partly"]
    assert "Each index can be used only once" in pages["partly"]  # the student's own copy of it
    assert "Each index can be used only once" not in pages["blank"]


def test_init_never_overwrites(course):
    edited_file = course / "assignments" / "hw4" / "hw4.ipynb"
    edited_file.write_text("mine")
    (course / "solutions" / "hw3" / "hw3.ipynb").unlink()
    before = {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}
    assert run("ruba", "init", course).stdout.startswith("Added solutions/hw3/hw3.ipynb\nNext")
    assert {path: path.read_bytes() for path in before if path.name != ".ruba.lock"} == {
        path: content for path, content in before.items() if path.name != ".ruba.lock"
    }


def test_bad_arguments_get_a_message(tmp_path):
    (tmp_path / "notes.py").write_text("x = 1")
    (tmp_path / "hw5.ipynb").write_bytes(b"%PDF-1.7")
    assert "no file called nothing.py" in run("ruba", "grade", "nothing.py", cwd=tmp_path, ok=False).stderr
    assert "--stage" in run("ruba", "grade", "notes.py", cwd=tmp_path, ok=False).stderr
    assert "hw5.ipynb is a PDF" in run("ruba", "grade", "hw5.ipynb", cwd=tmp_path, ok=False).stderr
    report = json.loads(run("ruba", "grade", "hw5.ipynb", "--json", cwd=tmp_path).stdout)
    assert (report["status"], report["score"], report["max_score"]) == ("wrong type", 0, 22)
    assert "is a file" in run("ruba", "init", "notes.py", cwd=tmp_path, ok=False).stderr


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_a_handout_holds_no_answers(course, homework, tmp_path):
    ruba(course, "handout", homework, "--out", tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        files = {name.removeprefix(f"{homework}/"): archive.read(name).decode() for name in archive.namelist()}
        archive.extractall(tmp_path)
    top = {f"{homework}.ipynb", f"{homework}.py", "README.md", "LICENSE", "environment.yml", "pyproject.toml"}
    assert {name.split("/")[0] for name in files} == top | {"rubacheck", "rubaengine", "rubamazzetto"}
    everything = "\n".join(files.values())
    assert "BEGIN SOLUTION" not in everything and "import check_hidden" not in everything
    for later in [name for name in HOMEWORKS if name >= homework]:
        stubs = "".join(line for cell in blank(later)["cells"] for line in cell["source"])
        lines = [line.strip() for answer in model_answers(later).values() for line in answer.splitlines()]
        assert not [line for line in lines if len(line) > 30 and line not in stubs and line in everything]
    script = tmp_path / homework / f"{homework}.py"
    assert json.loads(ruba(tmp_path, "grade", script, "--json"))["status"] == "not started"
    assert "0 of" in run("python", script.name, cwd=script.parent).stdout
