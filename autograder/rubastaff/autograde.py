"""Grades a class: finds the hand-ins, skips the unchanged, marks the rest, and says who needs a look."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from logging import Logger
from pathlib import Path
from typing import NamedTuple, TypeVar

from nbformat import NotebookNode
from nbgrader.api import MissingEntry
from nbgrader.coursedir import CourseDirectory
from rubacheck.render import printable
from rubamazzetto.cards import counted

from .classwork import Work, classwork, count_hand_ins
from .course import enter_in_gradebook, folder_of, notebook_of, open_gradebook, scheme_of
from .files import write_whole
from .ledger import Entry, Ledger, Stamp, entries
from .marking.marker import GRADER_FAULT, Marked
from .marking.notebook import nbgrader_of
from .marking.pool import Markers, core_count
from .pages.stored import remove_page
from .problems import Problem
from .release import read_source
from .settle import settle
from .stamps import checks_digest, stamp_of
from .standing import naive_time
from .uploads import SECRET, TIMESTAMP

MOST_NAMED = 20
Item = TypeVar("Item")


class Options(NamedTuple):
    force: bool = False
    create_students: bool = True
    workers: int = 0  # 0 means one for each core
    file_mode: int = 0o444


def _is_selected(course: CourseDirectory, student: str) -> bool:
    """By nbgrader's --student, and its list of excluded students."""
    wanted = student == course.student_id or fnmatchcase(student, course.student_id)
    return wanted and student not in course.student_id_exclude.split(",")


def marked_cells(notebook: NotebookNode) -> dict[str, float | None]:
    """The cells that have a row in the gradebook, with their points."""
    cells = [own for own in map(nbgrader_of, notebook.cells) if any(map(own.get, ("grade", "solution", "task")))]
    return {own["grade_id"]: float(own["points"]) if own.get("grade") or own.get("task") else None for own in cells}


def _keep_gradebook_in_step(course: CourseDirectory, stage: str, source: NotebookNode) -> None:
    with open_gradebook(course) as gradebook:
        try:
            notebook = gradebook.find_notebook(stage, stage)
        except MissingEntry:
            begun = False
        else:
            known = dict.fromkeys(cell.name for cell in notebook.solution_cells)
            known |= {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
            if known == marked_cells(source):
                return
            begun = bool(notebook.submissions)
    if begun:
        cause = f"{notebook_of(course, 'source', stage)} has other cells or points than when grading began"
        raise Problem(f"{cause}. Run `ruba regrade {stage}`, which previews the change and keeps manual marks.")
    enter_in_gradebook(course, stage, source)


def with_progress(items: Iterable[Item], total: int, log: Logger) -> Iterator[Item]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, "Grading", total, console=Console(stderr=True), transient=True)
        return
    for done, item in enumerate(items, 1):
        yield item
        if done * 10 // total > (done - 1) * 10 // total:
            log.info("Graded %d of %d", done, total)


def _write_notebook(course: CourseDirectory, stage: str, student: str, work: Work, marked: Marked, mode: int) -> None:
    path = notebook_of(course, "autograded", stage, student)
    write_whole(path, marked.notebook, mode)
    for name in (TIMESTAMP, SECRET):
        # Never a partner's: whoever holds the secret can fetch the feedback page.
        if work.own and (content := work.own[0].exchange_file(name)) is not None:
            write_whole(path.with_name(name), content, mode)
        else:
            path.with_name(name).unlink(missing_ok=True)
    remove_page(course, stage, student)
    if course.groupshared:
        for parent in path.parents[:3]:
            if parent.stat().st_mode & 0o2770 != 0o2770:
                parent.chmod(parent.stat().st_mode | 0o2770)


def _summarise(stage: str, results: dict[str, Entry], graded: int, log: Logger) -> None:
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in results.values()).most_common())
    log.info("%s: %s (%d unchanged): %s.", stage, counted(len(results), "hand-in"), len(results) - graded, statuses)
    if late := [student for student, entry in results.items() if entry.review["refused"]]:
        log.info("Late and not accepted, so exported as 0: %s", printable(", ".join(late)))
    flagged = [(student, entry) for student, entry in sorted(results.items()) if entry.flags]
    if not flagged:
        log.info("Nobody needs a human look.")
        return
    lines = [f"  {student} ({entry.status}): {entry.flags[0]}" for student, entry in flagged[:MOST_NAMED]]
    more = [f"  ... and {len(flagged) - MOST_NAMED} more: see `nbgrader export`."] if len(flagged) > MOST_NAMED else []
    shown = (printable(re.sub(r"(?<=\S)\s+", " ", line)) for line in (*lines, *more))
    log.warning("%d to look at:\n%s", len(flagged), "\n".join(shown))


def _due(
    course: CourseDirectory, stage: str, work: dict[str, Work], ledger: Ledger, checks: str, force: bool
) -> dict[str, Stamp]:
    """The students who need grading, each with the stamp that their result will get."""
    due = {}
    for student, own in work.items():
        stamp, entry = stamp_of(own, checks), ledger.entries.get(student)
        current = entry and entry.stamp == stamp and entry.status != GRADER_FAULT
        if force or not (current and notebook_of(course, "autograded", stage, student).is_file()):
            due[student] = stamp
    return due


def grade_class(
    course: CourseDirectory, stage: str, options: Options, log: Logger, ready: dict[Path, Marked] | None = None
) -> None:
    """`ready` holds results that are already worked out. The caller holds the course's lock."""
    source = read_source(notebook_of(course, "source", stage))
    scheme = scheme_of(course, stage, source)
    count = min(options.workers or core_count(), count_hand_ins(course, stage))
    # Markers start first, so that they warm up while the gradebook is read.
    with Markers(scheme, count) as markers, open_gradebook(course) as gradebook:
        _keep_gradebook_in_step(course, stage, source)
        everyone = classwork(course, gradebook, stage)
        work = {student: own for student, own in everyone.work.items() if _is_selected(course, student)}
        if not work:
            raise Problem(f"There are no hand-ins. Put each in {folder_of(course, 'submitted', stage, 'STUDENT')}.")
        settle(gradebook, stage, everyone)  # a mark given since the last run is shared before its work is replaced
        ledger = Ledger(gradebook, stage)
        strangers = set() if options.create_students else work.keys() - ledger.students
        work = {student: own for student, own in work.items() if student not in strangers}
        due = _due(course, stage, work, ledger, checks_digest(scheme, ledger.points), options.force)
        owners = defaultdict(list)  # partners may share one upload
        for student in due:
            owners[work[student].upload.folder].append(student)
        log.info("%s", markers.protections())
        marking = ready.items() if ready else with_progress(markers.mark_all(list(owners)), len(owners), log)
        for folder, marked in marking:
            for student in owners[folder]:
                write = partial(_write_notebook, course, stage, student, work[student], marked, options.file_mode)
                ledger.record(student, marked, due[student], naive_time(work[student]), write)
        settle(gradebook, stage, everyone)
        results = {student: entry for student, entry in entries(gradebook, stage).items() if student in work}
    _summarise(stage, results, len(due), log)
    if strangers:
        raise Problem(
            f"Not in the gradebook, so not graded: {', '.join(sorted(strangers))}. See `nbgrader db student add`."
        )
    if any(entry.status == GRADER_FAULT for entry in results.values()):
        raise Problem("The grader itself failed on the hand-ins marked above. They have no score. Run this again.")
