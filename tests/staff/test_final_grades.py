"""Only final grades leave the course, and full marks stay full marks."""

import shutil
import zipfile

import pytest
from generated_class import SLIP, Student, canvas_name, download, gradebook_csv, once, work
from marking import marks_file
from rubaengine.core.refusal import Refusal
from samples import cell_named
from staff import Staff, text_of
from support import autograde, edit_source, exported, hand_in, read_csv, ruba, run, type_in

STUDENTS = [Student(1, once(work(1)), 0), Student(2, once(work(2, **SLIP)), 0), Student(16, once(work(16)), 0)]


@pytest.fixture(scope="module")
def graded(new_course):
    """s_01 has 3 of 3 for clarity, and s_02 full credit for the test that they fail. s_16 is not marked."""
    course = new_course()
    (course / "gradebook.csv").write_text(gradebook_csv(STUDENTS).replace("10.00", "25.00"), encoding="utf-8")
    (course / "in.zip").write_bytes(download(canvas_name, students=STUDENTS))
    ruba(course, "collect", "hw4", "in.zip", "--roster", "gradebook.csv")
    autograde(course, "hw4")
    ruba(course, "mark", "hw4")
    type_in(course, "hw4", "s_01", "clarity", 3)
    type_in(course, "hw4", "s_02", "clarity", 0)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def uploaded(course, *options):
    log = ruba(course, "export", "hw4", "--gradebook", "gradebook.csv", *options)
    return [row["HW4 (77)"] for row in read_csv(course / "upload.csv")[1:4]], log


def make_worth(course, cell, points):
    edit_source(course, "hw4", lambda nb: cell_named(nb, cell)["metadata"]["nbgrader"].update(points=points))


def test_the_unmarked_keep_their_cell_and_get_no_page_unless_the_instructor_says_so(course):
    assert uploaded(course, "--automatic-only")[0] == ["22.00", "19.00", "22.00"]
    assert "Automatic points: 22 of 22" in text_of(course / "feedback" / "s_16" / "hw4" / "hw4.html")
    log = run("ruba", "export", "hw4", "--gradebook", "gradebook.csv", "--feedback", "back.zip", cwd=course).stdout
    assert [row["HW4 (77)"] for row in read_csv(course / "upload.csv")[1:4]] == ["25.00", "19.00", "4.00"]
    assert "`ruba mark hw4 --unmarked`.\n    For 1: s_16" in log and "--automatic-only" in log
    assert len(zipfile.ZipFile(course / "back.zip").namelist()) == 2
    run("nbgrader", "generate_feedback", "hw4", cwd=course)
    assert sorted(page.parts[-3] for page in course.glob("feedback/*/hw4/hw4.html")) == ["s_01", "s_02"]
    row = exported(course, "hw4")["s_16"]
    assert (row["score"], row["held_back"], row["automatic_score"]) == ("", "not marked", "22.0")


def test_one_new_upload_or_a_mark_out_of_range_holds_back_nobody_else(course):
    hand_in(course, "s_02", "hw4", work(2))
    type_in(course, "hw4", "s_16", "clarity", 30)
    assert uploaded(course)[0] == ["25.00", "", "4.00"]


@pytest.mark.parametrize("points", [2, 6])
def test_marks_are_scaled_when_their_cells_points_change(course, points):
    marks = marks_file(course, "ana", {"s_16": 3})
    make_worth(course, "clarity", points)
    assert "ruba regrade hw4" in run("nbgrader", "generate_assignment", "hw4", "--force", cwd=course, ok=False).text
    assert exported(course, "hw4")["s_01"]["max_score"] == "25.0"
    preview = ruba(course, "regrade", "hw4", "--yes")
    assert f"s_01: {points - 3:+}, from 25 of 25 to {22 + points} of {22 + points}" in preview
    assert "3 students of 3" in preview  # the others keep their score, but it is another share of the total
    assert "1 taken" in ruba(course, "mark", "hw4", "--import", marks)
    assert uploaded(course)[0] == ["25.00", f"{19 * 25 / (22 + points):.2f}", "25.00"]
    assert type_in(course, "hw4", "s_01", "clarity")[0] == points
    assert f"{points} of {points}  Clarity: in Formgrader, as 3 of 3" in ruba(course, "show", "hw4", "s_01")


