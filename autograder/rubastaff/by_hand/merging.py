"""What becomes of one marker's mark, given those that are already there. This touches no file or database."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto

from ..gradebook.marks import Fate, Given, Mark, Place


class Verdict(Enum):
    NEW = auto()
    SECOND_LOOK = auto()  # it replaces a mark on an earlier upload
    KNOWN = auto()
    OLDER = auto()  # a later download of the same marker is in already
    SAMPLE = auto()
    CLASH = auto()
    STALE = auto()


def _says_the_same(one: Given, other: Given) -> bool:
    return (one.score, one.comment, one.question) == (other.score, other.comment, other.question)


def _comment(old: str | None, gone: Iterable[str], new: str) -> str | None:
    """Whatever was typed in Formgrader stays."""
    text = old or ""
    for part in filter(None, gone):
        text = text.replace(part, "", 1)
    return "\n\n".join(filter(None, (text.strip(), "" if new in text else new))) or None


class Ledger:
    def __init__(self, marks: Mapping[Place, Mark], given: Iterable[Given]) -> None:
        self.marks = dict(marks)
        self.changed: dict[Place, Mark] = {}
        self._rows: dict[Place, list[Given]] = defaultdict(list)
        for row in given:
            self._rows[row.student, row.cell].append(row)

    @property
    def given(self) -> list[Given]:
        return [row for rows in self._rows.values() for row in rows]

    def earlier(self, new: Given) -> list[Given]:
        """From the same marker, on the same work."""
        return [row for row in self._rows[new.student, new.cell] if (row.marker, row.item) == (new.marker, new.item)]

    def _record(self, new: Given, students: Sequence[str], displaced: Sequence[Given] = ()) -> None:
        """It replaces the marker's own earlier word. One that is held back leaves alone the one that counts."""
        losers = {(row.marker, row.item, row.fate) for row in displaced}
        for own in (new._replace(student=student) for student in students):
            gone = [row for row in self.earlier(own) if new.fate in (row.fate, Fate.COUNTS)]
            rows = (row for row in self._rows[own.student, own.cell] if row not in gone)
            kept = [row._replace(fate=Fate.HELD) if (row.marker, row.item, row.fate) in losers else row for row in rows]
            self._rows[own.student, own.cell] = [*kept, own]

    def _apply(self, new: Given, students: Sequence[str], own: Given | None) -> None:
        place = new.student, new.cell
        now, counting = self.marks[place], [row for row in self._rows[place] if row.fate == Fate.COUNTS]
        is_withdrawn = new.score is None and own is not None and own.score == now.score
        score = new.score if new.score is not None or is_withdrawn else now.score
        outvoted = (row for row in counting if row.item != new.item or row.score not in (None, new.score))
        displaced = [*filter(None, [own]), *(outvoted if new.score is not None else ())]
        comment = _comment(now.comment, (row.comment for row in displaced), new.comment)
        self.marks[place] = self.changed[place] = Mark(score, comment, now.needs_look and new.score is None)
        for partner in students[1:]:  # an empty mark follows the partner's
            self.marks[partner, new.cell], self.changed[partner, new.cell] = self.marks[place], Mark(None, None, True)
        self._record(new, students, displaced)

    def rival(self, new: Given, students: Sequence[str]) -> Place | None:
        """Where another score stands, which is not this marker's own or on an earlier upload."""
        own = {row.score for row in self.earlier(new) if row.fate == Fate.COUNTS}
        for place in ((student, new.cell) for student in students if new.score is not None):
            if self.marks[place].score not in {None, new.score, *own} and not self.marks[place].needs_look:
                return place
        return None

    def enter(self, new: Given, students: Sequence[str], is_stale: bool, accepted: bool) -> Verdict:
        """`students` share the work, and `new` is in the name of the first."""
        earlier = self.earlier(new)
        if any(row.time > new.time for row in earlier):
            return Verdict.OLDER
        if new.fate == Fate.SAMPLE:
            self._record(new, students)
            return Verdict.SAMPLE
        now = self.marks.get((new.student, new.cell))
        own = next((row for row in earlier if row.fate == Fate.COUNTS), None)
        is_known = own is not None and _says_the_same(own, new)
        if now is None or (not accepted and (is_stale or self.rival(new, students))):
            if not is_known:
                self._record(new._replace(fate=Fate.HELD), students)
            return Verdict.STALE if is_stale or now is None else Verdict.CLASH
        is_in_force = new.score in (None, now.score) and not (now.needs_look and new.score is not None)
        if is_known and (is_in_force or not accepted):
            return Verdict.KNOWN
        self._apply(new, students, own)
        is_second = now.needs_look and now.score is not None and new.score is not None
        return Verdict.SECOND_LOOK if is_second else Verdict.NEW
