"""The roster, the pair list, the settings and the names in a download, however they were saved."""

from datetime import UTC, datetime

import pytest
from rubastaff.export import Standing
from rubastaff.lateness import lateness
from rubastaff.lms.canvas import upload_text
from rubastaff.lms.names import Unmatched, claim_for
from rubastaff.lms.pair_list import read_pairs
from rubastaff.lms.roster import read_roster
from rubastaff.people import People, Person
from rubastaff.problems import Problem
from rubastaff.settings import read_settings

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,HW5 (12345),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Doe, Jane",101,00123456,jdoe,Section 1,9.50,95.00
"Müller, Jürgen",7,00123457,j.m,Section 1,,
"Student, Test",999,,4c96f8db,Section 1,,
"""
EVERYONE = [
    Person("jdoe", "Jane", "Doe", "101", ("jdoe", "00123456", "")),
    Person("j.m", "Jürgen", "Müller", "7", ("j.m", "00123457", "")),
]
PEOPLE, NOBODY = People(EVERYONE), People([])
EUROPEAN = ROSTER.replace(",", ";").replace("; ", ", ").replace('"', "").replace(".00", ",00")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        ROSTER,
        ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
        ROSTER.replace("\n", "\r").encode("cp1252"),
        EUROPEAN.replace(";", "\t").encode("utf-16"),
        "sep=;\n" + EUROPEAN,
        "Grades, spring term\n\n"
        + ROSTER.replace("Student,ID", " STUDENT , id ").replace(",101,", ",101.0,")
        + ",,,\n",
        ROSTER.replace("Student,", "LastName,FirstName,", 1)
        .replace('"', "")
        .replace("\n,", "\n,,")
        .replace("ible,", "ible,,"),
    ],
)
def test_a_roster_reads_the_same(saved, content):
    assert read_roster(saved(content), NOBODY).people == EVERYONE


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\3\4", "save it as CSV"),
        ("", "is empty"),
        ("a,b\n1,2", "no row of headings"),
        (ROSTER.replace(",7,", ",101,"), "lines 4 and 5 have the same ID"),
        (ROSTER.replace(",7,", ",1.2E+11,"), "a spreadsheet has turned"),
        (ROSTER.replace('"Doe, Jane"', "Doe, Jane"), "more cells than the headings"),
    ],
)
def test_a_broken_roster_is_explained(saved, content, words):
    with pytest.raises(Problem, match=f"file.csv.*{words}"):
        read_roster(saved(content), NOBODY)


def test_the_upload_keeps_the_exports_own_number_format(saved):
    text, _ = upload_text(saved(EUROPEAN), "hw5", None, PEOPLE, {"j.m": Standing(None, 22, 2, False, None)}, 25)
    assert text.splitlines()[1:4] == [
        "    Points Possible;;;;;10,00",
        "Doe, Jane;101;00123456;jdoe;Section 1;9.50",
        "Müller, Jürgen;7;00123457;j.m;Section 1;8,00",
    ]
    with pytest.raises(Problem, match=r"no columns for HW4.*--column.*HW5 \(12345\)"):
        upload_text(saved(ROSTER), "hw4", None, PEOPLE, {}, 25)


@pytest.mark.parametrize(
    "content",
    [
        "jdoe,j.m",
        "jdoe j.m\n",
        "student,partner,remark\njdoe,j.m,checked\n",
        "Pairs for HW4\n\nPair;Student 1;Student 2\n7;JDOE ; 123457\n",
        '"Doe, Jane",Jurgen Muller\nj.m,jdoe\n',
        "name,canvas_user_id,group_name\nJane Doe,101,Pair 1\nJürgen Müller,7,Pair 1\n",
    ],
)
def test_a_pair_list_reads_the_same(saved, content):
    assert read_pairs(saved(content), PEOPLE) == [("j.m", "jdoe")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("jdoe,\nj.m,", "holds no pair"),
        ("jdoe,ghost", "'ghost' is not on"),
        ("x,y\njdoe,j.m", "'x' is not on"),
        ("jdoe,j.m\njdoe", "lines 1 and 2"),
    ],
)
def test_a_doubtful_pair_list_is_refused(saved, content, words):
    with pytest.raises(Problem, match=words):
        read_pairs(saved(content), PEOPLE)


@pytest.mark.parametrize(
    ("name", "student", "file", "late"),
    [
        ("doejane_LATE_101_9001_hw5-1.ipynb", "jdoe", "hw5-1.ipynb", True),
        ("pair_7_101_9001_hw5.ipynb", "jdoe", "hw5.ipynb", False),
        ("doejane_101_7_9001_hw5.ipynb", "jdoe", "9001_hw5.ipynb", False),
        ("submissions/müllerjürgen_7_9001_my_LATE_work.py", "j.m", "my_LATE_work.py", False),
        ("Jane Doe_7_assignsubmission_file_/hw5.ipynb", "jdoe", "hw5.ipynb", False),
        ("HW_5_j.m_attempt_2027-03-05-10-00-00_a_b.py", "j.m", "a_b.py", False),
        ("class/jdoe/hw5/hw5.ipynb", "jdoe", "hw5.ipynb", False),
        ("hw5_j.m.py", "j.m", "hw5_j.m.py", False),
    ],
)
def test_an_entry_finds_its_student(name, student, file, late):
    claim = claim_for(name, PEOPLE)
    assert (claim.person.id, claim.file, claim.receipt.late) == (student, file, late)


@pytest.mark.parametrize(
    "name",
    [
        "anon_7_101_hw5.ipynb",
        "/jdoe/hw5.py",
        "jdoe/../hw5.py",
        "Participant_7_assignsubmission_file/a.py",
        "Jo Bloggs_7_assignsubmission_file/a.py",
    ],
)
def test_an_entry_is_never_guessed_at(name):
    with pytest.raises(Unmatched):
        claim_for(name, People([*EVERYONE, Person("a", "Jo", "Bloggs"), Person("b", "Jo", "Bloggs")]))


SETTINGS = """timezone = "Europe/Rome"
[late]
policy = "per day"
grace_minutes = 15
[hw5]
pairs = true
due = 2027-03-27 12:00:00
[hw5.extensions]
"j.m" = 2027-03-30
"""


def test_settings_read_as_people_type_them(saved):
    clean = read_settings(saved(SETTINGS, "ruba.toml").parent)
    typed = (
        SETTINGS.replace("true", "True")
        .replace("12:00:00", "12:00")
        .replace('"per day"', "“Per-day”")
        .replace('"j.m"', "j.m")
    )
    assert read_settings(saved(typed.replace("\n", "\r\n").encode("utf-16"), "ruba.toml").parent) == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("grace_", "grce_", "Did you mean grace_minutes"),
        ("timezone", "#", "no time zone"),
        ("Rome", "Roma", "a name like"),
        ("2027-03-30", '"01/02/2027"', "year first"),
        ("= 15", "= 15 minutes", "line 4"),
    ],
)
def test_broken_settings_are_explained(saved, old, new, words):
    with pytest.raises(Problem, match=f"ruba.toml.*{words}"):
        read_settings(saved(SETTINGS.replace(old, new), "ruba.toml").parent)


@pytest.mark.parametrize(
    ("when", "share"), [((27, 11, 15), 0), ((27, 11, 16), 0.1), ((28, 11, 0), 0.1), ((28, 11, 1), 0.2)]
)
def test_days_late_are_real_days_even_when_the_clocks_change(saved, when, share):
    settings = read_settings(saved(SETTINGS, "ruba.toml").parent)
    moment = datetime(2027, 3, *when, tzinfo=UTC).astimezone(settings.timezone)
    assert lateness(settings, settings.homeworks["hw5"].due, None, moment, False).share == share
