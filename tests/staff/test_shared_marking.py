"""How work is shared among markers, and what becomes of the marks that come back."""

import json
import re
import shutil

import pytest
from generated_class import LATE, SLIP, Student, canvas_name, download, once, work
from marking import listed, marks_file
from rubaengine.core.refusal import Refusal
from samples import model_answers
from support import autograde, hand_in, ruba, type_in


def own_work(n, partner=None, **answers):
    return work(n, partner, deal=f"# Version {min(n, partner or n)}\n{model_answers('hw4')['deal']}", **answers)


STUDENTS = [
    Student(1, once(own_work(1, 2)), 22),
    Student(2, once(own_work(1, 2)), 22),
    *(Student(n, once(own_work(n)), 22) for n in (3, 4, 5, 7)),
    Student(8, once(own_work(8), time=LATE), 0),
]


@pytest.fixture(scope="module")
def packed(new_course):
    course = new_course()
    rows = (f'"{s.name}",{100 + s.n},{s.n:08},{s.login},{"Mon" if s.n < 4 else "Tue/Thu"}' for s in STUDENTS)
    (course / "roster.csv").write_text("\n".join(["Student,ID,SIS User ID,SIS Login ID,Section", *rows]), "utf-8")
    (course / "in.zip").write_bytes(download(canvas_name, students=STUDENTS))
    ruba(course, "collect", "hw4", "in.zip", "--roster", "roster.csv")
    autograde(course, "hw4")
    ruba(course, "mark", "hw4", "--by", "section", "--sample", 0)
    return course


@pytest.fixture
def course(packed, tmp_path):
    return shutil.copytree(packed, tmp_path / "course")


def take(course, *arguments):
    return ruba(course, "mark", "hw4", "--import", *arguments)


def clarity(course, student, score=None, comment=None):
    return type_in(course, "hw4", student, "clarity", score, comment)


def test_each_section_gets_its_own_a_pair_once_and_refused_work_last(packed):
    packets = {path.name: [student for student, _ in listed(path)] for path in (packed / "packets").iterdir()}
    assert packets == {"Mon.html": ["s_01", "s_03"], "Tue_Thu.html": ["s_04", "s_05", "s_07", "s_08"]}
    assert "Refused: late" in (packed / "packets" / "Tue_Thu.html").read_text(encoding="utf-8")


def test_markers_share_evenly_with_a_common_sample_and_work_keeps_its_key(course):
    ruba(course, "mark", "hw4", "--among", "ana, ben", "--out", "even")
    ana, ben = (listed(course / "even" / f"{name}.html") for name in ("ana", "ben"))
    own = [[entry for entry in packet if entry[0] != "Common"] for packet in (ana, ben)]
    assert [*map(len, own)] == [3, 3] and len({key for _, key in ana} & {key for _, key in ben}) == 1
    assert {*own[0], *own[1]} == {entry for path in (course / "packets").iterdir() for entry in listed(path)}


def test_importing_twice_changes_nothing_and_an_older_download_undoes_nothing(course):
    first, second = (marks_file(course, "ana", {"s_01": n, "s_03": n}, comment=f"Try {n}.") for n in (1, 2))
    clarity(course, "s_03", comment="From Formgrader.")
    take(course, first)
    assert "2 taken" in take(course, second)
    stored = (course / "gradebook.db").read_bytes()
    assert "2 already there, 2 passed over" in take(course, first, second)
    assert (course / "gradebook.db").read_bytes() == stored
    assert clarity(course, "s_01") == clarity(course, "s_02") == (2, "Try 2.\n\nMarked by ana.")
    assert clarity(course, "s_03") == (2, "From Formgrader.\n\nTry 2.\n\nMarked by ana.")
    assert "Still to mark, 4" in take(course, marks_file(course, "ana", {"s_03": None}, comment=""))
    assert clarity(course, "s_03") == (None, "From Formgrader.")
    assert "Mon.html: 1 hand-in" in ruba(course, "mark", "hw4", "--by", "section", "--unmarked")


