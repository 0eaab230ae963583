"""Where each student stands: one pure function of the stored facts.

Every export, page, preview and list shows this, and works nothing out for itself.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.results import Status

from .deadlines import Classwork, Deadlines, Work, counted_work
from .facts import Entry, Mark, MarkKind
from .lateness import Lateness
from .marks import Marks, Subject, comment_in, open_questions, score_in, subject_of, typed_in
from .pairs import pair_up
from .people import Participant, People
from .uploads import NOWHERE, Receipt, Upload, oldest_first


class Facts(NamedTuple):
    homework: str
    people: People
    deadlines: Deadlines
    uploads: Mapping[str, Sequence[Upload]]  # by student, oldest first
    contents: Mapping[Path, str]  # a digest of each upload's folder
    entries: Mapping[str, Entry]  # by student
    marks: Sequence[Mark]
    points: Mapping[str, float | None]  # by cell; None for one that takes only a comment
    checks: str  # the digest that a result made now would have
    missed: Mapping[str, Sequence[Upload]] = {}  # by student: entries of a download that could not be collected


class Hold(StrEnum):
    """What keeps a grade from being final."""

    NOT_GRADED = "not graded"
    GRADER_FAULT = "grader fault"
    OLD_CHECKS = "checks changed"
    NO_UPLOAD = "upload missing"
    NOT_COLLECTED = "upload not collected"
    UNREADABLE = "last upload unreadable"
    UNKNOWN_TIME = "time not known"
    UNMARKED = "not marked"
    OLD_MARK = "marked before resubmission"
    OVER_MAXIMUM = "mark out of range"


class Grade(NamedTuple):
    """Of one cell."""

    most: float | None
    is_test: bool
    automatic: float | None = None
    mark: Mark | None = None  # which goes before the automatic points
    is_earlier: bool = False  # was that mark given to an earlier upload?
    set_aside: Mark | None = None  # an override of an answer that has since changed
    extra: float | None = None
    comment: str = ""

    @property
    def manual(self) -> float | None:
        return self.mark.scaled_to(self.most or 0.0) if self.mark else None

    @property
    def is_given(self) -> bool:
        return self.manual is not None or self.automatic is not None

    @property
    def score(self) -> float:
        points = self.automatic if self.manual is None else self.manual
        return 0.0 if points is None else points + (self.extra or 0.0)

    @property
    def hold(self) -> Hold | None:
        if not self.most:
            return None
        if not self.is_given:
            return Hold.GRADER_FAULT if self.is_test else Hold.UNMARKED
        if self.is_earlier:
            return Hold.OLD_MARK
        return None if 0 <= (self.manual or 0) <= self.most else Hold.OVER_MAXIMUM


class Standing(NamedTuple):
    grades: Mapping[str, Grade] = {}  # by cell
    late: Lateness = Lateness()
    entry: Entry | None = None
    pending: tuple[Hold, ...] = ()  # what holds it back, apart from its cells
    time: datetime | None = None
    partner: str | None = None  # with whom they share one piece of work, and so its marks
    questions: Sequence[Mark] = ()  # those that are open
    reasons: Mapping[str, str] = {}  # to look at it, for the instructor; each under a key that is not its wording
    notes: Sequence[str] = ()  # for the student too

    @property
    def holds(self) -> list[Hold]:
        """Work that scores nothing for being late needs no marks."""
        by_cell = () if self.waiting or self.late.share == 1 else (grade.hold for grade in self.grades.values())
        found = {*self.pending, *by_cell}
        return [hold for hold in Hold if hold in found]

    @property
    def flags(self) -> list[str]:
        return list(dict.fromkeys(self.reasons.values()))

    @property
    def waiting(self) -> bool:
        return Hold.NOT_GRADED in self.pending

    @property
    def outdated(self) -> bool:
        return Hold.OLD_CHECKS in self.pending

    @property
    def needs_marking(self) -> bool:
        return not {Hold.UNMARKED, Hold.OLD_MARK, Hold.OVER_MAXIMUM}.isdisjoint(self.holds)

    @property
    def status(self) -> Status:
        if self.waiting or self.entry is None:
            return Status.NOT_GRADED
        return Status.LATE if self.late.refused else self.entry.status

    @property
    def most(self) -> float:
        return sum(grade.most or 0.0 for grade in self.grades.values())

    @property
    def raw_score(self) -> float:
        return round(sum((grade.score for grade in self.grades.values()), 0.0), 6)

    @property
    def penalty(self) -> float:
        return round(self.late.share * self.raw_score, 6)

    @property
    def so_far(self) -> float | None:
        """For staff to look at. Only `final` may leave the course."""
        if self.waiting or Hold.GRADER_FAULT in self.holds:
            return None
        return max(0.0, round(self.raw_score - self.penalty, 6))

    @property
    def final(self) -> float | None:
        return None if self.holds else self.so_far

    @property
    def automatic(self) -> "Standing":
        """As if no cell were marked by hand."""
        return self._replace(grades={cell: grade for cell, grade in self.grades.items() if grade.is_test})

    @property
    def timestamp(self) -> datetime | None:
        """In UTC, without a zone, as nbgrader keeps it."""
        return self.time and self.time.astimezone(UTC).replace(tzinfo=None)


class Class(NamedTuple):
    """One homework, as it stands now."""

    homework: str
    work: Classwork
    standings: dict[str, Standing]  # of all who have a hand-in
    most: float
    is_automatic_only: bool = False

    @property
    def finals(self) -> dict[str, float]:
        return {student: final for student, own in self.standings.items() if (final := own.final) is not None}

    def out_of(self, possible: float) -> dict[str, float]:
        """The final grades, for an LMS's column. One worth just the automatic points takes those as they are."""
        finals = self.finals
        part = max((self.standings[student].most for student in finals), default=None)
        return {
            s: score * possible / ((possible if possible == part else self.most) or 1) for s, score in finals.items()
        }

    def of(self, students: Iterable[str]) -> "Class":
        return self._replace(standings={s: self.standings[s] for s in students if s in self.standings})

    @property
    def automatic(self) -> "Class":
        standings = {student: own.automatic for student, own in self.standings.items()}
        return self._replace(standings=standings, is_automatic_only=True)


