"""A generated HW4 class of 60, as each LMS would hand it over, and what each student must get."""

import re
from typing import NamedTuple

from rubastaff.course.files import csv_text, zipped
from samples import edited, header, model_notebook, notebook_with, script_with
from support import as_bytes, blank

SLIP = {"getMove": edited("hw4", "getMove", "len(T) + p)\n", "p)\n")}  # costs 3
MARKUP = "<img src=x onerror=alert(1)>"
SHOUTS = {"showTable": f"def showTable(N, T, P):\n    print({MARKUP!r})"}  # costs 3
ON_TIME, EARLIER, LATE = "2027-02-19-20-00-00", "2027-02-18-08-00-00", "2027-02-20-08-00-00"
NAMES = {3: "Müller, Jürgen", 4: "O'Neil-Díaz, Zoë", 5: "李, 明", 6: f"={MARKUP}, Sample"}


class Student(NamedTuple):
    n: int
    uploads: tuple  # (time, file name, content)
    score: float | None  # of 25
    status: str = "graded"
    flagged: bool = False

    @property
    def login(self):
        return f"s_{self.n:02}"

    @property
    def name(self):
        return NAMES.get(self.n, f"Number{chr(97 + self.n // 26)}{chr(97 + self.n % 26)}, Sample")


def work(n, partner=None, **answers):
    names = ("A", f"{n:08}", "B", f"s_{partner:02}") if partner else ("A", f"s_{n:02}")
    return notebook_with("hw4", header=header(*names), **answers)


def once(content, name="hw4.ipynb", time=ON_TIME):
    return ((time, name, content),)


SPECIAL = [
    Student(6, once(work(6, **SHOUTS)), 19),
    Student(7, once(script_with("hw4").encode("utf-16"), "my hw4.py"), 22),
    Student(8, once(blank("hw4")), 0, "not started"),
    Student(9, once(b"%PDF", "hw4.pdf"), 0, "wrong type", True),
    Student(10, once(model_notebook("hw3")), 0, "wrong homework", True),
    Student(11, once(work(11), time=LATE), 0, "late"),
    Student(12, once(work(12), time=LATE), 22),  # has an extension
    Student(13, (*once(work(13, **SLIP), time=EARLIER), *once(work(13), "hw4-1.ipynb")), 22),
    Student(14, (*once(work(14, **SLIP)), *once(work(14), "hw4-1.ipynb", LATE)), 19),
    Student(15, once(work(15)), 22),  # is excused
    Student(16, (), None, "no hand-in"),
    Student(17, (), None, "no hand-in"),
    Student(18, once(work(18, 17)), 22, flagged=True),  # a one-sided claim
    Student(19, once(work(19, 20)), 22, flagged=True),
    Student(20, once(work(19, 20, **SLIP)), 19, flagged=True),  # differs from the partner's
]
PAIRED = [
    Student(n, once(work(n - (n + 1) % 2, n + n % 2, **(SLIP if n > 52 else {}))), 19 if n > 52 else 22)
    for n in range(21, 61)
]
CLASS = [*(Student(n, once(work(n)), 22) for n in range(1, 6)), *SPECIAL, *PAIRED]
SETTINGS = """seed = "tests"
timezone = "America/Chicago"
[hw4]
due = 2027-02-19 23:59:00
[hw4.extensions]
s_12 = 2127-02-22
"""


def gradebook_csv(students=CLASS, title="HW4 (77)"):
    heading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW3 (76)", title, "Current Score"]
    rows = [
        [s.name, 100 + s.n, f"{s.n:08}", s.login, "1", "1.00", {15: "EX", 16: "4.00"}.get(s.n, ""), "9"]
        for s in students
    ]
    top = [[""] * 6 + ["Manual Posting", ""], ["    Points Possible", "", "", "", "", "5.00", "10.00", "(read only)"]]
    return csv_text([heading, *top, *rows, ["Student, Test", 999, "", "4c96f8db", "1", "", "", ""]]).replace("'=", "=")


def canvas_name(student, k, time, file):
    name = re.sub(r"\W", "", student.name.lower())
    return f"{name}{'_LATE' * (time == LATE)}_{100 + student.n}_{9000 + 10 * student.n + k}_{file}"


def moodle_name(student, k, time, file):
    last, first = student.name.split(", ")
    return f"{first} {last}_{700 + student.n}_assignsubmission_file{('/', '_/', '_')[student.n % 3]}{file}"


def blackboard_name(student, k, time, file):
    return f"Home_work 4_{student.login}_attempt_{time}_{file}"


def download(name_of, keep=lambda student, k: True, students=CLASS, **more):
    files = {
        name_of(s, k, time, file): as_bytes(content)
        for s in students
        for k, (time, file, content) in enumerate(s.uploads)
        if keep(s, k)
    }
    return zipped(files | more)
