"""Grades one file with public and hidden checks, in confined workers."""

from contextlib import suppress
from pathlib import Path
from textwrap import indent

from rubaengine.checking.checks import Checks
from rubaengine.checking.grading import grade_file
from rubaengine.checking.homeworks import Homeworks
from rubaengine.checking.render import results_text
from rubaengine.checking.report import Report
from rubaengine.core.words import printable
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import Unreadable, read_document
from rubaengine.reading.which import named_in
from rubaengine.tutor.report_lines import with_lines

from ..authoring.plans import blaming_own_files, full_checks, homeworks_of, nearest_course, written_homeworks
from ..authoring.recognising import homework_like, texts_by_homework
from ..authoring.self_test import prove_grader
from ..course.beside import contents
from ..course.folder import Course
from ..course.source import has_checks
from ..course.starter import starter
from ..grader.choosing import files_in
from ..grader.hand_in import grade_one
from ..grader.scheme import scheme_of
from ..policy.settings import SETTINGS_FILE
from ..sandbox.client import Workers


def _to_run_in_order(course: Course, homeworks: Homeworks, path: Path, typed: str | None) -> str | None:
    """The homework that the file is, if that is one whose notebooks are run from the top."""
    plain = [name for name in written_homeworks(course) if not has_checks(course, name)]
    if typed:
        own = next((name for name in plain if name.lower() == typed.lower()), None) or homeworks.named(typed)
        return own if own in plain or homeworks.outlines[own].in_order else None
    with suppress(Unreadable):
        document = read_document(next(iter(files_in(path)), path))
        if (
            plain
            and (name := homework_like(document, texts_by_homework(course)) or named_in(path.name, plain)) in plain
        ):
            return name
        outline = find_answers(document, homeworks.outlines).outline if homeworks.outlines else None
        return outline.name if outline and outline.in_order else None
    return None


def grade_in_full(path: Path, homework: str | None = None, wants_lines: bool = False) -> Report:
    """Inside a course folder, the scores are those of `nbgrader autograde`.

    The course is never sought from the file's own place, since reading a course runs its code.
    """
    course = nearest_course(Path.cwd())
    homeworks = homeworks_of(course)
    if in_order := _to_run_in_order(course, homeworks, path, homework):
        prove_grader(course, in_order)
        with blaming_own_files():
            return grade_one(scheme_of(course, in_order), path).report
    wanted = homework and homeworks.named(homework)

    def proved_checks(name: str) -> Checks:
        source = course.notebook("source", name)
        if source.is_file() and (course.config or source != starter().notebook(name)):
            prove_grader(course, name)
            workers.files = contents(course, name, homeworks.outlines[name].beside)
        return full_checks(course, name)

    with blaming_own_files(), Workers() as workers:
        report = grade_file(path, homeworks.outlines, proved_checks, wanted, workers.open)
        if wants_lines and report.status.was_read and report.score < report.max_score:
            hand_in = find_answers(read_document(path), homeworks.outlines, wanted)
            report = with_lines(report, hand_in, full_checks(course, hand_in.outline.name), workers.open)
    other = next((folder for folder in path.resolve().parents if (folder / SETTINGS_FILE).is_file()), course.root)
    if other == course.root:
        return report
    note = f"The file lies in the course {other}. For that course's own exercises and points, run this there."
    return report._replace(notes=(*report.notes, note))


def print_report(report: Report) -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for name, results in report.by_exercise().items():
        score, most = sum(r.score for r in results), sum(r.points for r in results)
        console.print(f"{name}: {score:g} of {most:g}", style="bold green" if score == most else "bold red")
        console.print(indent(results_text(results), "  "))
        if line := report.lines.get(name):
            console.print(f"  The line to look at: {line.cell and f'{line.cell}, '}line {line.number}", style="bold")
    for label, remarks in (("Note", report.notes), ("Flag", report.flags)):
        for remark in remarks:
            console.print(f"{label}: {printable(remark)}", style="yellow")
    console.print(
        f"{report.homework}, {report.status}: {report.score:g} of {report.max_score:g} automatic points", style="bold"
    )
