"""A graded class, ready to go out: to Canvas, back to students, to a similarity tool, or as a report."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nbgrader.coursedir import CourseDirectory
from rubacheck.reader.document import Unreadable
from rubacheck.results import NOT_STARTED

from .bundles import zipped
from .classwork import Classwork
from .course import notebook_of, on_disk, open_gradebook, scheme_of
from .files import write_whole
from .marking.folder import pick_hand_in
from .marking.notebook import own_functions
from .pages.feedback import Feedback, Marks, as_html, feedback_body, feedback_for, for_return, marks_by_student
from .pages.report import report_page
from .pages.stored import note_shown, page_of, remove_page
from .problems import Problem
from .release import read_source
from .standing import Class, class_now, on_stale_grades, some
from .uploads import SECRET, TIMESTAMP, Receipt


class Results(NamedTuple):
    course: CourseDirectory
    now: Class
    work: Classwork
    marks: dict[str, Marks]

    def digest(self, student: str) -> str:
        """Of all that the student's feedback page shows."""
        own = self.now.standings[student]
        shown = own.score, own.status, own.notes, own.entry and own.entry.stamp, self.marks[student], self.now.most
        return hashlib.sha256(ascii(shown).encode()).hexdigest()


def results_now(course: CourseDirectory, stage: str) -> Results:
    with open_gradebook(course, needing=stage) as gradebook:
        now = class_now(course, gradebook, stage)
        assert now.work
        return Results(course, now, now.work, marks_by_student(gradebook, stage))


def read_results(course: CourseDirectory, stage: str) -> Results:
    """Only of a class in which every hand-in is graded."""
    results = results_now(course, stage)
    waiting = [student for student, own in results.now.standings.items() if own.waiting]
    if waiting or not results.now.standings:
        cause = f"These hand-ins are new or have changed since grading: {some(waiting)}"
        raise Problem(f"{cause if waiting else 'Nothing is graded yet'}. Run `nbgrader autograde {stage}` first.")
    return results


def feedback_of(results: Results, student: str) -> Feedback | None:
    """Notebooks that stock nbgrader ran hold students' own outputs, so `generate_feedback` is left to do those."""
    course, stage, own = results.course, results.now.stage, results.now.standings[student]
    if not (own.entry and notebook_of(course, "autograded", stage, student).is_file()):
        return None
    label = results.work.people.label(student)
    return feedback_for(course, stage, student, label, own, results.marks[student], results.now.most)


def write_page(results: Results, student: str, feedback: Feedback) -> None:
    page, work = page_of(results.course, results.now.stage, student), results.work.work.get(student)
    write_whole(page, as_html(feedback))
    for name in (TIMESTAMP, SECRET) if work else ():  # other exchanges than nbgrader's own look for these here
        content = work.own[0].exchange_file(name) if work and work.own else None
        page.with_name(name).unlink(missing_ok=True) if content is None else write_whole(page.with_name(name), content)
    note_shown(page, results.digest(student))


def _written_feedback(results: Results) -> Iterator[tuple[str, Feedback]]:
    for student in results.work.people.by_id.keys() - results.now.standings.keys():
        remove_page(results.course, results.now.stage, student)
    for student in results.now.standings:
        if feedback := feedback_of(results, student):
            write_page(results, student, feedback)
            yield student, feedback


def write_feedback(results: Results, archive: Path | None = None) -> int:
    """Write each student's page and, if asked, a zip for the LMS. Returns how many pages there are."""
    pages, returned = 0, dict[str, str]()
    for student, feedback in _written_feedback(results):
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
    course, stage, written = results.course, results.now.stage, 0
    template = scheme_of(course, stage, read_source(notebook_of(course, "source", stage))).template
    for student, work in results.work.work.items():
        if work.borrowed or results.now.standings[student].status == NOT_STARTED:
            continue
        try:
            hand_in = pick_hand_in(work.upload.folder, stage)[0]
        except Unreadable:
            continue
        code = [*own_functions(template, hand_in), *(answer.statement for answer in hand_in.answers.values())]
        write_whole(folder / on_disk(f"{student}.py"), "\n\n\n".join(statement.text for statement in code) + "\n")
        written += 1
    return written


def write_report(results: Results, out: Path) -> None:
    pages = {student: feedback_body(feedback) for student, feedback in _written_feedback(results)}
    write_whole(out, report_page(results.now, results.work.people, pages, on_stale_grades(results.now)))