def plain_grades(entry: Entry, points: Mapping[str, float | None]) -> dict[str, Grade]:
    """Before any mark."""
    grades = {}
    for cell, most in points.items():
        earned = entry.earned.get(cell)
        automatic = None if earned is None or most is None else round(float(most * earned), 9)
        grades[cell] = Grade(most, cell in entry.basis, automatic)
    return grades


def _with_marks(grade: Grade, marks: Sequence[Mark], subject: Subject) -> Grade:
    if not marks:
        return grade
    mark, extra = score_in(marks, subject), typed_in(marks, subject, MarkKind.EXTRA)
    grade = grade._replace(extra=extra.points if extra else None, comment=comment_in(marks, subject))
    if mark is None or subject.is_that_of(mark):
        return grade._replace(mark=mark)
    # An override judged one answer. It is set aside with that answer, and comes back with it.
    return grade._replace(set_aside=mark) if grade.is_test else grade._replace(mark=mark, is_earlier=True)


def with_worksheet(facts: Facts, participants: Mapping[str, Participant]) -> Facts:
    """Moodle's worksheet may know of a later upload than any that was collected."""
    missed = dict(facts.missed)
    for student, own in participants.items():
        times = [
            upload.receipt.local_time for upload in facts.uploads.get(student, ()) if upload.receipt.lms == "moodle"
        ]
        if times and all(times) and own.local_time > max(times):
            receipt = Receipt("moodle", late=own.late, local_time=own.local_time, sequence=len(times) + 1)
            missed[student] = [*missed.get(student, ()), Upload(NOWHERE, receipt)]
    return facts._replace(missed=missed)


def _would_count(facts: Facts, student: str, missed: Upload) -> bool:
    uploads = oldest_first([*facts.uploads.get(student, ()), missed], facts.deadlines.zones)
    return facts.deadlines.counting(student, uploads).upload == missed


