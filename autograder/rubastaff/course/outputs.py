"""The one guard on every path that a command writes for the user."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal

from ..policy.settings import SETTINGS_FILE
from .folder import CONFIG_FILE, Course
from .lock import LOCK_FILE
from .output_kinds import RECORD_FILE, OutputKind, Record, is_of_kind, private_kind_of, read_record, write_record
from .privacy import IGNORE_FILE, PUBLIC_MODE, keep_from_git, making_private
from .published import site_around
from .settings import RUBRIC_FILE

COURSE_FILES = (SETTINGS_FILE, RUBRIC_FILE, CONFIG_FILE, "gradebook.db", RECORD_FILE, LOCK_FILE, IGNORE_FILE)
COURSE_FOLDERS = ("solutions", "assignments", "submitted", "autograded", "checks", "checkpoints")


class Output(NamedTuple):
    kind: OutputKind
    path: Path | None  # None if it was not asked for
    option: str = "--out"  # by which the user chooses another place; empty if they cannot


def _own_folders(course: Course, place: Path) -> Iterator[Path]:
    """This course's, and those of any other course that the place is in."""
    steps = ("source", "release", "submitted", "autograded")
    yield from (course.root / course.options[f"{step}_directory"] for step in steps)
    for root in place.parents:
        if any(os.path.exists(root / name) for name in (SETTINGS_FILE, CONFIG_FILE)):
            yield from (root / name for name in COURSE_FOLDERS)


def refuse_the_courses_own(course: Course, path: Path, option: str = "--out") -> None:
    for place in _places(path):
        for folder in _own_folders(course, place):
            if place.is_relative_to(folder.resolve()):
                cause = f"{path} is inside {course.shown(folder)}, which holds the course's own files"
                raise Refusal(f"{cause}. Choose another {option}.")
        if place.name.lower() in COURSE_FILES:
            raise Refusal(f"{path} is a file that a course needs, so nothing was written. Choose another {option}.")


def _places(path: Path) -> list[Path]:
    """A link stands in one place and leads to another."""
    return [Path(os.path.realpath(path.parent), path.name) if path.is_symlink() else path.resolve(), path.resolve()]


def _refuse_a_public_place(course: Course, path: Path, option: str) -> None:
    exchange = course.option("Exchange", "root")
    for place in _places(path):
        if site := site_around(place):
            cause = f"{path} is for staff alone, and would be published with the site in {course.shown(site)}"
            raise Refusal(f"{cause}. Choose another {option}, outside that folder.")
        if exchange and place.is_relative_to(Path(exchange).resolve()):
            raise Refusal(f"{path} is for staff alone, and students can read the exchange. Choose another {option}.")


def _files_of(kind: OutputKind, path: Path) -> list[Path]:
    """Those that are there, and that writing it might replace."""
    found = [file for pattern in kind.files for file in sorted(path.glob(pattern))] if kind.files else [path]
    return [file for file in found if file.exists()]


def _refuse_what_is_there(kind: OutputKind, path: Path, option: str, record: Record) -> None:
    remedy = f"Choose another {option}, or move it away." if option else "Move it away."
    if kind.files and path.exists() and not path.is_dir():
        raise Refusal(f"{path} is a file, and {option} names a folder. {remedy}")
    if blocking := next((each for each in path.parents if each.exists() and not each.is_dir()), None):
        raise Refusal(f"{blocking} is a file, so {path} cannot be written. {remedy}")
    for file in _files_of(kind, path):
        if not file.is_file():
            raise Refusal(f"{file} is {'a folder' if file.is_dir() else 'no ordinary file'}. {remedy}")
        if file.stat().st_size and not is_of_kind(file, kind, record):
            cause = f"{file} is there already, and is not {kind.name} as this command wrote it"
            raise Refusal(f"{cause}, so nothing was written. {remedy}")


def _refuse_clashes(outputs: Sequence[tuple[OutputKind, Path, str]], inputs: Iterable[Path | None]) -> None:
    places = [path.resolve() for _, path, _ in outputs]
    for number, (kind, path, option) in enumerate(outputs):
        if places[number] in places[:number]:
            other = outputs[places.index(places[number])][0]
            raise Refusal(f"{path} cannot be both {other.name} and {kind.name}. Choose another {option or '--out'}.")
    for given in (path for path in inputs if path and path.exists()):
        for kind, path, option in outputs:
            if any(file.samefile(given) for file in _files_of(kind, path)):
                raise Refusal(f"{option} would overwrite {given}, which this command reads. Choose another name.")


def _versions(outputs: Sequence[tuple[OutputKind, Path, str]]) -> dict[tuple[Path, OutputKind], tuple[int, int]]:
    files = ((file, kind) for kind, path, _ in outputs for file in _files_of(kind, path))
    return {(file, kind): (file.stat().st_ino, file.stat().st_mtime_ns) for file, kind in files}


@contextmanager
def writing(course: Course, *outputs: Output, inputs: Iterable[Path | None] = ()) -> Iterator[None]:
    """Goes round all of a command's work, and names every path that the work may write for the user:

        with writing(course, Output(GRADE_FILE, out), Output(ANSWERS, answers, "--answers"), inputs=[gradebook]):
            ...

    On entry it raises Refusal, with nothing written, unless each path is free or holds an earlier output of its
    kind, is none of the `inputs`, and lies in none of a course's own folders nor, if it is private, in a site.
    What the body writes is put on record, even if the body then fails. What is private can be read by the user
    alone, and is ignored by git. The kinds are in output_kinds.py.
    """
    wanted = [(kind, path, option) for kind, path, option in outputs if path]
    record = read_record(course)
    _refuse_clashes(wanted, inputs)
    for kind, path, option in wanted:
        refuse_the_courses_own(course, path, option or "--out")
        if kind.private:
            _refuse_a_public_place(course, path, option or "--out")
        _refuse_what_is_there(kind, path, option, record)
    before = _versions(wanted)
    try:
        with making_private(course) if any(kind.private for kind, _, _ in wanted) else nullcontext():
            yield
    finally:
        written = [each for each, version in _versions(wanted).items() if before.get(each) != version]
        for kind, path, _ in (each for each in wanted if each[0] in {kind for _, kind in written}):
            if kind.private:
                keep_from_git(course, path, kind.files)
            else:
                path.chmod(PUBLIC_MODE)
        if written and course.config:
            with making_private(course):
                write_record(course, record, written)


def refuse_private_files(course: Course, site: Path, passed_over: Sequence[Path]) -> None:
    """Everything in a site's folder is published with it."""
    record = read_record(course)
    for parent, folders, names in os.walk(site):
        folders[:] = sorted(name for name in folders if Path(parent, name) not in passed_over)
        for path in (Path(parent, name) for name in sorted(names)):
            if what := _private_content(path, record):
                cause = f"{path} is {what}, and would be published with the site, so nothing was written"
                raise Refusal(f"{cause}. Move it out of {site}, and off the web host if it is there already.")


def _private_content(path: Path, record: Record) -> str:
    if path.name == SETTINGS_FILE or path.name.startswith("gradebook.") or path.match("marks-*.json"):
        return "for staff alone"
    if path.suffix == ".ipynb" and path.is_file() and b"BEGIN SOLUTION" in path.read_bytes():
        return "a notebook with model answers"
    kind = private_kind_of(path, record)
    return kind.name if kind else ""
