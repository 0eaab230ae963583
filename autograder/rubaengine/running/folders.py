"""A new folder for one call, with the files that its case brings."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.plain import MOST_TEXT, plain_text

MOST_FILES = 50


def _stamps() -> dict[Path, tuple[int, int]]:
    paths = islice((path for path in Path().rglob("*") if path.is_file()), 100 * MOST_FILES)
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths}


@contextmanager
def folder_with(files: Mapping[str, str | None]) -> Iterator[dict[str, str]]:
    """Afterwards, what it gives holds the text of each file that was made or changed."""
    home, written = Path.cwd(), dict[str, str]()
    with TemporaryDirectory(prefix="case-", ignore_cleanup_errors=True) as folder, chdir(folder):
        for name, text in files.items():
            (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
            if text is not None:
                path.write_text(text, encoding="utf-8")
            elif (home / name).is_file():
                shutil.copyfile(home / name, path)
        before = _stamps()
        yield written
        for path, stamp in _stamps().items():
            is_beside = files.get(path.as_posix(), "") is None  # perhaps large, so read only if it was touched
            if len(written) < MOST_FILES and not (is_beside and stamp == before.get(path)):
                with path.open(encoding="utf-8", errors="replace") as file:
                    text = plain_text(file.read(MOST_TEXT + 1))
                if text != files.get(path.as_posix()):
                    written[path.as_posix()] = text
