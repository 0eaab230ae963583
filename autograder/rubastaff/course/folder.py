"""Where things are in a course folder, as its nbgrader_config.py says. Reading that needs no nbgrader."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.refusal import Refusal

from ..policy.settings import SETTINGS_FILE, Settings
from .files import on_disk
from .settings import RUBRIC_FILE, has_settings, lost_settings, read_settings

COLLECTS = ".collects"  # what each run of `ruba collect` changed, and what was undone
CONFIG_FILE = "nbgrader_config.py"
OUR_OWN = "RubaCommand"  # a section of the config, while the kit itself is reading it
# The options of nbgrader's CourseDirectory that matter here, with its defaults.
OPTIONS: dict[str, Any] = {
    "source_directory": "source",
    "release_directory": "release",
    "submitted_directory": "submitted",
    "autograded_directory": "autograded",
    "feedback_directory": "feedback",
    "directory_structure": os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}"),
    "db_url": "",
    "course_id": "",
    "groupshared": False,
}


class Course(NamedTuple):
    root: Path
    options: Mapping[str, Any]  # as in OPTIONS
    config: Mapping[str, Any] = {}  # all of nbgrader's, by section

    @property
    def db_url(self) -> str:
        return str(self.options["db_url"]) or f"sqlite:///{self.root / 'gradebook.db'}"

    def option(self, section: str, name: str, default: Any = None) -> Any:
        return self.config.get(section, {}).get(name, default)

    def folder(self, step: str, homework: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        names = {"nbgrader_step": self.options[f"{step}_directory"], "assignment_id": homework}
        return self.root / str(self.options["directory_structure"]).format(student_id=on_disk(student), **names)

    def notebook(self, step: str, homework: str, student: str = ".") -> Path:
        return self.folder(step, homework, student) / f"{homework}.ipynb"

    def own_checks(self, homework: str) -> Path:
        return self.root / "checks" / homework

    @property
    def checkpoints(self) -> Path:
        return self.root / "checkpoints"

    def assignments(self) -> list[str]:
        """All of nbgrader's, whoever grades them."""
        folder = self.folder("source", "any").parent
        return sorted(path.name for path in folder.glob("[!.]*") if path.is_dir())

    def settings(self) -> Settings:
        if self.config and not has_settings(self.root) and not is_bare_checkout(self.root):
            raise lost_settings(self.root)
        return read_settings(self.root, self.assignments())

    def shown(self, path: Path) -> str:
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)


def is_bare_checkout(root: Path) -> bool:
    """The kit's own folder, which has a config from the start, but no settings until `ruba init` is run in it."""
    return (root / "autograder" / "rubastaff").is_dir() and not (root / RUBRIC_FILE).exists()


def unconfigured(root: Path, sources: Path) -> Course:
    return Course(root, OPTIONS | {"source_directory": str(sources), "release_directory": "assignments"})


def course_at(root: Path) -> Course:
    from traitlets.config.loader import PyFileConfigLoader

    class Loader(PyFileConfigLoader):
        def clear(self) -> None:
            super().clear()
            self.config[OUR_OWN].reading = True

    root = root.resolve()
    if not (root / CONFIG_FILE).is_file():
        raise Refusal(f"{root} has no {CONFIG_FILE}. Go to a course folder, or make one with `ruba init`.")
    try:
        config = Loader(CONFIG_FILE, str(root)).load_config()
    except Exception as error:
        remedy = "Mend it, or move it away and run `ruba init .`."
        raise Refusal(f"{root / CONFIG_FILE} fails with {error!r}. {remedy}") from None
    del config[OUR_OWN]
    own = config.CourseDirectory
    own.root = own.get("root") or str(root)
    return Course(Path(own.root), {name: own.get(name, usual) for name, usual in OPTIONS.items()}, config)


def course_around(place: Path) -> Course | None:
    """The nearest course folder that holds this place. What a student has handed in is never taken for one."""

    def is_root(folder: Path) -> bool:
        def has(*names: str) -> bool:
            return any(os.path.exists(folder / name) for name in names)

        return has(SETTINGS_FILE) or (has(CONFIG_FILE) and has("solutions", RUBRIC_FILE))

    def at(root: Path) -> Course:
        return course_at(root) if (root / CONFIG_FILE).is_file() else unconfigured(root, root / "solutions")

    course: Course | None = None
    place = place.resolve()
    for root in filter(is_root, [*reversed(place.parents), place]):
        theirs = [course.root / course.options[f"{s}_directory"] for s in ("submitted", "autograded")] if course else []
        course = course if course and any(map(root.is_relative_to, [*theirs, course.checkpoints])) else at(root)
    return course
