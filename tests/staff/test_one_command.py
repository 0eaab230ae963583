"""`ruba week` on a folder of downloads, among other files, and `ruba status`."""

import json
import shutil

import pytest
from lms_files import COLUMNS, DOWNLOADS, DUE, RIGHT, SAVES, TABLES, WORKSHEET, WRONG, participant
from marking import marks_file
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import zipped
from samples import model_notebook
from support import as_bytes, read_csv, ruba, ruba_ending

OTHER_CLASS = [*TABLES["Canvas"][:2], ["Doe, Al", "31", "al", "A", ""], ["Roe, Bea", "32", "bea", "A", ""]]
CLUTTER = {
    "hw3 submissions.zip": zipped({f"rossiada_{n}_7{n}_hw3.ipynb": as_bytes(model_notebook("hw3")) for n in (1, 2)}),
    "photos.zip": zipped({"IMG_2027_03_05.jpg": b"JFIF"}),
    "one student.zip": zipped({"hw4/hw4.ipynb": RIGHT}),
    "cut off.zip": b"PK\3\4",
    "another class.csv": SAVES[0](OTHER_CLASS),
    "another worksheet.csv": SAVES[0]([WORKSHEET, participant(81, "Ada Rossi"), participant(82, "Zoë O'Neil-Díaz")]),
    "attendance.csv": b"Name,ID,Present\nAda Rossi,1,yes\nZo\xc3\xab O'Neil-D\xc3\xadaz,2,no\nJo Berg,3,yes\n",
    "bank.csv": b"date,amount\n2027-03-01,5\n",
    "notes.txt": b"\xff\x00 no table",
    "marks-hw3.json": b'{"ruba_marks": 1, "homework": "hw3"}',
    "hw4.ipynb": RIGHT,
}


@pytest.fixture
def downloads(course, tmp_path):
    (course / "ruba.toml").write_text(DUE)
    for name, content in CLUTTER.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def download(folder, lms):
    (folder / "a.zip").write_bytes(zipped(DOWNLOADS[lms]))
    *others, zoe, jo = TABLES[lms]
    ungraded = ["" if cell in ("1", "1.00") else cell for cell in zoe]
    (folder / "b.csv").write_bytes(SAVES[0]([*others, ungraded, jo]))


def files_in(course):
    own = (path for path in course.rglob("[!.]*") if path.is_file() and ".collects" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in own}


def status(course):
    return " ".join(ruba(course, "status").splitlines()[2].split())


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_two_runs_take_a_folder_of_downloads_to_grades(course, downloads, lms):
    download(downloads, lms)
    first = ruba(course, "week", "hw4", downloads, "--among", "ana,ben")
    assert "2 of 3 in, 2 graded, 0 marked" in first and "ana: 1 unmarked\n  ben: 1 unmarked" in first
    assert not (course / "upload-hw4.csv").exists()
    for marker, student, score in (("ana", "ada", 3), ("ben", "zoë" if lms == "Moodle" else "zoe", 1)):
        shutil.move(marks_file(course, marker, {student: score}), downloads)
    assert "Next: Upload upload-hw4.csv" in ruba(course, "week", "hw4", downloads)
    rows = [list(row.values()) for row in read_csv(course / "upload-hw4.csv")]
    assert [float(row[COLUMNS[lms] - 2 * (lms == "Brightspace")]) for row in rows[-3:]] == [10, 8, 4]

    for name in ("upload-hw4.csv", "feedback-hw4.zip"):
        shutil.copy(course / name, downloads)
    before = files_in(course)
    assert "Next: Nothing" in ruba(course, "week", "hw4") and files_in(course) == before
    assert status(course) == "hw4 5 Mar 23:59 2 of 3 2 2 0 2 Nothing, once upload-hw4.csv is in the LMS"


def test_the_report_of_a_huge_class_counts_everyone_and_holds_only_some_pages(course, downloads, monkeypatch):
    monkeypatch.setattr("rubastaff.workflows.report.MOST_PAGES", 1)
    download(downloads, "Canvas")
    ruba(course, "week", "hw4", downloads)
    page = (course / "report-hw4.html").read_text(encoding="utf-8")
    assert "2 hand-ins" in page and "the feedback of 1 student," in page and page.count('class="student"') == 1


