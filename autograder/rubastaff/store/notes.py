"""Small records in JSON, beside the journal of `ruba collect`. None holds a hand-in, a mark or a token."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rubaengine.core.refusal import Refusal

from ..course.files import write_whole
from ..course.folder import Course
from .journal import folder_of


class Link(NamedTuple):
    """The course in Canvas. This one belongs to no homework."""

    host: str = ""  # with its scheme
    course: int = 0


class Pulled(NamedTuple):
    """What Canvas last said of a homework. Students go by their ids there."""

    assignment: int = 0
    due: Mapping[str, str | None] = {}  # each one's own; None if they have none
    excused: Sequence[str] = ()
    takes_late: bool = False  # does Canvas take points off for lateness itself?
    lists: str = ""  # a digest of the roster and the groups

    def due_dates(self) -> dict[str, datetime | None]:
        return {lms_id: datetime.fromisoformat(due) if due else None for lms_id, due in self.due.items()}


class Packets(NamedTuple):
    holders: Mapping[str, Sequence[str]] = {}  # by student: who has their work to mark, and a digest of that work


class Returned(NamedTuple):
    """By student."""

    stamps: Mapping[str, str] = {}  # of the grade and feedback that last went into a grade file, or to Canvas
    sent: Mapping[str, float] = {}  # the score that was seen to arrive in Canvas
    sending: Mapping[str, Sequence[float]] = {}  # any that went out since, and may have arrived

    def scores_of(self, student: str) -> list[float]:
        """Those that the LMS may have from the kit."""
        return [*self.sending.get(student, ()), *([self.sent[student]] if student in self.sent else [])]


class Week(NamedTuple):
    """What `ruba week` was told, and what it has done."""

    folder: str = ""
    markers: Sequence[str] | None = None  # an empty list means by section
    column: str | None = None
    taken: Sequence[str] = ()  # digests of files that it has used, or that lost to another
    rivals: Sequence[Sequence[str]] = ()  # digests of files among which it could not choose
    done: Mapping[str, str] = {}  # by output, a digest of what it was made from


Note = TypeVar("Note", Link, Pulled, Packets, Returned, Week)
_IF_DELETED: Mapping[type, str] = {
    Link: "run `ruba connect` again",
    Pulled: "run `ruba pull` again",
    Returned: "`ruba push` will leave alone every grade that differs in Canvas",
}


def _path(course: Course, homework: str, kind: type) -> Path:
    return folder_of(course, homework) / f"{kind.__name__.lower()}.json"


def read_note(course: Course, homework: str, kind: type[Note]) -> Note:
    path = _path(course, homework, kind)
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes()) if path.is_file() else {}
        return kind(**stored)
    except (ValueError, TypeError):
        raise Refusal(f"{path} is damaged. Delete it, and {_IF_DELETED.get(kind, 'run this again')}.") from None


def write_note(course: Course, homework: str, note: Note) -> None:
    write_whole(_path(course, homework, type(note)), json.dumps(note._asdict()))


def link_of(course: Course) -> Link | None:
    link = read_note(course, "", Link)
    return link if link.host else None
