"""Digests of all that decides a score, by which a grade is known to be out of date."""

import hashlib
import json
from functools import cache
from pathlib import Path

from .classwork import Work
from .ledger import Stamp
from .marking.folder import content_digest
from .marking.marker import Scheme
from .workers.launch import KIT_FOLDERS


@cache
def _kit_digest() -> bytes:
    folders = (*KIT_FOLDERS, Path(__file__).parent)
    paths = (path for folder in folders for path in sorted([*folder.rglob("*.py"), *folder.glob("*.json")]))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def checks_digest(scheme: Scheme, points: dict[str, float]) -> str:
    """Changes whenever a score might: with the kit's code, the notebook, the seed or the points."""
    return hashlib.sha256(json.dumps([scheme, points], sort_keys=True).encode() + _kit_digest()).hexdigest()


def stamp_of(work: Work, checks: str) -> Stamp:
    return Stamp(content_digest(work.upload.folder), checks)
