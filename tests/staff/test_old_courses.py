"""Courses that earlier releases collected, graded, marked and exported open whole. Both classes are generated."""

import json
import sqlite3
from contextlib import closing

import pytest
from marking import downloaded, press
from rubaengine.core.refusal import Refusal
from samples import cell_named
from staff import text_of
from support import autograde, edit_source, exported, read_csv, ruba, run, stored_course, type_in

COLUMNS = ("raw_score", "late_submission_penalty", "max_score", "status", "flags", "notes")


def page(course, student):
    return text_of(course / "feedback" / student / "hw4" / "hw4.html")


@pytest.mark.parametrize("number", [1, 2])
def test_every_grade_is_as_it_was_and_final_once_regraded(tmp_path, number):
    course = stored_course(number, tmp_path)
    before = {row["student_id"]: row for row in read_csv(course / "grades.csv") if row["assignment"] == "hw4"}
    uploads = {path: path.read_bytes() for path in (course / "submitted").rglob("*") if path.is_file()}
    rows = exported(course, "hw4")
    assert not any(row["score"] for row in rows.values()) and len(list(course.glob("gradebook.db.*.backup"))) == 1
    assert "0 students of" in run("ruba", "regrade", "hw4", "--yes", cwd=course).stdout
    regraded = exported(course, "hw4")
    for student, old in before.items():
        expected = {column: old[column] for column in COLUMNS}
        assert [{column: new[student][column] for column in COLUMNS} for new in (rows, regraded)] == [expected] * 2
        is_unmarked = (old["needs_manual_grade"], old["status"]) == ("True", "graded")
        assert regraded[student]["score"] == ("" if is_unmarked else old["score"])
    ruba(course, "export", "hw4", "--gradebook", "gradebook.csv")
    assert "Clear names." in page(course, "s_01") and "Clear names." in page(course, "s_02")
    assert "COUNTS" in ruba(course, "show", "hw4", "s_01") and "Wrote" in ruba(course, "report")
    type_in(course, "hw4", "s_01", "clarity", 0)
    after = exported(course, "hw4")
    assert after["s_01"]["score"] == after["s_02"]["score"] != before["s_02"]["score"]
    assert {path: path.read_bytes() for path in uploads} == uploads


def test_a_course_of_format_1_can_be_marked(tmp_path):
    course = stored_course(1, tmp_path)
    with pytest.raises(Refusal, match=r"No student's section is known.*--roster"):
        ruba(course, "mark", "hw4", "--by", "section")
    assert "ana.html: 3 hand-ins" in ruba(course, "mark", "hw4", "--among", "ana")


def test_markers_files_and_browsers_of_format_2(tmp_path, open_file):
    """The marker typed their name only before the second file, and clarity has been made worth 6 since."""
    course = stored_course(2, tmp_path)
    assert "5 already there" in ruba(course, "mark", "hw4", "--import", "marks-first.json")
    edit_source(course, "hw4", lambda nb: cell_named(nb, "clarity")["metadata"]["nbgrader"].update(points=6))
    ruba(course, "regrade", "hw4", "--yes")
    log = ruba(course, "mark", "hw4", "--import", "marks-second.json", "marks-first.json")
    assert "1 taken" in log and "Clash" not in log and "\n1 has marked" not in log
    boxes = {s: type_in(course, "hw4", s, "clarity") for s in ("s_02", "s_03", "s_04", "s_05", "s_09")}
    assert [score for score, _ in boxes.values()] == [6, 4, 2, 4, 2]
    assert boxes["s_03"][1].endswith("follow.\n\nGood.\n\nMarked by Ana.") and "Why this line?" in boxes["s_02"][1]
    assert "On an earlier upload, in " in boxes["s_04"][1]

    ruba(course, "mark", "hw4", "--by", "section", "--sample", 0)
    packet = open_file(course / "packets" / "1.html")
    packet.evaluate("saved => Object.assign(localStorage, saved)", json.loads((course / "browser.json").read_bytes()))
    packet.reload()
    assert packet.inner_text("#progress").startswith("5 of 7 marked")
    press(packet, "Escape")
    assert "5 already there" in ruba(course, "mark", "hw4", "--import", downloaded(packet, course))


def test_a_gradebook_of_a_later_release_is_refused(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as db, db:
        db.execute("UPDATE ruba_format SET number = number + 1")
    with pytest.raises(Refusal, match="newer release"):
        autograde(course, "hw4")