def test_an_override_is_scaled_too_and_a_cell_worth_nothing_needs_no_mark(course):
    most = cell_named(work(1), "getMove_steals")["metadata"]["nbgrader"]["points"]
    type_in(course, "hw4", "s_02", "getMove_steals", most)
    make_worth(course, "getMove_steals", most + 3)
    make_worth(course, "clarity", 0)
    ruba(course, "regrade", "hw4", "--yes")
    assert uploaded(course)[0] == ["25.00", f"{22 + most:.2f}", "25.00"]


def test_looking_and_exporting_never_write_in_the_gradebook(course):
    staff = Staff(course, "hw4", '[late]\npolicy = "per day"\n[hw4]\ndue = 2027-01-01T00:00:00Z')
    (course / "ruba.toml").write_text(
        (course / "ruba.toml").read_text() + "[hw4.handed_in]\ns_01 = 2027-01-01T09:00:00Z"
    )
    stored = (course / "gradebook.db").read_bytes()
    assert "22.5 of 25" in ruba(course, "show", "hw4", "s_01") and uploaded(course)[0][0] == "22.50"
    assert staff.scores()["s_01"] == 22.5 == staff.api.get_student("s_01")["score"]
    for command in ("report hw4", "report", "regrade hw4"):
        ruba(course, *command.split())
    assert (course / "gradebook.db").read_bytes() == stored


def test_an_export_replaces_only_an_earlier_export(course):
    kept = ["solutions/hw4/hw4.ipynb", "ruba.toml", "gradebook.db", "gradebook.csv", "in.zip"]
    contents = [(course / name).read_bytes() for name in kept]
    for name in kept:
        for option in ("--out", "--feedback"):
            with pytest.raises(Refusal, match=option):
                uploaded(course, option, name)
    assert "--to" in run("nbgrader", "export", "--to", "gradebook.csv", cwd=course, ok=False).stderr
    assert [(course / name).read_bytes() for name in kept] == contents
    assert uploaded(course, "--feedback", "back.zip") == uploaded(course, "--feedback", "back.zip")


def test_a_comment_or_a_markers_name_reaches_the_student_as_it_was_typed(course, open_file):
    typed = "Use list<int>, a*b*c, 2**n + 2**m, __init__, xs[0](y) and *args.\n# <script>alert(1)</script>"
    ruba(course, "mark", "hw4", "--import", marks_file(course, "<img src=x>", {"s_16": 1}, comment=typed))
    run("nbgrader", "generate_feedback", "hw4", cwd=course)
    page = open_file(course / "feedback" / "s_16" / "hw4" / "hw4.html")
    assert page.inner_text(".comment") == f"{typed}\n\nMarked by <img src=x>."
    assert page.locator("script, img").count() == 0


def test_a_second_notebook_leaves_neither_points_nor_a_traceback(course):
    source = course / "solutions" / "hw4" / "hw4.ipynb"
    copy = shutil.copy(source, source.with_stem("hw4-Copy1"))
    assert "hw4-Copy1.ipynb" in run("nbgrader", "generate_assignment", "hw4", "--force", cwd=course, ok=False).text
    copy.write_text('{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}')
    run("nbgrader", "generate_assignment", "hw4", "--force", cwd=course)
    assert (course / "assignments" / "hw4" / "hw4.ipynb").is_file()
    assert exported(course, "hw4")["s_01"]["max_score"] == "25.0"


def test_a_lost_gradebook_is_not_replaced_by_an_empty_one(course):
    (course / "gradebook.db").rename(course / "moved")
    for command in (("ruba", "export", "hw4"), ("nbgrader", "autograde", "hw4"), ("ruba", "init", ".")):
        assert "gradebook.db is missing" in run(*command, cwd=course, ok=False).text
    (course / "moved").replace(course / "gradebook.db")
    assert exported(course, "hw4")["s_01"]["score"] == "25.0"
