"""The class list, from Canvas's gradebook export or a plain table like it."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rubaengine.refusal import Refusal

from ..classwork.people import People, Person, folder_name, id_key, name_key, participant_key
from .sheet import Sheet, heading_key, read_sheet

# Headings, without case or punctuation. The first that is present is used.
COLUMNS = {
    "id": ("id", "canvasuserid"),
    "login": ("sisloginid", "username", "login", "loginid"),
    "number": ("sisuserid", "studentid", "idnumber"),
    "email": ("email", "emailaddress"),
    "participant": ("identifier",),  # in Moodle's grading worksheet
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


def columns_in(cells: list[str]) -> dict[str, int]:
    keys = list(map(heading_key, cells))
    return {field: keys.index(found) for field, names in COLUMNS.items() for found in reversed(names) if found in keys}


def _kinds(person: Person) -> dict[str, set[str]]:
    """A person's identifiers by kind, since only two of one kind can contradict each other."""
    kinds = {"lms": {id_key(person.lms_id)} - {""}}
    for key in (id_key(alias) for alias in person.aliases if alias and not alias.startswith(participant_key(""))):
        kinds.setdefault("email" if "@" in key else "number" if key.isdigit() else "login", set()).add(key)
    return kinds


def _earlier(person: Person, known: People) -> Person | None:
    """The student whom an earlier roster, or a folder, knew by another login, address or spelling."""
    if found := known.by_lms_id.get(id_key(person.lms_id)):
        return found
    mine = _kinds(person)

    def differs(other: Person, *kinds: str) -> bool:
        theirs = _kinds(other)
        return any(mine.get(kind) and theirs.get(kind) and not mine[kind] & theirs[kind] for kind in kinds)

    keys = [key for key in (*person.aliases, person.lms_id) if key]
    sharing = [other for key in keys for other in known.matches(key) if not differs(other, "lms")]
    namesakes = [other for other in known.named(person.name) if not differs(other, "lms", "email", "number", "login")]
    return next(iter(sharing), namesakes[0] if len(namesakes) == 1 else None)


def _person(values: dict[str, str]) -> Person | None:
    last, first = values["last"], values["first"]
    if "," in values["name"]:
        last, first = (part.strip() for part in values["name"].split(",", 1))
    elif values["name"]:
        first, _, last = values["name"].rpartition(" ")
    if name_key(f"{first} {last}") == ("student", "test"):
        return None
    lms_id, participant = id_key(values["id"]), re.fullmatch(r"\D*(\d+)", values["participant"])
    aliases = (
        values["login"],
        values["number"],
        values["email"],
        *([participant_key(participant[1])] if participant else []),
    )
    student = folder_name(values["login"] or lms_id or values["number"] or values["email"])
    return Person(student, first, last, lms_id, aliases)


def _as_known(people: Sequence[Person | None], known: People) -> list[Person | None]:
    """A student keeps the id that their work is filed under. One that two rows could claim goes to neither."""
    earlier = [person and _earlier(person, known) for person in people]
    claims = Counter(other.id for other in earlier if other)
    taken = {person.id for person in people if person}
    return [
        person._replace(id=other.id) if person and other and claims[other.id] == 1 and other.id not in taken else person
        for person, other in zip(people, earlier, strict=True)
    ]


def read_roster(path: Path, known: People) -> Roster:
    sheet = read_sheet(path)
    identifying = {"id", "login", "number", "email"}
    start = next(
        (n for n, (_, cells) in enumerate(sheet.rows) if len(c := columns_in(cells)) > 1 and identifying & c.keys()),
        None,
    )
    if start is None:
        remedy = "In Canvas, use Grades > Export. Another table needs a name column, and ID or Username."
        raise Refusal(f"{path} has no row of headings such as Student and ID. {remedy}")
    heading = sheet.rows[start][1]
    columns, roster, seen = columns_in(heading), Roster(sheet, heading, None, []), dict[str, tuple[int, Person]]()
    for line, cells in sheet.rows[start + 1 :]:
        if any(cells[len(heading) :]):
            raise Refusal(
                f"{path}, line {line}, has more cells than the headings. Put quotes round a name with a comma."
            )
        cells = cells + [""] * (len(heading) - len(cells))
        values = {field: cells[columns[field]] if field in columns else "" for field in COLUMNS}
        if POINTS_ROW in map(heading_key, cells):
            roster = roster._replace(points=cells)
        elif any(values[field] for field in identifying) and cells != heading:
            if re.fullmatch(r"\d[.,]\d+E\+?\d+", values["id"], re.IGNORECASE):
                raise Refusal(
                    f"{path}, line {line}: a spreadsheet has turned an ID into {values['id']}. Export it again."
                )
            person = _person(values)
            clash = person and next(
                (seen[key] for key in (person.id.casefold(), f"#{person.lms_id}") if key in seen), None
            )
            if clash and clash[1] != person:
                raise Refusal(f"{path}: lines {clash[0]} and {line} have the same ID or login. Mend or delete one.")
            if person:
                seen |= dict.fromkeys(
                    [person.id.casefold(), *([f"#{person.lms_id}"] if person.lms_id else [])], (line, person)
                )
            if not clash:
                roster.rows.append((person, cells))
        elif "," in values["name"] or (values["first"] and values["last"]):
            raise Refusal(f"{path}, line {line}, names a student but gives no ID. Fill it in, or delete the row.")
    if not roster.people:
        raise Refusal(f"{path} lists no students. Export it again.")
    people = _as_known([person for person, _ in roster.rows], known)
    return roster._replace(rows=[(person, cells) for person, (_, cells) in zip(people, roster.rows, strict=True)])
