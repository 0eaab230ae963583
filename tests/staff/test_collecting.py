"""An upload keeps its lateness however it gets in, and any run of `ruba collect` can be undone."""

import json

import pytest
from generated_class import SLIP, work
from lms_files import DUE, IN_TIME, TABLES, TOO_LATE, WORKSHEET, collect, grades, moodle, participant
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import zipped
from rubastaff.course.folder import course_at
from rubastaff.store.results import results_now
from samples import model_notebook
from support import as_bytes, autograde, ruba, type_in

RIGHT, WRONG = as_bytes(work(1)), as_bytes(work(1, **SLIP))
CANVAS, PER_DAY = TABLES["Canvas"], '[late]\npolicy = "per day"\n'


def ada(course):
    """Her upload that counts, what its lateness costs, and whether that is known."""
    (own,) = (work for student, work in results_now(course_at(course), "hw4").work.work.items() if "ada" in student)
    return next(own.upload.folder.glob("*.ipynb")).read_bytes(), own.late.share, not own.late.is_unknown


def mend(course, content=RIGHT):
    return collect(course, {"ada/hw4.ipynb": content})


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize("damage", ["in the file", "in the zip"])
def test_a_mended_copy_of_a_late_upload_is_late(course, damage, draft):
    collect(course, {"rossiada_1_90_hw4.ipynb": WRONG} if draft else None, CANVAS)
    archive = zipped({"rossiada_LATE_1_91_hw4.ipynb": RIGHT[:500] if damage == "in the file" else RIGHT})
    (course / "late.zip").write_bytes(archive if damage == "in the file" else archive[:99] + b"oops" + archive[103:])
    ruba(course, "collect", "hw4", "late.zip")
    for _ in range(2):
        mend(course)
        assert ada(course) == ((WRONG, 0, True) if draft else (RIGHT, 1, True))


def test_a_draft_does_not_go_out_in_place_of_an_upload_that_could_not_be_collected(course):
    collect(course, {"rossiada_1_90_hw4.ipynb": WRONG}, CANVAS)
    archive = zipped({"rossiada_1_91_hw4.ipynb": RIGHT})
    (course / "last.zip").write_bytes(archive[:99] + b"oops" + archive[103:])
    ruba(course, "collect", "hw4", "last.zip")
    assert grades(course, CANVAS)[1] == ""
    mend(course)
    assert grades(course, CANVAS)[1] == "8.80"


def test_a_copy_that_could_be_of_a_late_upload_or_of_one_in_time_is_held_back(course):
    collect(course, {"rossiada_1_90_hw4.ipynb": WRONG, "rossiada_LATE_1_91_hw4.ipynb": WRONG}, CANVAS)
    mend(course)
    assert ada(course) == (RIGHT, 0, False)
    ruba(course, "collect", "hw4", "--undo")
    ruba(course, "collect", "hw4", "--undo")
    collect(course, {"LATE_anon_x_91_hw4.ipynb": RIGHT, "bergjo_3_92_hw4.ipynb": RIGHT}, CANVAS)
    mend(course)
    assert ada(course) == (RIGHT, 0, False)


def test_canvass_late_under_a_grace_period_waits_for_its_time_which_is_that_uploads_alone(course):
    (course / "ruba.toml").write_text(settings := f"{DUE}[late]\ngrace_minutes = 15\n")
    collect(course, {"rossiada_LATE_1_90_hw4.ipynb": WRONG}, CANVAS)
    assert ada(course) == (WRONG, 0, False)
    (course / "ruba.toml").write_text(f"{settings}[hw4.handed_in]\nada = 2027-03-06 00:05:00")
    assert ada(course) == (WRONG, 0, True)
    collect(course, {"rossiada_LATE_1_91_hw4.ipynb": RIGHT})
    assert ada(course) == (RIGHT, 0, False)


@pytest.mark.parametrize("stale", [None, [WORKSHEET, participant(71, "Ada Rossi")]])
def test_a_newer_download_from_moodle_waits_for_a_fresh_worksheet(course, stale):
    (course / "ruba.toml").write_text(DUE + PER_DAY)
    collect(course, moodle("Ada Rossi_71", WRONG), [WORKSHEET, participant(71, "Ada Rossi", IN_TIME)])
    for files in (moodle("Ada Rossi_71", RIGHT), moodle("Ada Rossi_71", RIGHT) if not stale else None):
        collect(course, files, stale)
        assert ada(course) == (RIGHT, 0, False)
    collect(course, table=[WORKSHEET, participant(71, "Ada Rossi", TOO_LATE)])
    assert ada(course) == (RIGHT, 0.1, True)
    ruba(course, "collect", "hw4", "--undo")
    assert ada(course) == (RIGHT, 0, False)


