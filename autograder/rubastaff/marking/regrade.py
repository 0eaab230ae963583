"""`ruba regrade`: a change of checks after grading has begun, previewed before anything is written."""

from collections.abc import Callable
from logging import Logger
from typing import Any

from rubaengine.refusal import Refusal
from rubaengine.render import printable
from rubaengine.results import Status
from rubaengine.words import counted

from ..classwork.counting import classwork
from ..course.folder import Course
from ..course.model import prove_grader
from ..course.source import read_source
from ..gradebook.cells import cells_leaving, enter, marked_cells, most_points, require, reshape
from ..gradebook.connection import back_up, open_gradebook
from ..gradebook.scores import grades_by_student
from .marker import Marked
from .pool import Markers, core_count
from .whole_class import Options, grade_class, scheme_of, with_progress


def _changes(old: dict[str, Any], marked: Marked, points: dict[str, float | None]) -> list[tuple[float, str]]:
    """By how much each cell's score would change, and why. A manual mark overrides, so it never changes."""
    changes = []
    for name in dict.fromkeys([*marked.results, *(name for name in old if name not in points)]):
        if name in old and old[name].manual_score is not None:
            continue
        before, now = (
            (old[name].auto_score or 0) if name in old else 0,
            (points.get(name) or 0) * bool(marked.earned.get(name)),
        )
        failure = next((result.failure for result in marked.results.get(name, ()) if result.failure), None)
        why = "is gone" if name not in points else f"fails: {failure.summary}" if failure else "passes"
        if now != before or (name not in old and failure):
            changes.append((now - before, f"{name}{'' if name in old else ' (new)'} {before:g} -> {now:g}, {why}"))
    return changes


def regrade(course: Course, homework: str, agreed: Callable[[], bool], log: Logger) -> None:
    """The caller holds the course's lock."""
    prove_grader(course, homework)
    source = read_source(course, homework)
    scheme, points = scheme_of(course, homework), marked_cells(source)
    with open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        cells_leaving(gradebook, source)
        work, old = classwork(course, gradebook, homework).work, grades_by_student(gradebook, homework)
        most = most_points(gradebook, homework)
    folders = list(dict.fromkeys(own.upload.folder for own in work.values()))
    with Markers(core_count()) as markers:
        ready = dict(with_progress(markers.mark_all(scheme, folders), len(folders), log))
    if faults := [marked.report.flags[0] for marked in ready.values() if marked.report.status == Status.GRADER_FAULT]:
        raise Refusal(f"Nothing was changed. {faults[0]}")
    changed = 0
    for student in sorted(work.keys() & old.keys()):
        if changes := _changes(old[student], ready[work[student].upload.folder], points):
            changed += 1
            log.info(
                "%s: %+g%s\n%s",
                student,
                sum(by for by, _ in changes),
                ", before the late penalty" if work[student].late.share else "",
                "\n".join(f"    {printable(why)}" for _, why in changes),
            )
    total = sum(filter(None, points.values()))
    log.info(
        "%s of %d would be affected. The total was %g points and would be %g.",
        counted(changed, "student"),
        len(old),
        most,
        total,
    )
    if not agreed():
        log.info("Nothing was changed. Add --yes to go ahead.")
        return
    log.info("The gradebook is backed up as %s", back_up(course))
    with open_gradebook(course) as gradebook:
        reshape(gradebook, source)
        enter(course, gradebook, source)
    if work:
        grade_class(course, homework, Options(force=True), log, ready)
