"""`ruba regrade`: a change of checks after grading has begun, previewed before anything is written."""

from collections.abc import Callable, Iterator, Mapping
from logging import Logger
from math import isclose
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Status
from rubaengine.core.words import counted, printable

from ..authoring.self_test import prove_grader
from ..course.folder import Course
from ..course.source import read_source
from ..grader.hand_in import Graded
from ..grader.pool import Graders, core_count, with_progress
from ..grader.scheme import scheme_of
from ..policy.facts import Stamp
from ..policy.standing import Class, Facts, Grade, Standing, class_from
from ..store.cells import cells_leaving, enter, marked_cells, require, reshape
from ..store.connection import back_up, open_gradebook
from ..store.results import read_facts, sync_marks
from .autograde import Options, grade_class


def regraded(facts: Facts, ready: Mapping[Path, Graded], points: Mapping[str, float | None]) -> Facts:
    """As they will be once these results are recorded."""
    entries = dict(facts.entries)
    for student, work in class_from(facts).work.work.items():
        folder = work.upload.folder
        entries[student] = ready[folder].entry(Stamp(facts.contents[folder], facts.checks), work.borrowed)
    return facts._replace(entries=entries, points=points)


def affected(before: Class, after: Class) -> list[str]:
    """Those whose score changes, or its share of the total, which is what an LMS's column gets."""

    def differs(old: float | None, new: float | None) -> bool:
        if old is None or new is None:
            return old != new
        return old != new or not isclose(old * after.most, new * before.most)

    return [s for s, own in after.standings.items() if differs(before.standings[s].so_far, own.so_far)]


def _why(cell: str, grade: Grade | None, graded: Graded | None) -> str:
    if grade is None:
        return "is gone"
    if grade.mark and grade.manual is not None:
        return f"keeps its mark of {grade.mark.points:g} out of {grade.mark.out_of:g}"
    results = graded.results.get(cell, ()) if graded else ()
    if failure := next((result.failure for result in results if result.failure), None):
        return f"fails: {failure.summary}"
    return "passes" if grade.automatic else "is not marked"


def _cell_changes(old: Standing, new: Standing, graded: Graded | None) -> Iterator[str]:
    for cell in dict.fromkeys([*new.grades, *old.grades]):
        was, now = (own.grades[cell].score if cell in own.grades else 0.0 for own in (old, new))
        if was != now or (cell not in old.grades and new.grades[cell].most):
            name = cell if cell in old.grades else f"{cell} (new)"
            yield f"    {name} {was:g} -> {now:g}, {_why(cell, new.grades.get(cell), graded)}"


def _preview(before: Class, after: Class, ready: Mapping[Path, Graded]) -> Iterator[str]:
    students = affected(before, after)
    for student in students:
        old, new, work = before.standings[student], after.standings[student], after.work.work.get(student)
        if old.so_far is None or new.so_far is None:
            yield f"{student}: not graded before, and would have {new.so_far or 0:g} of {after.most:g}"
            continue
        change = round(new.so_far - old.so_far, 6)
        yield f"{student}: {change:+g}, from {old.so_far:g} of {before.most:g} to {new.so_far:g} of {after.most:g}"
        yield from _cell_changes(old, new, ready[work.upload.folder] if work else None)
    yield (
        f"{counted(len(students), 'student')} of {len(after.standings)} would be affected. "
        f"The total was {before.most:g} points and would be {after.most:g}."
    )


def regrade(course: Course, homework: str, agreed: Callable[[], bool], log: Logger) -> None:
    """The caller holds the course's lock."""
    prove_grader(course, homework)
    source, scheme = read_source(course, homework), scheme_of(course, homework)
    with open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        cells_leaving(gradebook, source)
        facts = read_facts(course, gradebook, homework).facts
    before = class_from(facts)
    folders = list(dict.fromkeys(own.upload.folder for own in before.work.work.values()))
    with Graders(core_count()) as graders:
        ready = dict(with_progress(graders.grade_all(scheme, folders), len(folders), log))
    if faults := [graded.report.flags[0] for graded in ready.values() if graded.report.status == Status.GRADER_FAULT]:
        raise Refusal(f"Nothing was changed. {faults[0]}")
    for line in _preview(before, class_from(regraded(facts, ready, marked_cells(source))), ready):
        log.info("%s", printable(line))
    if not agreed():
        log.info("Nothing was changed. Add --yes to go ahead.")
        return
    log.info("The gradebook is backed up as %s", back_up(course))
    with open_gradebook(course) as gradebook:
        sync_marks(gradebook, read_facts(course, gradebook, homework))  # what was typed is out of today's points
        reshape(gradebook, source)
        enter(course, gradebook, source)
    if ready:
        grade_class(course, homework, Options(force=True), log, ready)
