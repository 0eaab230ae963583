"""Writing files so that an interruption leaves the old one or the new one, never half of either."""

import csv
import io
import os
import re
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path


def write_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        if mode is not None:
            partial.chmod(mode)
        if os.name == "nt" and path.exists():
            path.chmod(0o666)  # Windows will not replace a read-only file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def zipped(
    files: Mapping[str, str | bytes] | Iterator[tuple[str, str | bytes]], executable: Iterable[str] = ()
) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items() if isinstance(files, Mapping) else files:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def on_disk(name: str) -> str:
    """Whatever the locale, names on disk are UTF-8."""
    return os.fsdecode(name.encode())


def package_files(folders: Iterable[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".js", ".css", ".json", ".typed", ".library")
        and ".ipynb_checkpoints" not in path.parts
    }


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, so it gets an apostrophe."""
    if not isinstance(cell, str) or re.fullmatch(r"-+|-\d+([.,]\d+)?", cell):
        return cell
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


def exact_csv(rows: Iterable[Sequence[object]], separator: str = ",", quoted: bool = False) -> str:
    """For cells that go back to the system that wrote them."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue()


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    return exact_csv(([inert(cell) for cell in row] for row in rows), separator)
