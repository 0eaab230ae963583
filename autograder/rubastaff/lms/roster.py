"""The class list, from Canvas's gradebook export or a plain table like it; and the instructor's list of pairs."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ..people import People, Person, folder_name, id_key, name_key
from ..problems import Problem
from .sheet import Sheet, heading_key, read_sheet

# Headings, without case or punctuation. The first that is present is used.
COLUMNS = {
    "id": ("id", "canvasuserid"),
    "login": ("sisloginid", "username", "login", "loginid"),
    "number": ("sisuserid", "studentid", "idnumber"),
    "email": ("email", "emailaddress"),
    "name": ("student", "name", "fullname", "studentname"),
    "last": ("lastname", "surname"),
    "first": ("firstname",),
}
POINTS_ROW = "pointspossible"


class Roster(NamedTuple):
    sheet: Sheet
    heading: list[str]
    points: list[str] | None  # Canvas's Points Possible row
    rows: list[tuple[Person | None, list[str]]]  # None is Canvas's test student

    @property
    def people(self) -> list[Person]:
        return [person for person, _ in self.rows if person]


def _columns(cells: list[str]) -> dict[str, int]:
    keys = list(map(heading_key, cells))
    return {field: keys.index(found) for field, names in COLUMNS.items() for found in reversed(names) if found in keys}


def _person(values: dict[str, str], known: People) -> Person | None:
    last, first = values["last"], values["first"]
    if "," in values["name"]:
        last, first = (part.strip() for part in values["name"].split(",", 1))
    elif values["name"]:
        first, _, last = values["name"].rpartition(" ")
    if name_key(f"{first} {last}") == ("student", "test"):
        return None
    lms_id = id_key(values["id"])
    earlier = known.by_lms_id.get(lms_id)  # a changed login must not make a second student
    student = earlier.id if earlier else folder_name(values["login"] or lms_id or values["number"] or values["email"])
    return Person(student, first, last, lms_id, (values["login"], values["number"], values["email"]))


def read_roster(path: Path, known: People) -> Roster:
    sheet = read_sheet(path)
    identifying = {"id", "login", "number", "email"}
    start = next(
        (n for n, (_, cells) in enumerate(sheet.rows) if len(c := _columns(cells)) > 1 and identifying & c.keys()), None
    )
    if start is None:
        remedy = "In Canvas, use Grades > Export. Another table needs a name column, and ID or Username."
        raise Problem(f"{path} has no row of headings such as Student and ID. {remedy}")
    heading = sheet.rows[start][1]
    columns, roster, seen = _columns(heading), Roster(sheet, heading, None, []), dict[str, tuple[int, Person]]()
    for line, cells in sheet.rows[start + 1 :]:
        if any(cells[len(heading) :]):
            raise Problem(
                f"{path}, line {line}, has more cells than the headings. Put quotes round a name with a comma."
            )
        cells = cells + [""] * (len(heading) - len(cells))
        values = {field: cells[columns[field]] if field in columns else "" for field in COLUMNS}
        if POINTS_ROW in map(heading_key, cells):
            roster = roster._replace(points=cells)
        elif any(values[field] for field in identifying) and cells != heading:
            if re.fullmatch(r"\d[.,]\d+E\+?\d+", values["id"], re.IGNORECASE):
                raise Problem(
                    f"{path}, line {line}: a spreadsheet has turned an ID into {values['id']}. Export it again."
                )
            person = _person(values, known)
            clash = person and next(
                (seen[key] for key in (person.id.casefold(), f"#{person.lms_id}") if key in seen), None
            )
            if clash and clash[1] != person:
                raise Problem(f"{path}: lines {clash[0]} and {line} have the same ID or login. Mend or delete one.")
            if person:
                seen |= dict.fromkeys(
                    [person.id.casefold(), *([f"#{person.lms_id}"] if person.lms_id else [])], (line, person)
                )
            if not clash:
                roster.rows.append((person, cells))
        elif "," in values["name"] or (values["first"] and values["last"]):
            raise Problem(f"{path}, line {line}, names a student but gives no ID. Fill it in, or delete the row.")
    if not roster.people:
        raise Problem(f"{path} lists no students. Export it again.")
    return roster


def _is_heading(cells: list[str]) -> bool:
    words = r"student|partner|member|pair|group|team|name|login|user|first|second|email|id|^[ab12]$"
    return all(re.search(words, heading_key(cell)) for cell in cells if cell)


def _groups(sheet: Sheet, people: People) -> list[tuple[int, list[str]]]:
    """One row for each pair, or one row for each student with a column that names their group."""
    rows = [
        (line, cells[0].split() if len(cells) == 1 and not people.matches(cells[0]) else cells)
        for line, cells in sheet.rows
        if not cells[0].startswith("#")
    ]
    start = next((n for n, (_, cells) in enumerate(rows) if any(map(people.matches, filter(None, cells)))), None)
    if start is None:
        raise Problem(f"{sheet.path} names nobody on the roster. Give two logins, ids or full names on each line.")
    # Above the first pair may stand a title and headings, but not a pair of strangers.
    above = [row for row in rows[:start] if _is_heading(row[1])]
    start = (
        rows.index(above[-1]) + 1
        if above
        else next(n for n, (_, cells) in enumerate(rows) if n == start or sum(map(bool, cells)) == 2)
    )
    heading = list(map(heading_key, above[-1][1])) if above else []
    labels = [
        n
        for n, key in enumerate(heading)
        if re.fullmatch(r"(pair|group|team)(name|number|no|id)?|notes?|comments?|section", key)
    ]
    named = [n for n in labels if heading[n].startswith(("pair", "group", "team"))]
    own = _columns(heading)
    column = next((own[field] for field in ("id", "login", "number", "email", "name") if field in own), None)
    if named and column is not None and not any("partner" in key for key in heading):
        groups = defaultdict(list)
        for line, cells in rows[start:]:
            if len(cells) > max(column, named[0]) and cells[named[0]]:
                groups[cells[named[0]]].append((line, cells[column]))
        return [(members[0][0], [name for _, name in members]) for members in groups.values()]
    return [
        (line, [c for n, c in enumerate(cells) if c and n not in labels])
        for line, cells in rows[start:]
        if list(map(heading_key, cells)) != heading
    ]


def read_pairs(path: Path, people: People) -> list[tuple[str, str]]:
    pairs: dict[str, tuple[int, tuple[str, ...]]] = {}
    for line, names in _groups(read_sheet(path), people):
        for name in names:
            if not people.find(name):
                cause = "could be several students" if people.matches(name) else "is not on the roster"
                raise Problem(f"{path}, line {line}: {name!r} {cause}. Use their login or id.")
        pair = tuple(sorted({people.matches(name)[0].id for name in names}))
        if len(pair) > 2:
            raise Problem(f"{path}, line {line}, has {len(pair)} students in one pair. Give two at most.")
        for student in pair:
            if pairs.setdefault(student, (line, pair))[1] != pair:
                raise Problem(f"{path}: {student} is on lines {pairs[student][0]} and {line}. Keep one of them.")
    return sorted({(pair[0], pair[1]) for _, pair in pairs.values() if len(pair) == 2})
