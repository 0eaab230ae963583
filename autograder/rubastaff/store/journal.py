"""What each run of `ruba collect` changed, so that it can be undone, and which entries it could not take."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.refusal import Refusal

from ..course.files import on_disk, write_whole
from ..course.folder import COLLECTS, Course
from ..policy.uploads import NOWHERE, Receipt, Upload
from .lists import Change


class Missed(NamedTuple):
    """An entry that was damaged, too large, or nobody's and perhaps late."""

    student: str  # empty if that is not known
    receipt: Receipt


class Collection(NamedTuple):
    when: str  # as in the receipts of the uploads that it added
    source: str
    lists: list[Change]
    undated: dict[str, Receipt]  # by folder, within the course: those that it may have given a time
    missed: list[Missed]
    is_finished: bool = False


def folder_of(course: Course, assignment: str) -> Path:
    return course.root / COLLECTS / on_disk(assignment)


def _receipt(values: list[Any]) -> Receipt:
    receipt = Receipt(*values)
    return receipt._replace(entries=tuple(receipt.entries))


def _run(when: str, source: str, lists: Any, undated: Any, missed: Any, is_finished: bool) -> Collection:
    return Collection(
        when,
        source,
        [Change(*change) for change in lists],
        {folder: _receipt(receipt) for folder, receipt in undated.items()},
        [Missed(student, _receipt(receipt)) for student, receipt in missed],
        is_finished,
    )


def read_runs(course: Course, assignment: str) -> list[Collection]:
    """Oldest first."""
    path = folder_of(course, assignment) / "runs.json"
    try:
        return [_run(*run) for run in json.loads(path.read_bytes())] if path.is_file() else []
    except (ValueError, TypeError, AttributeError):
        raise Refusal(f"{path} is damaged. Delete it. Earlier runs of `ruba collect` can then not be undone.") from None


def still_missed(missed: Iterable[Missed], student: str, uploads: Iterable[Upload]) -> list[Upload]:
    """This student's entries that none of these uploads holds. They have a receipt, but no files."""
    taken = {entry for upload in uploads for entry in upload.receipt.entries}
    receipts = (each.receipt for each in missed if each.student == student)
    return [Upload(NOWHERE, receipt) for receipt in receipts if taken.isdisjoint(receipt.entries)]


def write_runs(course: Course, assignment: str, runs: list[Collection]) -> None:
    write_whole(folder_of(course, assignment) / "runs.json", json.dumps(runs))