def test_an_old_download_from_moodle_displaces_nothing(course):
    (course / "ruba.toml").write_text(DUE)
    fresh = [WORKSHEET, participant(71, "Ada Rossi", "Friday, 5 March 2027, 11:14 PM")]
    collect(course, moodle("Ada Rossi_71", WRONG), [WORKSHEET, participant(71, "Ada Rossi")])
    assert grades(course, fresh) == [""]  # the worksheet that is being filled knows of a later upload
    collect(course, moodle("Ada Rossi_71", WRONG), fresh)
    assert grades(course, fresh) == [""]
    for content in (RIGHT, WRONG):
        collect(course, moodle("Ada Rossi_71", content))
        assert grades(course, fresh) == ["8.80"]


def test_the_same_file_takes_a_later_time_only_on_the_instructors_word(course):
    (course / "ruba.toml").write_text(DUE + PER_DAY)
    collect(course, moodle("Ada Rossi_71", RIGHT), [WORKSHEET, participant(71, "Ada Rossi")])
    collect(course, moodle("Ada Rossi_71", RIGHT), late := [WORKSHEET, participant(71, "Ada Rossi", TOO_LATE)])
    assert grades(course, late) == [""]
    ruba(course, "collect", "hw4", "in.zip", "--anyway")
    assert grades(course, late) == ["7.92"]


@pytest.mark.parametrize(
    "settings", ["[hw4.extensions]\nada = 2027-03-03", "[hw4.handed_in]\nada = 2027-03-05"], ids=["overtaken", "a day"]
)
def test_no_setting_makes_work_of_the_due_day_late(course, settings):
    collect(course, moodle("Ada Rossi_71", RIGHT), [WORKSHEET, participant(71, "Ada Rossi")])
    (course / "ruba.toml").write_text(DUE + settings.replace("ada", '"Ada Rossi"'))
    assert ada(course) == (RIGHT, 0, True)


def test_a_day_alone_cannot_say_whether_work_came_by_noon(course):
    (course / "ruba.toml").write_text(DUE.replace("23:59", "12:00") + "[hw4.handed_in]\nada = 2027-03-05")
    with pytest.raises(Refusal, match=r"handed_in\.ada"):
        collect(course, table=CANVAS)


def test_a_stray_file_after_the_notebook_is_no_zero_until_someone_has_looked(course):
    collect(course, {"rossiada_1_90_hw4.ipynb": RIGHT}, CANVAS)
    collect(course, {"rossiada_1_91_notes.pdf": b"%PDF-1.4"})
    assert grades(course, CANVAS)[1] == ""
    mend(course)
    assert grades(course, CANVAS)[1] == "8.80"
    ruba(course, "collect", "hw4", "--undo")
    autograde(course, "hw4")
    type_in(course, "hw4", "ada", "clarity", 0)
    assert grades(course, CANVAS)[1] == "0.00"


def test_a_draft_in_moodle_is_held_back_until_it_is_submitted(course):
    table = [WORKSHEET, participant(71, "Ada Rossi", status="Draft (not submitted)")]
    assert "is a draft" in collect(course, moodle("Ada Rossi_71", RIGHT), table)
    assert grades(course, table) == [""]
    collect(course, moodle("Ada Rossi_71", RIGHT), table := [WORKSHEET, participant(71, "Ada Rossi")])
    assert grades(course, table) == ["8.80"]


def test_another_homeworks_download_is_refused_and_if_insisted_on_can_be_undone(course):
    collect(course, {"rossiada_1_90_hw4.ipynb": RIGHT}, CANVAS)
    autograde(course, "hw4")
    type_in(course, "hw4", "ada", "clarity", 3)
    other = json.dumps(model_notebook("hw5"))
    with pytest.raises(Refusal, match="holds hand-ins of hw5, not hw4"):
        collect(course, {"rossiada_1_95_hw5.ipynb": other, "bergjo_3_96_hw5.ipynb": other})
    assert ada(course)[0] == RIGHT
    for _ in range(2):  # the second changes nothing, so one undo does
        ruba(course, "collect", "hw4", "in.zip", "--anyway")
    assert grades(course, CANVAS) == ["10.00", "", "1.00", "0.00"]
    assert "2 uploads moved" in ruba(course, "collect", "hw4", "--undo")
    assert grades(course, CANVAS) == ["10.00", "8.80", "1.00", "4.00"]
    assert "25 of 25, graded" in ruba(course, "show", "hw4", "ada")
    assert [path.read_text() for path in (course / ".collects").rglob("hw5.ipynb")] == [other] * 3


def test_a_wrong_roster_or_list_of_pairs_can_be_undone(course):
    def lists():
        results = results_now(course_at(course), "hw4")
        return results.work.people.by_id, results.sections, results.work.partners

    (course / "pairs.csv").write_text("ada,jo\n")
    states = [lists()]
    for options in (None, [CANVAS[0], ["Other, Ada", "1", "ada", "C", ""], ["New, Al", "9", "al", "C", ""]]):
        collect(course, table=options or CANVAS)
        states.append(lists())
    ruba(course, "collect", "hw4", "--pairs", "pairs.csv")
    for state in reversed(states):
        ruba(course, "collect", "hw4", "--undo")
        assert lists() == state
    with pytest.raises(Refusal, match="left to undo"):
        ruba(course, "collect", "hw4", "--undo")
