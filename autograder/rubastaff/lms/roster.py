"""The class list, from an LMS's grade file or a plain table like one."""

import re
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal

from ..policy.matching import as_known
from ..policy.people import Participant, People, Person, folder_name, hidden_id, id_key, name_key, participant_key
from .dates import local_time_in
from .sheet import Sheet, heading_key, read_sheet
from .worksheet import worksheet_in

# Headings, without case or punctuation. The first that is present is used.
COLUMNS = {
    "id": ("id", "canvasuserid"),
    "login": ("sisloginid", "username", "login", "loginid"),
    "number": ("sisuserid", "studentid", "idnumber", "orgdefinedid"),
    "email": ("email", "emailaddress"),
    "name": ("student", "name", "fullname", "studentname"),
    "last": ("lastname", "surname"),
    "first": ("firstname",),
    "section": ("section", "sections", "sectionname"),
    "end": ("endoflineindicator",),  # in Brightspace's grade file
    # In Moodle's grading worksheet:
    "participant": ("identifier",),
    "status": ("status",),
    "team": ("group",),
    "grade": ("grade",),
    "most": ("maximumgrade",),
    "changeable": ("gradecanbechanged",),
    "submitted": ("lastmodifiedsubmission",),
    "graded": ("lastmodifiedgrade",),
}
IDENTIFYING = {"id", "login", "number", "email", "participant"}
POINTS_ROW = "pointspossible"


class Row(NamedTuple):
    line: int
    person: Person | None  # None is Canvas's test student
    cells: list[str]
    values: dict[str, str]  # by the keys of COLUMNS

    @property
    def number(self) -> str:
        """Moodle's, for the student in this assignment."""
        return _participant_number(self.values)


class Roster(NamedTuple):
    sheet: Sheet
    line: int  # that of the headings
    heading: list[str]
    columns: dict[str, int]
    points: list[str] | None  # Canvas's Points Possible row
    rows: list[Row]

    @property
    def is_from_an_lms(self) -> bool:
        """Does it have columns of grades? Blackboard's have their points in the heading."""
        has_totals = any(re.search(r"\[.*\d.*\]", cell[:300]) for cell in self.heading)
        return bool(self.points or {"participant", "end"} & self.columns.keys() or has_totals)

    @property
    def people(self) -> list[Person]:
        return [row.person for row in self.rows if row.person]

    @property
    def sections(self) -> dict[str, str]:
        return {row.person.id: row.values["section"] for row in self.rows if row.person and row.values["section"]}

    @property
    def participants(self) -> dict[str, Participant]:
        return {row.person.id: _participant(row) for row in self.rows if row.person and row.number}

    @property
    def remarks(self) -> list[str]:
        times = [row.values["submitted"] for row in self.rows if row.values["submitted"].strip("-")]
        if not (unread := [text for text in times if not local_time_in(text)]):
            return self.sheet.remarks
        cause = f"Warning: {self.sheet.path} has times that cannot be read, such as {unread[0]!r:.60}"
        remedy = "Where there is a due date, those grades are held back. Use the worksheet as Moodle wrote it."
        return [*self.sheet.remarks, f"{cause}. {remedy}"]


def columns_in(cells: list[str]) -> dict[str, int]:
    keys = list(map(heading_key, cells))
    return {field: keys.index(found) for field, names in COLUMNS.items() for found in reversed(names) if found in keys}


def _participant_number(values: dict[str, str]) -> str:
    found = re.fullmatch(r"\D*(\d+)", values["participant"])
    return found[1] if found else ""


def _participant(row: Row) -> Participant:
    is_late = bool(re.search(r"(?i) - .*\d.*\blate\b", row.values["status"]))
    is_draft = row.values["status"].casefold().startswith("draft")
    return Participant(row.number, row.values["team"], local_time_in(row.values["submitted"]), is_late, is_draft)


def _person(values: dict[str, str]) -> Person | None:
    last, first = values["last"], values["first"]
    if "," in values["name"]:
        last, first = (part.strip() for part in values["name"].split(",", 1))
    elif values["name"]:
        first, _, last = values["name"].rpartition(" ")
    if name_key(f"{first} {last}") == ("student", "test"):
        return None
    lms_id, number = id_key(values["id"]), _participant_number(values)
    aliases = values["login"], values["number"], values["email"], *([participant_key(number)] if number else [])
    student = values["login"] or lms_id or values["number"] or values["email"] or hidden_id(number)
    return Person(folder_name(student), first, last, lms_id, aliases)


def _headings(sheet: Sheet) -> tuple[int, dict[str, int]]:
    """Which of the rows holds them, and the columns that they name."""
    if worksheet := worksheet_in(sheet):
        start, by_content = worksheet
        named = {field: place for field, place in columns_in(sheet.rows[start][1]).items() if place}
        in_english = "submitted" in named
        return start, (named | {"participant": 0}) if in_english else by_content | named
    for start, (_, cells) in enumerate(sheet.rows):
        if len(columns := columns_in(cells)) > 1 and IDENTIFYING & columns.keys():
            return start, columns
    remedy = "Export the grades from your LMS. Another table needs a name column, and ID or Username."
    raise Refusal(f"{sheet.path} has no row of headings such as Student and ID. {remedy}")


def _values(cells: list[str], columns: dict[str, int]) -> dict[str, str]:
    values = {field: cells[columns[field]] if field in columns else "" for field in COLUMNS}
    return values | {field: values[field].removeprefix("#") for field in ("login", "number")}  # as Brightspace has them


def read_roster(path: Path, known: People) -> Roster:
    sheet = read_sheet(path)
    start, columns = _headings(sheet)
    roster, seen = Roster(sheet, *sheet.rows[start], columns, None, []), dict[str, Row]()
    for line, cells in sheet.rows[start + 1 :]:
        if any(cells[len(roster.heading) :]):
            raise Refusal(
                f"{path}, line {line}, has more cells than the headings. Put quotes round a name with a comma."
            )
        cells = cells + [""] * (len(roster.heading) - len(cells))
        values = _values(cells, columns)
        has_id = any(values[field] for field in IDENTIFYING - {"participant"}) or _participant_number(values)
        if POINTS_ROW in map(heading_key, cells):
            roster = roster._replace(points=cells)
        elif has_id and cells != roster.heading:
            if re.fullmatch(r"\d[.,]\d+E\+?\d+", values["id"], re.IGNORECASE):
                raise Refusal(
                    f"{path}, line {line}: a spreadsheet has turned an ID into {values['id']}. Export it again."
                )
            row = Row(line, person := _person(values), cells, values)
            keys = [person.id.casefold(), *([f"#{person.lms_id}"] if person.lms_id else [])] if person else []
            clash = next((seen[key] for key in keys if key in seen), None)
            if clash and clash.person != person:
                raise Refusal(f"{path}: lines {clash.line} and {line} have the same ID or login. Mend or delete one.")
            if not clash:
                seen |= dict.fromkeys(keys, row)
                roster.rows.append(row)
        elif "," in values["name"] or (values["first"] and values["last"]):
            raise Refusal(f"{path}, line {line}, names a student but gives no ID. Fill it in, or delete the row.")
    if not roster.people:
        raise Refusal(f"{path} lists no students. Export it again.")
    people = as_known([row.person for row in roster.rows], known)
    return roster._replace(rows=[row._replace(person=person) for person, row in zip(people, roster.rows, strict=True)])
