"""The CSV that Canvas imports. Everything but the new scores is copied from the instructor's own export."""

import re
from collections.abc import Mapping
from pathlib import Path

from rubaengine.outline import title_of
from rubaengine.refusal import Refusal

from ..classwork.people import People
from ..classwork.standing import Standing
from .roster import Roster, read_roster
from .sheet import csv_text, heading_key

IDENTITY = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
)
EXCUSED = ("EX", "EXCUSED", "N/A")


def _number(text: str) -> float | None:
    """Canvas gives points two decimals, after a point or a comma."""
    match = re.fullmatch(r"(\d+|\d{1,3}(?:[.,' ]\d{3})+(?=[.,]))(?:[.,](\d{1,2}))?", text)
    return float(f"{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}") if match else None


def _column(roster: Roster, homework: str, title: str | None) -> int:
    assignments = [n for n, heading in enumerate(roster.heading) if re.search(r"\(\d+\)$", heading)]
    words = [
        "(hw|homework)" if w in ("hw", "homework") else w.lstrip("0")
        for w in re.findall(r"\d+|[^\W\d_]+", homework.lower())
    ]
    pattern = (
        r"(?i)(?<![a-z])" + r"[\s_#-]*0?".join(words) + (r"(?![\d.]*\d)" if homework[-1].isdigit() else "(?![a-z])")
    )
    if title:
        bare = [re.sub(r"\s*\(\d+\)$", "", heading) for heading in roster.heading]
        found = [
            n
            for n, heading in enumerate(roster.heading)
            if title.casefold() in (heading.casefold(), bare[n].casefold())
        ]
    else:
        found = [n for n in assignments or range(len(roster.heading)) if re.search(pattern, roster.heading[n])]
    if len(found) != 1:
        choices = ", ".join(repr(roster.heading[n]) for n in found or assignments) or "none; add it in Canvas first"
        cause = f"has {len(found) or 'no'} columns for {title or title_of(homework)}"
        raise Refusal(f"{roster.sheet.path} {cause}. Name one with --column. Its assignments: {choices}.")
    return found[0]


def upload_text(
    path: Path, homework: str, title: str | None, known: People, standings: Mapping[str, Standing], most: float
) -> tuple[str, list[str]]:
    """The CSV, and what the instructor should know about it."""
    roster = read_roster(path, known)
    keys = list(map(heading_key, roster.heading))
    if not {"id", "section"} <= set(keys):
        raise Refusal(f"{path} lacks Canvas's ID or Section column. Export it again, with Grades > Export.")
    column = _column(roster, homework, title)
    possible = _number(roster.points[column]) if roster.points else None
    if not (roster.points and possible):
        raise Refusal(
            f"{path} gives no Points Possible for {roster.heading[column]}. Set them in Canvas, and export again."
        )
    kept = [*(keys.index(key) for key in IDENTITY if key in keys), column]
    point = "," if re.search(r",\d{1,2}$", roster.points[column]) else "."
    points = ["    Points Possible", *[""] * (len(kept) - 2), roster.points[column]]
    rows, written, excused, used = [[roster.heading[n] for n in kept], points], 0, [], set()
    for person, cells in roster.rows:
        row = [cells[n] for n in kept]
        rows.append(row)
        # Work that came through nbgrader's exchange is filed under a login or an id, not under Canvas's own.
        student = person and next((s for s in (person.id, person.lms_id, *person.aliases) if s in standings), None)
        if student and (score := standings[student].score) is not None:
            used.add(student)
            if row[-1].upper() in EXCUSED:
                excused.append(student)
            else:
                row[-1], written = f"{score * possible / most:.2f}".replace(".", point), written + 1
    others = f"Left as they were: {len(roster.people) - written}."
    remarks = [f"{written} scores out of {possible:g}, in {roster.heading[column]}. {others}"]
    remarks += roster.sheet.remarks
    remarks += [f"Excused, though they handed in: {', '.join(excused)}"] * bool(excused)
    if strangers := [student for student, own in standings.items() if own.score is not None and student not in used]:
        remarks.append(f"Warning: graded, but not in {path.name}: {', '.join(strangers)}")
    return csv_text(rows, ";" if roster.sheet.separator == ";" else ","), remarks
