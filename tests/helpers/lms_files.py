"""Downloads and grade files, made up after each LMS's format, and the commands that take them."""

import csv
import io

from generated_class import SLIP, work
from rubastaff.course.files import exact_csv, zipped
from support import as_bytes, autograde, ruba

RIGHT, WRONG = as_bytes(work(1)), as_bytes(work(2, **SLIP))  # 22 and 19, of 25
DUE = 'seed = "tests"\ntimezone = "Europe/Rome"\n[hw4]\ndue = 2027-03-05 23:59:00\n'
IN_TIME, TOO_LATE = "Friday, 5 March 2027, 9:14 PM", "Saturday, 6 March 2027, 8:00 AM"
FOLDERS = "12-78 - Ada Rossi - Mar 5, 2027 1159 PM", "13-78 - Zoë O'Neil-Díaz - Mar 5, 2027 9_05 AM"
WORKSHEET = [
    "Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade", "Grade can be changed",
    "Last modified (submission)", "Last modified (grade)", "Feedback comments",
]  # fmt: skip


def participant(number, name, time=IN_TIME, status="Submitted for grading", grade="", comment=""):
    email = f"{name.split()[0].lower()}@example.org"
    return [f"Participant {number}", name, email, status, grade, "10.00", "Yes", time, "-", comment]


def moodle(sender, content):
    return {f"{sender}_assignsubmission_file/hw4.ipynb": content}


DOWNLOADS = {
    "Canvas": {"rossiada_1_91_hw4.ipynb": RIGHT, "oneildíazzoë_2_92_hw4.zip": zipped({"a/hw4.ipynb": WRONG})},
    "Moodle": moodle("Ada Rossi_71", RIGHT) | moodle("Zoë O'Neil-Díaz_72", WRONG),
    "Blackboard": {f"HW4_{s}_attempt_2027-03-05-10-00-00_hw4.ipynb": c for s, c in (("ada", RIGHT), ("zoe", WRONG))},
    "Brightspace": {f"{FOLDERS[0]}/hw4.ipynb": RIGHT, f"{FOLDERS[1]}/hw4.ipynb": WRONG, "index.html": ""},
}
TABLES = {
    "Canvas": [
        ["Student", "ID", "SIS Login ID", "Section", "Homework 4 (77)"],
        ["    Points Possible", "", "", "", "10.00"],
        ["Rossi, Ada", "1", "ada", "A", ""],
        ["O'Neil-Díaz, Zoë", "2", "zoe", "A", "1.00"],
        ["Berg, Jo", "3", "jo", "B", "4.00"],
    ],
    "Moodle": [
        WORKSHEET,
        participant(71, "Ada Rossi", comment='- Good, "really";\n\n  =1+1\xa0 '),
        participant(72, "Zoë O'Neil-Díaz", grade="1.00"),
        participant(73, "Jo Berg", "-", "No submission", "4.00"),
    ],
    "Blackboard": [
        [
            *("Last Name", "First Name", "Username", "Student ID"),
            *("HW3 [Total Pts: 5 Score] |11", "HW4 [Total Pts: 10 Score] |12"),
        ],
        ["Rossi", "Ada", "ada", "007", "-1.50", "Needs Grading"],
        ["O'Neil-Díaz", "Zoë", "zoe", "008", "+3", "1.00"],
        ["Berg", "Jo", "jo", "", "", "4.00"],
    ],
    "Brightspace": [
        [
            *("OrgDefinedId", "Username", "Last Name", "First Name", "HW3 Points Grade <Numeric MaxPoints:5>"),
            *("HW4 Points Grade <Numeric MaxPoints:10 Weight:20 Category:Homework 3>", "End-of-Line Indicator"),
        ],
        ["#007", "#ada", "Rossi", "Ada", "5", "", "#"],
        ["#008", "#zoe", "O'Neil-Díaz", "Zoë", "", "1", "#"],
        ["#009", "#jo", "Berg", "Jo", "2.5", "4", "#"],
    ],
}  # fmt: skip
COLUMNS = {"Canvas": 4, "Moodle": 4, "Blackboard": 5, "Brightspace": 5}
RETURNED = {
    "Canvas": [*DOWNLOADS["Canvas"]],
    "Moodle": [f"{name}_assignsubmission_file_feedback.html" for name in ("Ada Rossi_71", "Zoë O'Neil-Díaz_72")],
    "Blackboard": ["ada.html", "zoe.html"],
    "Brightspace": [f"{folder}/feedback.html" for folder in FOLDERS],
}
SAVES = [
    lambda rows: exact_csv(rows, quoted=True).encode("utf-8-sig"),
    lambda rows: exact_csv(rows, "\t", quoted=True).encode("utf-16"),
    lambda rows: exact_csv([*rows, [""] * len(rows[0])], ";").encode("utf-8"),
    lambda rows: exact_csv(rows).replace("\r\n", "\n").encode(),
]


def collect(course, files=None, table=None):
    options = []
    if files:
        (course / "in.zip").write_bytes(zipped(files))
        options += ["in.zip"]
    if table:
        (course / "lms.csv").write_bytes(SAVES[0](table))
        options += ["--roster", "lms.csv"]
    return ruba(course, "collect", "hw4", *options)


def export(course, content, *options):
    (course / "lms.csv").write_bytes(content if isinstance(content, bytes) else SAVES[0](content))
    log = ruba(course, "export", "hw4", "--gradebook", "lms.csv", "--automatic-only", *options)
    text = (course / "upload.csv").read_bytes().decode()
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=";" if text.startswith("Student;") else ",")), log


def grades(course, table, column=4, *options):
    autograde(course, "hw4")
    return [row[column] for row in export(course, table, *options)[0][1:]]
