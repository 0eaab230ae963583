"""Puts the uploads of a download in the students' folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..course.folder import Course
from ..policy.deadlines import Deadlines
from ..policy.people import Participant, People
from ..policy.uploads import Receipt, Upload
from ..store.checkpoints import Checkpoint
from ..store.connection import Gradebook
from ..store.folders import deadlines_of, hand_in_folders
from ..store.uploads import kept_in, uploads_in
from ..store.versions import date, files_of, keep, open_for_changes, place, undated_in
from .entries import PLACED, SUPERSEDED, Claimed, Line, uploads_from
from .names import moodle_receipt
from .provenance import Files, Repairs, by_the_other_way, from_moodle, seen_before


class Target(NamedTuple):
    """A homework, or one of its checkpoints."""

    course: Course
    homework: str
    checkpoint: Checkpoint | None = None

    @property
    def key(self) -> str:
        """A checkpoint is an assignment of its own in the LMS."""
        return self.checkpoint.key if self.checkpoint else self.homework

    def folders(self, people: People) -> dict[str, list[Path]]:
        return (
            self.checkpoint.folders(people) if self.checkpoint else hand_in_folders(self.course, self.homework, people)
        )

    def new_folder(self, student: str) -> Path:
        if self.checkpoint:
            return self.checkpoint.folder_of(student)
        return self.course.folder("submitted", self.homework, student)

    def deadlines(self, gradebook: Gradebook, people: People) -> Deadlines:
        deadlines = deadlines_of(self.course, gradebook, self.homework, people)
        return deadlines._replace(waived=True) if self.checkpoint else deadlines

    def receipts(self, people: People) -> dict[str, Receipt]:
        """Of every upload, by its folder."""
        uploads = (upload for own in self.folders(people).values() for folder in own for upload in kept_in(folder))
        return {self.course.shown(upload.folder): upload.receipt for upload in uploads}


class Placing(NamedTuple):
    deadlines: Deadlines
    repairs: Repairs
    when: str  # the run began
    anyway: bool = False  # has the instructor vouched for the download?

    def _kept(self, folder: Path, student: str, before: Sequence[Upload], files: Files, receipt: Receipt) -> Upload:
        if receipt.lms == "folder":
            files, receipt = self.repairs.of(student, before, files, receipt)
            return keep(folder, files, receipt._replace(collected=self.when))
        if receipt.lms == "moodle":
            if known := seen_before(folder, files, receipt, self.anyway):
                return known
            receipt = from_moodle(folder, files, receipt)
            if receipt.is_dated and (last := undated_in(folder)) and files_of(last.folder) == files:
                date(last, receipt)
        if receipt.lms == "canvas" and (twin := by_the_other_way(folder, files, receipt)):
            if receipt.local_time:
                date(twin, receipt)
            return twin
        given = self.deadlines.handed_in.get(student) if before else None
        return keep(folder, files, receipt._replace(collected=self.when, after=given.isoformat() if given else ""))

    def student(self, folder: Path, student: str, claimed: Sequence[Claimed]) -> list[Line]:
        lines: list[Line] = []
        if not (uploads := uploads_from(claimed, lines)):
            return lines
        before = uploads_in([folder], self.deadlines.zones) if folder.is_dir() else []
        open_for_changes(folder)
        new = [(self._kept(folder, student, before, files, receipt), receipt.entries) for files, receipt in uploads]
        versions = uploads_in([folder], self.deadlines.zones)
        work = self.deadlines.counting(student, versions)
        place(folder, work.upload)
        order = [upload.folder for upload in versions]
        for upload, entries in new:
            if upload.folder == work.upload.folder:
                result, reason = PLACED, work.late.note
            else:
                later = order.index(upload.folder) > order.index(work.upload.folder)
                result, reason = SUPERSEDED, "late, so the on-time upload stays" if later else "a later upload counts"
            lines += [Line(entry, result, student, reason) for entry in entries]
        return lines

    def by_the_worksheet(self, folder: Path, student: str, own: Participant) -> list[str]:
        """For one that comes after its download."""
        if not (last := undated_in(folder)):
            return []
        if not (receipt := from_moodle(folder, files_of(last.folder), moodle_receipt(own))).is_dated:
            return []
        open_for_changes(folder)
        date(last, receipt)
        work = self.deadlines.counting(student, uploads_in([folder], self.deadlines.zones))
        place(folder, work.upload)
        return [f"By the worksheet, {student}: {note}" for note in filter(None, (work.late.note, *work.notes))]
