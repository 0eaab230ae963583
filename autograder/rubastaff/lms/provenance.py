"""When an upload was handed in, where the download itself does not say. What cannot be known is put in doubt."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from rubaengine.reading.document import Unreadable

from ..policy.deadlines import Deadlines
from ..policy.uploads import SECRET, TIMESTAMP, Receipt, Upload
from ..store.journal import Missed, still_missed
from ..store.uploads import exchange_file, kept_in
from ..store.versions import files_of

Files = dict[str, bytes]
Stored = tuple[Files, Receipt]


def _dated_in(folder: Path) -> list[Upload]:
    return [upload for upload in kept_in(folder) if upload.receipt.lms == "moodle" and upload.receipt.is_dated]


def seen_before(folder: Path, files: Files, receipt: Receipt, is_fresh: bool) -> Upload | None:
    """The upload that these files from Moodle are, if their download is older than the worksheet.

    Only the instructor can say that the last upload's files have truly been sent again: then it `is_fresh`.
    """
    dated = sorted(_dated_in(folder), key=lambda upload: upload.receipt.local_time)
    same = [upload for upload in dated if files_of(upload.folder) == files]
    if not same or same[-1].receipt.draft or not same[-1].receipt.local_time:
        return None
    is_a_new_time = receipt.local_time > dated[-1].receipt.local_time
    return None if is_a_new_time and (is_fresh or same[-1] != dated[-1]) else same[-1]


def from_moodle(folder: Path, files: Files, receipt: Receipt) -> Receipt:
    """A worksheet that gives changed files the time of earlier ones is older than the download."""
    dated = _dated_in(folder)
    alike = [upload for upload in dated if upload.receipt.local_time == receipt.local_time]
    if any(files_of(upload.folder) == files for upload in alike):
        return receipt
    if (alike and receipt.local_time) or (dated and not receipt.is_dated):
        return receipt._replace(late=False, local_time="", draft=False, in_doubt=True)
    return receipt


def by_the_other_way(folder: Path, files: Files, receipt: Receipt) -> Upload | None:
    """The same upload to Canvas, if one of the two came in a download and the other was pulled, with its time."""
    alike = (each for each in kept_in(folder) if each.receipt.lms == "canvas" and each.receipt.number == receipt.number)
    others = (each for each in alike if bool(each.receipt.local_time) != bool(receipt.local_time))
    return next((each for each in others if files_of(each.folder) == files), None)


class Repairs(NamedTuple):
    """A file from a plain folder is a mended copy of an upload, so it keeps that one's lateness and name."""

    missed: Sequence[Missed]
    deadlines: Deadlines
    read: Callable[[Path], object]  # as the grader would

    def _is_unreadable(self, upload: Upload) -> bool:
        try:
            self.read(upload.folder)
        except Unreadable:
            return True
        return False

    def _originals(self, student: str, before: Sequence[Upload]) -> list[Upload]:
        """Which it could be a copy of: one that could not be read, or else any."""
        missed = still_missed(self.missed, student, (upload for upload in before if not upload.receipt.is_mended))
        return [*filter(self._is_unreadable, before), *missed] or list(before)

    def of(self, student: str, before: Sequence[Upload], files: Files, receipt: Receipt) -> Stored:
        if TIMESTAMP in files:
            return files, receipt
        if not (originals := self._originals(student, before)):
            return files, receipt._replace(in_doubt=any(not each.student for each in self.missed))
        original = originals[-1]
        if original.receipt.lms not in ("", "folder"):
            receipt = original.receipt._replace(is_mended=True)
        if len({work.late for work in self.deadlines._replace(handed_in={}).judged(student, originals)}) > 1:
            return files, receipt._replace(local_time="", in_doubt=True)
        beside = {name: content for name in (TIMESTAMP, SECRET) if (content := exchange_file(original.folder, name))}
        return files | beside, receipt._replace(in_doubt=original.receipt.in_doubt)
