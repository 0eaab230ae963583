"""A command replaces only its own earlier output, and writes nothing private where it would be published."""

import json
import shutil
import stat

import pytest
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import zipped
from samples import script_with
from support import autograde, hand_in, ruba

FILE_COMMANDS = ["report hw5", "report", "similar hw5", "tournament hw5", "gradescope hw5", "handout hw5"]
PRIVATE_COMMANDS = ["report hw5", "report", "similar hw5", "gradescope hw5", "quiz hw5"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".ruba.lock"}


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    hand_in(course, "ada", "hw5", script_with("hw5"), "hw5.py")
    autograde(course, "hw5")
    (course / "roster.csv").write_text("Student,ID,SIS Login ID\nAda,1,ada\n")
    (course / "download.zip").write_bytes(zipped({"ada_1_2_hw5.py": "x = 1"}))
    (course / "notes.html").write_text("<!DOCTYPE html><title>My notes</title>")
    (course / "link.html").symlink_to(course / "roster.csv")
    (course / "www" / "jupyter").mkdir(parents=True)
    site = {"jupyter-config-data": {"rubaHomeworks": {"hw3": "rubacheck.hw3"}}}
    (course / "www" / "jupyter" / "jupyter-lite.json").write_text(json.dumps(site))
    (course / "shortcut").symlink_to(course / "www")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course", symlinks=True)


def refuses(course, command, *places):
    before = contents(course)
    for place in places:
        with pytest.raises(Refusal):
            ruba(course, *command.split(), "--out", place)
        assert contents(course) == before, place


@pytest.mark.parametrize("command", [*FILE_COMMANDS, "handout hw5 --single", "quiz hw5"])
def test_no_other_file_is_replaced(graded, command):
    own = "ruba.toml", "gradebook.db", "nbgrader_config.py", "solutions/hw5/hw5.ipynb", "submitted/ada/hw5/hw5.py"
    inside = (f"{folder}/new.html" for folder in ("solutions/hw5", "assignments", "submitted/ada/../ada", "checks"))
    refuses(graded, command, *own, *inside, "roster.csv", "download.zip", "notes.html", "link.html", "roster.csv/x")


@pytest.mark.parametrize("command", PRIVATE_COMMANDS)
def test_nothing_private_goes_into_a_site(graded, command):
    refuses(graded, command, "www/new.html", "www/jupyter/files/new.html", "shortcut/staff/new.html")


def test_side_files_are_guarded_too(course):
    refuses(course, "report", "roster.html")
    (course / "quiz").mkdir()
    for name, command in (("tournament-hw5.csv", "tournament hw5"), ("similar-hw5.csv", "similar hw5")):
        shutil.copy(course / "roster.csv", course / name)
        refuses(course, command, "new.html")
    shutil.copy(course / "roster.csv", course / "quiz" / "key.csv")
    refuses(course, "quiz hw5", "quiz")


@pytest.mark.parametrize("command", [*PRIVATE_COMMANDS, "handout hw3", "handout hw3 --single"])
def test_an_earlier_output_is_replaced_also_where_there_is_no_record_of_it(course, command):
    ruba(course, *command.split(), "--out", "made")
    (course / ".ruba-outputs.json").unlink()
    files = list((course / "made").rglob("*.*")) or [course / "made"]
    before = [path.stat().st_mtime_ns for path in files]
    ruba(course, *command.split(), "--out", "made")
    assert all(path.stat().st_mtime_ns > then for path, then in zip(files, before, strict=True))
    assert {bool(path.stat().st_mode & stat.S_IROTH) for path in files} == {command.startswith("handout")}
    refuses(course, "tournament hw5", "made")
