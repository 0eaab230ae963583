"""What becomes of one marker's mark, given those that are already there. This touches no file or database."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from math import isclose

from .facts import Fate, Mark, MarkKind
from .marks import Marks, Subject, packets_in, paragraphs_of, said_in, score_in, typed_in


class Decision(Enum):
    NEW = auto()
    SECOND_LOOK = auto()  # it replaces a mark on an earlier upload
    SCORE_ALONE = auto()  # its comment revises words that have been edited in Formgrader
    KNOWN = auto()
    OLDER = auto()  # a later download of the same marker is in already
    SAMPLE = auto()
    CLASH = auto()
    STALE = auto()


class Accepted(Enum):
    NO = auto()
    IF_HELD = auto()  # with everyone else's, which must undo nothing that was settled
    BY_NAME = auto()


def _same_score(one: Mark, other: Mark) -> bool:
    if one.points is None or other.points is None:
        return one.points == other.points
    return isclose(one.points * other.out_of, other.points * one.out_of, abs_tol=1e-6)


def _words(marks: Iterable[Mark]) -> set[str]:
    return set(said_in(mark._replace(is_signed=False) for mark in marks))


def _says_the_same(one: Mark, other: Mark) -> bool:
    return _same_score(one, other) and _words([one]) == _words([other]) and one.question == other.question


def merged(box: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Formgrader's paragraphs, once the markers' have gone from `old` to `new`. What was typed or removed stays so."""
    kept = [paragraph for paragraph in box if paragraph in new or paragraph not in old]
    for place, paragraph in enumerate(new):
        if paragraph not in old and paragraph not in kept:
            following = next((later for later in new[place:] if later in kept), None)
            kept.insert(kept.index(following) if following else len(kept), paragraph)
    return kept


