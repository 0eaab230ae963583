"""Remembers on which assignments the grader has proved itself, so that it does so again only after a change."""

import hashlib
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from rubaengine.core.kit import LIBRARY_FOLDERS
from rubaengine.core.plan import Plan

from ..course.folder import Course
from ..course.source import Source
from .digests import grader_digest, how_it_is_run
from .libraries import library_modules


def _machine() -> list[object]:
    """A model answer also fails when a library has gone. Installing or removing one changes its folder's time."""
    libraries = sorted({path for path in map(Path, sys.path) if path.name in LIBRARY_FOLDERS and path.is_dir()})
    times = [(str(path), path.stat().st_mtime_ns) for path in libraries]
    return [platform.node(), platform.release(), sys.version, os.environ.get("RUBA_WORKERS"), times]


def proof_mark(course: Course, source: Source, plan: Plan) -> Path:
    """An empty file, named after all that the proof depends on. It exists once the proof has passed."""
    tests = [Path(__file__).with_name(name).read_bytes() for name in ("self_test.py", "meanings.py")]
    libraries = [path.read_bytes() for path in library_modules(plan.check_files.trees)]
    own = [source, plan.as_text(), course.settings().seed, how_it_is_run(course, source)]
    facts = ascii([own, grader_digest(), tests, libraries, _machine()])
    return user_cache_path("rubamazzetto", appauthor=False) / "proved" / hashlib.sha256(facts.encode()).hexdigest()


def remember(mark: Path) -> None:
    with suppress(OSError):  # then the proof is run every time
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
