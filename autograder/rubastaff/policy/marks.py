"""Which of the marks that were given hold for a student now. This touches no file or database."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .facts import Entry, Fate, LineNote, Mark, MarkKind

Place = tuple[str, str]  # a student and a cell
EARLIER = "On an earlier upload, in "


class Subject(NamedTuple):
    """The work that there is to mark, in one cell."""

    student: str
    uploads: Mapping[str, str]  # the content of theirs, and of a partner's that holds the same work
    work: str
    cell: str

    def is_that_of(self, mark: Mark) -> bool:
        same_file = any(mark.uploads.get(student) == content for student, content in self.uploads.items())
        return same_file or bool(mark.work and mark.work == self.work)

    def new_mark(self, kind: MarkKind) -> Mark:
        return Mark(self.student, dict(self.uploads), self.work, self.cell, kind)


def subject_of(student: str, partner: str | None, cell: str, entries: Mapping[str, Entry]) -> Subject:
    uploads = {each: entries[each].stamp.content for each in (student, partner) if each}
    return Subject(student, uploads, entries[student].work_in(cell), cell)


class Marks:
    """A homework's, to be looked up by student and cell."""

    def __init__(self, marks: Iterable[Mark]) -> None:
        self._by_place: dict[Place, list[tuple[int, Mark]]] = defaultdict(list)
        for order, mark in enumerate(marks):
            for student in mark.uploads:
                self._by_place[student, mark.cell].append((order, mark))

    def on(self, subject: Subject) -> list[Mark]:
        """All that was ever said of this student's work, and of the work that they share."""
        places = (self._by_place.get((student, subject.cell), ()) for student in subject.uploads)
        found = {order: mark for own in places for order, mark in own}
        return [found[order] for order in sorted(found)]


def _last_word(marks: Sequence[Mark], subject: Subject) -> Mark | None:
    """A student's own goes before their partner's, which shows again when their own is taken away."""
    last = {mark.student: mark for mark in marks}
    said = [mark for mark in marks if mark is last[mark.student] and not mark.is_cleared]
    if (own := last.get(subject.student)) and not own.is_cleared:
        return own
    partners = {*own.uploads, *subject.uploads} if own else last.keys()
    return next((mark for mark in reversed(said) if mark.student in partners), None)


def _counting(marks: Iterable[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.fate == Fate.COUNTS]


def score_in(marks: Sequence[Mark], subject: Subject) -> Mark | None:
    """On this work if there is one, and otherwise on an earlier upload."""
    scores = [mark for mark in _counting(marks) if mark.is_a_score]
    return _last_word([mark for mark in scores if subject.is_that_of(mark)] or scores, subject)


def typed_in(marks: Sequence[Mark], subject: Subject, kind: MarkKind) -> Mark | None:
    """Extra credit, and a comment typed in Formgrader, stay whatever is handed in later."""
    return _last_word([mark for mark in marks if mark.kind == kind], subject)


def packets_in(marks: Sequence[Mark], subject: Subject) -> list[Mark]:
    """What markers said of this work, or else of the last that they saw."""
    packets = [mark for mark in _counting(marks) if mark.kind == MarkKind.PACKET]
    current = [mark for mark in packets if subject.is_that_of(mark)]
    return current or [mark for mark in packets if mark.item == packets[-1].item]


def kept_current(marks: Sequence[Mark], entries: Mapping[str, Entry], partners: Mapping[str, str]) -> list[Mark]:
    """Notes in each mark what it is known to hold for, so that it still does once an upload has been replaced.

    A regrade can give the same file another digest of its work, and a partner can come after the mark.
    """

    def fresh(mark: Mark) -> Mark:
        for student in sorted(mark.uploads.keys() & entries.keys()):
            subject = subject_of(student, partners.get(student), mark.cell, entries)
            if subject.is_that_of(mark):
                work = subject.work if student == mark.student else ""
                mark = mark._replace(uploads={**mark.uploads, **subject.uploads}, work=work or mark.work)
        return mark

    return [fresh(mark) for mark in marks]


def paragraphs_of(text: str) -> list[str]:
    return [each.strip("\n").rstrip() for each in re.split(r"\n\s*\n", text.replace("\r\n", "\n")) if each.strip()]


def on_a_line(note: LineNote) -> str:
    """One paragraph. The student's line is indented, so that it is shown as code."""
    return "\n".join([f"{note.place}:", f"    {note.code}", *paragraphs_of(note.text)])


def said_in(marks: Iterable[Mark]) -> list[str]:
    """The paragraphs of markers' comments."""
    said: list[str] = []
    for mark in marks:
        said += [*paragraphs_of(mark.text), *map(on_a_line, mark.lines)]
        if mark.is_signed and (mark.text or mark.lines or mark.points is not None):
            said.append(f"Marked by {mark.marker}.")
    return said


def comment_in(marks: Sequence[Mark], subject: Subject) -> str:
    """Formgrader's box holds the markers' words too, so once it has been typed in, it is the whole comment."""
    typed = typed_in(marks, subject, MarkKind.COMMENT)
    paragraphs = paragraphs_of(typed.text) if typed else said_in(packets_in(marks, subject))
    notes = [(on_a_line(note), subject.is_that_of(mark)) for mark in marks for note in mark.lines]
    earlier = {text for text, _ in notes} - {text for text, is_current in notes if is_current}
    return "\n\n".join(EARLIER + text if text in earlier else text for text in paragraphs)


def open_questions(marks: Iterable[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.question and not mark.is_answered]


def answered(marks: Iterable[Mark], students: Iterable[str]) -> list[Mark]:
    """With the questions about these students closed."""
    about = set(students)
    return [
        mark._replace(is_answered=True) if mark.question and about & mark.uploads.keys() else mark for mark in marks
    ]
