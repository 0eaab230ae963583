"""Which upload counts for each student, given the late policy and the pairs. This touches no file or database."""

from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple

from rubaengine.core.refusal import Refusal

from .lateness import EARLIER_COUNTS, Lateness, lateness, unknown, which_counts
from .people import People
from .settings import SETTINGS_FILE, Late
from .uploads import TIMESTAMP, Upload


class Work(NamedTuple):
    upload: Upload  # the one that counts, which may be the partner's
    time: datetime | None
    late: Lateness
    own: tuple[Upload, ...] = ()  # the student's own uploads, from the one that counts on
    notes: tuple[str, ...] = ()

    @property
    def borrowed(self) -> bool:
        return self.upload not in self.own


class Classwork(NamedTuple):
    people: People
    work: dict[str, Work]  # by student
    partners: Mapping[str, str] | None  # by the instructor's list, if any; None where work is individual


class Deadlines(NamedTuple):
    policy: Late
    due: datetime | None = None
    zones: tuple[tzinfo, ...] = ()  # the course's own, the likeliest first
    # By student:
    extensions: Mapping[str, datetime] = {}
    handed_in: Mapping[str, datetime] = {}
    partners: Mapping[str, str] | None = None
    waived: bool = False  # then nothing is late

    def extension_of(self, student: str) -> datetime | None:
        """Listed partners share the longer one. One that the due date has overtaken is none."""
        pair = student, (self.partners or {}).get(student)
        granted = (self.extensions[s] for s in pair if s and s in self.extensions)
        return max((until for until in granted if self.due is None or until > self.due), default=None)

    def _doubt(self, upload: Upload, time: datetime | None) -> str:
        """Why the upload's own time cannot be gone by, if it cannot."""
        receipt = upload.receipt
        if receipt.draft:
            return "It is a draft in Moodle, and was not submitted."
        if time:
            return ""
        if receipt.in_doubt and (receipt.is_mended or receipt.lms == "folder"):
            return "It came from a folder, and may be a copy of a late upload."
        if receipt.lms == "moodle" and not receipt.is_dated and (self.due or receipt.in_doubt):
            return "No worksheet from Moodle has given this upload's time."
        if upload.timestamp is not None and self.due:
            return f"{TIMESTAMP} holds {upload.timestamp[:40]!r}, which is no time in a known zone."
        return ""

    def _judged(self, student: str, upload: Upload, handed_in: datetime | None) -> Work:
        time, receipt, extension = handed_in or upload.time(self.zones), upload.receipt, self.extension_of(student)
        if self.waived:
            return Work(upload, time, Lateness())
        if receipt.local_time and self.due and not time:
            lms = receipt.lms.title()
            raise Refusal(f'{lms}\'s times have no zone. Put a line like timezone = "UTC" in {SETTINGS_FILE}.')
        if not handed_in and (doubt := self._doubt(upload, time)):
            return Work(upload, time, unknown(doubt))
        if receipt.late and not time and extension and upload.collected <= extension:
            return Work(upload, time, Lateness(note="Marked LATE, but it came before the extension ran out."))
        return Work(upload, time, lateness(self.policy, self.due, extension, time, receipt.late))

    def judged(self, student: str, uploads: Sequence[Upload]) -> list[Work]:
        """A time that the instructor gave is that of the last upload that was there when they gave it."""
        given = self.handed_in.get(student)
        there = [upload for upload in uploads if given and upload.receipt.after != given.isoformat()]
        return [self._judged(student, upload, given if there[-1:] == [upload] else None) for upload in uploads]

    def counting(self, student: str, uploads: Sequence[Upload]) -> Work:
        works = self.judged(student, uploads)
        n = which_counts([work.late for work in works])
        return works[n]._replace(own=tuple(uploads[n:]), notes=(EARLIER_COUNTS,) if n < len(works) - 1 else ())


def counted_work(people: People, uploads: Mapping[str, Sequence[Upload]], deadlines: Deadlines) -> Classwork:
    """`uploads` has each student's, oldest first."""
    uploaded = {student: deadlines.counting(student, own) for student, own in uploads.items() if own}
    work = dict(uploaded)
    for student, partner in (deadlines.partners or {}).items():
        own, theirs = uploaded.get(student), uploaded.get(partner)
        if theirs and (own is None or theirs.late.share < own.late.share == 1):
            notes = *theirs.notes, f"Graded on the upload of partner {partner}."
            work[student] = theirs._replace(notes=notes, own=own.own if own else ())
    return Classwork(people, dict(sorted(work.items())), deadlines.partners)
