"""Which upload counts for each student, given the late policy and the pairs."""

import glob
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from .course import folder_of
from .lateness import Lateness, lateness
from .people import People, Person
from .problems import Problem
from .register import listed_partners, people_in
from .settings import SETTINGS_FILE, read_settings
from .uploads import Upload, uploads_in


class Work(NamedTuple):
    upload: Upload
    time: datetime | None
    late: Lateness
    notes: tuple[str, ...] = ()
    borrowed: bool = False  # is the upload the partner's?


def hand_in_folders(course: CourseDirectory, stage: str) -> dict[str, Path]:
    marker = "\ue000"  # a character that no course folder has in its name
    before, after = str(folder_of(course, "submitted", stage, marker)).split(os.fsdecode(marker.encode()))
    paths = filter(os.path.isdir, sorted(glob.glob(glob.escape(before) + "*" + glob.escape(after))))
    # Whatever the locale, names on disk are UTF-8.
    return {os.fsencode(p[len(before) : len(p) - len(after)]).decode("utf-8", "replace"): Path(p) for p in paths}


class Deadlines:
    def __init__(self, course: CourseDirectory, gradebook: Gradebook, stage: str, people: People) -> None:
        self.settings = read_settings(Path(course.root))
        self.homework = self.settings.homeworks[stage]
        assignment = gradebook.find_assignment(stage)
        # Without a date in ruba.toml, the due date and the extensions set in nbgrader hold.
        self._due = self.homework.due or (assignment.duedate and assignment.duedate.replace(tzinfo=UTC))
        self._zone = self.settings.timezone or (self.homework.due.tzinfo if self.homework.due else None)
        students = People(
            [*people.by_id.values(), *(Person(s) for s in hand_in_folders(course, stage).keys() - people.by_id.keys())]
        )
        self._extensions = {
            s.student_id: self._due + s.extension for s in assignment.submissions if s.extension and self._due
        }
        self._extensions |= self._by_student(self.homework.extensions, students, f"{stage}.extensions")
        self._handed_in = self._by_student(self.homework.handed_in, students, f"{stage}.handed_in")

    @staticmethod
    def _by_student(times: dict[str, datetime], people: People, table: str) -> dict[str, datetime]:
        found = {}
        for name, moment in times.items():
            if (person := people.find(name)) is None:
                raise Problem(
                    f"{SETTINGS_FILE}: [{table}] names {name}, which is not one student. Use their login or id."
                )
            found[person.id] = moment
        return found

    def counting(self, students: Sequence[str], uploads: Sequence[Upload]) -> Work:
        """The last upload that is accepted or, if none is, the last. Partners share the longer extension."""
        extension = max((self._extensions[s] for s in students if s in self._extensions), default=None)
        works = []
        for upload in uploads:
            time = (self._handed_in.get(students[0]) if upload is uploads[-1] else None) or upload.time(self._zone)
            if upload.receipt.local_time and self._due and not time:
                raise Problem(f'Blackboard\'s times have no zone. Put a line like timezone = "UTC" in {SETTINGS_FILE}.')
            works.append(Work(upload, time, lateness(self.settings, self._due, extension, time, upload.receipt.late)))
        work = next((work for work in reversed(works) if not work.late.refused), works[-1])
        return work if work is works[-1] else work._replace(notes=("A later upload was late, so this one counts.",))


class Classwork(NamedTuple):
    people: People
    work: dict[str, Work]  # by student
    partners: dict[str, str] | None  # by the instructor's list, if any; None where work is individual


def partners_for(deadlines: Deadlines, gradebook: Gradebook, stage: str) -> dict[str, str] | None:
    return listed_partners(gradebook, stage) if deadlines.homework.pairs else None


def classwork(course: CourseDirectory, gradebook: Gradebook, stage: str) -> Classwork:
    people = people_in(gradebook)
    deadlines = Deadlines(course, gradebook, stage, people)
    partners = partners_for(deadlines, gradebook, stage)
    work = {
        student: deadlines.counting([student, (partners or {}).get(student, student)], uploads_in(folder))
        for student, folder in hand_in_folders(course, stage).items()
    }
    for student, partner in (partners or {}).items():
        own, theirs = work.get(student), work.get(partner)
        if theirs and (own is None or theirs.late.share < own.late.share == 1):
            work[student] = theirs._replace(
                notes=(*theirs.notes, f"Graded on the upload of partner {partner}."), borrowed=True
            )
    gradebook.db.rollback()  # or this read would stay open beside the writes that follow
    return Classwork(people, dict(sorted(work.items())), partners)
