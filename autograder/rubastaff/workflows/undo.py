"""`ruba collect --undo`. What the last run added is moved aside, and never deleted."""

import shutil
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ..course.files import on_disk
from ..course.folder import Course
from ..lms.placing import Target
from ..policy.deadlines import Deadlines
from ..store.connection import Gradebook, open_gradebook
from ..store.entries import forget
from ..store.feedback_files import remove_page
from ..store.journal import Collection, folder_of, read_runs, write_runs
from ..store.lists import take_back
from ..store.results import read_facts, sync_marks
from ..store.students import people_in
from ..store.uploads import kept_in, uploads_in
from ..store.versions import open_for_changes, place, write_receipt


def _move(folder: Path, aside: Path) -> None:
    aside.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, aside / str(1 + len(list(aside.iterdir()))))


def _undo_in(course: Course, folder: Path, student: str, run: Collection, aside: Path, deadlines: Deadlines) -> int:
    """Returns how many uploads it moved."""
    kept = kept_in(folder)
    added = [upload for upload in kept if upload.receipt.collected == run.when]
    dated = [
        upload for upload in kept if run.undated.get(course.shown(upload.folder), upload.receipt) != upload.receipt
    ]
    if not (added or dated):
        return 0
    open_for_changes(folder)
    for upload in dated:
        write_receipt(upload.folder, run.undated[course.shown(upload.folder)])
    if len(added) == len(kept_in(folder)):
        _move(folder, aside)
        return len(added)
    for upload in added:
        _move(upload.folder, aside)
    place(folder, deadlines.counting(student, uploads_in([folder], deadlines.zones)).upload)
    return len(added)


def _forget_results(course: Course, gradebook: Gradebook, homework: str, students: set[str]) -> None:
    """Of those who now have no hand-in."""
    snapshot = read_facts(course, gradebook, homework)
    gone = (students & snapshot.facts.entries.keys()) - sync_marks(gradebook, snapshot).work.work.keys()
    forget(gradebook, homework, gone)
    for student in gone:
        shutil.rmtree(course.folder("autograded", homework, student), ignore_errors=True)
        remove_page(course, homework, student)


def undo_collect(target: Target) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    (course, homework, checkpoint), assignment = target, target.key
    if not (runs := read_runs(course, assignment)):
        raise Refusal(f"No run of `ruba collect` on {assignment} is left to undo.")
    run = runs[-1]
    aside = folder_of(course, assignment) / f"undone-{run.when[:19].replace(':', '')}"
    with open_gradebook(course) as gradebook:
        people = people_in(gradebook, assignment)
        deadlines, folders = target.deadlines(gradebook, people), target.folders(people)
        moved = sum(
            _undo_in(course, folder, student, run, aside / on_disk(student), deadlines)
            for student, own in folders.items()
            for folder in own
        )
        if not checkpoint:
            _forget_results(course, gradebook, homework, set(folders))
        take_back(gradebook, run.lists)
    write_runs(course, assignment, runs[:-1])
    return [
        f"Undid the collection of {run.source}.",
        *([f"{counted(moved, 'upload')} moved to {course.shown(aside)}"] if moved else []),
        *([] if checkpoint else [f"Next: nbgrader autograde {homework}"]),
    ]