def test_a_clash_is_shown_until_the_instructor_settles_it(course):
    clarity(course, "s_02", 1)
    take(course, ana := marks_file(course, "ana", {"s_03": 3, "s_04": 3}))
    ben = marks_file(course, "ben", {"s_01": 2, "s_03": 0, "s_05": 2}, comment="Hm.")
    for log in (take(course, ben), take(course, ben)):
        assert "s_01 and s_02, clarity: ben gives 2, but it has 1 from Formgrader" in log
        assert "s_03, clarity: ben gives 0, but it has 3 from ana" in log
    assert [clarity(course, student)[0] for student in ("s_01", "s_03", "s_05")] == [1, 3, 2]
    assert re.search(r"3 of 3  Clarity: by ana.*\n +Also 0 by ben.*does not count", ruba(course, "show", "hw4", "s_03"))

    take(course, ben, "--accept", "s_02", "--accept", "103")
    assert [clarity(course, s) for s in ("s_01", "s_02", "s_03")] == [(n, "Hm.\n\nMarked by ben.") for n in (2, 2, 0)]
    clarity(course, "s_04", 1)
    for options in ((), ("--accept", "all")):
        assert "2 already there" in take(course, ana, *options)
        assert [clarity(course, student)[0] for student in ("s_03", "s_04")] == [0, 1]
    assert "1 of 3  Clarity: in Formgrader" in ruba(course, "show", "hw4", "s_04")


def test_a_comment_edited_in_formgrader_is_never_doubled(course):
    take(course, marks_file(course, "ana", {"s_03": 1}, comment="Good, but sloppy.\n\nAdd a docstring."))
    clarity(course, "s_03", 2, "Good.\n\nAdd a docstring.\n\nMarked by ana.")
    take(course, marks_file(course, "ana", {"s_03": 1}, comment="Good, but sloppy.\n\nAdd two."))
    assert clarity(course, "s_03") == (2, edited := "Good.\n\nAdd two.\n\nMarked by ana.")
    reworded = marks_file(course, "ana", {"s_03": 1}, comment="Very good, but sloppy.")
    assert "The edit stands" in take(course, reworded) and clarity(course, "s_03") == (2, edited)
    take(course, reworded, "--accept", "s_03")
    assert clarity(course, "s_03") == (1, "Very good, but sloppy.\n\nMarked by ana.")


def test_a_question_stays_open_until_it_is_closed(course):
    take(course, marks := marks_file(course, "ana", {"s_01": 1, "s_03": 1}, question="Copied?"))
    assert "Closed 1 question" in ruba(course, "mark", "hw4", "--answered", "s_02")
    log = take(course, marks)
    assert "asks about s_03" in log and "asks about s_01" not in log
    assert ["ana asks" in ruba(course, "show", "hw4", s) for s in ("s_01", "s_02", "s_03")] == [False, False, True]


def test_notes_on_lines_are_said_to_be_on_an_earlier_upload(course):
    note = {"place": "deal, line 1", "code": "# Version 3", "text": "Why?"}
    take(course, marks_file(course, "ana", {"s_03": 1}, lines=[note]))
    hand_in(course, "s_03", "hw4", own_work(9))
    autograde(course, "hw4")
    clarity(course, "s_03", 1)  # as Resolve does
    ruba(course, "export", "hw4")
    page = (course / "feedback" / "s_03" / "hw4" / "hw4.html").read_text(encoding="utf-8")
    assert "On an earlier upload, in deal, line 1" in page and "Score: 23 of 25" in page


