"""Changing a check after grading has begun, and the same checks on Gradescope."""

import json
import resource
import shutil
import subprocess
import zipfile

import pytest
from nbgrader.api import Gradebook
from rubastaff.course.settings import read_settings
from rubastaff.lms.gradescope import dates_in
from rubastaff.proof.samples import cell_named, edited, model_notebook, notebook_with
from support import as_bytes, edit_source, environment, exported, hand_in, run

HOLLOW = notebook_with("hw4", displayCard=edited("hw4", "displayCard", "♥", "♡"))
SLIP = notebook_with("hw5", getMove=edited("hw5", "getMove", "j != i and ", ""))
NEW_TEST = """### BEGIN HIDDEN TESTS
secret = (1, 'hearts')
assert displayCard(secret) == '1♥', 'Use a solid heart.'
### END HIDDEN TESTS"""


def add_and_remove(notebook):
    cell = cell_named(notebook, "play_hidden")
    cell["metadata"]["nbgrader"].update(grade_id="solid", points=2)
    cell["source"] = NEW_TEST


def test_a_new_test_cell_is_previewed_backed_up_and_applied(course):
    hand_in(course, "solid", "hw4", model_notebook("hw4"))
    hand_in(course, "hollow", "hw4", HOLLOW)
    run("nbgrader", "autograde", "hw4", cwd=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.find_grade("clarity", "hw4", "hw4", "hollow").manual_score = 3
        book.db.commit()
    edit_source(course, "hw4", add_and_remove)
    assert "ruba regrade hw4" in run("nbgrader", "autograde", "hw4", cwd=course, ok=False).text
    assert "run `ruba regrade hw4` for 2" in run("ruba", "export", "hw4", cwd=course).stdout

    before = (course / "gradebook.db").read_bytes()
    preview = run("ruba", "regrade", "hw4", cwd=course).stdout
    assert "hollow: -0.5\n" in preview and "Use a solid heart." in preview and "solid: +1.5\n" in preview
    assert "play_hidden 0.5 -> 0, is gone" in preview and "Nothing was changed" in preview
    assert (course / "gradebook.db").read_bytes() == before

    run("ruba", "regrade", "hw4", "--yes", cwd=course)
    rows = exported(course, "hw4")
    assert [(rows[s]["score"], rows[s]["max_score"]) for s in ("solid", "hollow")] == [
        ("23.5", "26.5"),
        ("24.5", "26.5"),
    ]
    with Gradebook(f"sqlite:///{next(course.glob('gradebook.db.*.backup'))}") as book:
        assert book.find_submission("hw4", "hollow").score == 25
    assert "(2 unchanged)" in run("nbgrader", "autograde", "hw4", cwd=course).text
    run("nbgrader", "generate_feedback", "hw4", "--student", "hollow", cwd=course)
    page = (course / "feedback" / "hollow" / "hw4" / "hw4.html").read_text(encoding="utf-8")
    assert "Use a solid heart." in page and "displayCard(secret)" not in page

    edit_source(course, "hw4", lambda notebook: notebook["cells"].remove(cell_named(notebook, "clarity")))
    assert "has manual marks" in run("ruba", "regrade", "hw4", "--yes", cwd=course, ok=False).stderr


@pytest.fixture(scope="module")
def gradescope(new_course, tmp_path_factory):
    """A folder laid out as Gradescope's /autograder. Its Python has none of the kit's dependencies."""
    course, root = new_course(), tmp_path_factory.mktemp("autograder")
    (course / "ruba.toml").write_text('timezone = "UTC"\n[hw5.extensions]\njdoe = 2027-03-09')
    run("ruba", "gradescope", "hw5", cwd=course)
    zipfile.ZipFile(course / "gradescope-hw5.zip").extractall(root / "source")
    run("python", "-m", "venv", "--without-pip", root / "bare")
    run("bash", root / "source" / "setup.sh", PATH=f"{root / 'bare' / 'bin'}:/usr/bin:/bin")
    shutil.copy(root / "source" / "run_autograder", root)
    assert (
        not list(root.glob("source/**/*.ipynb"))
        and "BEGIN SOLUTION" not in (root / "source" / "scheme.json").read_text()
    )

    def limits():
        resource.setrlimit(resource.RLIMIT_AS, (768 * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (300, 300))  # half a CPU for ten minutes

    def grade(content, created="2027-03-05T23:00:00.000000-06:00", **more):
        (root / "submission").mkdir(exist_ok=True)
        (root / "submission" / "HW5 final.ipynb").write_bytes(as_bytes(content))
        metadata = {
            "created_at": created,
            "assignment": {"due_date": "2027-03-05T23:59:00.000000-06:00"},
            "users": [{}],
        } | more
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
        subprocess.run(["bash", root / "run_autograder"], env=environment(), preexec_fn=limits, check=True)
        return json.loads((root / "results" / "results.json").read_bytes())

    return grade


@pytest.mark.parametrize(
    ("content", "score"), [(model_notebook("hw5"), 22), (SLIP, 18), ("{", 0)], ids=["model", "slip", "damaged"]
)
def test_gradescope_gives_the_same_scores(gradescope, content, score):
    results = gradescope(content)
    tests = results["tests"]
    assert (sum(test["score"] for test in tests), sum(test["max_score"] for test in tests)) == (score, 22)
    assert "score" not in results and results["output_format"] == "text"
    assert [t["visibility"] for t in tests] == (["visible"] * 4 + ["after_published"]) * 3
    assert all(t["output_format"] == "text" and (t["status"] == "passed") == bool(t["score"]) for t in tests)


def test_gradescope_applies_the_late_policy(gradescope):
    results = gradescope(model_notebook("hw5"), created="2027-03-06T06:00:00+00:00")
    assert results["score"] == 0 and "not accepted" in results["output"]


def test_gradescope_keeps_an_on_time_upload_and_honours_extensions(gradescope):
    late, on_time = "2027-03-07T06:00:00+00:00", gradescope(SLIP)
    earlier = [
        {"submission_time": "2027-03-05T20:00:00.000000-06:00", "score": 18.0, "results": on_time},
        {"submission_time": "2027-03-04T20:00:00.000000-06:00", "score": 0.0, "results": {}},
        {"submission_time": "2027-03-06T20:00:00.000000-06:00", "score": 0.0, "results": {}},
    ]
    results = gradescope(model_notebook("hw5"), late, previous_submissions=earlier)
    assert (results["score"], results["tests"]) == (18, on_time["tests"]) and "later upload was late" in results[
        "output"
    ]
    assert "score" not in gradescope(model_notebook("hw5"), late, users=[{"email": "JDoe@example.edu"}])


def test_gradescope_takes_nothing_after_its_late_due_date(tmp_path):
    (tmp_path / "ruba.toml").write_text('[late]\npolicy = "per day"')
    assignment = {"due_date": "2027-03-05T00:00:00Z", "late_due_date": "2027-03-07T00:00:00Z"}
    dates = dates_in(read_settings(tmp_path), "hw5", {"assignment": assignment})
    assert [dates.judged(f"2027-03-0{day}T12:00:00Z").share for day in (4, 6, 7)] == [0, 0.2, 1]
