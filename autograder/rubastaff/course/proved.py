"""Remembers on which assignments the grader has proved itself, so that it does so again only after a change."""

import hashlib
import os
import platform
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path
from rubacheck.plan import Plan
from rubaengine.calls.blame import LIBRARY_FOLDERS

from ..files import package_files
from ..workers.launch import STAFF_FOLDER, STUDENT_FOLDERS
from .source import Source


@cache
def _kit_digest() -> str:
    return hashlib.sha256(b"".join(package_files([*STUDENT_FOLDERS, STAFF_FOLDER]).values())).hexdigest()


def _machine() -> list[object]:
    """A model answer also fails when a library has gone. Installing or removing one changes its folder's time."""
    libraries = sorted({path for path in map(Path, sys.path) if path.name in LIBRARY_FOLDERS and path.is_dir()})
    times = [(str(path), path.stat().st_mtime_ns) for path in libraries]
    return [platform.node(), platform.release(), sys.version, os.environ.get("RUBA_WORKERS"), times]


def proof_mark(source: Source, plan: Plan, seed: str) -> Path:
    """An empty file, named after all that the proof depends on. It exists once the proof has passed."""
    facts = ascii([source, plan.as_text(), seed, _kit_digest(), _machine()])
    return user_cache_path("rubamazzetto", appauthor=False) / "proved" / hashlib.sha256(facts.encode()).hexdigest()


def remember(mark: Path) -> None:
    with suppress(OSError):  # then the proof is run every time
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
