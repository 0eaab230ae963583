"""The same answers down every route, from an installed package. All must agree."""

import json
import re
import shutil
import sys
import zipfile

import pytest
from installs import copy_of_the_kit, installed, lend_numpy
from kernels import kernel_in, newer_python
from odd_answers import ODD
from support import HOMEWORKS, as_bytes, hand_in, points, read_csv, run
from sweeps import swept


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    """Runs a command of the installed kit in a course that holds every odd hand-in."""
    folder = tmp_path_factory.mktemp("routes")
    run("python", "-m", "build", "--outdir", folder / "dist", copy_of_the_kit(folder / "copy"))
    python, _ = installed(next(folder.glob("dist/*.whl")), folder / "env")

    def command(name, *arguments, **options):
        start = [python.with_name(name)] if name == "ruba" else [python, "-m", name]
        return run(*start, *arguments, cwd=command.course, **options)

    command.course = folder / "course"
    command.course.mkdir()
    command("ruba", "init", ".")
    command.files = {name: hand_in(command.course, name, odd.homework, odd.notebook) for name, odd in ODD.items()}
    for homework in HOMEWORKS:
        command("ruba", "handout", homework)
        zipfile.ZipFile(command.course / f"{homework}.zip").extractall(folder)
    return command


def by_exercise(homework, passed):
    """Scores, from the ids of the test cells that passed."""
    return {
        name: sum(worth for part, worth in points(homework, name).items() if f"{name}_{part}" in passed)
        for name in HOMEWORKS[homework]
    }


def passed_tests(done):
    return re.findall(r"^PASSED .*::(\w+)$", done.stdout, re.MULTILINE)


def test_nbgrader_autograde(kit):
    assert kit("nbgrader", "autograde", "hw*").text.count("No hand-in is flagged") == 3
    kit("nbgrader", "export")
    scores = {
        row["student_id"]: float(row["automatic_score"])
        for row in read_csv(kit.course / "grades.csv")
        if row["raw_score"]
    }
    assert scores == {name: sum(odd.scores(hidden=True).values()) for name, odd in ODD.items()}


@pytest.mark.sweep
@pytest.mark.parametrize("name", swept(ODD, every=3))
def test_ruba_grade_and_pytest_with_the_hidden_checks(kit, name):
    odd, expected = ODD[name], ODD[name].scores(hidden=True)
    report = json.loads(kit("ruba", "grade", kit.files[name], "--json").stdout)
    assert {exercise: entry["score"] for exercise, entry in report["exercises"].items()} == expected
    assert (report["stage"], report["score"], report["flagged"]) == (odd.homework, sum(expected.values()), False)
    done = kit("pytest", "--homework", kit.files[name], "--hidden", "-rp", ok=not odd.losing)
    assert by_exercise(odd.homework, passed_tests(done)) == expected


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_the_gradescope_bundle(kit, homework, tmp_path):
    kit("ruba", "gradescope", homework)
    zipfile.ZipFile(kit.course / f"gradescope-{homework}.zip").extractall(tmp_path / "source")
    if homework == "hw3":
        run("python", "-m", "venv", tmp_path / "bare")  # so that setup.sh installs NumPy, as on Gradescope
    else:
        run("python", "-m", "venv", "--without-pip", tmp_path / "bare")
        lend_numpy(tmp_path / "source" / "site-packages")
    run("bash", tmp_path / "source" / "setup.sh", PATH=f"{tmp_path / 'bare' / 'bin'}:/usr/bin:/bin")
    for name, odd in ODD.items():
        if odd.homework == homework:
            shutil.copytree(kit.files[name].parent, tmp_path / "submission", dirs_exist_ok=True)
            run("bash", tmp_path / "source" / "run_autograder")
            tests = json.loads((tmp_path / "results" / "results.json").read_bytes())["tests"]
            scores = {e: sum(t["score"] for t in tests if t["name"].startswith(f"{e}:")) for e in HOMEWORKS[homework]}
            assert scores == odd.scores(hidden=True), name


@pytest.mark.sweep
@pytest.mark.parametrize("homework", HOMEWORKS)
@pytest.mark.parametrize("newer", [False, True], ids=["this Python", "Python 3.14"])
def test_a_students_checks_in_the_handout(kit, homework, newer):
    python, folder = newer_python() if newer else sys.executable, kit.course.parent / homework
    with kernel_in(folder, python) as kernel:
        assert str(folder) in kernel.run("import rubacheck; rubacheck.__file__")
        own = [(name, odd) for name, odd in ODD.items() if odd.homework == homework and (newer or not odd.newer)]
        for name, odd in swept(own[::-1] if newer else own, every=3):  # each Python starts from its own end
            expected = odd.scores(hidden=False)
            (folder / f"{homework}.ipynb").write_bytes(as_bytes(odd.notebook))
            kernel.open(odd.notebook)
            checks = [cell for cell in odd.notebook["cells"] if cell["source"].startswith("check(")]
            passed = [cell["id"] for cell in checks if kernel.run(cell["source"]) and not kernel.raised]
            assert by_exercise(homework, passed) == expected, name
            assert f": {sum(expected.values()):g} of " in kernel.run("checkFile()"), name
            plugin = "-p", "rubacheck.pytest_plugin"
            done = run(
                python,
                "-m",
                "pytest",
                *plugin,
                "--homework",
                f"{homework}.ipynb",
                "-rp",
                cwd=folder,
                ok=not odd.losing,
                PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
            )
            assert by_exercise(homework, passed_tests(done)) == expected, name
