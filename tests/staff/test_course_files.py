"""The roster, the pair list, the settings and the names in a download, however they were saved."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from rubaengine.core.refusal import Refusal
from rubastaff.course.settings import read_settings
from rubastaff.lms.dates import local_time_in
from rubastaff.lms.grade_file import filled
from rubastaff.lms.names import Unmatched, claim_for, context_for
from rubastaff.lms.pair_list import read_pairs
from rubastaff.lms.roster import read_roster
from rubastaff.policy.lateness import lateness
from rubastaff.policy.people import People, Person
from rubastaff.policy.standing import Class, Grade, Standing
from rubastaff.policy.timestamps import moment_in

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
        (ROSTER.replace('Jane"', "Jane"), "never closed"),
        (ROSTER.replace('Test"', "Test") + "x", "never closed"),
        (ROSTER.replace('"Doe, Jane"', "Doe, Jane"), "more cells than the headings"),
    ],
)
def test_a_broken_roster_is_explained(saved, content, words):
    with pytest.raises(Refusal, match=f"file.csv.*{words}"):
        read_roster(saved(content), NOBODY)


def upload_text(path, homework, scores):
    standings = {student: Standing({"cell": Grade(25, True, score)}) for student, score in scores.items()}
    return filled(read_roster(path, PEOPLE), Class(homework, None, standings, 25), None, path).content.decode()


def test_the_upload_keeps_the_exports_own_number_format(saved):
    assert upload_text(saved(EUROPEAN), "hw5", {"j.m": 20}).splitlines()[1:4] == [
        "    Points Possible;;;;;10,00",
        "Doe, Jane;101;00123456;jdoe;Section 1;9.50",
        "Müller, Jürgen;7;00123457;j.m;Section 1;8,00",
    ]
    with pytest.raises(Refusal, match=r"no columns for HW4.*--column.*HW5 \(12345\)"):
        upload_text(saved(ROSTER), "hw4", {})


@pytest.mark.parametrize(
    "content",
    [
        "jdoe,j.m",
        "jdoe j.m\n",
        "Jane Doe & Jürgen Müller\n",
        "Jane Doe and Jürgen Müller,\n",
        "login,group\njdoe,RED\nj.m, Red\n",
        "student,partner,remark\njdoe,j.m,checked\n",
        "Pairs for HW4\n\nPair;Student 1;Student 2\n7;JDOE ; 123457\n",
        '"Doe, Jane",Jurgen Muller\nj.m,jdoe\n',
        "name,canvas_user_id,group_name\nJane Doe,101,Pair 1\nJürgen Müller,7,Pair 1\n",
    ],
)
def test_a_pair_list_reads_the_same(saved, content):
    assert read_pairs(saved(content), PEOPLE)[0] == [("j.m", "jdoe")]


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
    with pytest.raises(Refusal, match=words):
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
    claim = claim_for(name, context_for([name], PEOPLE)._replace(homeworks=["hw5"]))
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
        people = People([*EVERYONE, Person("a", "Jo", "Bloggs"), Person("b", "Jo", "Bloggs")])
        claim_for(name, context_for([name], people))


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
    with pytest.raises(Refusal, match=f"ruba.toml.*{words}"):
        read_settings(saved(SETTINGS.replace(old, new), "ruba.toml").parent)


@pytest.mark.parametrize(
    ("when", "share"), [((27, 11, 15), 0), ((27, 11, 16), 0.1), ((28, 11, 0), 0.1), ((28, 11, 1), 0.2)]
)
def test_days_late_are_real_days_even_when_the_clocks_change(saved, when, share):
    settings = read_settings(saved(SETTINGS, "ruba.toml").parent)
    moment = datetime(2027, 3, *when, tzinfo=UTC).astimezone(settings.timezone)
    assert lateness(settings.late, settings.homeworks["hw5"].due, None, moment, False).share == share


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Kovač"),
        ("cp1251", "Яд"),
        ("cp1252", "Lefèvre"),
        ("cp1253", "Νίκος"),
        ("cp1254", "Yılmaz"),
        ("cp1257", "Bērziņš"),
        ("gbk", "王芳"),
        ("shift_jis", "山田"),
        ("cp850", "Müller"),
        ("mac_roman", "Díaz"),
    ],
)
def test_a_name_in_an_older_encoding_is_refused_and_reads_once_it_is_saved_as_told(saved, encoding, name):
    text = f'Student,ID\n"Doe, Jane",1\n"{name}, Al",2\n'
    with pytest.raises(Refusal, match=r"file.csv .* line 3 .*CSV UTF-8"):
        read_roster(saved(text.encode(encoding)), NOBODY)
    assert read_roster(saved(text.encode("utf-8-sig")), NOBODY).people[1].last_name == name


WORKSHEET = """Identifier,"Full name","Email address",Grade,"Feedback comments"
"Participant 501","Jo Berg",jo@example.org,,"Good start.
Look again at riffle, shuffle, entropy, and your names."
"Participant 502","Jo Berg",berg@example.org,,
"""


def owners(names, people=NOBODY):
    context, found = context_for(names, people, has_roster=people is not NOBODY)._replace(homeworks=["hw5"]), []
    for name in names:
        try:
            found.append(claim_for(name, context).person.id)
        except Unmatched:
            found.append(None)
    return found


def moodle(*senders):
    return [f"{sender}_assignsubmission_file/hw5.ipynb" for sender in senders]


def blackboard(*senders):
    return [f"{sender}_attempt_2027-03-05-10-00-00_hw5.ipynb" for sender in senders]


def test_a_worksheet_with_a_long_comment_settles_equal_and_hidden_names(saved):
    people = People(read_roster(saved(WORKSHEET), NOBODY).people)
    assert owners(moodle("Jo Berg_502", "Partecipante_501"), people) == ["berg@example.org", "jo@example.org"]


@pytest.mark.parametrize(
    ("names", "people", "expected"),
    [
        (moodle("Jo Berg_1", "Jo Berg_2", "Al Smith_3"), NOBODY, [None, None, "Al_Smith"]),
        (moodle("Jane Doe_1", "Jane Doe_2"), PEOPLE, [None, None]),
        (moodle("Partecipante_1", "Teilnehmer/in_2", "Team 1_3", "Red Team_4"), NOBODY, [None] * 4),
        (blackboard("HW5_jane_doe", "HW5_john_doe"), NOBODY, ["jane_doe", "john_doe"]),
        (blackboard("HW5_jane_doe", "HW5_john_doe", "HW5_doe"), People([Person("doe")]), [None, None, "doe"]),
        (blackboard("HW5_jane_doe"), People([Person("doe")]), [None]),
        (blackboard("HW5_Sums_jdoe", "HW5_Sums_j.m"), PEOPLE, ["jdoe", "j.m"]),
        (["index.html", "Team_1/hw5.ipynb", "hw5.ipynb", "al/hw5.py"], NOBODY, [None, None, None, "al"]),
        (["12-7 - Ada Rossi-Li - Mar 5, 2027 1159 PM/hw5.ipynb", "index.html"], NOBODY, ["Ada_Rossi-Li", None]),
        (["12-7 - Jane Doe - Mar 5, 2027 9_05 AM - hw5.ipynb"], PEOPLE, ["jdoe"]),
        ([f"{n}-7 - Jo Berg - Mar 5, 2027 1159 PM/hw5.ipynb" for n in (1, 2)], NOBODY, [None, None]),
    ],
)
def test_two_senders_never_share_a_folder(names, people, expected):
    assert owners(names, people) == expected


@pytest.mark.parametrize(
    ("known", "row", "student"),
    [
        (Person("jberg"), "Jo Berg,JBerg,", "jberg"),
        (Person("Jo_Berg"), "Jo Berg,jberg,", "Jo_Berg"),
        (Person("jo@example.org", "Jo", "Berg", "", ("jo@example.org",)), "Jo Berg,jberg,", "jo@example.org"),
        (Person("jo@example.org", "J", "B", "", ("jo@example.org",)), "Jo Berg,jberg,JO@example.org", "jo@example.org"),
        (Person("berg2", "Jo", "Berg", "", ("berg2",)), "Jo Berg,jberg,", "jberg"),  # a namesake
    ],
)
def test_a_later_roster_makes_no_second_student(saved, known, row, student):
    assert read_roster(saved(f"Name,Username,Email\n{row}\n"), People([known])).people[0].id == student


def test_a_dash_in_a_grade_cell_is_kept(saved):
    assert upload_text(saved(ROSTER.replace("9.50", "-")), "hw5", {}).splitlines()[2].endswith(",-")


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 5 March 2027, 9:14 PM",
        "Friday, March 5, 2027, 9:14\u202fpm",
        "venerdì, 5 marzo 2027, 21:14",
        "Freitag, 5. März 2027, 21:14",
        "mar., 5 de marzo de 2027, 21:14",
        "piątek, 5 marca 2027, 21:14",
        "fredag 5. mars 2027, 21.14",
        "2027年03月5日(金曜日) 21:14",
        "2027-03-05 21:14:00",
        "Mar 5, 2027 914 PM",
    ],
)
def test_a_local_time_is_read_in_the_teachers_language(text):
    assert local_time_in(text) == "2027-03-05T21:14:00"


@pytest.mark.parametrize("text", ["-", "05/03/2027 21:14", "5 listopada 2027, 21:14", "31 February 2027, 9:14"])
def test_a_time_that_could_be_two_or_none_is_not_read(text):
    assert local_time_in(text) == ""


@pytest.mark.parametrize(
    ("text", "zones", "hour"),
    [
        ("2027-03-05 12:00:00.123456 UTC", (), 12),
        ("2027-03-05 12:00:00", (), 12),
        ("2027-03-05 12:00:00 -0600", (), 18),
        ("2027-03-05 12:00:00 CET\n", (), 11),
        ("2027-03-05 12:00:00 Europe/Rome", (), 11),
        ("2027-03-05 12:00:00 CST", (ZoneInfo("America/Chicago"),), 18),
        ("2027-03-05 12:00:00 CST", (ZoneInfo("Asia/Shanghai"),), 4),
        ("2027-03-05 12:00:00 CST", (), None),
        ("last Friday", (), None),
    ],
)
def test_a_timestamp_is_read_in_its_zone_or_not_at_all(text, zones, hour):
    assert getattr(moment_in(text, zones), "hour", None) == hour
