"""Which LMS a grade file is from, where a homework's scores go in it, and what of it may go back."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal

from .roster import Roster
from .sheet import heading_key, number_in

CANVAS_IDENTITY = ("student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount")
# The heading of an assignment's column. Each starts with its title.
_CANVAS = re.compile(r"(.*?)\s*\(\d+\)")
_BLACKBOARD = re.compile(r"(.*?)\s*\[[^\[\]]*?(?P<most>\d[\d.,]*) *(?P<kind>[^\[\]\d]*)\]\s*(?P<id>\|\s*\d+)?")
_BRIGHTSPACE = re.compile(r"(?i)(.*?) Points Grade\s*(?:<(?:.*?MaxPoints:\s*(?P<most>\d[\d.,]*))?.*>)?")
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")  # ways in which Blackboard shows a column


class Lms(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"


class Form(NamedTuple):
    lms: Lms
    column: int
    possible: float
    kept: Sequence[int]  # the columns that go back
    point: str = "."


def mentions(homework: str) -> re.Pattern[str]:
    """hw2 may be written "Homework #02"."""
    words = re.findall(r"\d+|[^\W\d_]+", homework.lower())
    parts = ("(hw|homework)" if word in ("hw", "homework") else word.lstrip("0") for word in words)
    ending = r"(?![\d.]*\d)" if homework[-1].isdigit() else "(?![a-z])"
    return re.compile(r"(?i)(?<![a-z])" + r"[\s_#-]*0?".join(parts) + ending)


def _titles(roster: Roster, pattern: re.Pattern[str]) -> dict[int, str]:
    return {n: found[1] for n, heading in enumerate(roster.heading) if (found := pattern.fullmatch(heading[:300]))}


def _column(roster: Roster, titles: Mapping[int, str], homework: str, wanted: str | None) -> int:
    if wanted:
        spelt = (((heading, titles.get(n, heading)), n) for n, heading in enumerate(roster.heading))
        found = [n for names, n in spelt if wanted.strip().casefold() in map(str.casefold, names)]
    else:
        found = [
            n for n, title in (titles or dict(enumerate(roster.heading))).items() if mentions(homework).search(title)
        ]
    if len(found) != 1:
        choices = ", ".join(repr(roster.heading[n]) for n in found or titles) or "none; add it in your LMS first"
        cause = f"has {len(found) or 'no'} columns for {wanted or title_of(homework)}"
        raise Refusal(f"{roster.sheet.path} {cause}. Name one with --column. It has: {choices}.")
    return found[0]


def _possible(roster: Roster, column: int, text: str | None, called: str) -> float:
    if not (possible := number_in(text or "")):
        cause = f"{roster.sheet.path} gives no {called} for {roster.heading[column]}"
        raise Refusal(f"{cause}. Have it graded in points in your LMS, and export it again.")
    return possible


def _canvas(roster: Roster, homework: str, wanted: str | None) -> Form:
    keys = list(map(heading_key, roster.heading))
    if "id" not in keys or "section" not in roster.columns:
        raise Refusal(f"{roster.sheet.path} lacks Canvas's ID or Section column. Export it again: Grades > Export.")
    column = _column(roster, _titles(roster, _CANVAS), homework, wanted)
    points = roster.points[column] if roster.points else ""
    # Canvas would overwrite every cell that comes back, so the other assignments stay out.
    identity = (keys.index(key) for key in CANVAS_IDENTITY if key in keys)
    kept = [*identity, roster.columns["section"], column]
    point = "," if re.search(r",\d{1,2}$", points) else "."
    return Form(Lms.CANVAS, column, _possible(roster, column, points, "Points Possible"), kept, point)


def _moodle(roster: Roster, homework: str, wanted: str | None) -> Form:
    if "graded" not in roster.columns:
        cause = f"{roster.sheet.path} lacks the column Last modified (grade), without which Moodle refuses it"
        raise Refusal(f"{cause}. Download the grading worksheet again.")
    if wanted or "grade" not in roster.columns:
        column = _column(roster, dict(enumerate(roster.heading)), homework, wanted or "Grade")
    else:
        column = roster.columns["grade"]
    first = roster.rows[0]
    most = first.values["most"] or next(iter(first.cells[column + 1 :]), "")
    return Form(Lms.MOODLE, column, _possible(roster, column, most, "maximum grade"), range(len(roster.heading)))


def _blackboard(roster: Roster, homework: str, wanted: str | None) -> Form:
    column = _column(roster, _titles(roster, _BLACKBOARD), homework, wanted)
    found = _BLACKBOARD.fullmatch(heading := roster.heading[column])
    if not (found and found["id"]):
        cause = f"{roster.sheet.path}: {heading!r} has no number after a bar, so Blackboard would make a new column"
        raise Refusal(f"{cause}. Download the file again, and leave its headings as they are.")
    if found["kind"].strip().casefold() in _NOT_POINTS:
        cause = f"{roster.sheet.path}: {heading!r} is not shown in points"
        raise Refusal(f"{cause}. Set its primary display to Score, and download the file again.")
    return Form(Lms.BLACKBOARD, column, _possible(roster, column, found["most"], "total"), range(len(roster.heading)))


def _brightspace(roster: Roster, homework: str, wanted: str | None) -> Form:
    if "end" not in roster.columns:
        cause = f"{roster.sheet.path} lacks the End-of-Line Indicator, without which Brightspace refuses it"
        raise Refusal(f"{cause}. Export the grades again.")
    column = _column(roster, _titles(roster, _BRIGHTSPACE), homework, wanted)
    found = _BRIGHTSPACE.fullmatch(roster.heading[column])
    apart = [roster.columns.get(field) for field in ("name", "first", "last", "end")]
    kept = [*(n for n, heading in enumerate(roster.heading) if heading and n not in apart), roster.columns["end"]]
    return Form(Lms.BRIGHTSPACE, column, _possible(roster, column, found and found["most"], "MaxPoints"), kept)


def form_of(roster: Roster, homework: str, wanted: str | None) -> Form:
    """`wanted` is the title or the heading of a column."""
    if "participant" in roster.columns:
        return _moodle(roster, homework, wanted)
    if "end" in roster.columns or "orgdefinedid" in map(heading_key, roster.heading):
        return _brightspace(roster, homework, wanted)
    if roster.points or "id" in roster.columns or "sisloginid" in map(heading_key, roster.heading):
        return _canvas(roster, homework, wanted)
    if "login" in roster.columns and _titles(roster, _BLACKBOARD):
        return _blackboard(roster, homework, wanted)
    raise Refusal(
        f"{roster.sheet.path} is not a grade file of Canvas, Moodle, Blackboard or Brightspace: it has no Points "
        "Possible, no Identifier, no heading with [Total Pts: ...] and no End-of-Line Indicator. Export the grades "
        "again; in Moodle, download the assignment's grading worksheet."
    )
