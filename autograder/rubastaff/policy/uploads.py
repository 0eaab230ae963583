"""What is known of an upload, and the order in which a student's came."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from functools import cmp_to_key
from pathlib import Path
from typing import Any, NamedTuple

from .timestamps import moment_in

RECEIPT, VERSIONS = ".receipt.json", ".versions"
NOWHERE = Path(os.devnull)  # the folder of an upload that is known of, but was not collected
PLACING = ".placing"  # while it is there, the files beside it are half of one version and half of another
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # what nbgrader's exchange adds


class Receipt(NamedTuple):
    """What the download said about an upload."""

    lms: str = ""
    entries: tuple[str, ...] = ()  # its names in the download
    late: bool = False
    number: int | None = None  # Canvas's attachment id, which rises with time
    local_time: str = ""  # with no zone, unless it was pulled from Canvas, whose download gives no time
    draft: bool = False  # Moodle's download holds those too
    in_doubt: bool = False  # might it be late, though nothing here says so?
    is_mended: bool = False  # is it the instructor's copy of the upload that the rest describes?
    # Added as it is kept:
    sequence: int = 0  # the order of collection, for when nothing better is known
    collected: str = ""  # when, which also tells one run of `ruba collect` from another
    after: str = ""  # a time that ruba.toml already gave for an earlier upload of this student's

    @property
    def timing(self) -> tuple[object, ...]:
        return self.late, self.local_time, self.draft, self.in_doubt

    @property
    def as_given(self) -> "Receipt":
        return self._replace(sequence=0, collected="", after="")

    @property
    def is_dated(self) -> bool:
        return self.late or bool(self.local_time)


class Upload(NamedTuple):
    folder: Path
    receipt: Receipt
    timestamp: str | None = None  # as written by nbgrader's exchange
    collected: datetime = datetime.max.replace(tzinfo=UTC)  # so it was handed in no later

    @property
    def home(self) -> Path:
        """The student's folder that it is kept in."""
        return self.folder.parents[1] if self.folder.parent.name == VERSIONS else self.folder

    def time(self, zones: tuple[tzinfo, ...]) -> datetime | None:
        """`zones` are the course's own, the likeliest first."""
        if self.receipt.local_time:
            time = datetime.fromisoformat(self.receipt.local_time)
            return time if time.tzinfo else time.replace(tzinfo=zones[0]) if zones else None
        return moment_in(self.timestamp or "", zones)


def oldest_first(uploads: Iterable[Upload], zones: tuple[tzinfo, ...]) -> list[Upload]:
    def clues(upload: Upload) -> tuple[object, ...]:
        """The best first. One that either upload lacks is passed over."""
        receipt = upload.receipt
        by_hand = receipt.sequence == 0  # put there after whatever was collected
        times = upload.time(zones), receipt.local_time or None, upload.timestamp
        return *times, by_hand, receipt.number, receipt.late if receipt.lms == "canvas" else None, receipt.sequence

    def compare(one: Any, other: Any) -> int:
        pairs = zip(clues(one), clues(other), strict=True)
        mine, theirs = next(((a, b) for a, b in pairs if None not in (a, b) and a != b), (0, 0))
        return int(mine > theirs) - int(mine < theirs)  # type: ignore[operator]

    return sorted(uploads, key=cmp_to_key(compare))
