"""The same checks on Gradescope, in a folder laid out as its manual says."""

import json
import resource
import shutil
import subprocess
import zipfile

import pytest
from installs import lend_numpy
from rubastaff.course.settings import read_settings
from rubastaff.lms.gradescope import dates_in
from samples import edited, model_notebook, notebook_with
from support import as_bytes, environment, run

SLIP = notebook_with("hw5", getMove=edited("hw5", "getMove", "j != i and ", ""))


@pytest.fixture(scope="module")
def gradescope(new_course, tmp_path_factory):
    """A folder laid out as Gradescope's /autograder. Its Python has none of the kit's dependencies."""
    course, root = new_course(), tmp_path_factory.mktemp("autograder")
    (course / "ruba.toml").write_text('seed = "tests"\ntimezone = "UTC"\n[hw5.extensions]\njdoe = 2027-03-09')
    run("ruba", "gradescope", "hw5", cwd=course)
    zipfile.ZipFile(course / "gradescope-hw5.zip").extractall(root / "source")
    run("python", "-m", "venv", "--without-pip", root / "bare")
    # As on Ubuntu 22.04: no Python is new enough until apt has installed one.
    (programs := root / "bin").mkdir()
    for name in ("bash", "dirname", "ln"):
        (programs / name).symlink_to(shutil.which(name))
    python = f'#!/bin/sh\nexec "{root}/bare/bin/python" "$@"'
    apt = f'#!/bin/sh\ncase "$*" in *python3.11*) ln -sf "{programs}/later" "{programs}/python3.11";; esac'
    for name, script in (("python3", "#!/bin/sh\nexit 1"), ("later", python), ("apt-get", apt)):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    setup = programs / "bash", root / "source" / "setup.sh"
    assert "NumPy could not be installed" in run(*setup, PATH=str(programs), ok=False).stderr  # it has no pip
    lend_numpy(root / "source" / "site-packages")
    assert "Student code" in run(*setup, PATH=str(programs)).stdout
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


def test_a_crash_or_a_second_late_upload_takes_nothing_away_and_shows_no_hidden_total(gradescope):
    late, on_time = "2027-03-07T06:00:00+00:00", {"submission_time": "2027-03-05T20:00:00-06:00", "score": 7.5}
    crash = {"submission_time": "2027-03-05T21:00:00-06:00", "score": 0.0, "autograder_error": True}
    results = gradescope(SLIP, late, previous_submissions=[on_time, crash])
    assert results["score"] == 7.5 and [test["visibility"] for test in results["tests"]] == ["after_published"]
    assert "run it on that one again" in results["output"]

    tests = [{"name": "one", "score": 7.5, "visibility": "after_published"}]
    first = gradescope(SLIP, late, previous_submissions=[on_time | {"results": {"output": "Graded.", "tests": tests}}])
    latest = {"submission_time": late, "score": 7.5, "results": first}
    assert gradescope(SLIP, "2027-03-08T06:00:00+00:00", previous_submissions=[on_time, latest]) == first
    assert (first["score"], first["tests"]) == (7.5, tests)


def test_gradescope_takes_nothing_after_its_late_due_date(tmp_path):
    (tmp_path / "ruba.toml").write_text('[late]\npolicy = "per day"')
    assignment = {"due_date": "2027-03-05T00:00:00Z", "late_due_date": "2027-03-07T00:00:00Z"}
    dates = dates_in(read_settings(tmp_path), "hw5", {"assignment": assignment})
    assert [dates.judged(f"2027-03-0{day}T12:00:00Z").share for day in (4, 6, 7)] == [0, 0.2, 1]
