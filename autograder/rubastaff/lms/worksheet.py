"""Knows Moodle's grading worksheet by what its columns hold, since its headings are in the teacher's language."""

import re
from collections.abc import Callable, Sequence

from ..policy.people import is_a_group
from .sheet import Sheet, number_in

_PARTICIPANT = re.compile(r"[^\W\d]\D*\d+")
_TIME = re.compile(r"-|.*\d[:.]\d\d.*\d{4}.*|.*\d.*\d[ ,].*\d[:.]\d\d.*")


def _is_a_row(cells: Sequence[str]) -> bool:
    return bool(_PARTICIPANT.fullmatch(cells[0])) and sum(bool(_TIME.fullmatch(cell[:80])) for cell in cells) > 1


def worksheet_in(sheet: Sheet) -> tuple[int, dict[str, int]] | None:
    """Which of the rows holds the headings, and the columns, under the roster's names for them."""
    first = next((n for n, (_, cells) in enumerate(sheet.rows) if _is_a_row(cells)), 0)
    if not first:
        return None
    heading, rows = sheet.rows[first - 1][1], [cells for _, cells in sheet.rows[first:] if _is_a_row(cells)]
    columns = [[cells[n] if n < len(cells) else "" for cells in rows] for n in range(len(heading))]

    def where(test: Callable[[list[str]], object], end: int | None = None) -> list[int]:
        return [n for n, column in enumerate(columns[:end]) if n and test(column)]

    times = where(lambda column: all(_TIME.fullmatch(cell[:80]) for cell in column))[-2:]
    if len(times) < 2:
        return None
    most = where(lambda column: len(set(column)) == 1 and number_in(column[0]), times[0])[-1:]
    found = {
        "participant": [0],
        "email": where(lambda column: all("@" in cell for cell in column), times[0]),
        "team": [n for n, title in enumerate(heading) if is_a_group(title)],
        "grade": [n - 1 for n in most],
        "most": most,
        "submitted": times[:1],
        "graded": times[1:],
    }
    # Blind marking has no names, and then the status comes first. It repeats itself, as names do not.
    has_names = found["email"] or 4 * len(set(columns[1])) > 3 * len(rows) > 9
    found["name"] = [1] if has_names and 1 not in (*found["email"], *found["grade"], *found["team"]) else []
    return first - 1, {field: places[0] for field, places in found.items() if places}
