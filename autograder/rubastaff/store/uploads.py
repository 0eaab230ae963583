"""Reads the versions of one student's work. All are kept under .versions/, and one also lies in their folder."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded

from ..policy.uploads import PLACING, RECEIPT, TIMESTAMP, VERSIONS, Receipt, Upload, oldest_first


def exchange_file(folder: Path, name: str) -> bytes | None:
    path = folder / name
    return path.read_bytes() if path.is_file() and not path.is_symlink() and path.stat().st_size < 1000 else None


def upload_in(folder: Path) -> Upload:
    path = folder / RECEIPT
    try:
        receipt = Receipt(**json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else Receipt()
        collected = datetime.fromisoformat(receipt.collected) if receipt.collected else _written(path)
    except (ValueError, TypeError):
        raise Refusal(f"{path} is damaged. Delete it, and run `ruba collect` again.") from None
    stamp = exchange_file(folder, TIMESTAMP)
    timestamp = None if stamp is None else decoded(stamp).strip()
    return Upload(folder, receipt._replace(entries=tuple(receipt.entries)), timestamp, collected)


def _written(receipt: Path) -> datetime:
    return datetime.fromtimestamp((receipt if receipt.exists() else receipt.parent).stat().st_mtime, UTC)


def kept_in(folder: Path) -> list[Upload]:
    return [upload_in(path) for path in sorted((folder / VERSIONS).glob("[!.]*"))]


def _in_one(folder: Path) -> list[Upload]:
    """The files in the folder itself stand in for their copy among the versions."""
    kept = kept_in(folder)
    # A first collection that was cut off has put nothing in the folder itself.
    if (folder / PLACING).exists() or ((folder / VERSIONS).is_dir() and len(list(folder.iterdir())) == 1):
        return kept
    here = upload_in(folder)
    return [here, *(upload for upload in kept if upload.receipt.sequence != here.receipt.sequence)]


def uploads_in(folders: Sequence[Path], zones: tuple[tzinfo, ...]) -> list[Upload]:
    """Oldest first. A student has several folders if their work came under several of their names."""
    return oldest_first((upload for folder in folders for upload in _in_one(folder)), zones)
