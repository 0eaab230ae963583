"""Grades a class: finds the hand-ins, skips the unchanged, marks the rest, and says who needs a look."""

import glob
import hashlib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from fnmatch import fnmatchcase
from functools import partial
from logging import Logger
from pathlib import Path
from typing import NamedTuple, TypeVar

from nbformat import NotebookNode
from nbgrader.api import MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from rubacheck.render import printable
from rubamazzetto.cards import counted

from .course import enter_in_gradebook, folder_of, notebook_of, open_gradebook, scheme_of
from .files import write_whole
from .ledger import Entry, Ledger, Stamp
from .marking.folder import content_digest
from .marking.marker import GRADER_FAULT, Marked, Scheme
from .marking.notebook import nbgrader_of
from .marking.pool import Markers, core_count
from .problems import Problem
from .release import read_source
from .workers.launch import KIT_FOLDERS

MOST_NAMED = 20
Item = TypeVar("Item")


class Options(NamedTuple):
    force: bool = False
    create_students: bool = True
    workers: int = 0  # 0 means one for each core
    file_mode: int = 0o444


def hand_in_folders(course: CourseDirectory, stage: str) -> dict[str, Path]:
    """By student, as nbgrader's --student and its list of excluded students select them."""
    marker = "\ue000"  # a character that no course folder has in its name
    before, after = str(folder_of(course, "submitted", stage, marker)).split(marker)
    found = {}
    for path in sorted(glob.glob(glob.escape(before) + "*" + glob.escape(after))):
        # Whatever the locale, names on disk are UTF-8.
        student = os.fsencode(path[len(before) : len(path) - len(after)]).decode("utf-8", "replace")
        wanted = student == course.student_id or fnmatchcase(student, course.student_id)
        if wanted and os.path.isdir(path) and student not in course.student_id_exclude.split(","):
            found[student] = Path(path)
    return found


def on_disk(student: str) -> str:
    return os.fsdecode(student.encode())


def timestamp_in(folder: Path) -> datetime | None:
    """In UTC, from the file that nbgrader's exchange leaves."""
    try:
        stamp: datetime | None = parse_utc((folder / "timestamp.txt").read_text(encoding="utf-8-sig")[:100].strip())
    except (OSError, ValueError, OverflowError):
        return None
    return stamp


def checks_digest(scheme: Scheme, points: dict[str, float]) -> str:
    """Changes whenever a score might: with the kit's code, the notebook, the seed or the points."""
    digest = hashlib.sha256(json.dumps([scheme, points], sort_keys=True).encode())
    for folder in (*KIT_FOLDERS, Path(__file__).parent):
        for path in sorted([*folder.rglob("*.py"), *folder.glob("*.json")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()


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


def _write_notebook(course: CourseDirectory, stage: str, student: str, folder: Path, marked: Marked, mode: int) -> None:
    path = notebook_of(course, "autograded", stage, on_disk(student))
    write_whole(path, marked.notebook, mode)
    # nbgrader's feedback and exchange look for these beside the notebook.
    for name in ("timestamp.txt", "submission_secret.txt"):
        if (folder / name).is_file() and not (folder / name).is_symlink() and timestamp_in(folder):
            write_whole(path.with_name(name), (folder / name).read_bytes(), mode)
    if course.groupshared:
        for parent in path.parents[:3]:
            if parent.stat().st_mode & 0o2770 != 0o2770:
                parent.chmod(parent.stat().st_mode | 0o2770)


def _summarise(stage: str, results: dict[str, Entry], graded: int, log: Logger) -> None:
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in results.values()).most_common())
    log.info("%s: %s (%d unchanged): %s.", stage, counted(len(results), "hand-in"), len(results) - graded, statuses)
    flagged = [(student, entry) for student, entry in sorted(results.items()) if entry.details["flags"]]
    if not flagged:
        log.info("Nobody needs a human look.")
        return
    lines = [f"  {student} ({entry.status}): {entry.details['flags'][0]}" for student, entry in flagged[:MOST_NAMED]]
    more = [f"  ... and {len(flagged) - MOST_NAMED} more: see `nbgrader export`."] if len(flagged) > MOST_NAMED else []
    shown = (printable(re.sub(r"(?<=\S)\s+", " ", line)) for line in (*lines, *more))
    log.warning("%d to look at:\n%s", len(flagged), "\n".join(shown))


def grade_class(course: CourseDirectory, stage: str, options: Options, log: Logger) -> None:
    """The caller holds the course's lock."""
    folders = hand_in_folders(course, stage)
    if not folders:
        raise Problem(f"There are no hand-ins. Put each in {folder_of(course, 'submitted', stage, 'STUDENT')}.")
    source = read_source(notebook_of(course, "source", stage))
    scheme = scheme_of(course, stage, source)
    # Markers start first, so that they warm up while the gradebook is read.
    with Markers(scheme, min(options.workers or core_count(), len(folders))) as markers:
        _keep_gradebook_in_step(course, stage, source)
        with open_gradebook(course) as gradebook:
            ledger = Ledger(gradebook, stage)
            strangers = set() if options.create_students else folders.keys() - ledger.students
            checks = checks_digest(scheme, ledger.points)
            due: dict[Path, tuple[str, Stamp]] = {}
            for student, folder in folders.items():
                stamp = Stamp(
                    content_digest(folder), hashlib.sha256(f"{checks} {timestamp_in(folder)}".encode()).hexdigest()
                )
                entry = ledger.entries.get(student)
                current = entry and entry.stamp == stamp and entry.status != GRADER_FAULT
                exists = notebook_of(course, "autograded", stage, on_disk(student)).is_file()
                if student not in strangers and (options.force or not (current and exists)):
                    due[folder] = student, stamp
            log.info("%s", markers.protections())
            for folder, marked in with_progress(markers.mark_all(list(due)), len(due), log):
                student, stamp = due[folder]
                write = partial(_write_notebook, course, stage, student, folder, marked, options.file_mode)
                ledger.record(student, marked, stamp, timestamp_in(folder), write)
    results = {student: entry for student, entry in ledger.entries.items() if student in folders}
    _summarise(stage, results, len(due), log)
    if strangers:
        raise Problem(
            f"Not in the gradebook, so not graded: {', '.join(sorted(strangers))}. See `nbgrader db student add`."
        )
    if any(entry.status == GRADER_FAULT for entry in results.values()):
        raise Problem("The grader itself failed on the hand-ins marked above. They have no score. Run this again.")
