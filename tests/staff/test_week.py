"""The instructor's week, from a download to grades, feedback and a report."""

import ast
import io
import json
import re
import zipfile

import nbformat
import pytest
from generated_class import (
    CLASS,
    LATE,
    MARKUP,
    SETTINGS,
    SLIP,
    Student,
    blackboard_name,
    canvas_name,
    download,
    gradebook_csv,
    moodle_name,
    once,
    work,
)
from lab import QUIET, chromium
from nbgrader.api import Gradebook
from playwright.sync_api import sync_playwright
from support import ROOT, exported, read_csv, run
from sweeps import slow

FEWER = [*CLASS[:22], *CLASS[-2:]]  # everyone who is special, and one pair of each kind
STRAYS = {
    "studenttest_999_1_hw4.ipynb": "{}",
    "numberaq_116_text.html": "sorry",
    "stranger_555_2_hw4.ipynb": "{}",
    "../numberab_101_99999_hw4.ipynb": "{}",
    "__MACOSX/._x": "",
}


def prepared(course, students=CLASS, settings=SETTINGS):
    (course / "gradebook.csv").write_text(gradebook_csv(students), encoding="utf-8")
    (course / "ruba.toml").write_text(settings)
    return course


def collect(course, archive, *options):
    (course / "submissions.zip").write_bytes(archive)
    return run("ruba", "collect", "hw4", "submissions.zip", "--roster", "gradebook.csv", *options, cwd=course).stdout


def grade_and_export(course, *options):
    run("nbgrader", "autograde", "hw4", cwd=course)
    return export(course, *options)


def export(course, *options, automatic_only=True):
    options += ("--automatic-only",) if automatic_only else ()
    log = run("ruba", "export", "hw4", "--gradebook", "gradebook.csv", *options, cwd=course).stdout
    return {row["SIS Login ID"]: row["HW4 (77)"] for row in read_csv(course / "upload.csv")[1:]}, log


def expected_cells(students=CLASS):
    cells = {s.login: "" if s.score is None else f"{s.score * 10 / 25:.2f}" for s in students}
    return cells | {"s_15": "EX", "s_16": "4.00", "4c96f8db": ""}


@pytest.fixture(scope="module")
def week(new_course):
    course = prepared(new_course())
    first = download(canvas_name, lambda student, k: k == 0 and student.n < 30)
    collect(course, first)
    collected = collect(course, download(canvas_name, lambda student, k: k == len(student.uploads) - 1, **STRAYS))
    account = read_csv(course / "collected-hw4.csv")
    assert "a later upload counts" in collect(course, first)  # an older download changes nothing
    cells, log = grade_and_export(course, "--feedback", "feedback.zip", "--answers", "answers")
    run("ruba", "report", "hw4", cwd=course)
    return course, collected, account, cells, log


