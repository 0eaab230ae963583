"""A week against a server that follows Canvas's documented behaviour, and goes wrong in each way that it can."""

import io
import sys

import keyring
import pytest
from canvas import A_DAY_LATE, BROKEN, DROPPED, FORBIDDEN, THROTTLED, TOKEN, running_canvas
from keyring.backends import fail
from lms_files import RIGHT, WRONG, collect
from marking import marks_file
from rubaengine.core.refusal import Refusal
from rubastaff.lms.canvas import sending, transport
from support import ruba, run

VARIABLE = "RUBA_CANVAS_TOKEN"
PER_DAY = 'seed = "tests"\n[late]\npolicy = "per day"\n'
# Of 50. With 3 for clarity, right work has 25 of 25 and wrong work 22. A day costs a tenth.
SCORES = {"ada": 50.0, "bo": 44.0, "cy": 45.0, "di": 50.0, "ed": 50.0, "flo": 50.0, "gus": None, "hal": None}


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv(VARIABLE, TOKEN)
    for module in (transport, sending):
        monkeypatch.setattr(module, "PAUSES", (0.001,) * 5)
    with running_canvas() as canvas:
        for user, login in enumerate(SCORES, 101):
            canvas.enrol(user, login, f"Sample, {login.title()}", f"Section {'AB'[user % 2]}")
        canvas.enrol(999, "test", "Student, Test", "Section A")
        yield canvas


def connected(course, canvas):
    (course / "ruba.toml").write_text(PER_DAY)
    assert "Connected to CS 1" in ruba(course, "connect", f"{canvas.host}/courses/12/assignments/55")
    return course


def handed_in(canvas):
    """ada tries twice, cy is late, di has longer, ed and flo are a group, gus is excused, and hal sends nothing."""
    canvas.submissions[104]["cached_due_date"] = "2027-03-08T23:59:00Z"
    canvas.submissions[107]["excused"] = True
    for user in (105, 106):
        canvas.submissions[user]["group"] = {"id": 7, "name": "pair_7"}
    canvas.hand_in([101], WRONG, "2027-03-04T10:00:00Z")
    for users, content in (([101], RIGHT), ([102], WRONG), ([105, 106], RIGHT), ([107], RIGHT)):
        canvas.hand_in(users, content)
    for user in (103, 104):
        canvas.hand_in([user], RIGHT, A_DAY_LATE)


def marked(course):
    marks_file(course, "ana", dict.fromkeys(("ada", "bo", "cy", "di", "ed"), 3))
    return course


def count(canvas, method, part):
    return sum(request[1] == method and part in request[2] for request in canvas.requests)


def test_a_homework_that_answers_another_waits_for_an_extension_given_in_canvas(course, canvas):
    (connected(course, canvas) / "ruba.toml").write_text('seed = "tests"\n[hw4]\ndue = 2020-03-05T23:59:00Z')
    for own in canvas.submissions.values():
        own["cached_due_date"] = "2020-03-05T23:59:00Z"
    canvas.submissions[104]["cached_due_date"] = "2099-03-08T23:59:00Z"
    canvas.hand_in([101], RIGHT, "2020-03-05T10:00:00Z")
    ruba(course, "pull", "hw4")
    with pytest.raises(Refusal, match=r"in hw4, which can earn points until 2099-03-08.*--early"):
        ruba(course, "handout", "hw5")
    canvas.submissions[104]["excused"] = True
    ruba(course, "pull", "hw4")
    ruba(course, "handout", "hw5")
    assert (course / "hw5.zip").is_file()