def test_of_two_files_that_could_be_meant_neither_is_taken_until_one_is_named(course, downloads):
    download(downloads, "Canvas")
    shutil.copy(downloads / "a.zip", downloads / "a (1).zip")
    (downloads / "c.zip").write_bytes(zipped({"rossiada_1_80_hw4.ipynb": WRONG}))
    said, code = ruba_ending(course, "week", "hw4", downloads)
    assert code == 1 and "c.zip could each be the download of hw4, so neither" in said
    assert not list(course.glob("submitted/*"))
    assert "2 graded" in ruba(course, "week", "hw4", downloads / "a.zip")
    said = ruba(course, "week", "hw4", downloads / "hw3 submissions.zip", "--among", "ana")
    assert "Collecting" not in said and "Nothing was taken from" in said and "only for later work" in said


def test_a_download_waits_for_its_export_and_a_grade_given_in_the_lms_stays(course, downloads):
    def export(name, grade):
        heading, points, ada, *others = TABLES["Canvas"]
        (downloads / name).write_bytes(SAVES[0]([heading, points, [*ada[:-1], grade], *others]))

    def uploaded():
        return list(read_csv(course / "upload-hw4.csv")[1].values())[-1]

    (downloads / "a.zip").write_bytes(zipped(DOWNLOADS["Canvas"]))
    with pytest.raises(Refusal, match="need commas"):
        ruba(course, "week", "hw4", downloads, "--among", "ana", "ben")
    said, code = ruba_ending(course, "week", "hw4", downloads)
    assert code == 1 and "no export of the LMS's grades" in said and not list(course.glob("submitted/*"))
    export("b.csv", "")
    assert "A: 2 unmarked" in ruba(course, "week", "hw4")
    retyped = json.dumps(json.loads(marks_file(course, "ana", {"ada": 3}).read_text()), sort_keys=True, indent=900)
    (downloads / "ana.json").write_text(retyped)
    assert "can wait until the marking is done" in ruba(course, "week", "hw4") and uploaded() == "10.00"
    export("c.csv", "10.00")
    export("d.csv", "9.50")
    shutil.move(marks_file(course, "ben", {"zoe": 1}), downloads)
    said, code = ruba_ending(course, "week", "hw4")
    assert code == 1 and "could each be the export" in said and "Upload" not in said
    assert "Choose between two files" in status(course)
    assert "Someone gave another grade in the LMS" in ruba(course, "week", "hw4", downloads / "d.csv")
    assert uploaded() == "9.50"


def test_later_work_gets_its_own_packet_and_a_damaged_file_holds_up_no_other(course, downloads):
    download(downloads, "Canvas")
    assert "Section" not in ruba(course, "week", "hw4", downloads) and status(course).endswith("then ruba week hw4")
    sent = (course / "packets" / "hw4" / "A.html").read_bytes()
    shutil.move(marks := marks_file(course, "ana", {"ada": 3}), downloads)
    (downloads / "cut off.json").write_bytes((downloads / marks.name).read_bytes()[:70])
    shutil.unpack_archive(downloads / "a.zip", downloads / "submissions")
    (downloads / "submissions" / "bergjo_3_93_hw4.ipynb").write_bytes(WRONG)
    said, code = ruba_ending(course, "week", "hw4")
    assert code == 1 and "cut off.json is cut off" in said
    assert "3 of 3 in, 3 graded, 1 marked, 2 held back, 1 returned.\n  A: 1 unmarked\n  B: 1 unmarked" in said
    assert [path.name for path in (course / "packets" / "hw4-2").iterdir()] == ["B.html"]
    assert (course / "packets" / "hw4" / "A.html").read_bytes() == sent


def test_a_checkpoint_is_not_taken_for_the_hand_ins_and_changed_checks_wait_for_a_regrade(course, downloads):
    download(downloads, "Canvas")
    ruba(course, "collect", "hw4", downloads / "a.zip", "--roster", downloads / "b.csv", "--checkpoint", "week1")
    assert "collected as a checkpoint" in ruba(course, "week", "hw4", downloads)
    (downloads / "c.zip").write_bytes(zipped({"rossiada_1_99_hw4.ipynb": RIGHT}))
    assert "1 of 3 in, 1 graded" in ruba(course, "week", "hw4")
    (course / "ruba.toml").write_text(DUE.replace("tests", "another"))
    assert "Grading" not in ruba(course, "week", "hw4") and status(course).endswith("ruba regrade hw4")
