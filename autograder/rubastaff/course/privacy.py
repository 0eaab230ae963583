"""Keeps a course's secrets and its students' work from the machine's other users, and out of git."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .folder import Course

IGNORE_FILE = ".gitignore"
HEADING = "# Added by ruba: students' work, their grades and the course's seed stay out of git."


def _others(course: Course) -> int:
    """The permissions that nothing private may have. nbgrader's `groupshared` lets the staff's group in."""
    return stat.S_IRWXO if course.options["groupshared"] else stat.S_IRWXO | stat.S_IRWXG


@contextmanager
def making_private(course: Course) -> Iterator[None]:
    """Whatever is made meanwhile is private from its first byte."""
    before = os.umask(_others(course))
    try:
        yield
    finally:
        os.umask(before)


def make_private(course: Course, paths: Iterable[Path]) -> None:
    for path in paths:
        # One that a colleague owns is mended by their next command.
        with suppress(OSError):
            if (mode := stat.S_IMODE(path.stat().st_mode)) & _others(course):
                path.chmod(mode & ~_others(course))


def _ignore(top: Path, patterns: Iterable[str]) -> None:
    path = top / IGNORE_FILE
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    known = text.splitlines()
    if missing := [line for line in dict.fromkeys(patterns) if line not in known]:
        lead = [] if HEADING in known else [HEADING]
        gap = "" if text.endswith("\n") or not text else "\n"
        with path.open("a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(gap + "\n".join([*lead, *missing]) + "\n")


def _pattern(top: Path, path: Path) -> str:
    parts = path.relative_to(top).parts
    return "".join("/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", part) for part in parts)


def keep_from_git(course: Course, path: Path, inside: Iterable[str] = ()) -> None:
    """A file or a folder, or only what fits these patterns `inside` it. The course may get its repository later."""
    path, root = path.resolve(), course.root.resolve()
    repository = next((folder for folder in path.parents if (folder / ".git").exists()), None)
    in_the_course = path.is_relative_to(root) and not (repository and repository.is_relative_to(root))
    if top := root if in_the_course or path == root else repository:
        place = _pattern(top, path)
        _ignore(top, [f"{place}/{pattern}" for pattern in inside] or filter(None, [place]))
