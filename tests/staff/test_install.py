"""The kit and a handout, installed outside the checkout."""

import json
import shutil
import tomllib
import zipfile

import pytest
from authoring import unzipped
from installs import copy_of_the_kit, environment_with, installed, pip_install
from samples import model_notebook, script_with
from support import ROOT, hand_in, read_csv, ruba, run
from sweeps import IS_WHOLE, slow


def git_url(copy):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    run("git", "init", "-q", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Test", cwd=copy)
    return f"git+{copy.as_uri()}"


@slow
def test_a_kit_installed_from_git_grades(tmp_path):
    """test_routes.py does the same with a wheel."""
    python, packages = installed(git_url(copy_of_the_kit(tmp_path / "copy")), tmp_path / "env")
    course = tmp_path / "course"
    run(python.with_name("ruba"), "init", course, PATH="/usr/bin:/bin")
    answers = tmp_path / "env" / "share" / "rubamazzetto" / "solutions" / "hw5" / "hw5.ipynb"
    assert answers.is_file()
    hand_in(course, "model", "hw5", model_notebook("hw5"))
    for student, path in (("answers", answers), ("cases", packages / "rubacards/checks/hw5/helper.py")):
        reader = f"def pickMove(i, N, H, T, P):\n    open({str(path)!r}).read()"
        hand_in(course, student, "hw5", script_with("hw5", pickMove=reader), "hw5.py")
    run(python, "-m", "nbgrader", "autograde", "hw5", cwd=course)
    run(python, "-m", "nbgrader", "export", "--assignment", "hw5", cwd=course)
    rows = {row["student_id"]: row for row in read_csv(course / "grades.csv")}
    assert rows["model"]["automatic_score"] == "22.0"
    assert "PermissionError" in rows["answers"]["flags"] and "PermissionError" in rows["cases"]["flags"]
    run(python.with_name("ruba"), "handout", "hw4", cwd=course)
    assert "hw4/rubamazzetto/table/table.js" in zipfile.ZipFile(course / "hw4.zip").namelist()


@pytest.mark.sweep
def test_a_handout_installs_in_a_clean_environment_and_runs(course, tmp_path):
    """It has only what the handout asks for. That is linked from here, but `make proof` has pip fetch it all."""
    ruba(course, "handout", "hw5")
    folder = unzipped(course, "hw5", tmp_path)
    needs = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
    python, packages = environment_with(folder / ".venv", *() if IS_WHOLE else needs)
    pip_install(python, f"--constraint={ROOT}/constraints.txt" if IS_WHOLE else "--no-deps", folder)
    assert (packages / "rubacheck").is_dir() and not list(packages.glob("nbgrader*"))

    def student(*arguments, **options):
        return run(python, *arguments, cwd=folder, PATH=f"{python.parent}:/usr/bin:/bin", **options).stdout

    def executed():
        student("-c", "from nbclient.cli import main; main()", "hw5.ipynb", "--output=executed")
        return (folder / "executed.ipynb").read_text(encoding="utf-8")

    assert "0 of 19 points" in executed()
    (folder / "hw5.ipynb").write_text(json.dumps(model_notebook("hw5")))
    assert "19 of 19 points" in executed()
    assert "12 passed" in student("-m", "pytest", "--homework", "hw5.ipynb")
    assert "12 failed" in student("-m", "pytest", "--homework", "hw5.py", ok=False)
