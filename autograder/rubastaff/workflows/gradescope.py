"""`ruba gradescope`: the zip that Gradescope builds an autograder from."""

import json

from rubaengine.core.kit import LIBRARIES
from rubaengine.core.refusal import Refusal

from ..authoring.setups import distributions_of
from ..course.files import package_files, zipped
from ..course.folder import Course
from ..course.source import Json
from ..course.template import filled
from ..grader.scheme import scheme_of
from ..lms.gradescope import LATE_FILE, SCHEME_FILE
from ..policy.people import Person
from ..sandbox.launch import ENGINE_FOLDER, STAFF_FOLDER
from ..store.connection import open_gradebook
from ..store.students import people_in


def _late_settings(course: Course, homework: str) -> Json:
    """The part of ruba.toml that Gradescope needs, with each extension under all of its student's names."""
    settings, extensions = course.settings(), dict[str, str]()
    own = settings.homeworks[homework]
    with open_gradebook(course) as gradebook:
        people = people_in(gradebook)
    for name, moment in own.extensions.items():
        person = people.find(name) or Person(name)
        extensions |= dict.fromkeys(filter(None, (name, person.id, *person.aliases)), moment.isoformat())
    due = {"due": own.due.isoformat()} if own.due else {}
    return {"late": settings.late._asdict(), homework: {**due, "extensions": extensions}}


def gradescope_zip(course: Course, homework: str) -> bytes:
    """It holds the hidden checks and the course's seed, so it is for Gradescope alone."""
    scheme = scheme_of(course, homework)
    if not scheme.setup.is_confined:
        cause = f"{homework} needs nbgrader's own executor, which an autograder for Gradescope does not have"
        raise Refusal(f"{cause}. Grade it here, with `ruba collect` and `nbgrader autograde`.")
    modules = [*scheme.setup.imports, *(["IPython"] if scheme.plan.outline.in_order else [])]
    needs = "".join(f"{each.name}>={each.version}\n" for each in distributions_of(modules) if each.name != "numpy")
    scripts = {name: filled(name) for name in ("setup.sh", "run_autograder")}
    packages = package_files([ENGINE_FOLDER, STAFF_FOLDER, *LIBRARIES.values()])
    files = {SCHEME_FILE: json.dumps(scheme.as_json()), LATE_FILE: json.dumps(_late_settings(course, homework))}
    return zipped({**scripts, **files, **packages, "requirements.txt": needs}, executable=scripts)
