"""`ruba pull`: what is new in Canvas goes through `ruba collect`."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from logging import Logger
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import MOST_BYTES

from ...course.files import write_whole
from ...course.folder import Course
from ...grader.pool import with_progress
from ...lms.archive import Fetched, Item
from ...lms.canvas import reading
from ...lms.canvas.api import Canvas, Json
from ...lms.canvas.transport import AGAIN
from ...lms.placing import Target
from ...store.connection import open_gradebook
from ...store.journal import folder_of, read_runs
from ...store.notes import Pulled, read_note, write_note
from ...store.students import people_in
from ..collect import collect

LEFT_TO_CANVAS = "Canvas takes points off for lateness itself, so the kit takes none, and the last upload counts."


class Seen(NamedTuple):
    """What Canvas has just said."""

    assignment: Json
    submissions: list[Json]
    lines: list[str]  # of a summary


def _ids(entry: str) -> tuple[str, ...]:
    """The student's and the file's. The rest of an entry's name changes with their name and their due date."""
    return found.groups() if (found := re.search(r"_(\d+)_(\d+)_", entry)) else ()


def _new(course: Course, homework: str, attachments: Sequence[reading.Attachment]) -> list[reading.Attachment]:
    """A file that was too large to collect is not new either."""
    with open_gradebook(course) as gradebook:
        receipts = Target(course, homework).receipts(people_in(gradebook, homework)).values()
    known = {(_ids(entry), own.local_time) for own in receipts for entry in own.entries}
    missed = {_ids(e) for run in read_runs(course, homework) for each in run.missed for e in each.receipt.entries}
    return [
        each for each in attachments if (_ids(each.entry), each.time) not in known and _ids(each.entry) not in missed
    ]


def _fetched(canvas: Canvas, attachments: Sequence[reading.Attachment], folder: Path, log: Logger) -> list[Item]:
    """Each file is kept as it comes, so that an interrupted run goes on where it stopped."""
    wanted = {each.id: each for each in attachments if each.size <= MOST_BYTES and not (folder / str(each.id)).exists()}
    for each in with_progress(wanted.values(), len(wanted), log, "Fetched") if wanted else ():
        if len(content := canvas.download(each.url)) != each.size:
            raise Refusal(f"{each.entry} came with {len(content):,} bytes, and not {each.size:,}. {AGAIN}")
        write_whole(folder / str(each.id), content)
    return [Item(each.entry, each.size, False, (folder / str(each.id)).read_bytes, each.time) for each in attachments]


def _kept(path: Path, text: str) -> Path | None:
    if text:
        write_whole(path, text)
    return path if text else None


def pull(course: Course, homework: str, canvas: Canvas, log: Logger, number: int = 0, anyway: bool = False) -> Seen:
    """`number` is the assignment's in Canvas, if its title does not tell. The caller holds the course's lock."""
    before, folder = read_note(course, homework, Pulled), folder_of(course, homework) / "pulling"
    assignment = reading.assignment_for(canvas, homework, number or before.assignment)
    submissions = reading.submissions_of(canvas, assignment, "submission_history", "submission_comments")
    if not submissions:
        raise Refusal(f"{assignment['name']} has no students in Canvas. Is it published, and assigned to them?")
    roster = reading.roster_text(canvas, submissions)
    pairs = reading.pairs_text(submissions) if course.settings().homeworks[homework].pairs else ""
    now = Pulled(
        assignment["id"],
        {str(each["user_id"]): reading.due_date(assignment, each) for each in submissions},
        [str(each["user_id"]) for each in submissions if each.get("excused")],
        reading.takes_late_points(canvas, submissions),
        hashlib.sha256(f"{roster}{pairs}".encode()).hexdigest(),
    )
    new = _new(course, homework, [file for each in submissions for file in reading.attachments_of(each)])
    items, lines = _fetched(canvas, new, folder, log), [f"Nothing new in Canvas for {assignment['name']}."]
    write_note(course, homework, now._replace(lists=before.lists))  # collecting goes by these due dates
    if items or now.lists != before.lists:
        download = Fetched(f"{assignment['name']} in Canvas", items) if items else None
        lists = _kept(folder / "roster.csv", roster), _kept(folder / "groups.csv", pairs)
        try:
            lines = collect(course, homework, download, *lists, anyway=anyway or bool(before.lists))
        except Refusal:
            write_note(course, homework, before)  # it may be the wrong assignment
            raise
    write_note(course, homework, now)
    shutil.rmtree(folder, ignore_errors=True)
    return Seen(assignment, submissions, [*lines, *([LEFT_TO_CANVAS] if now.takes_late else [])])
