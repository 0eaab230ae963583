"""A graded class, ready to go out: back to students, to a similarity tool, or as a report."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rubaengine.results import Status

from ..classwork.results import Results
from ..files import on_disk, write_whole
from ..lms.feedback_zip import write_zip
from .feedback import Feedback, as_html, feedback_body, feedback_for
from .report import report_page
from .stored import copy_exchange_files, note_marks, page_of, remove_page


def write_page(results: Results, student: str) -> Feedback | None:
    """Only of a final grade. Any page that the student had before goes either way."""
    course, now, own = results.course, results.now, results.now.standings.get(student)
    feedback = feedback_for(results, student) if own and own.final is not None else None
    if feedback is None:
        remove_page(course, now.homework, student)
        return None
    page = page_of(course, now.homework, student)
    note_marks(page, now.is_automatic_only)
    write_whole(page, as_html(feedback))
    copy_exchange_files(results.work.work[student], page.parent)
    return feedback


def _written(results: Results, students: Collection[str]) -> Iterator[tuple[str, Feedback]]:
    return ((student, feedback) for student in students if (feedback := write_page(results, student)))


def write_feedback(results: Results, archive: Path | None = None, students: Collection[str] | None = None) -> list[str]:
    """Write each student's page and, if asked, a zip for the LMS. Returns the lines of a summary."""
    everyone = sorted({*results.work.people.by_id, *results.now.standings}) if students is None else students
    folder = results.course.options["feedback_directory"]
    if archive is None:
        return [f"Wrote {sum(1 for _ in _written(results, everyone))} feedback pages in {folder}/"]
    pages = dict(_written(results, everyone))
    return [f"Wrote {len(pages)} feedback pages in {folder}/, and {archive}", *write_zip(results, pages, archive)]


def write_answers(results: Results, folder: Path) -> int:
    """Only what each student wrote, since given code would make everyone look alike."""
    reader, written = results.reader(), 0
    for student, work in results.work.work.items():
        is_own = not work.borrowed and results.now.standings[student].status != Status.NOT_STARTED
        if is_own and (own := reader.read(work.upload.folder)).hand_in:
            write_whole(folder / on_disk(f"{student}.py"), own.text)
            written += 1
    return written


def write_report(results: Results, out: Path) -> None:
    graded = (student for student, own in results.now.standings.items() if not own.waiting)
    pages = {student: feedback_body(own) for student in graded if (own := feedback_for(results, student))}
    write_whole(out, report_page(results, pages))
