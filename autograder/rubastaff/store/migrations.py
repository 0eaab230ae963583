"""Brings what an earlier release stored up to today's format. A gradebook is converted once, as it is opened.

Formats 1 and 2 had no number. They kept each mark in nbgrader's own columns, with a copy for the partner: format 1
in the automatic columns, and format 2 in the manual ones, with a note of which were copies.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rubaengine.core.results import Failure
from sqlalchemy import inspect, select, text, update
from sqlalchemy.engine import Connection

from ..policy.boxes import Boxes, Shown
from ..policy.facts import NO_RESPONSE, Entry, Fate, LineNote, Mark, MarkKind
from ..policy.marks import Subject, on_a_line, paragraphs_of, said_in
from .cells import read_cells
from .columns import cell_rows, read_columns, write_columns
from .entries import entry_from, result_rows, row_of
from .marks import Packed, write_marks, write_packed
from .tables import ASSIGNMENTS, COMMENTS, GRADES, PARTICIPANTS, RESULTS

Json = dict[str, Any]
_PLACE = r"(?:\w+, line|Line) \d+"
_LINE_NOTE = re.compile(rf"(?ms)^({_PLACE}):\n\n    ([^\n]*)\n\n(.*?)(?=\n\n{_PLACE}:\n\n    |\n\nMarked by |\Z)")


def _old_rows(db: Connection, table: str, homework: str, order: str) -> list[Any]:
    if not inspect(db).has_table(table):
        return []
    return list(
        db.execute(text(f"SELECT * FROM {table} WHERE assignment = :name ORDER BY {order}"), {"name": homework})
    )


def _failure(stored: Json) -> Json:
    """A mistake's title was the first sentence of its hint. Format 1's picture is dropped, for a regrade to redraw."""
    title, *hint = re.split(r"(?<=[.?!])\s", stored["hint"], maxsplit=1)
    titled = {"title": title, "hint": "".join(hint)} if stored["mistake"] else {}
    return {name: value for name, value in stored.items() if name in Failure._fields} | titled


def _without(values: Json, *names: str) -> Json:
    return {name: value for name, value in values.items() if name not in names}


def _entry(row: Any, details: Json, grades: Mapping[str, Any], comments: Mapping[str, Any]) -> Entry:
    by_hand = {cell for cell in grades if cell in comments}
    earned = {cell: None if own.auto_score is None else own.auto_score > 0 for cell, own in grades.items()}
    return entry_from(
        row,
        _without(details, "review", "copies", "set_aside")
        | {
            "failures": {name: own and _failure(own) for name, own in details["failures"].items()},
            "earned": earned | {cell: None for cell in by_hand if earned[cell]},
            "basis": details.get("basis") or dict.fromkeys(grades.keys() - by_hand, ""),
            "unanswered": [cell for cell, own in comments.items() if own.auto_comment == NO_RESPONSE],
            "borrowed": bool(_partner(details)),
        },
    )


def _partner(details: Json) -> str | None:
    partner: str | None = details.get("review", {}).get("partner")
    return partner


def _from_a_packet(rows: Sequence[Any], uploads: Mapping[str, str], work: str, most: float) -> Mark:
    """Format 2 kept a marker's words, notes on lines and name as one text."""
    row = rows[0]
    comment = row.comment.removesuffix(f"Marked by {row.marker}.").rstrip()
    lines = tuple(LineNote(*found) for found in _LINE_NOTE.findall(comment))
    return Mark(
        row.student,
        uploads,
        work,
        row.cell,
        MarkKind.PACKET,
        row.score,
        most,
        _LINE_NOTE.sub("", comment).strip(),
        Fate(row.fate),
        row.marker,
        item=row.item,
        time=row.time,
        lines=lines,
        is_signed=comment != row.comment,
        question=row.question,
    )


def _typed(
    subject: Subject, boxes: Boxes, copied: Sequence[bool], packets: Sequence[Mark], most: float
) -> Iterator[Mark]:
    """Whatever the columns held that is neither a partner's copy nor a packet's. `copied` is by box."""
    score = next((mark.points for mark in reversed(packets) if mark.points is not None), None)
    comment = _LINE_NOTE.sub(lambda found: on_a_line(LineNote(*found.groups())), boxes.comment or "")
    if boxes.score != score and not copied[0]:
        yield subject.new_mark(MarkKind.SCORE)._replace(points=boxes.score, out_of=most)
    if boxes.extra is not None and not copied[1]:
        yield subject.new_mark(MarkKind.EXTRA)._replace(points=boxes.extra)
    if paragraphs_of(comment) != said_in(packets) and not copied[2]:
        yield subject.new_mark(MarkKind.COMMENT)._replace(text=comment)


