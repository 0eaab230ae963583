"""Checkpoints, the term's report, and one student's history."""

import re
import shutil

import pytest
from browsing import assert_page_accessible
from generated_class import EARLIER, LATE, MARKUP, SLIP, Student, canvas_name, download, once, work
from rubaengine.core.refusal import Refusal
from support import autograde, blank, read_csv, ruba

BLANK = blank("hw4")
# At week2, at week10, and handed in.
WORK = {
    1: (BLANK, work(1), work(1)),
    2: (work(2, **SLIP), work(2), work(2)),
    3: (work(3, **SLIP), work(3, **SLIP), work(3, **SLIP)),
    4: (BLANK, None, None),
    5: (work(5), work(5), work(5)),
    6: (None, BLANK, BLANK),
    7: (None, work(7), work(7)),
}


def collect(course, stage, *options, time=EARLIER):
    students = [Student(n, once(own[stage], time=time), 0) for n, own in WORK.items() if own[stage]]
    (course / "in.zip").write_bytes(download(canvas_name, students=students))
    return ruba(course, "collect", "hw4", "in.zip", "--roster", "roster.csv", *options)


@pytest.fixture(scope="module")
def term(new_course):
    course = new_course()
    rows = (f'"{Student(n, (), 0).name}",{100 + n},s_{n:02},{"AB"[n % 2]}' for n in WORK)
    (course / "roster.csv").write_text("\n".join(["Student,ID,SIS Login ID,Section", *rows]), encoding="utf-8")
    with pytest.raises(Refusal, match="Nothing is graded or checked yet"):
        ruba(course, "report")
    assert "6 uploads checked" in collect(course, 1, "--checkpoint", "week10")
    assert not list((course / "submitted").iterdir())
    collect(course, 2)
    autograde(course, "hw4")
    before = [ruba(course, "show", "hw4", student).partition("Checkpoint")[0] for student in ("s_02", "s_04")]
    assert "Late" not in collect(course, 0, "--checkpoint", "week2", time=LATE)
    assert [ruba(course, "show", "hw4", student).partition("Checkpoint")[0] for student in ("s_02", "s_04")] == before
    ruba(course, "report")
    return course


def test_the_csv_says_who_is_behind_and_why(term):
    rows = {row["student"]: row for row in read_csv(term / "report-term.csv")}
    assert [student for student, row in rows.items() if row["behind"] == "yes"] == ["s_04", "s_06", "s_03"]
    assert rows["s_04"]["why"] == "Nothing came in for HW4 week10, hand-in."
    assert "passes 0 of 5" in rows["s_06"]["why"] and "no further than at week10" in rows["s_06"]["why"]
    assert "the same mistake as at week10, in getMove. Table cards and stashes share" in rows["s_03"]["why"]
    passed = {heading: value for heading, value in rows["s_02"].items() if heading.endswith("passed")}
    assert [(heading.split()[1], n) for heading, n in passed.items()] == [
        ("week2", "4"),
        ("week10", "5"),
        ("hand-in", "5"),
    ]
    assert rows["s_02"]["section"] == "A" and "=" not in rows["s_06"]["name"][:1]


def test_the_page_gives_each_section_and_the_mistakes_that_last(term, open_file):
    page = open_file(term / "report-term.html")
    text = page.inner_text("body")
    assert "Made by 2 at week2, 1 at week10, 1 at hand-in." in text and "offset-forgotten" not in text
    assert page.locator("tr", has_text="B (4)").locator(".all").all_inner_texts() == ["1", "3", "3"]
    assert MARKUP in text and page.locator("img, script").count() == 0
    assert_page_accessible(page)
    page.get_by_role("link", name="s_03").first.click()
    assert page.locator("tr:visible", has_text="✗ getMove").count() == 3


def test_nobody_is_behind_while_their_extension_runs(term, tmp_path):
    course = shutil.copytree(term, tmp_path / "course")
    (course / "ruba.toml").write_text(
        'seed = "tests"\n[hw4.extensions]\ns_04 = 2127-01-01T00:00:00Z\ns_06 = 2020-01-01T00:00:00Z'
    )
    ruba(course, "report")
    rows = {row["student"]: row for row in read_csv(course / "report-term.csv")}
    assert [(rows[s]["behind"], rows[s]["HW4 hand-in status"]) for s in ("s_04", "s_06")] == [
        ("no", "has an extension"),
        ("yes", "not started"),
    ]


def test_show_accounts_for_every_point(term):
    shown = ruba(term, "show", "hw4", "Jürgen Müller")
    lines = [[*map(float, pair)] for pair in re.findall(r"(?m)^  ([\d.]+) of ([\d.]+)  ", shown)]
    assert "HW4: 19 of 25 so far, graded" in shown and [*map(sum, zip(*lines, strict=True))] == [19, 25]
    assert "Checkpoint week2, not graded: passes displayCard" in shown and "Where should the offset go?" in shown
    assert "None came" in ruba(term, "show", "hw4", "104")
    with pytest.raises(Refusal, match=r"no student called s_1.*Did you mean s_01"):
        ruba(term, "show", "hw4", "s_1")


@pytest.mark.parametrize("name", ["", "..", "../week1", "a/b"])
def test_a_checkpoints_name_is_no_path(term, name):
    with pytest.raises(Refusal, match="cannot name a checkpoint"):
        collect(term, 0, "--checkpoint", name)
