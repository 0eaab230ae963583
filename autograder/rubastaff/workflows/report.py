"""`ruba report`: one page on a homework, or on the term."""

from pathlib import Path

from rubaengine.core.refusal import Refusal

from ..course.files import csv_text, write_whole
from ..course.folder import Course
from ..pages.feedback import feedback_body, feedback_for
from ..pages.progress import falling_behind, term_of
from ..pages.report import report_page
from ..pages.term import term_page, term_rows
from ..store.results import Results

MOST_PAGES = 1000  # of students' feedback, so that the report opens quickly


def write_report(results: Results, out: Path) -> None:
    standings = results.now.standings
    graded = [student for student, own in standings.items() if not own.waiting]
    chosen = set(sorted(graded, key=lambda student: not standings[student].flags)[:MOST_PAGES])
    pages = {s: feedback_body(own) for s in graded if s in chosen and (own := feedback_for(results, s))}
    write_whole(out, report_page(results, pages, len(graded) - len(chosen)))


def write_term(course: Course, out: Path) -> list[str]:
    """Returns the lines of a summary."""
    if (table := out.with_suffix(".csv")) == out:
        raise Refusal(f"--out names the page, such as {out.with_suffix('.html')}. The CSV is written beside it.")
    term = term_of(course)
    if not term.milestones:
        remedy = "Run `nbgrader autograde`, or `ruba collect HOMEWORK DOWNLOAD --checkpoint NAME`, first."
        raise Refusal(f"Nothing is graded or checked yet. {remedy}")
    behind = falling_behind(term)
    write_whole(out, term_page(term, behind))
    write_whole(table, csv_text(term_rows(term, behind)))
    return [*term.warnings, f"Falling behind: {len(behind)}. Wrote {table.resolve()} and {out.resolve()}"]
