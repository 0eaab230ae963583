"""Runs a homework's checks on a checkpoint."""

from collections import Counter
from logging import Logger

from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Status
from rubaengine.core.words import counted

from ..authoring.digests import checks_digest
from ..course.folder import Course
from ..grader.choosing import content_digest
from ..grader.pool import Graders, core_count, with_progress
from ..grader.scheme import scheme_of
from ..policy.people import People
from ..policy.waiting import some
from ..store.checkpoints import Attempt, Checkpoint, checkpoints_of
from ..store.uploads import uploads_in


def check(course: Course, checkpoint: Checkpoint, log: Logger) -> list[str]:
    """What is unchanged is skipped. Returns the lines of a summary."""
    homework, old = checkpoint.homework, checkpoint.attempts()
    uploads = {student: uploads_in(own, ()) for student, own in checkpoint.folders(People([])).items()}
    folders = {student: own[-1].folder for student, own in uploads.items() if own}
    if not folders and old:  # its only download was undone
        checkpoint.store({}, checkpoint.place())
        return []
    if not folders:
        raise Refusal(f"The checkpoint {checkpoint.name} of {homework} holds no work. Give a download.")
    checks = checks_digest(course, homework, {})
    stamps = {student: content_digest(folder) + checks for student, folder in folders.items()}
    attempts = {student: own for student, own in old.items() if own.stamp == stamps.get(student)}
    due = {folder: student for student, folder in folders.items() if student not in attempts}
    with Graders(min(core_count(), len(due))) as graders:
        for folder, graded in with_progress(
            graders.grade_all(scheme_of(course, homework), list(due)), len(due), log, "Checked"
        ):
            report, student = graded.report, due[folder]
            stamp = stamps[student] if report.status != Status.GRADER_FAULT else ""
            attempts[student] = Attempt(report.status, report.score, report.max_score, report.first_failures(), stamp)
    checkpoint.store(attempts, checkpoint.place() or 1 + max(map(Checkpoint.place, checkpoints_of(course, homework))))
    passes = Counter(name for own in attempts.values() for name in own.passed)
    names = dict.fromkeys(name for own in attempts.values() for name in own.failures)
    unread = [f"{student} ({own.status})" for student, own in sorted(attempts.items()) if not own.status.was_read]
    return [
        f"{checkpoint.name}: {counted(len(attempts), 'upload')} checked. No grade was touched.",
        "Passing: " + ", ".join(f"{name} {passes[name]}" for name in names),
        *([f"Could not be checked: {some(unread)}"] if unread else []),
        "Next: ruba report",
    ]
