"""The entries of a download, be it a zip or a folder. An entry's own path is never used to write."""

import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rubaengine.calls.plain import plain_text
from rubaengine.refusal import Refusal

MOST_ENTRIES = 50_000
MOST_BYTES = 2 * 10**9  # unpacked
UNREADABLE = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError)


class Item(NamedTuple):
    name: str  # with / between folders
    size: int
    is_link: bool
    read: Callable[[], bytes]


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


@contextmanager
def opened(path: Path | None) -> Iterator[list[Item]]:
    if path is None:
        yield []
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
        infos = [info for info in archive.infolist() if not info.is_dir()]
        yield _within_limits(
            path,
            [
                Item(_zip_name(i), i.file_size, stat.S_ISLNK(i.external_attr >> 16), partial(archive.read, i))
                for i in infos
            ],
        )