def _pending(facts: Facts, student: str, work: Work | None, entry: Entry | None) -> Iterator[Hold]:
    if any(_would_count(facts, student, missed) for missed in facts.missed.get(student, ())):
        yield Hold.NOT_COLLECTED
    if entry is None or (work and facts.contents[work.upload.folder] != entry.stamp.content):
        yield Hold.NOT_GRADED
    elif entry.stamp.checks != facts.checks:
        yield Hold.OLD_CHECKS
    if work is None:
        yield Hold.NO_UPLOAD
    elif work.late.is_unknown:
        yield Hold.UNKNOWN_TIME


def _reasons(own: Standing, entry: Entry, uploads: Sequence[Upload]) -> Iterator[tuple[str, str]]:
    yield from ((f"upload {entry.stamp.content} {number}", flag) for number, flag in enumerate(entry.flags))
    if own.late.is_unknown:
        yield "time", own.late.note
    if len(homes := sorted({upload.home.parent.name for upload in uploads})) > 1:
        both = " and ".join(homes)
        yield "folders", f"Their work is in the folders of both {both}. What seems to be the last was graded."
    for cell, grade in own.grades.items():
        if mark := grade.set_aside:
            told = f"The override of {cell} ({mark.points:g}) was given to an earlier answer, and no longer counts."
            yield f"override {cell}", told
    for mark in own.questions:
        yield f"question {mark.item} {mark.question}", f"{mark.marker} asks: {mark.question}"


def _has_lost_to_a_stray_file(facts: Facts, student: str, work: Work, own: Standing) -> bool:
    """Such as a PDF that was sent after the notebook. Any mark on it shows that someone has looked."""
    if own.status.was_read or own.status in (Status.GRADER_FAULT, Status.LATE):
        return False
    earlier = {facts.contents[upload.folder] for upload in facts.uploads.get(student, ()) if upload not in work.own}
    is_seen = any(grade.mark and not grade.is_earlier for grade in own.grades.values())
    return bool(earlier - {facts.contents[work.upload.folder]}) and not is_seen


def _standing(facts: Facts, marks: Marks, student: str, work: Work | None, partner: str | None) -> Standing:
    entry = facts.entries.get(student)
    own = Standing(entry=entry, pending=tuple(_pending(facts, student, work, entry)), partner=partner)
    if work:
        notes = [*work.notes, *([work.late.note] if work.late.note and not work.late.is_unknown else [])]
        own = own._replace(late=work.late, time=work.time, notes=notes)
    if entry is None:
        return own
    grades, questions = {}, []
    for cell, grade in plain_grades(entry, facts.points).items():
        subject = subject_of(student, partner, cell, facts.entries)
        grades[cell] = _with_marks(grade, given := marks.on(subject), subject)
        questions += open_questions(given)
    own = own._replace(grades=grades, questions=questions)
    if own.waiting:
        return own
    if work and _has_lost_to_a_stray_file(facts, student, work, own):
        own = own._replace(pending=(*own.pending, Hold.UNREADABLE))
    reasons = dict(_reasons(own, entry, facts.uploads.get(student, ())))
    return own._replace(reasons=reasons, notes=[*own.notes, *entry.notes])


def class_from(facts: Facts) -> Class:
    counted, marks = counted_work(facts.people, facts.uploads, facts.deadlines), Marks(facts.marks)
    # One who was graded on a partner's upload, and is no longer listed with them, has no hand-in.
    entries = {s: entry for s, entry in facts.entries.items() if s in counted.work or not entry.borrowed}
    partners, doubts = pair_up(counted, {s: entry for s, entry in entries.items() if s in counted.work})
    standings = {}
    for student in sorted({*counted.work, *entries}):
        own = _standing(facts, marks, student, counted.work.get(student), partners.get(student))
        is_doubtful = student in doubts and not own.waiting
        standings[student] = own._replace(reasons={**own.reasons, "pair": doubts[student]}) if is_doubtful else own
    return Class(facts.homework, counted, standings, sum(filter(None, facts.points.values()), 0.0))