def test_every_student_gets_their_result(week):
    course, _, _, cells, log = week
    assert cells == expected_cells()
    rows = exported(course, "hw4")
    assert {s: (row["status"], bool(row["flags"])) for s, row in rows.items()} == {
        s.login: (s.status, s.flagged) for s in CLASS
    }
    assert "Held back" not in log and "Late work scores 0 for 1: s_11" in log
    lines = (course / "upload.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:2] == ["Student,ID,SIS User ID,SIS Login ID,Section,HW4 (77)", "    Points Possible,,,,,10.00"]
    assert lines[4] == '"Müller, Jürgen",103,00000003,s_03,1,8.80' and lines[7].startswith("\"'=<img")
    assert rows["s_06"]["last_name"].startswith("'=")


def test_every_entry_is_accounted_for(week):
    course, collected, account, _, _ = week
    assert len(account) == 58 + len(STRAYS) and "63 entries: 57 placed, 1 superseded, 5 unmatched" in collected
    assert {row["entry"] for row in account if row["result"] == "unmatched"} == STRAYS.keys()
    assert "late, so the on-time upload stays" in collected and "2 students handed in nothing: s_16 (" in collected
    assert [path.name for path in course.parent.iterdir()] == [course.name]


def test_feedback_and_answers_are_ready_to_return(week):
    course = week[0]
    for student in (s for s in CLASS if s.score is not None):
        page = (course / "feedback" / student.login / "hw4" / "hw4.html").read_text(encoding="utf-8")
        assert f"Automatic points: {student.score} of 22" in page and "check_hidden" not in page
        assert ("Where should the offset go?" in page) == (student.score == 19 and student.n != 6)
    returned = zipfile.ZipFile(course / "feedback.zip")
    assert len(returned.namelist()) == 58
    notebook = nbformat.reads(returned.read("müllerjürgen_103_9030_hw4.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "Automatic points: 22 of 22" in notebook.cells[0].source
    assert ast.parse(returned.read("numberahsample_107_9070_my hw4.py")).body == []
    answers = ast.parse((course / "answers" / "s_01.py").read_text(encoding="utf-8"))
    assert ast.unparse(answers.body[0]) == "import random"
    assert [node.name for node in answers.body[1:]] == ["displayCard", "showTable", "deal", "getMove", "play"]


def test_the_report_in_a_browser(week, browser_needed):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium(), args=QUIET).new_page()
        page.goto((week[0] / "report-hw4.html").as_uri())
        text = page.inner_text("body")
        assert "Need a human (5)" in text and "No hand-in (2)" in text and "offset-forgotten" not in text
        assert "getMove, 10 students: Table cards and stashes share one run of indexes" in text
        assert MARKUP in text and page.locator("img, script").count() == 0
        page.get_by_role("link", name="s_06").first.click()
        assert "Need a human" not in page.inner_text("body")
        assert page.inner_text("body").count(MARKUP) >= 3 and page.locator("img, script").count() == 0


@slow
def test_blackboard_reaches_the_same_grades(course):
    receipts = {f"Home_work 4_{login}_attempt_2027-02-19-20-00-00.txt": "Receipt" for login in ("s_01", "s_17")}
    assert "a receipt with no file" in collect(
        prepared(course, FEWER), download(blackboard_name, students=FEWER, **receipts)
    )
    assert grade_and_export(course)[0] == expected_cells(FEWER)


def test_moodle_reaches_the_same_grades(course):
    """Without its worksheet it has no times, which matters only once there is a due date."""
    prepared(course, FEWER, 'seed = "tests"')
    collect(course, download(moodle_name, lambda student, k: k == 0, FEWER))
    collect(course, download(moodle_name, lambda student, k: k == (student.n == 13), FEWER))
    assert grade_and_export(course)[0] == expected_cells(FEWER) | {"s_11": "8.80"}
    prepared(course, FEWER, f"{SETTINGS}[hw4.handed_in]\ns_11 = 2027-02-20 08:00:00")
    assert set(export(course)[0].values()) == {"", "0.00", "EX", "4.00"}


def test_a_pair_list_shares_one_upload_and_its_manual_marks(course):
    students = [
        Student(1, once(work(1)), 0),
        Student(2, (), 0),
        Student(3, once(work(3, **SLIP)), 0),
        Student(4, once(work(4), time=LATE), 0),
    ]
    (prepared(course, students, 'seed = "tests"') / "pairs.csv").write_text(
        "s_01,102\nJürgen Müller,s_04\n", encoding="utf-8"
    )
    assert "0 students handed in nothing" in collect(
        course, download(canvas_name, students=students), "--pairs", "pairs.csv"
    )
    grade_and_export(course)
    for mark in (3, 2):
        with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
            grade = book.find_grade("clarity", "hw4", "hw4", "s_02")
            grade.manual_score, grade.needs_manual_grade = mark, False
            book.db.commit()
        cells, log = export(course, automatic_only=False)
    assert list(cells.values())[:4] == ["9.60", "9.60", "", ""] and "For 2: s_03, s_04" in log


def test_an_extension_or_a_new_policy_takes_effect(course):
    students = [student for student in CLASS if student.n in (11, 14)]
    collect(prepared(course, students, 'seed = "tests"'), download(canvas_name, students=students))
    assert list(grade_and_export(course)[0].values())[:2] == ["0.00", "7.60"]

    (course / "ruba.toml").write_text(SETTINGS.replace("s_12", "111"))
    assert list(export(course)[0].values())[:2] == ["8.80", "7.60"]

    # It was collected after this extension ran out, so Canvas's LATE may mean either.
    (course / "ruba.toml").write_text(SETTINGS.replace("s_12 = 2127", "s_11 = 2025").replace("2027", "2025"))
    assert list(export(course)[0].values())[:2] == ["", "7.60"]

    per_day = SETTINGS.replace("extensions]\ns_12 = 2127", "handed_in]\ns_11 = 2027") + '[late]\npolicy = "per day"'
    (course / "ruba.toml").write_text(per_day)
    assert exported(course, "hw4")["s_14"]["held_back"] == "not graded; time not known"
    cells, log = grade_and_export(course)
    assert list(cells.values())[:2] == ["6.16", ""] and "[hw4.handed_in]" in log and "For 1: s_14" in log
    assert not (course / "feedback" / "s_14" / "hw4").exists()
    (course / "ruba.toml").write_text(per_day.replace("s_11 =", "s_14 = 2027-02-20 08:00:00\ns_11 ="))
    assert list(export(course)[0].values())[:2] == ["6.16", "7.92"]


def test_a_repaired_upload_stays_late_and_keeps_its_name(course):
    students = [Student(1, once("{", time=LATE), 0), Student(2, once(work(1, 2)), 0)]
    collect(prepared(course, students, 'seed = "tests"'), download(canvas_name, students=students))
    assert exported(course, "hw4")["s_01"]["status"] == "not graded"
    (course / "mended" / "s_01").mkdir(parents=True)
    (course / "mended" / "s_01" / "hw4.ipynb").write_text(json.dumps(work(1, 2)))
    assert "1 entry: 1 placed" in run("ruba", "collect", "hw4", "mended", cwd=course).stdout
    collect(course, download(canvas_name, students=students))
    assert list(grade_and_export(course, "--feedback", "out.zip")[0].values())[:2] == ["0.00", "8.80"]
    row = exported(course, "hw4")["s_01"]
    assert (row["raw_score"], row["status"]) == ("22.0", "late") and "came sooner" in row["flags"]
    assert "numberabsample_LATE_101_9010_hw4.ipynb" in zipfile.ZipFile(course / "out.zip").namelist()


def test_an_oversized_or_broken_archive_is_refused(course):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a_101_1_hw4.ipynb", "{}")
        archive.filelist[0].file_size = 3 * 10**9
    for content, words in ((buffer.getvalue(), "over the limit"), (buffer.getvalue()[:40], "cut off")):
        (course / "in.zip").write_bytes(content)
        assert words in run("ruba", "collect", "hw4", "in.zip", cwd=course, ok=False).stderr
    assert not list((course / "submitted").iterdir())


@slow
def test_the_demo_ends_on_a_report(tmp_path):
    log = run("python", ROOT / "scripts" / "demo.py", tmp_path / "demo").stdout
    assert log.rstrip().endswith("report-hw5.html")
    pages = {page.name: page.read_text(encoding="utf-8") for page in (tmp_path / "demo").rglob("*.html")}
    assert "helper, 3 students: A capture that uses the last card" in pages["report-hw5.html"]
    assert (
        re.search("Twice in a row: <a [^>]*>sample10", pages["report-term.html"])
        and "sample12" in pages["Section_A.html"]
    )
    assert (
        json.loads(run("ruba", "grade", "submitted/sample20/hw5/hw5.py", "--json", cwd=tmp_path / "demo").stdout)[
            "score"
        ]
        == 22
    )