def test_a_mark_on_work_that_has_changed_is_held_back(course):
    take(course, marks_file(course, "ana", {"s_04": 1}))
    marks = marks_file(course, "ana", {"s_03": 3, "s_05": 3})
    for n in (3, 4):
        hand_in(course, f"s_0{n}", "hw4", own_work(n, **SLIP))
    hand_in(course, "s_05", "hw4", json.dumps(own_work(5)))  # only saved again
    assert "Changed: s_03" in take(course, marks)
    autograde(course, "hw4")
    assert "Changed: s_03" in take(course, marks)
    assert [clarity(course, student)[0] for student in ("s_03", "s_05")] == [None, 3]
    ruba(course, "mark", "hw4", "--by", "section", "--sample", 0)
    assert "Second look: s_04" in take(course, marks_file(course, "ben", {"s_04": 2}))
    assert clarity(course, "s_04") == (2, "Fine.\n\nMarked by ben.")


def test_the_common_sample_shows_drift_and_changes_no_grade(course):
    ana, ben = marks_file(course, "ana", {"s_01": 3, "s_03": 2}), marks_file(course, "ben", {"s_01": 1}, sample=True)
    log = take(course, ana, ben)
    assert "ana has marked 2, with a mean of 2.50. Common sample: 2.00 above the others, on 1" in log
    assert "Clash" not in log and clarity(course, "s_01")[0] == 3
    ruba(course, "report", "hw4")
    assert "2.00 below the others" in (course / "report-hw4.html").read_text(encoding="utf-8")


def test_a_damaged_or_foreign_file_changes_nothing(course):
    good, text = marks_file(course, "ana", {"s_03": 3}), marks_file(course, "ben", {"s_04": 2}).read_text()
    stored = (course / "gradebook.db").read_bytes()
    for content, words in [
        ("", "cut off"),
        (text[:-9], "cut off"),
        ("[" * 10**5, "cut off"),
        ('{"cells": []}', "not a file of marks"),
        ((course / "packets" / "Mon.html").read_text(encoding="utf-8"), "the packet itself"),
        (text.replace('"hw4"', '"hw5"'), "marks for hw5"),
        (text.replace('"ruba_marks": 1', '"ruba_marks": 2'), "newer release"),
        (text.replace('"item": "', '"item": "0'), "no packet of this course"),
        (text.replace('{"clarity": 2}', '{"deal": 2}'), "not marked by hand"),
        *((text.replace('"clarity": 2', f'"clarity": {bad}'), "0 to 3") for bad in (4, -1, "NaN", "true", '"2"')),
        (text.replace('["Fine."]', "[1]"), "not text"),
        (text.replace('"lines": []', '"lines": [[]]'), "place is missing"),
        (text.replace('"ben"', '" "'), "no marker"),
    ]:
        (course / "bad.json").write_text(content, encoding="utf-8")
        with pytest.raises(Refusal, match=f"bad.json.*{words}.*Nothing was imported"):
            take(course, good, "bad.json")
    assert (course / "gradebook.db").read_bytes() == stored
    (course / "resaved.json").write_text(json.dumps(json.loads(text), indent=2), encoding="utf-16", newline="\r\n")
    assert "1 taken" in take(course, "resaved.json")


def test_the_rubric_is_the_instructors(course):
    rubric = course / "rubric.toml"
    rubric.write_text('signed = False\n[hw4.clarity]\nlevels = [“A <b>”, "B"]\npoints = [3, 0.5]', encoding="utf-8")
    ruba(course, "mark", "hw4")
    text = (course / "packets" / "staff.html").read_text(encoding="utf-8")
    assert 'data-key="1" data-points="3" data-text="A &lt;b&gt;"' in text and 'data-key="0" data-points="0.5"' in text
    take(course, marks_file(course, "ana", {"s_03": 0.5}))
    assert clarity(course, "s_03") == (0.5, "Fine.")
    for content, words in [("level = []", "must be levels"), ("points = [4]", "from 0 to 3"), ("[", "cannot be read")]:
        rubric.write_text(f"[clarity]\n{content}")
        with pytest.raises(Refusal, match=f"rubric.toml.*{words}"):
            ruba(course, "mark", "hw4")
