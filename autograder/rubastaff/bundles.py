"""The zips that leave a course: a handout for students, and an autograder for Gradescope."""

import io
import json
import re
import time
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from .course import notebook_of, open_gradebook, scheme_of
from .lms.gradescope import SCHEME_FILE
from .people import Person
from .register import people_in
from .release import as_script, notebook_text, read_source, released
from .settings import POLICIES, SETTINGS_FILE, read_settings
from .template import filled
from .workers.launch import KIT_FOLDERS

STUDENT_NEEDS = ("anywidget", "ipywidgets", "jupyterlab", "matplotlib", "pytest")


def package_files(folders: Iterable[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".js", ".css", ".json", ".typed") and ".ipynb_checkpoints" not in path.parts
    }


def zipped(files: Mapping[str, str | bytes], executable: Iterable[str] = ()) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def handout(stage: str, source: Path) -> bytes:
    """No answers, hidden cases, staff code or later notebook."""
    kit = metadata.distribution("rubamazzetto")
    needs = [need for need in kit.requires or () if re.split(r"[^\w-]", need)[0] in STUDENT_NEEDS]
    conda = "\n".join(f"  - {need.replace('matplotlib', 'matplotlib-base')}" for need in needs)
    notebook = released(read_source(source))
    files: dict[str, str | bytes] = {
        f"{stage}.ipynb": notebook_text(notebook),
        f"{stage}.py": as_script(stage, notebook),
        "README.md": filled("README.md", stage=stage, STAGE=stage.upper()),
        "environment.yml": filled("environment.yml", stage=stage, conda_dependencies=conda),
        "pyproject.toml": filled("pyproject.toml", version=kit.version, dependencies=json.dumps(needs)),
        "LICENSE": kit.read_text("licenses/LICENSE") or "",
        **package_files(KIT_FOLDERS),
    }
    return zipped({f"{stage}/{name}": content for name, content in files.items()})


def _late_settings(course: CourseDirectory, stage: str) -> str:
    """The part of ruba.toml that Gradescope needs, with each extension under all of its student's names."""
    settings = read_settings(Path(course.root))
    homework = settings.homeworks[stage]
    with open_gradebook(course) as gradebook:
        people = people_in(gradebook)
    lines = ["[late]", f'policy = "{POLICIES[settings.per_day]}"', f"grace_minutes = {settings.grace_minutes}"]
    lines += [f"percent_per_day = {settings.percent_per_day}", f"[{stage}]"]
    lines += [f"due = {homework.due.isoformat()}"] if homework.due else []
    extensions: dict[str, str] = {}
    for name, moment in homework.extensions.items():
        person = people.find(name) or Person(name)
        extensions |= dict.fromkeys(filter(None, (name, person.id, *person.aliases)), moment.isoformat())
    lines += [f"[{stage}.extensions]", *(f"{json.dumps(n, ensure_ascii=False)} = {t}" for n, t in extensions.items())]
    return "\n".join(lines) + "\n"


def gradescope_zip(course: CourseDirectory, stage: str) -> bytes:
    """It holds the hidden checks and the course's seed, so it is for Gradescope alone."""
    scheme = scheme_of(course, stage, read_source(notebook_of(course, "source", stage)))
    scripts = {name: filled(name) for name in ("setup.sh", "run_autograder")}
    packages = package_files([*KIT_FOLDERS, Path(__file__).parent])
    files = {SCHEME_FILE: json.dumps(scheme), SETTINGS_FILE: _late_settings(course, stage)}
    return zipped({**scripts, **files, **packages}, executable=scripts)
