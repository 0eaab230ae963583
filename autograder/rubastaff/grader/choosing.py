"""Which file in a student's folder is the hand-in."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rubaengine.core.kit import KIT
from rubaengine.core.outline import Outline
from rubaengine.core.plain import plain_text
from rubaengine.core.results import Status
from rubaengine.reading.answers import HandIn, find_answers, version_of
from rubaengine.reading.document import MOST_BYTES, Document, Unreadable, read_document

from ..course.source import Json
from ..in_order.aligning import Assembled, assembled
from ..policy.uploads import SECRET, TIMESTAMP

MOST_FILES = 50
MOST_FOLDERS = 200
MOST_BESIDE, MOST_BYTES_BESIDE = 2000, 200 * 10**6  # of a student's files, that their notebook finds when it is run
# nbgrader's own files, what operating systems leave behind, and the rest of a handout.
NOT_WORK = {TIMESTAMP, SECRET, "Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"}
NOT_WORK |= {*KIT, "README.md", "LICENSE", "environment.yml", "pyproject.toml"}
RULE = "the file with the most answers counts; then {0}.ipynb, then {0}.py, then notebooks, then the last by name"


def files_in(folder: Path) -> list[Path]:
    """Links are passed over, since one could point at the solutions."""
    files: list[Path] = []
    for parent, folders, names in islice(os.walk(folder), MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if name not in NOT_WORK and not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if name not in NOT_WORK and not name.startswith("."))
        files += [path for path in paths if path.is_file() and not path.is_symlink()]
    return sorted(files, key=lambda path: path.suffix.lower() not in (".ipynb", ".py"))


def content_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in files_in(folder)[: MOST_FILES + 1]:
        try:
            size = path.stat().st_size
            content = path.read_bytes() if size <= MOST_BYTES else b""
        except OSError:
            size, content = -1, b""
        digest.update(os.fsencode(f"{path.relative_to(folder).as_posix()}\0{size}\0") + content)
    return digest.hexdigest()


def _started(hand_in: HandIn) -> dict[str, str]:
    answers = hand_in.answers.items()
    return {name: version_of(d) for name, d in answers if not d.is_untouched(hand_in.outline)}


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(plain_text(path.name) for path in paths)


class Picked(NamedTuple):
    hand_in: HandIn
    notes: Sequence[str] = ()  # on how it was chosen
    flags: Sequence[str] = ()
    work: Assembled | None = None  # if it is run from its top


def own_files(path: Path) -> dict[str, bytes]:
    """Of a student's folder, as many as the limits allow."""
    files, room = {}, MOST_BYTES_BESIDE
    for each in files_in(path)[:MOST_BESIDE]:
        with suppress(OSError):
            if (size := each.stat().st_size) <= room:
                files[each.relative_to(path).as_posix()], room = each.read_bytes(), room - size
    return files


def _any_notebooks(files: Sequence[Path], template: Json, outline: Outline) -> Picked:
    """With no files, the course's notebooks test the student's versions of its other files."""
    likely = [path for path in files if path.suffix.lower() in (".ipynb", ".py")]
    documents, problems = list[Document](), list[Unreadable]()
    for path in (likely or files)[:MOST_FILES]:
        try:
            documents.append(read_document(path))
        except Unreadable as problem:
            problems.append(problem)
    if problems and not any(document.is_notebook for document in documents):
        raise problems[0]
    work = assembled(documents, template, outline.name)
    hand_in = find_answers(work.document, {outline.name: outline}, outline.name)
    return Picked(hand_in, flags=[*map(str, problems)] if likely else [], work=work)


def pick_hand_in(path: Path, template: Json, outlines: Mapping[str, Outline], homework: str) -> Picked:
    """From a student's folder, or one file. `template` is the homework as students get it."""
    outline = outlines[homework]
    if not (files := [path] if path.is_file() else files_in(path)):
        raise Unreadable(Status.NO_FILE, "The folder holds no file to grade. Hand in the notebook itself, not a link.")
    given = {PurePosixPath(name).name for name in outline.beside}
    own = [each for each in files if each.name not in given]
    if outline.is_plain:
        return _any_notebooks(own, template, outline)
    picked = Picked(*_by_its_answers(own or files, outlines, homework))
    return (
        picked._replace(work=assembled([picked.hand_in.document], template, homework)) if outline.in_order else picked
    )


def _by_its_answers(
    files: Sequence[Path], outlines: Mapping[str, Outline], homework: str
) -> tuple[HandIn, list[str], list[str]]:
    if len(files) > MOST_FILES:
        raise Unreadable(
            Status.TOO_LARGE,
            f"The folder holds more than the limit of {MOST_FILES} files. Hand in {homework}.ipynb alone.",
        )
    readable: dict[Path, HandIn] = {}
    problems: dict[Path, Unreadable] = {}
    for path in files:
        try:
            readable[path] = find_answers(read_document(path), outlines, homework)
        except Unreadable as problem:
            problems[path] = problem
    if not readable or (problems and not any(hand_in.answers for hand_in in readable.values())):
        raise next(iter(problems.values()))
    if len(files) == 1:
        return readable[files[0]], [], []
    answers = {path: _started(hand_in) for path, hand_in in readable.items()}

    def rank(path: Path) -> tuple[object, ...]:
        names = (path.name == f"{homework}.ipynb", path.name == f"{homework}.py", readable[path].document.is_notebook)
        return len(answers[path]), bool(readable[path].answers), *names, path.stem, path.parts

    chosen = max(readable, key=rank)
    others = [path for path in files if path != chosen]
    notes = [f"{_names([chosen])} was graded, and not {_names(others)}: {RULE.format(homework)}."]
    differing = [path for path in readable if answers[path] and answers[path] != answers[chosen]]
    flags = [f"{_names(differing)} and {_names([chosen])} hold different answers."] if differing else []
    flags += [str(problem) for path, problem in problems.items() if path.suffix.lower() in (".ipynb", ".py")]
    return readable[chosen], notes, flags
