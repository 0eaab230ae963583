"""From each LMS's download to its grade file and its feedback. The files are made up after each one's format."""

import io
import json
import zipfile

import pytest
from lms_files import (
    COLUMNS,
    DOWNLOADS,
    DUE,
    RETURNED,
    RIGHT,
    SAVES,
    TABLES,
    TOO_LATE,
    WORKSHEET,
    WRONG,
    collect,
    export,
    grades,
    moodle,
    participant,
)
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import zipped
from support import autograde, read_csv, ruba, type_in


@pytest.fixture(scope="module")
def graded(new_course):
    courses = {lms: new_course() for lms in TABLES}
    for lms, course in courses.items():
        collect(course, DOWNLOADS[lms], TABLES[lms])
        autograde(course, "hw4")
    return courses


@pytest.mark.parametrize("lms", TABLES)
def test_only_our_cells_change_however_the_file_was_saved(graded, lms):
    resaved = [[cell.removesuffix(".00").lstrip("0") for cell in row] for row in TABLES[lms]]
    for table, save in [*((TABLES[lms], save) for save in SAVES), (resaved, SAVES[2])]:
        expected = [list(row) for row in table]
        expected[-3][COLUMNS[lms]], expected[-2][COLUMNS[lms]] = "8.80", "7.60"
        rows, log = export(graded[lms], save(table))
        assert rows == ([row[:2] + row[4:] for row in expected] if lms == "Brightspace" else expected)
        assert f"for {lms}. Left as they were: 1." in log and "not in lms.csv" not in log


@pytest.mark.parametrize("lms", TABLES)
def test_feedback_goes_back_as_each_takes_it(graded, lms):
    ruba(graded[lms], "export", "hw4", "--feedback", "back.zip", "--automatic-only")
    returned = zipfile.ZipFile(graded[lms] / "back.zip")
    assert returned.namelist() == RETURNED[lms]
    last = returned.read(RETURNED[lms][1])
    assert b"points: 19 of 22" in (zipfile.ZipFile(io.BytesIO(last)).read("feedback.html") if lms == "Canvas" else last)


def test_blackboards_xls_goes_back_as_it_came(graded):
    course, table = graded["Blackboard"], TABLES["Blackboard"]
    (course / "gc.xls").write_bytes(SAVES[1](table))
    ruba(course, "export", "hw4", "--gradebook", "gc.xls", "--out", "up.xls", "--automatic-only")
    expected = SAVES[1](table).decode("utf-16").replace("Needs Grading", "8.80").replace('"1.00', '"7.60')
    assert (course / "up.xls").read_bytes() == expected.encode("utf-16")


@pytest.mark.parametrize(
    ("lms", "old", "new", "words"),
    [
        ("Canvas", "10.00", "", "no Points Possible"),
        ("Moodle", "Participant 7", "Participant 8", "another assignment's"),
        ("Moodle", "10.00", "Pass or fail", "no maximum grade"),
        ("Blackboard", " |12", "", "would make a new column"),
        ("Blackboard", "10 Score", "10 Percentage", "not shown in points"),
        ("Blackboard", "HW3", "HW4 draft", "2 columns for HW4.*--column"),
        ("Blackboard", "[Total Pts: ", "(", "not a grade file of Canvas, Moodle"),
        ("Brightspace", "End-of-Line Indicator", "", "lacks the End-of-Line"),
        ("Brightspace", "#", "#x", "lists none of the students"),
        ("Brightspace", "MaxPoints:10", "", "no MaxPoints"),
    ],
)
def test_a_file_that_is_not_understood_gets_its_cause_and_nothing_is_written(graded, lms, old, new, words):
    (graded[lms] / "upload.csv").unlink(missing_ok=True)
    with pytest.raises(Refusal, match=f"lms.csv.*{words}"):
        export(graded[lms], [[cell.replace(old, new) for cell in row] for row in TABLES[lms]])
    assert not (graded[lms] / "upload.csv").exists()


def test_a_worksheet_in_german_gives_students_lateness_and_grades(course):
    (course / "ruba.toml").write_text(DUE)
    heading = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Feedback"
    table = [heading.split(",")] + [
        [f"Teilnehmer/in{n}", *participant(n, name)[1:3], "Abgegeben", "", "10,00", "Ja", time, "-", ""]
        for n, name, time in (
            (71, "Ada Rossi", "Freitag, 5. März 2027, 21:14"),
            (72, "Zoë O'Neil-Díaz", "Samstag, 6. März 2027, 08:00"),
        )
    ]
    assert "Late, and late work is not accepted" in collect(course, DOWNLOADS["Moodle"], table)
    assert grades(course, table) == grades(course, table, 4, "--column", "bewertung") == ["8.80", "0.00"]


