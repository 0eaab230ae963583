"""Reads the facts of one homework at one moment. Only `sync_marks` writes."""

from collections.abc import Mapping
from typing import NamedTuple

from nbgrader.api import Gradebook
from rubaengine.core.refusal import Refusal

from ..authoring.digests import checks_digest
from ..authoring.outlining import with_stubs
from ..authoring.plans import homeworks_of
from ..course.folder import Course
from ..course.source import read_source
from ..grader.choosing import content_digest
from ..grader.own_work import Reader
from ..grader.scheme import scheme_of
from ..policy.boxes import Columns, Shown, after_sync, with_typed
from ..policy.deadlines import Classwork
from ..policy.facts import Mark
from ..policy.people import Participant, Person
from ..policy.standing import Class, Facts, Grade, class_from, with_worksheet
from .cells import cells_in, marked_cells
from .columns import columns_in, shown_in, write_columns
from .connection import end_reading, open_gradebook
from .entries import entries_in
from .folders import deadlines_of, uploads_by_student
from .journal import read_runs, still_missed
from .marks import marks_in, write_marks
from .students import participants_in, people_in, sections_in


class Snapshot(NamedTuple):
    facts: Facts  # whose marks include what was typed in Formgrader
    # As they were found:
    marks: list[Mark]
    columns: dict[str, Columns]
    shown: dict[str, Shown]


def read_facts(course: Course, gradebook: Gradebook, homework: str) -> Snapshot:
    people = people_in(gradebook, homework)
    deadlines = deadlines_of(course, gradebook, homework, people)
    uploads = uploads_by_student(course, homework, people, deadlines)
    contents = {upload.folder: content_digest(upload.folder) for own in uploads.values() for upload in own}
    entries_missed = [each for run in read_runs(course, homework) for each in run.missed]
    missed = {student: still_missed(entries_missed, student, own) for student, own in uploads.items()}
    points = cells_in(gradebook, homework) or marked_cells(read_source(course, homework))
    entries, marks = entries_in(gradebook, homework), marks_in(gradebook, homework)
    columns, shown = columns_in(gradebook, homework), shown_in(gradebook, homework)
    participants = participants_in(gradebook, homework)
    end_reading(gradebook)
    checks = checks_digest(course, homework, points)
    facts = Facts(homework, people, deadlines, uploads, contents, entries, marks, points, checks, missed)
    return Snapshot(with_typed(with_worksheet(facts, participants), columns, shown), marks, columns, shown)


def class_now(course: Course, gradebook: Gradebook, homework: str) -> Class:
    return class_from(read_facts(course, gradebook, homework).facts)


def sync_marks(gradebook: Gradebook, snapshot: Snapshot, marks: list[Mark] | None = None) -> Class:
    """The one step that exchanges marks with nbgrader's tables, in one transaction. The caller holds the lock.

    What was typed in Formgrader is stored, and its columns get what now holds. `marks` replace those that were read.
    """
    facts = snapshot.facts if marks is None else snapshot.facts._replace(marks=marks)
    now = class_from(facts)
    marks, shown = after_sync(facts, now, snapshot.columns, snapshot.shown)
    with gradebook.engine.begin() as db:
        if marks != snapshot.marks:
            write_marks(db, facts.homework, marks)
        changed = {s: own for s, own in shown.items() if (own, own.columns) != _found(snapshot, s)}
        write_columns(db, facts.homework, snapshot.columns, changed)
    return now


def _found(snapshot: Snapshot, student: str) -> tuple[Shown | None, Columns]:
    return snapshot.shown.get(student), snapshot.columns[student]


class Results(NamedTuple):
    course: Course
    facts: Facts
    now: Class
    # By student:
    grades: dict[str, Mapping[str, Grade]]
    sections: dict[str, str]
    participants: dict[str, Participant]

    @property
    def work(self) -> Classwork:
        return self.now.work

    @property
    def automatic(self) -> "Results":
        return self._replace(now=self.now.automatic)

    def knowing(self, participants: Mapping[str, Participant]) -> "Results":
        """With what a worksheet says that has not been collected."""
        facts = with_worksheet(self.facts, participants)
        return self._replace(facts=facts, now=class_from(facts)) if participants else self

    def reader(self) -> Reader:
        if (source := read_source(self.course, self.now.homework)).is_plain:
            scheme = scheme_of(self.course, source.homework)
            return Reader(scheme.template, scheme.outlines, source.homework)
        template = with_stubs(source)
        return Reader(template, homeworks_of(self.course).outlines, self.now.homework)

    def named_in_header(self, student: str) -> list[Person]:
        """As the student wrote them, which may not be as the roster has them."""
        entry = self.now.standings[student].entry
        header = entry.header if entry else {}
        fields = ("student_id", "name"), ("partner_id", "partner_name")
        return [Person(header.get(number, ""), header.get(name, "")) for number, name in fields]


def results_now(course: Course, homework: str) -> Results:
    with open_gradebook(course) as gradebook:
        facts = read_facts(course, gradebook, homework).facts
        now = class_from(facts)
        grades = {student: own.grades for student, own in now.standings.items()}
        return Results(course, facts, now, grades, sections_in(gradebook), participants_in(gradebook, homework))


def read_results(course: Course, homework: str) -> Results:
    """Of a class whose grading has begun."""
    results = results_now(course, homework)
    if not results.facts.entries:
        raise Refusal(f"Nothing is graded yet. Run `nbgrader autograde {homework}` first.")
    return results
