"""Random terms: whatever is done in whatever order, nothing is lost and every view agrees."""

import contextlib
import os
import pathlib
from random import Random
from unittest.mock import patch

import pytest
from rubastaff.classwork.results import read_results
from rubastaff.files import zipped
from rubastaff.lms.grade_file import write_grades
from rubastaff.marking.regrade import regrade
from rubastaff.proof.samples import edited, header, notebook_with
from staff import Staff, text_of
from support import as_bytes

PARTNERS = {"ann": "bo", "bo": "ann", "cy": "di", "di": "cy"}
STUDENTS = [*PARTNERS, "ed", "flo"]
BY_EXCHANGE = ("ann", "bo", "cy", "ed")
WORKS = {22: {}, 18: {"getMove": edited("hw5", "getMove", "j != i and ", "")}}
ROSTER = "Student,ID,SIS Login ID,Section,HW5 (1)\nPoints Possible,,,,25.00\n" + "".join(
    f'"Sample, {name}",{n},{name},1,\n' for n, name in enumerate(STUDENTS, 101)
)
SETTINGS = "[hw5]\npairs = true\ndue = 2027-02-20T00:00:00Z"


class Term:
    """The course, beside a plain record of what was done to it."""

    def __init__(self, root, rng):
        self.staff, self.rng = Staff(root, "hw5", SETTINGS), rng
        self.uploads = {student: [] for student in STUDENTS}  # (points, late, bytes)
        self.marks, self.paired = {}, set()
        (root / "roster.csv").write_text(ROSTER)
        (root / "pairs.csv").write_text("ann,bo\ncy,di\n")
        self.staff.collect(None, root / "roster.csv", root / "pairs.csv")

    def counting(self, student):
        """The points of the upload that counts, and whether it is refused."""

        def own(name):
            uploads = self.uploads.get(name) or [None]
            return next((upload for upload in reversed(uploads) if upload and not upload[1]), uploads[-1])

        mine, theirs = own(student), own(PARTNERS.get(student))
        upload = theirs if theirs and (not mine or (mine[1] and not theirs[1])) else mine
        return upload and upload[:2]

    def mark_of(self, student):
        return self.marks.get(student, self.marks.get(PARTNERS[student]) if student in self.paired else None)

    @contextlib.contextmanager
    def cut_off(self):
        """Ctrl-C, at one of the moments when a file is about to be replaced or removed."""
        left = [self.rng.randint(0, 12)]

        def until_then(real):
            def step(*args, **kwargs):
                left[0] -= 1
                if left[0] == -1:
                    raise KeyboardInterrupt
                return real(*args, **kwargs)

            return step

        steps = {name: until_then(getattr(pathlib.Path, name)) for name in ("replace", "unlink", "rename")}
        with patch.multiple(pathlib.Path, **steps), contextlib.suppress(KeyboardInterrupt):
            yield

    def twice(self, action):
        if self.rng.random() < 0.6:
            with self.cut_off():
                action()
        return action()

    def hand_in(self):
        entries = {}
        for student in self.rng.sample(STUDENTS, 2):
            points = self.rng.choice([22, 22, 18])
            late = self.rng.random() < 0.3 or any(upload[1] for upload in self.uploads[student])
            number = sum(map(len, self.uploads.values())) + 1
            content = as_bytes(notebook_with("hw5", header=header(student, str(number)), **WORKS[points]))
            self.uploads[student].append((points, late, content))
            if student in BY_EXCHANGE:
                self.staff.submit(student, content, late)
            else:
                entries[f"sample{'_LATE' * late}_{101 + STUDENTS.index(student)}_{9000 + number}_hw5.ipynb"] = content
        if entries:
            (download := self.staff.root / "in.zip").write_bytes(zipped(entries))
            self.twice(lambda: self.staff.collect(download))
        assert self.twice(lambda: self.staff.api.collect("hw5"))["success"]
        self.staff.scores()  # they agree even while work is waiting
        assert self.twice(self.staff.autograde)["success"]
        same = {
            s for s, other in PARTNERS.items() if self.counting(s) and self.counting(s)[0] == self.counting(other)[0]
        }
        # Partners whose work now differs each keep the mark that they had.
        self.marks |= {s: self.mark_of(s) for s in self.paired - same if self.mark_of(s) is not None}
        self.paired = same

    def mark(self):
        student = self.rng.choice([student for student in STUDENTS if self.counting(student)])
        self.marks[student] = self.rng.randrange(1, 768) / 256
        self.staff.mark(student, "clarity", self.marks[student])

    def unmark(self):
        if self.marks:
            student = self.rng.choice(sorted(self.marks))
            del self.marks[student]
            self.staff.mark(student, "clarity", None)

    def regrade(self):
        self.twice(lambda: regrade(self.staff.course, "hw5", lambda: True, self.staff.api.log))

    def verify(self):
        staff = self.staff
        kept = {path.read_bytes() for path in (staff.root / "submitted").rglob("*.ipynb")}
        assert kept == {upload[2] for uploads in self.uploads.values() for upload in uploads}
        counting = {student: self.counting(student) for student in STUDENTS if self.counting(student)}
        expected = {s: 0 if late else points + (self.mark_of(s) or 0) for s, (points, late) in counting.items()}
        assert staff.scores() == pytest.approx(expected, abs=0.001)
        write_grades(read_results(staff.course, "hw5"), staff.root / "roster.csv", None, staff.root / "upload.csv")
        text = (staff.root / "upload.csv").read_text(encoding="utf-8")
        cells = {row.split(",")[-3]: row.split(",")[-1] for row in text.splitlines()[2:]}
        assert {student: float(cell) for student, cell in cells.items() if cell} == pytest.approx(expected, abs=0.006)
        if not all(staff.page(student).exists() for student in expected):
            staff.write_pages()
        assert staff.api.release_feedback("hw5")["success"]
        for student in BY_EXCHANGE:
            pages = staff.fetched(student)
            assert bool(pages) == bool(self.uploads[student])
            assert all(f"feedback: {student} (" in page for page in pages)
            assert not pages or any(f"Score: {expected[student]:g} of 25" in page for page in pages)
        staff.write_pages()
        assert all(f"Score: {score:g} of 25" in text_of(staff.page(student)) for student, score in expected.items())


@pytest.mark.parametrize("seed", range(int(os.environ.get("RUBA_TERMS", "2"))))
def test_a_random_term(course, seed):
    term = Term(course, Random(seed))
    steps = [term.hand_in] * 4 + [term.mark] * 4 + [term.unmark] * 2 + [term.regrade]
    for step in (term.hand_in, *term.rng.sample(steps, len(steps))):
        step()
        term.verify()