def test_moodles_late_upload_never_displaces_one_in_time(course):
    late = "Submitted for grading - 8 hours 1 min late"
    table = [WORKSHEET, participant(71, "Ada Rossi"), participant(72, "Zoë O'Neil-Díaz", TOO_LATE, late)]
    collect(course, DOWNLOADS["Moodle"])
    assert "By the worksheet, Zoë_O_Neil-Díaz: Late" in collect(course, table=table)
    table[1] = participant(71, "Ada Rossi", TOO_LATE, late)
    for _ in range(2):
        assert "the on-time upload stays" in collect(course, DOWNLOADS["Moodle"] | moodle("Ada Rossi_71", WRONG), table)
    assert grades(course, table) == ["8.80", "0.00"]
    shown = ruba(course, "show", "hw4", "ada@example.org")
    assert "2027-03-05 21:14:00" in shown and "Does not count. Late" in shown and "  3. " not in shown


def test_teams_share_an_upload_although_a_teams_number_is_a_participants(course):
    teams = {"Ada Rossi": "Red_1", "Jo Berg": "Red_1", "Al Li": "Owls", "Bo Ek": "Owls", "Cy Wu": "Owls"}
    table = [WORKSHEET, *(participant(n, name) for n, name in enumerate(teams, 1))]
    table = [[*row[:4], team, *row[4:]] for row, team in zip(table, ["Group", *teams.values()], strict=True)]
    log = collect(course, moodle("Red 1_3", RIGHT) | moodle("Owls_1", WRONG) | moodle("Lost_2", RIGHT), table)
    assert "3 entries: 2 placed, 0 superseded, 1 unmatched" in log and "1 team of two" in log
    assert grades(course, table, 5, "--feedback", "back.zip") == ["8.80"] * 2 + ["7.60"] * 3
    back = zipfile.ZipFile(course / "back.zip")
    assert sorted(back.namelist()) == [f"{team}_assignsubmission_file_feedback.html" for team in ("Owls_1", "Red 1_3")]
    page = back.read("Red 1_3_assignsubmission_file_feedback.html")
    assert b"Ada Rossi" in page and b"Jo Berg" in page and b"Al Li" not in page
    for student, score in (("al", 3), ("bo", 3), ("cy", 1), ("jo", 2)):
        type_in(course, "hw4", f"{student}@example.org", "clarity", score)
    assert "their feedback differs" in ruba(course, "export", "hw4", "--feedback", "back.zip")
    assert zipfile.ZipFile(course / "back.zip").namelist() == ["Red 1_3_assignsubmission_file_feedback.html"]


def test_blind_marking_goes_by_number_before_and_after_names_are_shown(course):
    (course / "earlier.csv").write_bytes(SAVES[0]([WORKSHEET, participant(72, "Ada Rossi")]))
    ruba(course, "collect", "hw3", "--roster", "earlier.csv")  # where the same number is someone else's
    blind = [[row[0], *row[3:]] for row in TABLES["Moodle"]]
    collect(course, moodle("Participant_71", RIGHT) | moodle("Participant_72", WRONG), blind)
    assert grades(course, blind, 2) == grades(course, TABLES["Moodle"]) == ["8.80", "7.60", "4.00"]
    collect(course, DOWNLOADS["Moodle"], TABLES["Moodle"])
    assert sorted(path.name for path in (course / "submitted").iterdir()) == ["participant_71", "participant_72"]
    assert grades(course, TABLES["Moodle"]) == ["8.80", "7.60", "4.00"]


def test_a_students_own_zip_gives_up_only_their_work(course):
    folder = {"hw4/hw4.ipynb": RIGHT, "hw4/rubacheck/plan.py": "", "hw4/.venv/a.py": "", "/x/plot.png": ""}
    files = {"ada/all.zip": zipped(folder), "bo/all.zip": zipped(folder)[:-30], "cy/all.zip": zipped({"a.txt": ""})}
    files["di/all.zip"] = zipped({f"{n}.py": json.dumps(n) for n in range(21)})
    collect(course, files)
    reasons = [
        row["reason"].removeprefix("it was not unpacked: it ")[:15] for row in read_csv(course / "collected-hw4.csv")
    ]
    assert reasons == ["", "is damaged or e", "holds no .ipynb", "holds more than"]
    kept = course / "submitted" / "ada" / "hw4"
    assert sorted(path.name for path in kept.glob("[!.]*")) == ["all.zip", "hw4.ipynb", "plot.png"]
    assert (kept / "all.zip").read_bytes() == files["ada/all.zip"]
