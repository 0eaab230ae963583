"""Which final grades have left the course."""

import hashlib
from collections.abc import Mapping

from ..course.folder import Course
from ..policy.standing import Class, Standing
from .notes import Returned, read_note, write_note


def stamp_of(own: Standing) -> str:
    """It changes with anything that the student would be told."""
    cells = [(cell, grade.score, grade.comment) for cell, grade in own.grades.items()]
    return hashlib.sha256(repr([own.final, own.entry and own.entry.stamp.content, cells]).encode()).hexdigest()[:16]


def returned(course: Course, now: Class) -> set[str]:
    stamps = read_note(course, now.homework, Returned).stamps
    return {student for student in now.finals if stamps.get(student) == stamp_of(now.standings[student])}


def note_returned(course: Course, now: Class) -> None:
    """All of its final grades."""
    note, stamps = read_note(course, now.homework, Returned), {s: stamp_of(now.standings[s]) for s in now.finals}
    write_note(course, now.homework, note._replace(stamps={**note.stamps, **stamps}))


def note_sending(course: Course, homework: str, scores: Mapping[str, float]) -> None:
    note = read_note(course, homework, Returned)
    more = {student: sorted({*note.sending.get(student, ()), score}) for student, score in scores.items()}
    write_note(course, homework, note._replace(sending={**note.sending, **more}))


def note_sent(course: Course, homework: str, scores: Mapping[str, float]) -> None:
    note = read_note(course, homework, Returned)
    sending = {student: own for student, own in note.sending.items() if student not in scores}
    write_note(course, homework, note._replace(sent={**note.sent, **scores}, sending=sending))
