"""`ruba gradescope`: the zip that Gradescope builds an autograder from."""

import json

from ..classwork.people import Person
from ..course.folder import Course
from ..course.settings import POLICIES, SETTINGS_FILE
from ..files import package_files, zipped
from ..gradebook.connection import open_gradebook
from ..gradebook.students import people_in
from ..marking.whole_class import scheme_of
from ..template import filled
from ..workers.launch import STAFF_FOLDER, STUDENT_FOLDERS
from .gradescope import SCHEME_FILE


def _late_settings(course: Course, homework: str) -> str:
    """The part of ruba.toml that Gradescope needs, with each extension under all of its student's names."""
    settings = course.settings()
    own, table = settings.homeworks[homework], json.dumps(homework)
    with open_gradebook(course) as gradebook:
        people = people_in(gradebook)
    lines = ["[late]", f'policy = "{POLICIES[settings.per_day]}"', f"grace_minutes = {settings.grace_minutes}"]
    lines += [f"percent_per_day = {settings.percent_per_day}", f"[{table}]"]
    lines += [f"due = {own.due.isoformat()}"] if own.due else []
    extensions: dict[str, str] = {}
    for name, moment in own.extensions.items():
        person = people.find(name) or Person(name)
        extensions |= dict.fromkeys(filter(None, (name, person.id, *person.aliases)), moment.isoformat())
    lines += [f"[{table}.extensions]", *(f"{json.dumps(n, ensure_ascii=False)} = {t}" for n, t in extensions.items())]
    return "\n".join(lines) + "\n"


def gradescope_zip(course: Course, homework: str) -> bytes:
    """It holds the hidden checks and the course's seed, so it is for Gradescope alone."""
    scheme = scheme_of(course, homework)
    scripts = {name: filled(name) for name in ("setup.sh", "run_autograder")}
    packages = package_files([*STUDENT_FOLDERS, STAFF_FOLDER])
    files = {SCHEME_FILE: json.dumps(scheme.as_json()), SETTINGS_FILE: _late_settings(course, homework)}
    return zipped({**scripts, **files, **packages}, executable=scripts)
