"""The versions of one student's work. All are kept under .versions/, and one also lies in their folder."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from functools import cmp_to_key
from pathlib import Path
from typing import NamedTuple

from nbgrader.utils import parse_utc

from .problems import Problem

RECEIPT, VERSIONS = ".receipt.json", ".versions"


class Receipt(NamedTuple):
    """What the download said about an upload."""

    lms: str = ""
    entries: tuple[str, ...] = ()  # its names in the download
    late: bool = False
    number: int | None = None  # Canvas's attachment id, which rises with time
    local_time: str = ""  # Blackboard's, which has no zone
    sequence: int = 0  # the order of collection, for when nothing better is known


class Upload(NamedTuple):
    folder: Path
    receipt: Receipt

    def time(self, zone: tzinfo | None) -> datetime | None:
        if self.receipt.local_time:
            return datetime.fromisoformat(self.receipt.local_time).replace(tzinfo=zone) if zone else None
        try:  # the file that nbgrader's exchange leaves
            stamp: datetime = parse_utc((self.folder / "timestamp.txt").read_text(encoding="utf-8-sig")[:100].strip())
        except (OSError, ValueError, OverflowError):
            return None
        return stamp.replace(tzinfo=UTC)


def upload_in(folder: Path) -> Upload:
    path = folder / RECEIPT
    try:
        receipt = Receipt(**json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else Receipt()
    except (ValueError, TypeError):
        raise Problem(f"{path} is damaged. Delete it, and run `ruba collect` again.") from None
    return Upload(folder, receipt._replace(entries=tuple(receipt.entries)))


def _compare(one: Upload, other: Upload) -> int:
    for field in ("local_time", "number", "late"):
        mine, theirs = getattr(one.receipt, field), getattr(other.receipt, field)
        if mine not in (None, "") and theirs not in (None, "") and mine != theirs:
            return 1 if mine > theirs else -1
    return one.receipt.sequence - other.receipt.sequence


def oldest_first(uploads: Iterable[Upload]) -> list[Upload]:
    return sorted(uploads, key=cmp_to_key(_compare))


def kept_in(folder: Path) -> list[Upload]:
    return [upload_in(path) for path in sorted((folder / VERSIONS).glob("[!.]*"))]


def uploads_in(folder: Path) -> list[Upload]:
    """Oldest first. The files in the folder itself stand in for their copy among the versions."""
    here = upload_in(folder)
    if here.receipt.sequence == 0:  # put there by hand or by nbgrader's exchange, after whatever was collected
        return [here]
    return oldest_first([here, *(u for u in kept_in(folder) if u.receipt.sequence != here.receipt.sequence)])
