"""`ruba export`: feedback for students, and their answers for a similarity tool."""

from collections.abc import Collection
from pathlib import Path

from rubaengine.core.results import Status
from rubaengine.core.words import counted

from ..course.files import on_disk, write_whole
from ..lms.feedback_zip import write_zip
from ..pages.feedback import Feedback, as_html, feedback_for
from ..store.feedback_files import copy_exchange_files, note_marks, page_of, remove_page
from ..store.results import Results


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


def write_feedback(results: Results, archive: Path | None = None, students: Collection[str] | None = None) -> list[str]:
    """Write each student's page and, if asked, a zip for the LMS. Returns the lines of a summary."""
    has_page: dict[str, bool] = {}

    def written(student: str) -> Feedback | None:
        has_page[student] = (feedback := write_page(results, student)) is not None
        return feedback

    told = write_zip(results, written, archive) if archive else []
    for student in sorted({*results.work.people.by_id, *results.now.standings}) if students is None else students:
        if student not in has_page:
            written(student)
    where = f"{results.course.options['feedback_directory']}/" + (f", and {archive}" if archive else "")
    return [f"Wrote {counted(sum(has_page.values()), 'feedback page')} in {where}", *told]


def write_answers(results: Results, folder: Path) -> int:
    """Only what each student wrote, since given code would make everyone look alike."""
    reader, written = results.reader(), 0
    for student, work in results.work.work.items():
        is_own = not work.borrowed and results.now.standings[student].status != Status.NOT_STARTED
        if is_own and (own := reader.read(work.upload.folder)).hand_in:
            write_whole(folder / on_disk(f"{student}.py"), own.text)
            written += 1
    return written
