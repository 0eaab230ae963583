"""A CSV file as rows of text, however a spreadsheet or a person saved it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rubacheck.reader.text import decoded

from ..problems import Problem

MOST_BYTES = 20 * 10**6
SEPARATORS = ",;\t|"


class Sheet(NamedTuple):
    path: Path
    separator: str
    rows: list[tuple[int, list[str]]]  # each with its line number; none is empty


def heading_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [
        (reader.line_num, [cell.replace("\0", "").strip() for cell in row])
        for row in reader
        if any(map(str.strip, row))
    ]


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise Problem(f"There is no file called {path}. Check its name and folder.")
    if path.stat().st_size > MOST_BYTES:
        raise Problem(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Is it the right file?")
    data = path.read_bytes()
    text = decoded(data)[0].replace("\xa0", " ").replace("\ufeff", "")
    if data.startswith((b"PK\3\4", b"\xd0\xcf", b"%PDF", b"\x1f\x8b")) or text.count("\0") > len(text) // 10:
        raise Problem(f"{path} is not a CSV file. Open it in a spreadsheet, and save it as CSV.")
    try:
        if declared := re.match(r'"?sep=(.)"?[,;]*\n', text):
            readings = {declared[1]: _rows("\n" + text[declared.end() :], declared[1])}
        else:
            readings = {separator: _rows(text, separator) for separator in SEPARATORS}
    except csv.Error as error:
        raise Problem(f"{path} cannot be read as CSV: {error}. Look for a quote that is never closed.") from None

    def fit(separator: str) -> tuple[bool, int]:
        """Commas also stand inside names, so any other separator that splits most rows wins."""
        split = sum(len(cells) > 1 for _, cells in readings[separator])
        return separator != "," and 2 * split > len(readings[separator]), split

    separator = max(readings, key=fit)
    if not readings[separator]:
        raise Problem(f"{path} is empty. Export or save it again.")
    for line, cells in readings[separator]:
        if any(cell.count("\n") and cell.count(separator) > 2 for cell in cells):
            raise Problem(f"{path} has a quote that is never closed, before line {line}. Mend it, or export it again.")
    return Sheet(path, separator, readings[separator])


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, so it gets an apostrophe."""
    if not isinstance(cell, str) or re.fullmatch(r"-\d+([.,]\d+)?", cell):
        return cell
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([inert(cell) for cell in row] for row in rows)
    return text.getvalue()
