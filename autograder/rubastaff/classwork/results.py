"""All that the gradebook holds on one homework, read at one moment."""

import hashlib
from typing import Any, NamedTuple

from rubaengine.refusal import Refusal

from ..course.folder import Course
from ..course.outlining import with_stubs
from ..course.plans import homeworks_of
from ..course.source import read_source
from ..gradebook.cells import require
from ..gradebook.connection import open_gradebook
from ..gradebook.marks import Given, given_marks
from ..gradebook.scores import Marks, grades_by_student, marks_by_student
from ..gradebook.students import participants_in, sections_in
from ..marking.own_work import Reader
from .counting import Classwork
from .people import Participant, Person
from .standing import Class, class_now, some


class Results(NamedTuple):
    course: Course
    now: Class
    given: list[Given]
    # By student:
    marks: dict[str, Marks]
    grades: dict[str, dict[str, Any]]
    sections: dict[str, str]
    participants: dict[str, Participant]

    @property
    def work(self) -> Classwork:
        assert self.now.work
        return self.now.work

    def reader(self) -> Reader:
        template = with_stubs(read_source(self.course, self.now.homework))
        return Reader(template, homeworks_of(self.course).outlines, self.now.homework)

    def named_in_header(self, student: str) -> list[Person]:
        """As the student wrote them, which may not be as the roster has them."""
        entry = self.now.standings[student].entry
        header = entry.details.get("header", {}) if entry else {}
        fields = ("student_id", "name"), ("partner_id", "partner_name")
        return [Person(header.get(number, ""), header.get(name, "")) for number, name in fields]

    def digest(self, student: str) -> str:
        """Of all that the student's feedback page shows."""
        own = self.now.standings[student]
        shown = own.score, own.status, own.notes, own.entry and own.entry.stamp, self.marks[student], self.now.most
        return hashlib.sha256(ascii(shown).encode()).hexdigest()


def results_now(course: Course, homework: str) -> Results:
    with open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        return Results(
            course,
            class_now(course, gradebook, homework),
            given_marks(gradebook, homework),
            marks_by_student(gradebook, homework),
            grades_by_student(gradebook, homework),
            sections_in(gradebook),
            participants_in(gradebook, homework),
        )


def read_results(course: Course, homework: str) -> Results:
    """Only of a class in which every hand-in is graded."""
    results = results_now(course, homework)
    waiting = [student for student, own in results.now.standings.items() if own.waiting]
    if waiting or not results.now.standings:
        cause = f"These hand-ins are new or have changed since grading: {some(waiting)}"
        raise Refusal(f"{cause if waiting else 'Nothing is graded yet'}. Run `nbgrader autograde {homework}` first.")
    return results
