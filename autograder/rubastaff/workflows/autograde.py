"""Grades a class: finds the hand-ins, skips the unchanged, grades the rest, and says who needs a look."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from logging import Logger
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Status
from rubaengine.core.words import counted, printable

from ..authoring.self_test import prove_grader
from ..course.folder import Course
from ..course.source import read_source
from ..grader.hand_in import Graded
from ..grader.pool import Graders, core_count, with_progress
from ..grader.scheme import scheme_of
from ..policy.deadlines import Work
from ..policy.facts import Stamp
from ..policy.settings import SETTINGS_FILE
from ..policy.standing import Class
from ..policy.waiting import held_back, remedy, some
from ..store.autograded import notebooks_for, write_autograded
from ..store.cells import keep_in_step, reshaped_too_late
from ..store.connection import open_gradebook
from ..store.entries import Recorder
from ..store.feedback_files import copy_exchange_files, remove_page
from ..store.folders import count_hand_ins
from ..store.results import read_facts, sync_marks

MOST_NAMED = 20
GROUP_SECONDS = 0.3
UNCONFINED = "nbgrader's own executor runs {}, unconfined: students' code can read and change all that you can."


class Options(NamedTuple):
    force: bool = False
    create_students: bool = True
    workers: int = 0  # 0 means one for each core
    file_mode: int = 0o444
    selected: Callable[[str], bool] = lambda student: True
    summarise: bool = True


def _write_notebook(course: Course, homework: str, student: str, work: Work, graded: Graded, mode: int) -> None:
    path = course.notebook("autograded", homework, student)
    write_autograded(course, homework, student, graded.notebook, mode)
    copy_exchange_files(work, path.parent, mode)
    remove_page(course, homework, student)
    if course.options["groupshared"]:
        for parent in path.parents[:3]:
            if parent.stat().st_mode & 0o2770 != 0o2770:
                parent.chmod(parent.stat().st_mode | 0o2770)


def _in_groups(results: Iterable[tuple[Path, Graded]]) -> Iterator[list[tuple[Path, Graded]]]:
    """A transaction waits for the disk, so results that come in quick succession share one."""
    group, due = [], 0.0
    for result in results:
        group.append(result)
        if time.monotonic() > due:
            yield group
            group, due = [], time.monotonic() + GROUP_SECONDS
    yield group


def _summarise(now: Class, graded: int, log: Logger) -> None:
    homework, standings = now.homework, now.standings
    counts = Counter(own.entry.status for own in standings.values() if own.entry)
    statuses = ", ".join(f"{n} {status}" for status, n in counts.most_common())
    unchanged = len(standings) - graded
    log.info("%s: %s (%d unchanged): %s.", homework, counted(len(standings), "hand-in"), unchanged, statuses)
    if late := [student for student, own in standings.items() if own.status == Status.LATE]:
        log.info("Late and not accepted, so exported as 0: %s", printable(", ".join(late)))
    for hold, students in held_back(now).items():
        log.info("%s For %d: %s", remedy(hold, homework), len(students), printable(some(students)))
    flagged = [(student, own) for student, own in standings.items() if own.flags]
    if not flagged:
        log.info("No hand-in is flagged.")
        return
    lines = [f"  {student} ({own.status}): {own.flags[0]}" for student, own in flagged[:MOST_NAMED]]
    more = [f"  ... and {len(flagged) - MOST_NAMED} more: see `nbgrader export`."] if len(flagged) > MOST_NAMED else []
    shown = (printable(re.sub(r"(?<=\S)\s+", " ", line)) for line in (*lines, *more))
    log.warning("%d to look at:\n%s", len(flagged), "\n".join(shown))


def is_up_to_date(course: Course, now: Class, student: str) -> bool:
    own = now.standings[student]
    if own.entry is None or own.waiting or own.outdated or own.entry.status == Status.GRADER_FAULT:
        return False
    is_whose_it_was = own.entry.borrowed == now.work.work[student].borrowed
    return is_whose_it_was and bool(notebooks_for(course, now.homework, student))


def grade_class(
    course: Course, homework: str, options: Options, log: Logger, ready: dict[Path, Graded] | None = None
) -> None:
    """`ready` holds results that are already worked out. The caller holds the course's lock."""
    count = min(options.workers or core_count(), count_hand_ins(course, homework))
    # The processes start first, so that they warm up while the course is read.
    with Graders(count) as graders, open_gradebook(course) as gradebook:
        source, scheme = read_source(course, homework), scheme_of(course, homework)
        protections = graders.protections(scheme) if count else ""
        prove_grader(course, homework)
        if not keep_in_step(course, gradebook, source):
            raise reshaped_too_late(source)
        snapshot = read_facts(course, gradebook, homework)
        facts, before = snapshot.facts, sync_marks(gradebook, snapshot)
        work = {student: own for student, own in before.work.work.items() if options.selected(student)}
        if not work:
            raise Refusal(f"There are no hand-ins. Put each in {course.folder('submitted', homework, 'STUDENT')}.")
        recorder = Recorder(gradebook, homework)
        strangers = set() if options.create_students else work.keys() - recorder.students
        work = {student: own for student, own in work.items() if student not in strangers}
        due = [student for student in work if options.force or not is_up_to_date(course, before, student)]
        owners = defaultdict(list)  # partners may share one upload
        for student in due:
            owners[work[student].upload.folder].append(student)
        log.info("%s", protections if scheme.setup.is_confined else UNCONFINED.format(homework))
        if scheme.setup.is_confined and scheme.setup.allowed:
            log.info("%s allows %s: %s.", SETTINGS_FILE, homework, ", ".join(scheme.setup.allowed))
        grading = ready.items() if ready else with_progress(graders.grade_all(scheme, list(owners)), len(owners), log)
        for group in _in_groups(grading):
            with recorder.transaction() as db:
                for folder, graded in group:
                    for student in owners[folder]:
                        entry = graded.entry(Stamp(facts.contents[folder], facts.checks), work[student].borrowed)
                        recorder.record(db, student, entry, before.standings[student].timestamp)
                        _write_notebook(course, homework, student, work[student], graded, options.file_mode)
        now = sync_marks(gradebook, read_facts(course, gradebook, homework)) if due else before
    now = now.of(work)
    if options.summarise:
        _summarise(now, len(due), log)
    if strangers:
        raise Refusal(
            f"Not in the gradebook, so not graded: {', '.join(sorted(strangers))}. See `nbgrader db student add`."
        )
    if any(own.entry and own.entry.status == Status.GRADER_FAULT for own in now.standings.values()):
        raise Refusal("The grader itself failed on some hand-ins. They have no score. Run this again.")