def test_a_week_in_which_everything_goes_wrong_once_loses_and_doubles_nothing(course, canvas):
    handed_in(canvas)
    canvas.mishaps = [("GET", "submissions$", each) for each in (THROTTLED, FORBIDDEN, BROKEN, DROPPED)]
    canvas.mishaps += [("GET", r"^/\d+$", DROPPED), *[("GET", "9004/download", BROKEN)] * 6]
    with pytest.raises(Refusal, match="Nothing is lost"):
        ruba(connected(course, canvas), "pull", "hw4")
    said = ruba(course, "week", "hw4", course)
    assert "1 student handed in nothing: hal" in said and "Section A: 2 unmarked\n  Section B: 3 unmarked" in said
    assert count(canvas, "GET", "9000/download") == 1
    assert "2027-03-04" in ruba(course, "show", "hw4", "ada")

    preview = ruba(marked(course), "week", "hw4")
    assert "6 grades out of 50" in preview and "Nothing was sent" in preview and not any(canvas.scores().values())
    canvas.jobs_fail_after = 2
    canvas.mishaps = [("POST", "update_grades", THROTTLED), ("PUT", "/104$", DROPPED)]
    with pytest.raises(Refusal, match="broke off"):
        ruba(course, "push", "hw4", "--yes")
    canvas.mishaps = [("PUT", "/101$", DROPPED), ("PUT", "/102$", BROKEN), ("POST", "upload$", DROPPED)]
    assert "6 feedback pages." in ruba(course, "week", "hw4", "--yes")
    sent = {login: int(score is not None) for login, score in SCORES.items()}
    assert (canvas.scores(), canvas.comments()) == (SCORES | {"test": None}, sent | {"test": 0})
    [file] = canvas.submissions[102]["submission_comments"][0]["attachments"]
    assert b"bo (Bo Sample)" in canvas.files[file["id"]] and b"Score: 22 of 25" in canvas.files[file["id"]]

    canvas.requests[:], everything = [], canvas.requests[:]
    assert "Nothing is left to send" in ruba(course, "push", "hw4", "--yes")
    assert {method for _, method, _, _ in canvas.requests} == {"GET"} and not count(canvas, "GET", "download")
    assert {token for host, _, _, token in everything if host == canvas.file_host} == {None}
    assert not [path for path in course.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    assert ruba(course, "status").splitlines()[2].split()[-8:] == ["6", "of", "7", "6", "6", "0", "6", "Nothing"]


def test_a_regrade_replaces_only_the_kits_own_grades_and_a_new_attempt_holds_one_back(course, canvas):
    handed_in(canvas)
    ruba(connected(course, canvas), "week", "hw4", course)
    ruba(marked(course), "week", "hw4", "--yes")
    canvas.grade(101, 49)
    canvas.submissions[104]["score"] = None
    canvas.hand_in([102], RIGHT, "2027-03-05T21:00:00Z")
    marks_file(course, "ana", {"ada": 1, "cy": 1, "di": 1, "ed": 1})
    canvas.assignment["grade_group_students_individually"] = False
    canvas.submissions[106]["score"] = 30.0
    said = ruba(course, "week", "hw4", "--yes")
    assert "cy: 41.4, in place of 45" in said and "another grade in Canvas: ada, di, flo" in said
    assert canvas.scores() == SCORES | {"ada": 49, "cy": 41.4, "di": None, "flo": 30, "test": None}
    assert (canvas.comments()["cy"], canvas.comments()["ada"]) == (2, 1)
    ruba(course, "push", "hw4", "--yes", "--overwrite", "ada")
    assert canvas.scores()["ada"] == 46


def test_a_penalty_that_canvas_takes_is_not_taken_twice_and_a_download_is_not_doubled(course, canvas):
    canvas.late_percent = 10
    canvas.hand_in([103], RIGHT, A_DAY_LATE)
    collect(connected(course, canvas), {"samplecy_LATE_103_9000_hw4.ipynb": RIGHT})
    assert "so the kit takes none" in ruba(course, "week", "hw4")
    assert len(list(course.glob("submitted/*/hw4/.versions/*"))) == 1
    for _ in range(2):
        ruba(course, "push", "hw4", "--yes", "--automatic-only")
    assert (canvas.scores()["cy"], canvas.comments()["cy"]) == (44 - 5, 1)


def test_an_expired_token_and_a_doubtful_assignment_get_their_remedy(course, canvas):
    connected(course, canvas)
    canvas.others.append({"id": 57, "name": "HW4 checkpoint"})
    with pytest.raises(Refusal, match=r"--assignment NUMBER.*57 \(HW4 checkpoint\), 55"):
        ruba(course, "pull", "hw4")
    assert "handed in nothing" in ruba(course, "pull", "hw4", "--assignment", "55")
    canvas.token = "another"
    said = run("ruba", "week", "hw4", cwd=course, ok=False).text
    assert "may have expired" in said and "ruba connect" in said and TOKEN not in said


class Ring(fail.Keyring):
    def __init__(self):
        self.kept = {}

    def get_password(self, service, name):
        return self.kept.get(name)

    def set_password(self, service, name, token):
        self.kept[name] = token

    def delete_password(self, service, name):
        del self.kept[name]


def test_a_token_that_is_typed_goes_to_the_keyring_or_nowhere(course, canvas, monkeypatch):
    monkeypatch.delenv(VARIABLE)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{TOKEN}\n" * 2))
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(Refusal, match=VARIABLE):
        connected(course, canvas)
    keyring.set_keyring(ring := Ring())
    assert "handed in nothing" in ruba(connected(course, canvas), "pull", "hw4") and ring.kept == {canvas.host: TOKEN}
    ruba(course, "connect", "--forget")
    assert not ring.kept


@pytest.mark.parametrize("address", ["http://canvas.invalid/courses/12", "canvas.invalid", "ftp://localhost/courses/1"])
def test_an_address_that_is_not_a_course_over_https_is_refused_before_any_request(course, canvas, address, monkeypatch):
    monkeypatch.setattr(transport.Transport, "send", None)
    with pytest.raises(Refusal, match=r"not an https address|not the address of a course"):
        ruba(course, "connect", address)
