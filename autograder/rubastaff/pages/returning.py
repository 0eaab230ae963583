"""A graded class, ready to go out: back to students, to a similarity tool, or as a report."""

from collections.abc import Iterator
from pathlib import Path

from rubaengine.results import Status

from ..classwork.results import Results
from ..classwork.standing import some
from ..files import on_disk, write_whole, zipped
from ..lms.feedback_zip import HOW_TO_RETURN, for_return
from .feedback import Feedback, as_html, feedback_body, feedback_for
from .report import report_page
from .stored import copy_exchange_files, note_shown, page_of, remove_page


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


def write_feedback(results: Results, archive: Path | None = None) -> list[str]:
    """Write each student's page and, if asked, a zip for the LMS. Returns the lines of a summary."""
    pages, returned, left_out = 0, dict[str, str | bytes](), []
    for student, feedback, _ in _written_feedback(results):
        pages += 1
        if archive and (work := results.work.work.get(student)):
            entry = for_return(student, work, results.participants.get(student), feedback)
            returned.update([entry] if entry else [])
            left_out += [student] * (not entry)
    lines = [f"Wrote {pages} feedback pages in {results.course.options['feedback_directory']}/"]
    if archive:
        write_whole(archive, zipped(returned))
        lines[0] += f", and {archive}"
        sources = {work.upload.receipt.lms for work in results.work.work.values()}
        lines += [how for lms, how in HOW_TO_RETURN.items() if lms in sources]
        lines += [f"Not in the zip, since only their partner uploaded: {some(left_out)}"] * bool(left_out)
    return lines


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
    write_whole(out, report_page(results, {student: body for student, _, body in _written_feedback(results)}))
