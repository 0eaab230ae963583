"""The file that an LMS imports. Everything but the new scores is copied from the instructor's own export."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ..course.files import csv_text, exact_csv, write_whole
from ..policy.people import hidden_id
from ..policy.pushing import Verdict, verdict
from ..policy.standing import Class
from ..policy.waiting import some
from ..store.notes import Returned, read_note
from ..store.results import Results
from ..store.returned import note_returned, note_sending
from .forms import Form, Lms, form_of
from .names import moodle_sender
from .roster import Roster, Row
from .sheet import number_in

EXCUSED = ("EX", "EXCUSED", "EXEMPT", "N/A")
MOODLE_UPLOAD = (
    "As you upload it, tick the box that allows updating records that were modified more recently, or Moodle may "
    "skip a regrade. Under a marking workflow, students see nothing until you set it to Released."
)


class Filled(NamedTuple):
    content: bytes
    remarks: list[str]  # what the instructor should know about it
    scores: dict[str, float]  # those that were written, by student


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


def _is_anothers(there: float | None, score: float, student: str, earlier: Returned) -> bool:
    return verdict(score, there, None, earlier.scores_of(student)) == Verdict.CHANGED


def filled(roster: Roster, now: Class, column: str | None, out: Path, earlier: Returned | None = None) -> Filled:
    """Given what went out `earlier`, any other grade in the LMS is someone's own, and is left alone."""
    form = form_of(roster, now.homework, column)
    scores = now.out_of(form.possible)
    cells, used, written = dict[int, str](), set[str](), dict[str, float]()
    excused, locked, changed, capped, zeros = (list[str]() for _ in range(5))
    for row in roster.rows:
        if (student := _student(row, scores)) is None:
            continue
        used.add(student)
        score = round(min(scores[student], form.possible) if form.lms == Lms.MOODLE else scores[student], 2)
        if row.cells[form.column].upper() in EXCUSED:
            excused.append(student)
        elif row.values["changeable"].casefold() == "no":
            locked.append(student)
        elif earlier and _is_anothers(number_in(row.cells[form.column]), score, student, earlier):
            changed.append(student)
        else:
            capped += [student] if score < round(scores[student], 2) else []
            zeros += [student] if form.lms == Lms.MOODLE and score == 0 else []
            cells[row.line], written[student] = f"{score:.2f}".replace(".", form.point), score
    if scores and not used:
        cause = f"{roster.sheet.path} lists none of the students who are graded, such as {next(iter(scores))}"
        raise Refusal(
            f"{cause}. Is it this course's? If so, export it with names, and give it to `ruba collect --roster`."
        )
    groups = {
        "Excused, though they handed in": excused,
        "Warning: Moodle has locked the grade, which is left as it was, of": locked,
        "Someone gave another grade in the LMS, which stays unless `ruba export --gradebook` replaces it, to": changed,
        "Moodle takes no more than the maximum, so the score is cut to that for": capped,
        "Some versions of Moodle pass over a 0, so check that it arrives for": zeros,
    }
    remarks = [
        f"{counted(len(cells), 'score')} out of {form.possible:g}, in {roster.heading[form.column]}, for {form.lms}. "
        f"Left as they were: {len(roster.people) - len(cells)}.",
        *roster.sheet.remarks,
        *(f"{words}: {some(students)}" for words, students in groups.items() if students),
    ]
    if form.lms == Lms.MOODLE:
        remarks.append(MOODLE_UPLOAD)
    if strangers := [student for student in scores if student not in used]:
        remarks.append(f"Warning: graded, but not in {roster.sheet.path.name}: {', '.join(strangers)}")
    return Filled(_content(roster, form, cells, out), remarks, written)


def write_grades(results: Results, roster: Roster, column: str | None, out: Path, overwrite: bool = True) -> list[str]:
    """Returns the lines of a summary."""
    _refuse_another_assignment(roster, results)
    course, now = results.course, results.now
    earlier = None if overwrite else read_note(course, now.homework, Returned)
    content, remarks, scores = filled(roster, now, column, out, earlier)
    write_whole(out, content)
    note_sending(course, now.homework, scores)
    note_returned(course, now)
    return [f"Wrote {out}: {remarks[0]}", *remarks[1:]]
