"""A graded class, ready to go out: to Canvas, back to students, to a similarity tool, or as a report."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from nbgrader.coursedir import CourseDirectory
from rubacheck.loading import stood_in_for
from rubacheck.reader.document import Unreadable

from .autograde import checks_digest, stamp_of
from .bundles import zipped
from .classwork import Classwork, classwork
from .course import notebook_of, on_disk, open_gradebook, scheme_of
from .export import Standing, standings
from .files import write_whole
from .ledger import Ledger
from .marking.folder import pick_hand_in
from .pages.feedback import Feedback, Marks, feedback_for, for_return, marks_by_student, write_page
from .pages.report import report_page
from .problems import Problem
from .release import read_source
from .settle import settle

MOST_NAMED = 10


class Results(NamedTuple):
    course: CourseDirectory
    stage: str
    work: Classwork
    standings: dict[str, Standing]
    marks: dict[str, Marks]
    most: float
    outdated: list[str]  # students who were graded with other checks or settings


def read_results(course: CourseDirectory, stage: str) -> Results:
    with open_gradebook(course, needing=stage) as gradebook:
        work = classwork(course, gradebook, stage)
        settle(gradebook, stage, work)
        known = dict(sorted(standings(gradebook, stage).items()))
        scheme = scheme_of(course, stage, read_source(notebook_of(course, "source", stage)))
        checks = checks_digest(scheme, Ledger(gradebook, stage).points)
        stamps = {student: stamp_of(own, checks) for student, own in work.work.items()}
        graded = {student: own.entry.stamp for student, own in known.items() if own.entry and student in stamps}
        stale = [s for s in stamps if s not in known or (s in graded and graded[s].content != stamps[s].content)]
        outdated = [student for student, stamp in graded.items() if stamp.checks != stamps[student].checks]
        if stale or not known:
            cause = (
                f"These hand-ins are new or have changed since grading: {_some(stale)}"
                if known
                else "Nothing is graded yet"
            )
            raise Problem(f"{cause}. Run `nbgrader autograde {stage}` first.")
        return Results(
            course,
            stage,
            work,
            known,
            marks_by_student(gradebook, stage),
            gradebook.find_assignment(stage).max_score,
            outdated,
        )


def _some(students: list[str]) -> str:
    return ", ".join(students[:MOST_NAMED]) + (f" and {len(students) - MOST_NAMED} more" * (len(students) > MOST_NAMED))


def warnings_on(results: Results) -> list[str]:
    everyone = results.standings.items()
    groups = {
        f"the checks or dates have changed since grading, so run `ruba regrade {results.stage}` for": results.outdated,
        "manual marks are still missing, and count as 0, for": [
            s for s, own in everyone if own.unmarked and own.status != "late"
        ],
        f"`ruba report {results.stage}` gives reasons to look at": [
            s for s, own in everyone if own.entry and own.entry.flags
        ],
        "late work scores 0 for": [student for student, own in everyone if own.status == "late"],
    }
    return [f"Warning: {words} {len(students)}: {_some(students)}" for words, students in groups.items() if students]


def _feedback(results: Results) -> Iterator[tuple[str, Feedback]]:
    course, stage = results.course, results.stage
    for student, own in results.standings.items():
        # Notebooks that stock nbgrader ran hold students' own outputs, so `generate_feedback` is left to do those.
        if own.entry and notebook_of(course, "autograded", stage, student).is_file():
            label = results.work.people.label(student)
            yield student, feedback_for(course, stage, student, label, own, results.marks[student], results.most)


def write_feedback(results: Results, archive: Path | None = None) -> dict[str, Path]:
    """Write each student's page and, if asked, a zip for the LMS. Returns where the pages are."""
    pages, returned = {}, dict[str, str]()
    for student, feedback in _feedback(results):
        pages[student] = write_page(results.course, results.stage, student, feedback)
        if (
            archive
            and (work := results.work.work.get(student))
            and not (work.borrowed and work.upload.receipt.lms in ("canvas", "moodle"))
        ):
            returned.update([for_return(student, work.upload.receipt, feedback)])
    if archive:
        write_whole(archive, zipped(returned))
    return pages


def write_answers(results: Results, folder: Path) -> int:
    """Only what each student wrote, since given code would make everyone look alike."""
    written = 0
    for student, work in results.work.work.items():
        try:
            hand_in = pick_hand_in(work.upload.folder, results.stage)[0]
        except Unreadable:
            continue
        answers = [definition.statement for definition in hand_in.answers.values()]
        used = {node.id for s in answers if s.node for node in ast.walk(s.node) if isinstance(node, ast.Name)}
        own = used - stood_in_for(results.stage)
        extras = [s for s in hand_in.statements if isinstance(s.node, ast.FunctionDef) and s.node.name in own]
        if not work.borrowed and results.standings[student].status != "not started":
            write_whole(folder / on_disk(f"{student}.py"), "\n\n\n".join(s.text for s in (*extras, *answers)) + "\n")
            written += 1
    return written


def write_report(results: Results, out: Path) -> None:
    relative = {s: os.path.relpath(page, out.resolve().parent) for s, page in write_feedback(results).items()}
    pages = {student: quote(os.fsencode(Path(path).as_posix())) for student, path in relative.items()}
    write_whole(out, report_page(results.stage, results.work.people, results.standings, pages, results.most))
