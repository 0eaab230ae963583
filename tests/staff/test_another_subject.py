"""A week of a course that has nothing to do with cards, from an installed kit whose card packages are gone."""

import json
import shutil
from datetime import date
from importlib import metadata

import pytest
from authoring import MANUAL, answer, cell, filled_in, rewrite, unzipped
from installs import copy_of_the_kit, environment_with, installed
from kernels import kernel_in
from rubastaff.course.files import zipped
from support import as_bytes, edit_source, read_csv, run

ROLL_CHECKS, NAMED_MISTAKE, STAND_INS, LESSONS = MANUAL[2:]
THIS_YEAR = "import datetime\nimport random\ndef thisYear():\n    return datetime.date.today().year"
RIGHT = {
    "roll": "def roll(sides):\n    return random.randrange(sides) + 1",
    "age": "def age(born):\n    return -born + thisYear()",
}
WRONG = {
    "roll": "def roll(sides):\n    return random.randrange(sides)",
    "age": f"def age(born):\n    return {date.today().year} - born",
}
ROSTER = "Student,ID,SIS Login ID,Section,Lab1 (7)\nPoints Possible,,,,8\nAnn,101,ann,A,\nBo,102,bo,A,\nCy,103,cy,A,\n"


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dice")
    python, packages = installed(copy_of_the_kit(folder / "copy"), folder / "env")
    for gone in (packages / "rubacards", packages / "rubamazzetto", folder / "env" / "share" / "rubamazzetto"):
        shutil.rmtree(gone)

    def command(name, *arguments):
        start = [python.with_name(name)] if name == "ruba" else [python, "-m", name]
        return run(*start, *arguments, cwd=command.course).stdout

    command.course = course = folder / "course"
    course.mkdir()
    command("ruba", "init", ".")
    for name in RIGHT:
        command("ruba", "new", "lab1", name)
    edit_source(course, "lab1", lambda notebook: notebook["cells"].insert(4, cell("year", THIS_YEAR, locked=True)))
    rewrite(course, "lab1", "roll", answer("roll(sides)", "return random.randint(1, sides)"))
    rewrite(course, "lab1", "age", answer("age(born)", "return thisYear() - born"))
    files = {"roll": ROLL_CHECKS + NAMED_MISTAKE, "standins": STAND_INS, "lessons": LESSONS}
    for name, text in (files | {"age": "EXAMPLES = [{'born': 1990}, {'born': 1815}]"}).items():
        (course / "checks" / "lab1" / f"{name}.py").write_text(text)
    command("ruba", "handout", "lab1")
    command.handout = unzipped(course, "lab1", folder)
    return command


def test_the_kit_knows_no_game(command):
    assert command("ruba", "--version").split() == ["ruba", metadata.version("rubamazzetto")]
    assert [path.name for path in (command.course / "solutions").iterdir()] == ["lab1"]
    assert {path.name for path in command.handout.iterdir() if path.is_dir()} == {"rubacheck", "rubaengine"}


def test_a_student_gets_lessons_pictures_and_named_mistakes(command, tmp_path):
    python, _ = environment_with(tmp_path, "ipykernel")
    with kernel_in(command.handout, python) as kernel:
        kernel.open(filled_in(command.handout / "lab1.ipynb", **WRONG))
        kernel.run("from rubacheck.lab1 import hint, practice, predict")
        failed = kernel.run("check('roll')")
        assert kernel.raised and "The die can show 0." in failed and "Rolled: face 0" in failed
        assert "The die can show 0." in kernel.run("hint('roll')")
        assert "2  return random.randrange(sides)" in kernel.run("hint('roll')")
        assert [kernel.run(f"predict('faces', {guess})")[0] for guess in (6, 5)] == ["✓", "✗"]
        assert [kernel.run(f"def isSix(face):\n    return {r}\npractice('isSix')")[0] for r in ("face == 6", 6)] == [
            *"✓✗"
        ]
        assert "Expected: 185" in kernel.run("check('age')")


def test_the_week_ends_in_the_right_grades(command):
    course, blank = command.course, command.handout / "lab1.ipynb"
    works = {"ann_101_1": RIGHT, "bo_102_2": WRONG, "cy_103_3": {}}
    download = {f"{name}_lab1.ipynb": as_bytes(filled_in(blank, **answers)) for name, answers in works.items()}
    (course / "download.zip").write_bytes(zipped(download))
    (course / "roster.csv").write_text(ROSTER)
    command("ruba", "collect", "lab1", "download.zip", "--roster", "roster.csv")
    command("nbgrader", "autograde", "lab1")
    command("ruba", "export", "lab1", "--gradebook", "roster.csv", "--feedback", "feedback.zip")
    command("ruba", "report", "lab1")
    assert [float(row["Lab1 (7)"]) for row in read_csv(course / "upload.csv")[1:]] == [8, 0, 0]
    assert "The die can show 0." in (course / "report-lab1.html").read_text(encoding="utf-8")
    graded = json.loads(command("ruba", "grade", "submitted/bo/lab1/lab1.ipynb", "--json"))
    assert graded["exercises"]["roll"]["mistake"] == "from-zero"


def test_a_course_can_start_empty(tmp_path):
    run("ruba", "init", tmp_path, "--empty")
    assert not list(tmp_path.glob("solutions/*")) and "hw3" not in (tmp_path / "ruba.toml").read_text()