class _Homework:
    def __init__(self, db: Connection, name: str) -> None:
        self.db, self.name = db, name
        self.points, self.columns = (
            {cell: most or 0.0 for cell, most in read_cells(db, name).items()},
            read_columns(db, name),
        )
        self.rows = {row.student_id: row for row in result_rows(db, name)}
        self.details: dict[str, Json] = {student: json.loads(row.details) for student, row in self.rows.items()}
        self.grades, self.comments = (self._by_student(table) for table in (GRADES, COMMENTS))
        self.entries = {
            s: _entry(row, self.details[s], self.grades[s], self.comments[s]) for s, row in self.rows.items()
        }
        self.items: dict[str, dict[str, str]] = defaultdict(dict)
        for row in _old_rows(db, "ruba_item", name, "item, student"):
            self.items[row.item][row.student] = row.work

    def _by_student(self, table: Any) -> dict[str, dict[str, Any]]:
        rows: dict[str, dict[str, Any]] = defaultdict(dict)
        for (student, cell), row in cell_rows(self.db, self.name, table).items():
            rows[student][cell] = row
        return rows

    def _uploads(self, students: Sequence[str | None], cell: str) -> dict[str, str]:
        """Of a mark that was due for a second look, it is known only that the upload was another."""
        known = [student for student in students if student and student in self.entries]
        boxes = {student: self.columns[student].cells.get(cell, Boxes()) for student in known}
        is_earlier = cell not in self.entries[known[0]].basis and boxes[known[0]].needs_look
        return {s: "" if is_earlier and boxes[s].score is not None else self.entries[s].stamp.content for s in known}

    def _copied(self, student: str, cell: str) -> list[bool]:
        grade, comment = self.grades[student].get(cell), self.comments[student].get(cell)
        copies = self.details[student].get("copies", {})
        boxes = (grade, "manual_score"), (grade, "extra_credit"), (comment, "manual_comment")
        return [
            bool(row and copies.get(f"{column} {row.cell_id}", object()) == getattr(row, column))
            for row, column in boxes
        ]

    def _packets(self) -> Iterator[Mark]:
        groups = defaultdict(list)  # partners had a row each
        for row in _old_rows(self.db, "ruba_mark", self.name, "time, marker, student"):
            if row.student in self.entries:
                groups[row.cell, row.marker, row.item, row.fate, row.time].append(row)
        for (cell, _, item, _, _), rows in groups.items():
            rows.sort(key=lambda row: any(self._copied(row.student, row.cell)))
            uploads = self._uploads([row.student for row in rows], cell)
            work = self.items[item].get(rows[0].student, "")
            mark = _from_a_packet(rows, uploads, work, self.points.get(cell, 0.0))
            # One that was held back may be on any upload, so its digest alone has to tell.
            yield mark._replace(uploads=dict.fromkeys(uploads, "")) if mark.fate == Fate.HELD else mark

    def marks(self) -> list[Mark]:
        packets = list(self._packets())
        counting = defaultdict(list)
        for mark in (mark for mark in packets if mark.fate == Fate.COUNTS):
            for student in mark.uploads:
                counting[student, mark.cell].append(mark)
        typed: list[Mark] = []
        for student, entry in self.entries.items():
            for cell, (basis, score) in self.details[student].get("set_aside", {}).items():
                typed.append(
                    Mark(student, {student: ""}, basis, cell, MarkKind.SCORE, score, self.points.get(cell, 0.0))
                )
            for cell, boxes in self.columns[student].cells.items():
                uploads = self._uploads([student, _partner(self.details[student])], cell)
                subject, most = Subject(student, uploads, entry.work_in(cell), cell), self.points.get(cell, 0.0)
                typed += _typed(subject, boxes, self._copied(student, cell), counting[student, cell], most)
        # Last, or what was typed would seem to have settled them.
        return sorted([*packets, *typed], key=lambda mark: mark.fate == Fate.HELD)

    def _shown(self, student: str) -> Shown:
        entry, columns = self.entries[student], self.columns[student]
        works, points = {cell: entry.work_in(cell) for cell in columns.cells}, dict[str, float | None](self.points)
        return Shown(columns, {student: entry.stamp.content}, works, points, None)

    def _drop_automatic_copies(self, student: str) -> None:
        for cell, row in self.grades[student].items():
            if row.auto_score is not None and self.entries[student].earned[cell] is None:
                self.db.execute(update(GRADES).filter_by(id=row.id), {"auto_score": None})
        for row in self.comments[student].values():
            if row.auto_comment not in (None, NO_RESPONSE):
                self.db.execute(update(COMMENTS).filter_by(id=row.id), {"auto_comment": None})

    def migrate(self) -> None:
        write_marks(self.db, self.name, self.marks())
        write_columns(self.db, self.name, self.columns, {student: self._shown(student) for student in self.entries})
        for key, works in self.items.items():
            write_packed(self.db, self.name, key, Packed(works, self.points))
        for student, entry in self.entries.items():
            self._drop_automatic_copies(student)
            self.db.execute(update(RESULTS).filter_by(submission_id=self.rows[student].submission_id), row_of(entry))


def migrate(db: Connection) -> None:
    """Today's tables are there already, and those that are new are empty. Those that are replaced are left."""
    if "draft" not in {column["name"] for column in inspect(db).get_columns(PARTICIPANTS.name)}:
        db.execute(text(f"ALTER TABLE {PARTICIPANTS.name} ADD COLUMN draft BOOLEAN"))
    for name in db.scalars(select(ASSIGNMENTS.c.name)).all():
        _Homework(db, name).migrate()


def migrate_checkpoint(results: Json) -> None:
    """A checkpoint's results.json, from its format 1."""
    for attempt in results["students"].values():
        attempt["failures"] = {name: own and _failure(own) for name, own in attempt["failures"].items()}
