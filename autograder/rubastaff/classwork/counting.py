"""Which upload counts for each student, given the late policy and the pairs."""

import glob
import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, tzinfo
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rubaengine.refusal import Refusal

from ..course.folder import Course
from ..course.settings import SETTINGS_FILE
from ..gradebook.cells import due_dates
from ..gradebook.connection import Gradebook, end_reading
from ..gradebook.students import listed_partners, people_in
from .lateness import EARLIER_COUNTS, Lateness, lateness, which_counts
from .people import People, Person
from .uploads import TIMESTAMP, Upload, uploads_in


class Work(NamedTuple):
    upload: Upload  # the one that counts, which may be the partner's
    time: datetime | None
    late: Lateness
    own: tuple[Upload, ...]  # the student's own uploads, from the one that counts on
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def borrowed(self) -> bool:
        return self.upload not in self.own


def _folders_by_name(course: Course, homework: str) -> dict[str, Path]:
    marker = "\ue000"  # a character that no course folder has in its name
    before, after = str(course.folder("submitted", homework, marker)).split(os.fsdecode(marker.encode()))
    paths = filter(os.path.isdir, sorted(glob.glob(glob.escape(before) + "*" + glob.escape(after))))
    # Whatever the locale, names on disk are UTF-8.
    return {os.fsencode(p[len(before) : len(p) - len(after)]).decode("utf-8", "replace"): Path(p) for p in paths}


def count_hand_ins(course: Course, homework: str) -> int:
    return len(_folders_by_name(course, homework))


def hand_in_folders(course: Course, homework: str, people: People) -> dict[str, list[Path]]:
    """By student. A folder may bear any of a known student's names, in any case."""
    folders = defaultdict(list)
    for name, path in _folders_by_name(course, homework).items():
        folders[people.owner_of(name)].append(path)
    return dict(folders)


def with_uploaders(course: Course, homework: str, people: People) -> People:
    """Also those who have a folder, but are not yet in the gradebook."""
    return People([*map(Person, hand_in_folders(course, homework, people)), *people.by_id.values()])


class Deadlines:
    def __init__(
        self, course: Course, gradebook: Gradebook, homework: str, people: People, waived: bool = False
    ) -> None:
        """If they are waived, nothing is late."""
        self.waived = waived
        self.settings = course.settings()
        self.homework = self.settings.homeworks[homework]
        due, extensions = due_dates(gradebook, homework)
        # Without a date in ruba.toml, the due date and the extensions set in nbgrader hold.
        self.due: datetime | None = self.homework.due or due
        zones: list[tzinfo | None] = [self.settings.timezone, getattr(self.homework.due, "tzinfo", None)]
        with suppress(KeyError, ValueError, OSError, TypeError):
            zones.append(ZoneInfo(course.option("Exchange", "timezone")))
        self.zones = tuple(zone for zone in zones if zone)
        students = with_uploaders(course, homework, people)
        self.extensions = {student: self.due + more for student, more in extensions.items() if self.due}
        self.extensions |= self._by_student(self.homework.extensions, students, f"{homework}.extensions")
        self._handed_in = self._by_student(self.homework.handed_in, students, f"{homework}.handed_in")
        self.partners = listed_partners(gradebook, homework) if self.homework.pairs else None

    @staticmethod
    def _by_student(times: dict[str, datetime], people: People, table: str) -> dict[str, datetime]:
        found = {}
        for name, moment in times.items():
            if (person := people.find(name)) is None:
                raise Refusal(
                    f"{SETTINGS_FILE}: [{table}] names {name}, which is not one student. Use their login or id."
                )
            found[person.id] = moment
        return found

    def extension_of(self, student: str) -> datetime | None:
        """Listed partners share the longer one."""
        pair = student, (self.partners or {}).get(student)
        return max((self.extensions[s] for s in pair if s in self.extensions), default=None)

    def _judged(self, student: str, upload: Upload, is_last: bool) -> Work:
        if self.waived:
            return Work(upload, upload.time(self.zones), Lateness(), ())
        time = (self._handed_in.get(student) if is_last else None) or upload.time(self.zones)
        if upload.receipt.local_time and self.due and not time:
            lms = upload.receipt.lms.title()
            raise Refusal(f'{lms}\'s times have no zone. Put a line like timezone = "UTC" in {SETTINGS_FILE}.')
        late = lateness(self.settings, self.due, self.extension_of(student), time, upload.receipt.late)
        if not (time or late.note) and upload.timestamp is not None:
            cause = f"{TIMESTAMP} holds {upload.timestamp[:40]!r}, which is no time in a known zone"
            remedy = f"so this counts as on time for now. Set timezone, or give handed_in, in {SETTINGS_FILE}."
            late = Lateness(note=f"{cause}, {remedy}", needs_look=True)
        return Work(upload, time, late, ())

    def judged(self, student: str, uploads: Sequence[Upload]) -> list[Work]:
        return [self._judged(student, upload, upload is uploads[-1]) for upload in uploads]

    def counting(self, student: str, uploads: Sequence[Upload]) -> Work:
        works = self.judged(student, uploads)
        n = which_counts([work.late for work in works])
        return works[n]._replace(own=tuple(uploads[n:]), notes=(EARLIER_COUNTS,) * (n < len(works) - 1))


class Classwork(NamedTuple):
    people: People
    work: dict[str, Work]  # by student
    partners: dict[str, str] | None  # by the instructor's list, if any; None where work is individual


def classwork(course: Course, gradebook: Gradebook, homework: str) -> Classwork:
    people = people_in(gradebook, homework)
    deadlines, uploaded = Deadlines(course, gradebook, homework, people), {}
    for student, folders in hand_in_folders(course, homework, people).items():
        if uploads := uploads_in(folders, deadlines.zones):
            uploaded[student] = deadlines.counting(student, uploads)
            if len(folders) > 1:
                places = " and ".join(os.path.relpath(folder, course.root) for folder in folders)
                flag = f"Their work is in both {places}. What seems to be the last was graded."
                uploaded[student] = uploaded[student]._replace(flags=(flag,))
    work = dict(uploaded)
    for student, partner in (deadlines.partners or {}).items():
        own, theirs = uploaded.get(student), uploaded.get(partner)
        if theirs and (own is None or theirs.late.share < own.late.share == 1):
            notes = *theirs.notes, f"Graded on the upload of partner {partner}."
            work[student] = theirs._replace(notes=notes, own=own.own if own else ())
    end_reading(gradebook)
    return Classwork(people, dict(sorted(work.items())), deadlines.partners)
