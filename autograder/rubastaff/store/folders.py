"""Reads what decides which upload counts: the students' folders, the deadlines and the pairs."""

import glob
import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook
from rubaengine.core.refusal import Refusal

from ..course.folder import CONFIG_FILE, Course
from ..course.source import has_checks
from ..policy.deadlines import Deadlines
from ..policy.people import People, Person
from ..policy.settings import SETTINGS_FILE, Late
from ..policy.uploads import Upload
from .cells import due_dates
from .notes import Pulled, read_note
from .students import listed_partners
from .uploads import uploads_in

NO_DATE = datetime(2999, 12, 31, tzinfo=UTC)  # for a student to whom Canvas gives none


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


def uploads_by_student(course: Course, homework: str, people: People, deadlines: Deadlines) -> dict[str, list[Upload]]:
    folders = hand_in_folders(course, homework, people)
    return {student: uploads_in(own, deadlines.zones) for student, own in folders.items()}


def _by_student(times: Mapping[str, datetime], people: People, table: str) -> dict[str, datetime]:
    found = {}
    for name, moment in times.items():
        if (person := people.find(name)) is None:
            raise Refusal(f"{SETTINGS_FILE}: [{table}] names {name}, which is not one student. Use their login or id.")
        found[person.id] = moment
    return found


def _has_a_late_rule(course: Course, homework: str) -> bool:
    """To nbgrader, its due date alone costs a late hand-in nothing. So it is for a plain assignment here."""
    if has_checks(course, homework) or course.settings().late != Late():
        return True
    if plugin := course.option("AssignLatePenalties", "plugin_class"):
        remedy = f"Give the policy under [late] and the due date under [{homework}], in {SETTINGS_FILE}."
        raise Refusal(f"{CONFIG_FILE} leaves late work to {plugin}, which the kit does not run. {remedy}")
    return bool(course.option("LateSubmissionPlugin", "penalty_method") == "zero")


def _with_canvas(deadlines: Deadlines, pulled: Pulled, people: People) -> Deadlines:
    """Each student has the latest of their due dates, there and here. A penalty that Canvas takes is left to it."""
    own = pulled.due_dates()
    if not (dates := [due for due in own.values() if due]):
        return deadlines._replace(waived=pulled.takes_late)
    extensions = dict(deadlines.extensions)
    for person, due in ((people.by_lms_id[key], due or NO_DATE) for key, due in own.items() if key in people.by_lms_id):
        extensions[person.id] = max(due, extensions.get(person.id, due))
    return deadlines._replace(due=deadlines.due or min(dates), extensions=extensions, waived=pulled.takes_late)


def deadlines_of(course: Course, gradebook: Gradebook, homework: str, people: People) -> Deadlines:
    settings = course.settings()
    own, students = settings.homeworks[homework], with_uploaders(course, homework, people)
    # Without a date in ruba.toml, the due date and the extensions set in nbgrader hold.
    due_in_nbgrader, delays = due_dates(gradebook, homework)
    due = own.due or (due_in_nbgrader if due_in_nbgrader and _has_a_late_rule(course, homework) else None)
    zones: list[tzinfo | None] = [settings.timezone, getattr(own.due, "tzinfo", None)]
    with suppress(KeyError, ValueError, OSError, TypeError):
        zones.append(ZoneInfo(course.option("Exchange", "timezone")))
    extensions = {student: due + delay for student, delay in delays.items() if due}
    deadlines = Deadlines(
        settings.late,
        due,
        tuple(zone for zone in zones if zone),
        extensions | _by_student(own.extensions, students, f"{homework}.extensions"),
        _by_student(own.handed_in, students, f"{homework}.handed_in"),
        listed_partners(gradebook, homework) if own.pairs else None,
    )
    return _with_canvas(deadlines, read_note(course, homework, Pulled), people)


def excused(course: Course, homework: str, people: People) -> set[str]:
    """In Canvas."""
    return {people.by_lms_id[key].id for key in read_note(course, homework, Pulled).excused if key in people.by_lms_id}
