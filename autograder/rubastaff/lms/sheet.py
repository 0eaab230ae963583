"""A CSV file as rows of text, however a spreadsheet or a person saved it."""

import csv
import io
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded

MOST_BYTES = 20 * 10**6
SEPARATORS = ",;\t|"
SAVE_AS_UTF8 = "open it in the spreadsheet that saved it, and choose Save As, with the type CSV UTF-8"
SAME_EVERYWHERE = frozenset("ÄÉÓÖÜßäéóöü".encode("cp1252"))  # in Western, Central European, Turkish and Baltic Windows


class Sheet(NamedTuple):
    path: Path
    separator: str
    rows: list[tuple[int, list[str]]]  # each with its line number; none is empty
    remarks: list[str]  # on what had to be assumed
    text: str

    def as_written(self) -> dict[int, list[str]]:
        """The rows by line number, with every space that a cell had."""
        reader = csv.reader(io.StringIO(self.text), delimiter=self.separator)
        exact = {reader.line_num: row for row in reader}  # noqa: B035 - it moves on with each row
        return {
            line: exact[line] if [*map(_tidy, exact.get(line, ()))] == cells else list(cells)
            for line, cells in self.rows
        }


def heading_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def number_in(text: str) -> float | None:
    """Points have at most two decimals that are not 0, after a point or a comma."""
    match = re.fullmatch(r"(\d+|\d{1,3}(?:[.,' ]\d{3})+(?=[.,]))(?:[.,](\d{1,2})(?:000)?)?", text)
    return float(f"{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}") if match else None


def _tidy(cell: str) -> str:
    return cell.replace("\0", "").replace("\xa0", " ").strip()


def _rows(text: str, separator: str, strict: bool = False) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    return [(reader.line_num, [*map(_tidy, row)]) for row in reader if any(map(str.strip, row))]


@lru_cache(maxsize=1)
def _quotes_close(text: str, separator: str) -> bool:
    """A cell may hold several lines. One whose quote is left open runs into the next cell's, or off the end."""
    try:
        _rows(re.sub(f'" +(?=[{separator}\\n])', '"', text), separator, strict=True)
    except csv.Error:
        return False
    return True


def _has_one_spelling(word: bytes) -> bool:
    """With no plain letter beside them, the same bytes may be Greek, Cyrillic or Chinese."""
    beyond_ascii = [byte for byte in word if byte > 127]
    return len(beyond_ascii) < len(word) and SAME_EVERYWHERE.issuperset(beyond_ascii)


def _remarks_on_encoding(path: Path, data: bytes) -> list[str]:
    """Nothing in an older file says which code page it is in, and the same byte is č in one and è in another."""
    for number, line in enumerate(data.splitlines(), 1):
        for word in re.findall(rb"[A-Za-z\x80-\xff]+", line):
            if not _has_one_spelling(word):
                shown = re.sub(rb"[\x80-\xff]", b"?", word[:40]).decode()
                cause = f"{path} is not saved as UTF-8, so {shown!r} on line {number} could be spelt in several ways"
                raise Refusal(f"{cause}. Use the file as the LMS gave it, or {SAVE_AS_UTF8}.")
    return [f"{path} is not UTF-8, but its letters are the same in every Windows code page for Latin names."]


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise Refusal(f"There is no file called {path}. Check its name and folder.")
    if path.stat().st_size > MOST_BYTES:
        raise Refusal(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Is it the right file?")
    data = path.read_bytes()
    text = decoded(data)
    written = text.replace("\ufeff", "").replace("\0", "")
    text = text.replace("\ufeff", "").replace("\xa0", " ")
    if data.startswith((b"PK\3\4", b"\xd0\xcf", b"%PDF", b"\x1f\x8b")) or text.count("\0") > len(text) // 10:
        raise Refusal(f"{path} is not a CSV file. Open it in a spreadsheet, and save it as CSV.")
    try:
        decoded(data, "strict")
        remarks = []
    except UnicodeError:
        remarks = _remarks_on_encoding(path, data)
    try:
        if declared := re.match(r'"?sep=(.)"?[,;]*\n', text):
            readings = {declared[1]: _rows("\n" + text[declared.end() :], declared[1])}
        else:
            readings = {separator: _rows(text, separator) for separator in SEPARATORS}
    except csv.Error as error:
        raise Refusal(f"{path} cannot be read as CSV: {error}. Look for a quote that is never closed.") from None

    def fit(separator: str) -> tuple[bool, int]:
        """Commas also stand inside names, so any other separator that splits most rows wins."""
        split = sum(len(cells) > 1 for _, cells in readings[separator])
        return separator != "," and 2 * split > len(readings[separator]), split

    separator = max(readings, key=fit)
    if not readings[separator]:
        raise Refusal(f"{path} is empty. Export or save it again.")
    for line, cells in readings[separator]:
        if any("\n" in cell for cell in cells) and not _quotes_close(text, separator):
            raise Refusal(f"{path} has a quote that is never closed, before line {line}. Mend it, or export it again.")
    return Sheet(path, separator, readings[separator], remarks, written)
