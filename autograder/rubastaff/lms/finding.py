"""Finds one homework's download, roster and markers' files by what they hold, in a folder of anything."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import MOST_BYTES
from rubaengine.reading.text import decoded

from ..authoring.plans import homeworks_of, outline_in
from ..authoring.recognising import texts_by_homework
from ..course.folder import Course
from ..course.output_kinds import FEEDBACK_ZIP, private_kind_of, read_record
from ..policy.people import People
from ..policy.uploads import RECEIPT
from ..store.uploads import upload_in
from .archive import UNREADABLE, WORK, Item, opened, work_inside
from .forms import form_of
from .names import Unmatched, claim_for, context_for, is_named_by_an_lms, moodle_sender
from .roster import Roster, read_roster
from .wrong_download import homework_of, majority, sample_of

TABLES, LARGEST_TEXT = (".csv", ".tsv", ".xls", ".txt"), 20 * 10**6


class Found(NamedTuple):
    path: Path
    digest: str  # the same for a copy, and for a zip that was unpacked
    entries: Sequence[str] = ()  # of a download
    roster: Roster | None = None


def _most(items: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(each)) for each in items) > len(items)


def _are_on(names: Sequence[str], people: People, roster: Roster | None = None) -> bool:
    context = context_for(names, people, True, roster.participants if roster else {})

    def is_claimed(name: str) -> bool:
        with suppress(Unmatched):
            return bool(claim_for(name, context))
        return False

    return _most(sample_of(names), is_claimed)


def _is_work(name: str) -> bool:
    return name.lower().endswith((*WORK, ".zip")) and not re.search(r"(^|/)(\.|__MACOSX)", name)


def _is_an_unpacked_download(folder: Path) -> bool:
    """By the names just inside it, since it may be any folder, of any size."""
    names = [f"{path.name}/file" if path.is_dir() else path.name for path in folder.glob("[!.]*")]
    return _most(names, is_named_by_an_lms)


def _digest(items: Sequence[Item]) -> str:
    """Only Moodle and plain folders give a new upload the name of the old."""
    digest = hashlib.sha256()
    for item in sorted(items, key=lambda item: item.name):
        is_dated = is_named_by_an_lms(item.name) and not moodle_sender(item.name)
        digest.update(f"{item.name}\0{item.size}\0".encode())
        with suppress(*UNREADABLE):
            digest.update(b"" if is_dated or item.size > MOST_BYTES else item.read())
    return digest.hexdigest()


def _files(item: Item) -> list[tuple[str, bytes]]:
    with suppress(*UNREADABLE):
        content = item.read() if item.size <= MOST_BYTES else b""
        return work_inside(content)[0] if item.name.lower().endswith(".zip") else [(item.name, content)]
    return []


def _once_each(found: Iterator[Found]) -> list[Found]:
    return list({each.digest: each for each in found}.values())


class Finder:
    def __init__(self, course: Course, homework: str, places: Sequence[Path], known: People) -> None:
        """`places` are files, and folders whose own files are looked at."""
        self.course, self.homework, self.known = course, homework, known
        self.remarks: list[str] = []  # on what looked like this homework's, and was passed over
        self.has_roster = any(person.last_name for person in known.by_id.values())
        self._paths: list[Path] = []
        for place in places:
            is_one_thing = place.is_file() or _is_an_unpacked_download(place)
            self._paths += [place] if is_one_thing else sorted(place.glob("[!.]*"))

    def _texts(self, suffixes: tuple[str, ...]) -> Iterator[tuple[Path, bytes]]:
        for path in (path for path in self._paths if path.suffix.lower() in suffixes):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size <= LARGEST_TEXT:
                    yield path, path.read_bytes()

    def marks(self) -> list[Found]:
        """One that is cut off is found too, so that it can be spoken of."""
        own = re.compile(rf'(?s)(?=.*"ruba_marks")(?=.*"homework":\s*"{re.escape(self.homework)}")')
        texts = ((path, data) for path, data in self._texts((".json", ".txt")) if own.match(decoded(data)))
        return _once_each(Found(path, hashlib.sha256(data).hexdigest()) for path, data in texts)

    @cached_property
    def _rosters(self) -> list[Found]:
        """Any of this class, but none of the kit's own outputs."""
        found, record = list[Found](), read_record(self.course)
        for path, data in self._texts(TABLES):
            with suppress(Refusal):
                roster = read_roster(path, self.known)
                named = [person.id for person in roster.people if person.last_name]
                is_ours = not (self.has_roster and named) or _most(named, self.known.by_id.__contains__)
                if is_ours and not private_kind_of(path, record) and not path.name.startswith("collected-"):
                    found.append(Found(path, hashlib.sha256(data).hexdigest(), roster=roster))
        return _once_each(iter(found))

    def is_a_grade_file(self, found: Found, column: str | None) -> bool:
        with suppress(Refusal):
            return bool(found.roster and form_of(found.roster, self.homework, column))
        return False

    def rosters(self, entries: Sequence[str]) -> list[Found]:
        """Those that list the senders of these entries. Only its numbers say what a Moodle worksheet is for."""
        numbers, entries = {own[1] for own in map(moodle_sender, entries) if own}, [*filter(_is_work, entries)]

        def fits(roster: Roster) -> bool:
            own = roster.participants.values()
            if own and numbers.isdisjoint(each.number for each in own) and not (numbers and any(e.team for e in own)):
                return False
            return (
                _are_on(entries, People(roster.people), roster) if entries else self.has_roster or bool(roster.points)
            )

        return [found for found in self._rosters if found.roster and fits(found.roster)]

    @cached_property
    def _in_checkpoints(self) -> set[str]:
        receipts = (upload_in(path.parent).receipt for path in self.course.checkpoints.rglob(RECEIPT))
        return {entry for receipt in receipts for entry in receipt.entries if receipt.lms != "folder"}

    def _is_of_this_class(self, names: Sequence[str]) -> bool:
        return (self.has_roster and _are_on(names, self.known)) or bool(self.rosters(names))

    def _is_of_this_homework(self, work: Sequence[Item]) -> bool:
        sample = [_files(item) for item in sample_of(work)]
        if any(FEEDBACK_ZIP.looks_like(content) for files in sample[:1] for _, content in files):
            return False
        outlines = {**homeworks_of(self.course).outlines, self.homework: outline_in(self.course, self.homework)}
        texts = texts_by_homework(self.course)
        found = majority(homework_of(files, outlines, self.homework, texts) for files in sample)
        return bool(found and found[0] == self.homework)

    def _download_in(self, path: Path, items: Sequence[Item], taken: Collection[str]) -> Found | None:
        work = [item for item in items if _is_work(item.name)]
        names = [item.name for item in work]
        by_an_lms = _most(names, is_named_by_an_lms)
        if not (by_an_lms or (names[1:] and self._is_of_this_class(names))) or (digest := _digest(items)) in taken:
            return None
        if not self._is_of_this_homework(work):
            return None
        if _most(names, self._in_checkpoints.__contains__):
            self.remarks.append(f"Passed over {path}: it was collected as a checkpoint.")
        elif self.has_roster and not self._is_of_this_class(names):
            self.remarks.append(f"Passed over {path}: most of its senders are on no roster here. Add a fresh one.")
        else:
            return Found(path, digest, names)
        return None

    def downloads(self, taken: Collection[str]) -> list[Found]:
        """Whose digests are not among these."""
        found = list[Found]()
        for path in self._paths:
            try:
                if path.suffix.lower() == ".zip" or (path.is_dir() and _is_an_unpacked_download(path)):
                    with opened(path) as items:
                        found += filter(None, [self._download_in(path, items, taken)])
            except (Refusal, OSError):
                self.remarks.append(
                    f"Passed over {path.name}, which cannot be opened. If it is the hand-ins, download it again."
                )
        return _once_each(iter(found))
