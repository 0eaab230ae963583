"""Writing uploads into a student's folder, so that an interruption at any point loses and spoils nothing."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..course.files import write_whole
from ..policy.uploads import PLACING, RECEIPT, TIMESTAMP, VERSIONS, Receipt, Upload
from .uploads import kept_in, upload_in


def files_of(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return {
        name: path.read_bytes() for name, path in names.items() if not name.startswith((RECEIPT, VERSIONS, PLACING))
    }


def keep(folder: Path, files: Mapping[str, bytes], receipt: Receipt) -> Upload:
    """Store an upload among the versions, unless it is there already."""
    kept = sorted(kept_in(folder), key=lambda upload: upload.receipt.sequence)
    stamped = TIMESTAMP in files and receipt.lms in ("", "exchange")
    # An undated upload that returns to an earlier state is new again.
    for upload in kept if receipt.number or receipt.local_time or stamped else kept[-1:]:
        alike = stamped or upload.receipt.as_given == receipt.as_given
        if upload.receipt.lms == receipt.lms == "moodle":  # blind marking changes the names of entries
            alike = not receipt.is_dated or upload.receipt.timing == receipt.timing
        if alike and files_of(upload.folder) == files:
            return upload
    receipt = receipt._replace(sequence=1 + (kept[-1].receipt.sequence if kept else 0))
    partial = folder / VERSIONS / ".partial"
    shutil.rmtree(partial, ignore_errors=True)
    for name, content in {**files, RECEIPT: json.dumps(receipt._asdict()).encode()}.items():
        write_whole(partial / name, content)
    return upload_in(partial.rename(partial.with_name(str(receipt.sequence))))


def undated_in(folder: Path) -> Upload | None:
    """The last version, if it came from Moodle without the worksheet that has its time."""
    last = max(kept_in(folder), key=lambda upload: upload.receipt.sequence, default=None)
    return last if last and last.receipt.lms == "moodle" and not last.receipt.is_dated else None


def write_receipt(folder: Path, receipt: Receipt) -> None:
    write_whole(folder / RECEIPT, json.dumps(receipt._asdict()))


def date(upload: Upload, like: Receipt) -> None:
    dated = upload.receipt._replace(late=like.late, local_time=like.local_time, draft=like.draft, in_doubt=False)
    write_receipt(upload.folder, dated)


def open_for_changes(folder: Path) -> None:
    """Files that were put in the folder by hand become a version. From here until `place`, only versions count."""
    if not (folder / PLACING).exists():
        files = files_of(folder)
        if files and files not in (files_of(upload.folder) for upload in kept_in(folder)):
            keep(folder, files, upload_in(folder).receipt._replace(sequence=0, collected=""))
        (folder / VERSIONS).mkdir(parents=True, exist_ok=True)
        (folder / PLACING).touch()


def place(folder: Path, upload: Upload) -> None:
    """Make the folder itself hold this version."""
    files = files_of(upload.folder)
    if files_of(folder) != files:
        for path in folder.iterdir():
            if path.name not in (VERSIONS, RECEIPT, PLACING):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        for name, content in files.items():
            write_whole(folder / name, content)
    write_whole(folder / RECEIPT, (upload.folder / RECEIPT).read_bytes())
    (folder / PLACING).unlink()
