"""The kit and a handout, installed outside the checkout."""

import json
import shutil
import venv
import zipfile

import pytest
from installs import copy_of_the_kit, installed
from rubastaff.proof.samples import model_notebook, script_with
from support import ROOT, hand_in, read_csv, run


def git_url(copy):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    run("git", "init", "-q", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Test", cwd=copy)
    return f"git+{copy.as_uri()}"


def test_a_kit_installed_from_git_grades(tmp_path):
    """test_routes.py does the same with a wheel."""
    python, packages = installed(git_url(copy_of_the_kit(tmp_path / "copy")), tmp_path / "env")
    course = tmp_path / "course"
    run(python.with_name("ruba"), "init", course, PATH="/usr/bin:/bin")
    answers = tmp_path / "env" / "share" / "rubamazzetto" / "solutions" / "hw5" / "hw5.ipynb"
    assert answers.is_file()
    hand_in(course, "model", "hw5", model_notebook("hw5"))
    for student, path in (("answers", answers), ("cases", packages / "rubacheck" / "hw5" / "helper.py")):
        reader = f"def pickMove(i, N, H, T, P):\n    open({str(path)!r}).read()"
        hand_in(course, student, "hw5", script_with("hw5", pickMove=reader), "hw5.py")
    run(python, "-m", "nbgrader", "autograde", "hw5", cwd=course)
    run(python, "-m", "nbgrader", "export", "--assignment", "hw5", cwd=course)
    rows = {row["student_id"]: row for row in read_csv(course / "grades.csv")}
    assert rows["model"]["score"] == "22.0"
    assert "PermissionError" in rows["answers"]["flags"] and "PermissionError" in rows["cases"]["flags"]
    run(python.with_name("ruba"), "handout", "hw4", cwd=course)
    assert "hw4/rubamazzetto/static/table.js" in zipfile.ZipFile(course / "hw4.zip").namelist()


def test_a_handout_installs_in_a_clean_environment_and_runs(course, tmp_path):
    run("ruba", "handout", "hw5", cwd=course)
    zipfile.ZipFile(course / "hw5.zip").extractall(tmp_path)
    folder = tmp_path / "hw5"
    venv.create(folder / ".venv", with_pip=True, symlinks=True)
    python, path = folder / ".venv" / "bin" / "python", f"{folder / '.venv' / 'bin'}:/usr/bin:/bin"
    run(python, "-m", "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", ".", cwd=folder)
    assert "nbgrader" not in run(python, "-m", "pip", "list").stdout

    run(python.with_name("jupyter"), "execute", "hw5.ipynb", "--output=blank", cwd=folder, PATH=path)
    assert "0 of 19 points" in (folder / "blank.ipynb").read_text(encoding="utf-8")
    (folder / "hw5.ipynb").write_text(json.dumps(model_notebook("hw5")))
    run(python.with_name("jupyter"), "execute", "hw5.ipynb", "--output=done", cwd=folder, PATH=path)
    assert "19 of 19 points" in (folder / "done.ipynb").read_text(encoding="utf-8")
    assert "12 passed" in run(python.with_name("pytest"), "--homework", "hw5.ipynb", cwd=folder, PATH=path).stdout
    assert (
        "12 failed" in run(python.with_name("pytest"), "--homework", "hw5.py", cwd=folder, ok=False, PATH=path).stdout
    )