class Ledger:
    def __init__(self, marks: Iterable[Mark], unnamed: Collection[str] = ()) -> None:
        """`unnamed` are the names that packets bear until their marker types their own."""
        self._unnamed = unnamed
        # By the order in which they came. One that is revised in place keeps its turn.
        self._marks: dict[int, Mark] = {}
        self._turns: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._last = 0
        for mark in marks:
            self._add(mark)

    @property
    def marks(self) -> list[Mark]:
        return list(self._marks.values())

    def _add(self, mark: Mark) -> None:
        self._last += 1
        self._marks[self._last] = mark
        for student in mark.uploads:
            self._turns[student, mark.cell].append(self._last)

    def _about(self, subject: Subject) -> dict[int, Mark]:
        turns = sorted({turn for student in subject.uploads for turn in self._turns[student, subject.cell]})
        return {turn: self._marks[turn] for turn in turns if turn in self._marks}

    def _on(self, subject: Subject) -> list[Mark]:
        return list(self._about(subject).values())

    def _is_one_marker(self, old: Mark, new: Mark) -> bool:
        if old.marker.casefold() == new.marker.casefold():
            return True
        if old.browser and new.browser:
            return old.browser == new.browser
        if (old.fate == Fate.SAMPLE) != (new.fate == Fate.SAMPLE):
            return False
        # A file that does not say which browser it came from.
        has_a_name_now = (old.marker in self._unnamed) != (new.marker in self._unnamed)
        return has_a_name_now and (new.fate != Fate.SAMPLE or old.time == new.time)

    def earlier(self, new: Mark, subject: Subject) -> dict[int, Mark]:
        """From the same marker, on the same work."""
        about = self._about(subject).items()
        return {turn: old for turn, old in about if old.item == new.item and self._is_one_marker(old, new)}

    def rival(self, new: Mark, subjects: Sequence[Subject]) -> Mark | None:
        """Another score that stands on this work, and is not this marker's own."""
        own = self.earlier(new, subjects[0]).values()
        if new.points is None or any(old.fate == Fate.COUNTS and _same_score(old, new) for old in own):
            return None
        for subject in subjects:
            now = score_in(self._on(subject), subject)
            if now and now not in own and subject.is_that_of(now) and not _same_score(now, new):
                return now
        return None

    def _renamed(self, turn: int, new: Mark) -> None:
        old = self._marks[turn]
        if new.marker not in self._unnamed and (old.marker in self._unnamed or new.time > old.time):
            self._marks[turn] = old._replace(marker=new.marker, time=new.time, browser=new.browser)

    def _put(self, new: Mark, subject: Subject, keeps_its_turn: bool = False) -> None:
        """It replaces the marker's own earlier word. One that is held back leaves alone the one that counts."""
        earlier = self.earlier(new, subject)
        is_answered = any(old.is_answered and old.question == new.question for old in earlier.values())
        new = new._replace(is_answered=is_answered)
        for turn, old in earlier.items():
            if keeps_its_turn and old.fate == new.fate:
                self._marks[turn] = new._replace(student=old.student, uploads={**old.uploads, **new.uploads})
            elif new.fate != Fate.HELD or old.fate != Fate.COUNTS:
                del self._marks[turn]
        if not keeps_its_turn:
            self._add(new)

    def _give_score(self, new: Mark, subjects: Sequence[Subject]) -> None:
        for turn, old in self._about(subjects[0]).items():
            if (
                old.kind == MarkKind.PACKET
                and old.is_a_score
                and old.fate == Fate.COUNTS
                and subjects[0].is_that_of(old)
            ):
                new = new._replace(uploads={**old.uploads, **new.uploads})  # a former partner has this work too
                self._marks[turn] = old if _same_score(old, new) else old._replace(fate=Fate.REPLACED)
        self._put(new, subjects[0])
        for partner in subjects[1:]:
            if score_in(self._on(partner), partner) != self._marks[self._last]:
                self._add(partner.new_mark(MarkKind.SCORE))  # so that they follow again

    def _carry_comments(self, before: Marks, subjects: Sequence[Subject]) -> bool:
        """Into the boxes that were typed in. False if one was left as it is, since both changed the same words."""
        is_whole = True
        for subject in subjects:
            typed = typed_in(before.on(subject), subject, MarkKind.COMMENT)
            if typed is None or typed != typed_in(self._on(subject), subject, MarkKind.COMMENT):
                continue  # it has none, or follows the partner's
            was, now = packets_in(before.on(subject), subject), packets_in(self._on(subject), subject)
            box = paragraphs_of(typed.text)
            is_revision = any(old.item == new.item and self._is_one_marker(old, new) for old in was for new in now)
            if is_revision and _words(was) - set(box) - _words(now) and _words(now) - _words(was):
                is_whole = False
            elif (paragraphs := merged(box, said_in(was), said_in(now))) != box:
                self._add(typed._replace(text="\n\n".join(paragraphs)))
        return is_whole

    def _is_settled(self, turn: int, subject: Subject) -> bool:
        """Is it in, or has the instructor since decided against it?"""
        own = self._marks[turn]
        later = [mark for other, mark in self._about(subject).items() if other > turn and mark.fate == Fate.COUNTS]
        if own.fate == Fate.HELD and not subject.is_that_of(own):
            return any(mark.is_a_score for mark in later)
        return own.fate != Fate.HELD or any(mark.kind == MarkKind.SCORE for mark in later)

    def enter(self, new: Mark, subjects: Sequence[Subject], is_stale: bool, accepted: Accepted) -> Decision:
        """`subjects` are those of the students who share the work, and `new` is in the name of the first."""
        subject = subjects[0]
        earlier, before = self.earlier(new, subject), Marks(self._on(subject))
        if any(old.time > new.time for old in earlier.values()):
            return Decision.OLDER
        known = next((turn for turn, old in earlier.items() if _says_the_same(old, new)), None)
        is_like = known is not None and (earlier[known].fate == Fate.SAMPLE) == (new.fate == Fate.SAMPLE)
        if known is not None and is_like and accepted != Accepted.BY_NAME and self._is_settled(known, subject):
            self._renamed(known, new)
            self._carry_comments(before, subjects)
            return Decision.KNOWN
        if new.fate == Fate.SAMPLE:
            if not any(old.fate == Fate.COUNTS for old in earlier.values()):
                self._put(new, subject)
            return Decision.SAMPLE
        if accepted == Accepted.NO and (is_stale or self.rival(new, subjects)):
            if not is_like:
                uploads = dict.fromkeys(new.uploads, "") if is_stale else new.uploads
                self._put(new._replace(fate=Fate.HELD, uploads=uploads), subject)
            return Decision.STALE if is_stale else Decision.CLASH
        return self._take(new._replace(work=subject.work), subjects, before, accepted)

    def _take(self, new: Mark, subjects: Sequence[Subject], before: Marks, accepted: Accepted) -> Decision:
        subject = subjects[0]
        old = score_in(before.on(subject), subject)
        own = next((mark for mark in self.earlier(new, subject).values() if mark.fate == Fate.COUNTS), None)
        standing = [score_in(before.on(each), each) for each in subjects]
        is_in_force = own is not None and all(each == own for each in standing) and subject.is_that_of(own)
        if new.points is None or (own and _same_score(own, new) and (is_in_force or accepted != Accepted.BY_NAME)):
            self._put(new, subject, keeps_its_turn=own is not None)
        else:
            self._give_score(new, subjects)
        is_whole = self._carry_comments(before, subjects)
        if accepted == Accepted.BY_NAME:
            self._restore_comments(subjects)
        elif not is_whole:
            return Decision.SCORE_ALONE
        is_second = old is not None and new.points is not None and not subject.is_that_of(old)
        return Decision.SECOND_LOOK if is_second else Decision.NEW

    def _restore_comments(self, subjects: Sequence[Subject]) -> None:
        """The markers' own words, in place of what was typed over them."""
        for subject in subjects:
            typed = typed_in(self._on(subject), subject, MarkKind.COMMENT)
            said = said_in(packets_in(self._on(subject), subject))
            if typed and set(said) - set(paragraphs_of(typed.text)):
                self._add(typed._replace(text="\n\n".join(said)))
