"""Grades a class: finds the hand-ins, skips the unchanged, marks the rest, and says who needs a look."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from logging import Logger
from pathlib import Path
from typing import NamedTuple, TypeVar

from rubaengine.refusal import Refusal
from rubaengine.render import printable
from rubaengine.results import Status
from rubaengine.words import counted

from ..classwork.counting import Work, classwork, count_hand_ins
from ..classwork.standing import naive_time
from ..course.folder import Course
from ..course.model import prove_grader
from ..course.plans import homeworks_of, plan_of
from ..course.source import read_source
from ..files import write_whole
from ..gradebook.cells import keep_in_step
from ..gradebook.connection import open_gradebook
from ..gradebook.results import Entry, Recorder, Stamp, entries
from ..gradebook.review import settle
from ..nbgrader_hooks.release import released
from ..pages.stored import copy_exchange_files, remove_page
from .digests import checks_digest, stamp_of
from .marker import Marked, Scheme
from .pool import Markers, core_count

MOST_NAMED = 20
Item = TypeVar("Item")


class Options(NamedTuple):
    force: bool = False
    create_students: bool = True
    workers: int = 0  # 0 means one for each core
    file_mode: int = 0o444
    selected: Callable[[str], bool] = lambda student: True


def scheme_of(course: Course, homework: str) -> Scheme:
    """A faulty test or check is refused here, before anyone is graded."""
    plan, template = plan_of(course, homework, with_hidden=True), released(course, read_source(course, homework))
    for number, cell in enumerate(template["cells"]):
        cell.setdefault("id", f"cell-{number}")
    outlines = {**homeworks_of(course).outlines, homework: plan.outline}
    return Scheme(plan, course.settings().seed, template | {"nbformat_minor": 5}, outlines)


def with_progress(items: Iterable[Item], total: int, log: Logger, done_to: str = "Graded") -> Iterator[Item]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, done_to, total, console=Console(stderr=True), transient=True)
        return
    for done, item in enumerate(items, 1):
        yield item
        if done * 10 // total > (done - 1) * 10 // total:
            log.info("%s %d of %d", done_to, done, total)


def _write_notebook(course: Course, homework: str, student: str, work: Work, marked: Marked, mode: int) -> None:
    path = course.notebook("autograded", homework, student)
    write_whole(path, marked.notebook, mode)
    copy_exchange_files(work, path.parent, mode)
    remove_page(course, homework, student)
    if course.options["groupshared"]:
        for parent in path.parents[:3]:
            if parent.stat().st_mode & 0o2770 != 0o2770:
                parent.chmod(parent.stat().st_mode | 0o2770)


def _summarise(homework: str, results: dict[str, Entry], graded: int, log: Logger) -> None:
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in results.values()).most_common())
    log.info("%s: %s (%d unchanged): %s.", homework, counted(len(results), "hand-in"), len(results) - graded, statuses)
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
    course: Course, homework: str, work: dict[str, Work], recorder: Recorder, checks: str, force: bool
) -> dict[str, Stamp]:
    """The students who need grading, each with the stamp that their result will get."""
    due = {}
    for student, own in work.items():
        stamp, entry = stamp_of(own, checks), recorder.entries.get(student)
        current = entry and entry.stamp == stamp and entry.status != Status.GRADER_FAULT
        if force or not (current and course.notebook("autograded", homework, student).is_file()):
            due[student] = stamp
    return due


def grade_class(
    course: Course, homework: str, options: Options, log: Logger, ready: dict[Path, Marked] | None = None
) -> None:
    """`ready` holds results that are already worked out. The caller holds the course's lock."""
    count = min(options.workers or core_count(), count_hand_ins(course, homework))
    # Markers start first, so that they warm up while the course is read.
    with Markers(count) as markers, open_gradebook(course) as gradebook:
        source, scheme = read_source(course, homework), scheme_of(course, homework)
        prove_grader(course, homework)
        if not keep_in_step(course, gradebook, source):
            cause = f"{source.label} has other cells or points than when grading began"
            raise Refusal(f"{cause}. Run `ruba regrade {homework}`, which previews the change and keeps manual marks.")
        everyone = classwork(course, gradebook, homework)
        work = {student: own for student, own in everyone.work.items() if options.selected(student)}
        if not work:
            raise Refusal(f"There are no hand-ins. Put each in {course.folder('submitted', homework, 'STUDENT')}.")
        settle(gradebook, homework, everyone)  # a mark given since the last run is shared before its work is replaced
        recorder = Recorder(gradebook, homework)
        strangers = set() if options.create_students else work.keys() - recorder.students
        work = {student: own for student, own in work.items() if student not in strangers}
        due = _due(course, homework, work, recorder, checks_digest(course, homework, recorder.points), options.force)
        owners = defaultdict(list)  # partners may share one upload
        for student in due:
            owners[work[student].upload.folder].append(student)
        log.info("%s", markers.protections(scheme))
        marking = ready.items() if ready else with_progress(markers.mark_all(scheme, list(owners)), len(owners), log)
        for folder, marked in marking:
            for student in owners[folder]:
                write = partial(_write_notebook, course, homework, student, work[student], marked, options.file_mode)
                recorder.record(student, marked, due[student], naive_time(work[student]), write)
        settle(gradebook, homework, everyone)
        results = {student: entry for student, entry in entries(gradebook, homework).items() if student in work}
    _summarise(homework, results, len(due), log)
    if strangers:
        raise Refusal(
            f"Not in the gradebook, so not graded: {', '.join(sorted(strangers))}. See `nbgrader db student add`."
        )
    if any(entry.status == Status.GRADER_FAULT for entry in results.values()):
        raise Refusal("The grader itself failed on the hand-ins marked above. They have no score. Run this again.")
