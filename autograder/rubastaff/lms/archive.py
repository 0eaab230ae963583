"""The entries of a download, be it a zip or a folder. An entry's own path is never used to write."""

import io
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rubaengine.core.plain import plain_text
from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import MOST_BYTES as LARGEST_FILE

from ..grader.choosing import NOT_WORK

MOST_ENTRIES = 50_000
MOST_BYTES = 2 * 10**9  # unpacked
MOST_INSIDE = 20  # files that are taken from a student's own zip
WORK, PICTURES = (".ipynb", ".py"), (".png", ".jpg", ".jpeg", ".gif", ".svg")
UNREADABLE = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError)


class Item(NamedTuple):
    name: str  # with / between folders
    size: int
    is_link: bool
    read: Callable[[], bytes]
    time: str = ""  # when it was handed in, if it was pulled from Canvas


class Fetched(NamedTuple):
    """A download that is in no file."""

    name: str
    items: list[Item]

    def __str__(self) -> str:
        return self.name


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", plain_text(name)).replace("\\", "/")


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & 0x800:  # many tools write UTF-8 without saying so
        with suppress(UnicodeError):
            return _tidy(info.filename.encode("cp437").decode())
    return _tidy(info.filename)


def _within_limits(path: Path, items: list[Item]) -> list[Item]:
    if len(items) > MOST_ENTRIES or sum(item.size for item in items) > MOST_BYTES:
        limit = f"{MOST_ENTRIES:,} entries or {MOST_BYTES // 10**9} GB unpacked"
        raise Refusal(f"{path} is over the limit of {limit}. Nothing was collected. Download one assignment at a time.")
    return items


def _items(archive: zipfile.ZipFile) -> list[Item]:
    return [
        Item(_zip_name(info), info.file_size, stat.S_ISLNK(info.external_attr >> 16), partial(archive.read, info))
        for info in archive.infolist()
        if not info.is_dir()
    ]


def _is_own(item: Item, suffixes: tuple[str, ...]) -> bool:
    """Not part of the handout, or of an environment that was zipped with it."""
    parts = PurePosixPath(item.name).parts
    is_other = any(part.startswith(".") or part in NOT_WORK or part in ("site-packages", "venv") for part in parts)
    return item.name.lower().endswith(suffixes) and not (item.is_link or is_other)


def work_inside(content: bytes) -> tuple[list[tuple[str, bytes]], str]:
    """The notebooks, Python files and pictures in a student's own zip, or else why there are none."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            work, pictures = ([item for item in _items(archive) if _is_own(item, kind)] for kind in (WORK, PICTURES))
            if not work:
                return [], "it holds no .ipynb or .py file"
            for chosen in (work + pictures, work):
                if len(chosen) <= MOST_INSIDE and sum(item.size for item in chosen) <= LARGEST_FILE:
                    return [(PurePosixPath(item.name).name, item.read()) for item in chosen], ""
    except (*UNREADABLE, ValueError):
        return [], "it is damaged or encrypted"
    return [], f"it holds more than the limit of {MOST_INSIDE} files or {LARGEST_FILE // 10**6} MB of work"


@contextmanager
def opened(path: Path | Fetched | None) -> Iterator[list[Item]]:
    if not isinstance(path, Path):
        yield path.items if path else []
        return
    if path.is_dir():
        files = sorted(islice((p for p in path.rglob("*") if p.is_file() or p.is_symlink()), MOST_ENTRIES + 1))
        yield _within_limits(
            path,
            [
                Item(_tidy(p.relative_to(path).as_posix()), p.lstat().st_size, p.is_symlink(), p.read_bytes)
                for p in files
            ],
        )
        return
    if not path.is_file():
        raise Refusal(f"There is no file or folder called {path}. Check its name.")
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError):
        raise Refusal(f"{path} is not a zip file, or it is cut off. Download it again.") from None
    with archive:
        yield _within_limits(path, _items(archive))
