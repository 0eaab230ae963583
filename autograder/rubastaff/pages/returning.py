"""A graded class, ready to go out: to Canvas, back to students, to a similarity tool, or as a report."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rubaengine.reader.document import Unreadable
from rubaengine.refusal import Refusal
from rubaengine.results import Status

from ..classwork.counting import Classwork
from ..classwork.standing import Class, class_now, on_stale_grades, some
from ..classwork.uploads import Receipt
from ..course.folder import Course
from ..course.outlining import outline_of, stub_of
from ..course.plans import homeworks_of
from ..course.source import is_answer, read_source
from ..files import on_disk, write_whole, zipped
from ..gradebook.cells import require
from ..gradebook.connection import open_gradebook
from ..gradebook.scores import Marks, marks_by_student
from ..marking.folder import pick_hand_in
from ..marking.notebook import own_functions
from .feedback import Feedback, as_html, feedback_body, feedback_for, for_return
from .report import report_page
from .stored import copy_exchange_files, note_shown, page_of, remove_page


class Results(NamedTuple):
    course: Course
    now: Class
    marks: dict[str, Marks]

    @property
    def work(self) -> Classwork:
        assert self.now.work
        return self.now.work

    def digest(self, student: str) -> str:
        """Of all that the student's feedback page shows."""
        own = self.now.standings[student]
        shown = own.score, own.status, own.notes, own.entry and own.entry.stamp, self.marks[student], self.now.most
        return hashlib.sha256(ascii(shown).encode()).hexdigest()


def results_now(course: Course, homework: str) -> Results:
    with open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        return Results(course, class_now(course, gradebook, homework), marks_by_student(gradebook, homework))


def read_results(course: Course, homework: str) -> Results:
    """Only of a class in which every hand-in is graded."""
    results = results_now(course, homework)
    waiting = [student for student, own in results.now.standings.items() if own.waiting]
    if waiting or not results.now.standings:
        cause = f"These hand-ins are new or have changed since grading: {some(waiting)}"
        raise Refusal(f"{cause if waiting else 'Nothing is graded yet'}. Run `nbgrader autograde {homework}` first.")
    return results


def feedback_of(results: Results, student: str) -> Feedback | None:
    """Notebooks that stock nbgrader ran hold students' own outputs, so `generate_feedback` is left to do those."""
    course, homework, own = results.course, results.now.homework, results.now.standings[student]
    if not (own.entry and course.notebook("autograded", homework, student).is_file()):
        return None
    label = results.work.people.label(student)
    return feedback_for(course, homework, student, label, own, results.marks[student], results.now.most)


def write_page(results: Results, student: str, feedback: Feedback) -> str:
    """Returns its body."""
    page, work = page_of(results.course, results.now.homework, student), results.work.work.get(student)
    write_whole(page, as_html(feedback, body := feedback_body(feedback)))
    if work:
        copy_exchange_files(work, page.parent)
    note_shown(page, results.digest(student))
    return body


def _written_feedback(results: Results) -> Iterator[tuple[str, Feedback, str]]:
    for student in results.work.people.by_id.keys() - results.now.standings.keys():
        remove_page(results.course, results.now.homework, student)
    for student in results.now.standings:
        if feedback := feedback_of(results, student):
            yield student, feedback, write_page(results, student, feedback)


def write_feedback(results: Results, archive: Path | None = None) -> int:
    """Write each student's page and, if asked, a zip for the LMS. Returns how many pages there are."""
    pages, returned = 0, dict[str, str]()
    for student, feedback, _ in _written_feedback(results):
        pages += 1
        if archive and (work := results.work.work.get(student)):
            # An LMS returns a file to whoever uploaded it, so a partner's upload cannot carry this student's page.
            receipt = work.own[0].receipt if work.own else Receipt()
            if work.own or work.upload.receipt.lms not in ("canvas", "moodle"):
                returned.update([for_return(student, receipt, feedback)])
    if archive:
        write_whole(archive, zipped(returned))
    return pages


def write_answers(results: Results, folder: Path) -> int:
    """Only what each student wrote, since given code would make everyone look alike."""
    course, homework, written = results.course, results.now.homework, 0
    outlines = homeworks_of(course).outlines
    source = read_source(course, homework)
    template = {"cells": [c | {"source": stub_of(source, c)} if is_answer(c) else c for c in source.notebook["cells"]]}
    for student, work in results.work.work.items():
        if work.borrowed or results.now.standings[student].status == Status.NOT_STARTED:
            continue
        try:
            hand_in = pick_hand_in(work.upload.folder, outlines, homework)[0]
        except Unreadable:
            continue
        code = [*own_functions(template, hand_in), *(answer.statement for answer in hand_in.answers.values())]
        write_whole(folder / on_disk(f"{student}.py"), "\n\n\n".join(statement.text for statement in code) + "\n")
        written += 1
    return written


def write_report(results: Results, out: Path) -> None:
    pages = {student: body for student, _, body in _written_feedback(results)}
    exercises = outline_of(read_source(results.course, results.now.homework), with_hidden=True).subjects
    write_whole(out, report_page(results.now, exercises, results.work.people, pages, on_stale_grades(results.now)))
