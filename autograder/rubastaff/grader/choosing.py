"""Which file in a student's folder is the hand-in."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from rubaengine.core.kit import KIT
from rubaengine.core.outline import Outline
from rubaengine.core.plain import plain_text
from rubaengine.core.results import Status
from rubaengine.reading.answers import HandIn, find_answers, version_of
from rubaengine.reading.document import MOST_BYTES, Unreadable, read_document

from ..policy.uploads import SECRET, TIMESTAMP

MOST_FILES = 50
MOST_FOLDERS = 200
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
    return {name: version_of(d) for name, d in answers if not (d.node and hand_in.outline.is_untouched(d.node))}


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(plain_text(path.name) for path in paths)


def pick_hand_in(folder: Path, outlines: Mapping[str, Outline], homework: str) -> tuple[HandIn, list[str], list[str]]:
    """The hand-in, with notes and flags on how it was chosen."""
    files = files_in(folder)
    if not files:
        raise Unreadable(
            Status.NO_FILE, f"The folder holds no file to grade. Hand in {homework}.ipynb itself, not a link."
        )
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
