"""The file that an LMS imports. Everything but the new scores is copied from the instructor's own export."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal

from ..course.files import csv_text, exact_csv, write_whole
from ..policy.people import hidden_id
from ..policy.standing import Class
from ..policy.waiting import some
from ..store.results import Results
from ..store.returned import note_returned
from .forms import Form, Lms, form_of
from .names import moodle_sender
from .roster import Roster, Row

EXCUSED = ("EX", "EXCUSED", "EXEMPT", "N/A")
MOODLE_UPLOAD = (
    "As you upload it, tick the box that allows updating records that were modified more recently, or Moodle may "
    "skip a regrade. Under a marking workflow, students see nothing until you set it to Released."
)


class Filled(NamedTuple):
    content: bytes
    remarks: list[str]  # what the instructor should know about it


def _student(row: Row, scores: Collection[str]) -> str | None:
    """Work that came through nbgrader's exchange is filed under a login or an id, and blind work under a number."""
    names = (row.person.id, row.person.lms_id, *row.person.aliases, hidden_id(row.number)) if row.person else ()
    return next((name for name in names if name in scores), None)


def _content(roster: Roster, form: Form, cells: Mapping[int, str], out: Path) -> bytes:
    """`cells` holds the new ones, by line."""
    written = roster.sheet.as_written()

    def kept(line: int) -> list[str]:
        row = written[line] + [""] * len(roster.heading)
        return [cells.get(line, row[n]) if n == form.column else row[n] for n in form.kept]

    heading, rows = kept(roster.line), [kept(row.line) for row in roster.rows]
    if form.lms == Lms.CANVAS:
        assert roster.points
        points = ["    Points Possible", *[""] * (len(form.kept) - 2), roster.points[form.column]]
        tidy = [[cell.strip() for cell in row] for row in (heading, *rows)]
        return csv_text([tidy[0], points, *tidy[1:]], ";" if roster.sheet.separator == ";" else ",").encode()
    if form.lms == Lms.BLACKBOARD and out.suffix.lower() in (".xls", ".txt"):
        return exact_csv([heading, *rows], "\t", quoted=True).encode("utf-16")
    return exact_csv([heading, *rows], quoted=form.lms == Lms.BLACKBOARD).encode()


def _refuse_another_assignment(roster: Roster, results: Results) -> None:
    """Nothing but its numbers says which assignment Moodle's worksheet is for."""
    entries = (entry for work in results.work.work.values() for entry in work.upload.receipt.entries)
    numbers = {own.number for own in results.participants.values()} or {s[1] for s in map(moodle_sender, entries) if s}
    own, homework = {row.number for row in roster.rows} - {""}, results.now.homework
    if own and numbers and own.isdisjoint(numbers):
        cause = f"{roster.sheet.path} has none of the participant numbers that were collected for {homework}"
        raise Refusal(f"{cause}, so it is another assignment's. Download the worksheet of {homework}.")


def filled(roster: Roster, now: Class, column: str | None, out: Path) -> Filled:
    form = form_of(roster, now.homework, column)
    scores = now.out_of(form.possible)
    cells, used = dict[int, str](), set[str]()
    excused, locked, capped, zeros = (list[str]() for _ in range(4))
    for row in roster.rows:
        if (student := _student(row, scores)) is None:
            continue
        used.add(student)
        score = scores[student]
        if row.cells[form.column].upper() in EXCUSED:
            excused.append(student)
        elif row.values["changeable"].casefold() == "no":
            locked.append(student)
        else:
            if form.lms == Lms.MOODLE:
                if round(score, 2) > form.possible:
                    capped.append(student)
                if round(score, 2) == 0:
                    zeros.append(student)
                score = min(score, form.possible)
            cells[row.line] = f"{score:.2f}".replace(".", form.point)
    if scores and not used:
        cause = f"{roster.sheet.path} lists none of the students who are graded, such as {next(iter(scores))}"
        raise Refusal(
            f"{cause}. Is it this course's? If so, export it with names, and give it to `ruba collect --roster`."
        )
    groups = {
        "Excused, though they handed in": excused,
        "Warning: Moodle has locked the grade, which is left as it was, of": locked,
        "Moodle takes no more than the maximum, so the score is cut to that for": capped,
        "Some versions of Moodle pass over a 0, so check that it arrives for": zeros,
    }
    remarks = [
        f"{len(cells)} scores out of {form.possible:g}, in {roster.heading[form.column]}, for {form.lms}. "
        f"Left as they were: {len(roster.people) - len(cells)}.",
        *roster.sheet.remarks,
        *(f"{words}: {some(students)}" for words, students in groups.items() if students),
    ]
    if form.lms == Lms.MOODLE:
        remarks.append(MOODLE_UPLOAD)
    if strangers := [student for student in scores if student not in used]:
        remarks.append(f"Warning: graded, but not in {roster.sheet.path.name}: {', '.join(strangers)}")
    return Filled(_content(roster, form, cells, out), remarks)


def write_grades(results: Results, roster: Roster, column: str | None, out: Path) -> list[str]:
    """Returns the lines of a summary."""
    _refuse_another_assignment(roster, results)
    content, remarks = filled(roster, results.now, column, out)
    write_whole(out, content)
    note_returned(results.course, results.now)
    return [f"Wrote {out}: {remarks[0]}", *remarks[1:]]
