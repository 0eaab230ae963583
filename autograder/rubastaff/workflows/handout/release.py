"""What every way of handing out shares. Nothing is written unless the model answers earn full marks."""

from collections.abc import Sequence
from importlib import metadata
from typing import NamedTuple

from rubaengine.checking.frozen import frozen_from
from rubaengine.core.arrays import libraries_in
from rubaengine.core.kit import CHECKS
from rubaengine.core.plan import Plan

from ...authoring.assignment import write_assignment
from ...authoring.carrying import broken_links, files_for_students
from ...authoring.libraries import library_files
from ...authoring.notices import with_notices
from ...authoring.plans import plan_of
from ...authoring.proofreading import demands, refuse_leaks, warnings
from ...authoring.self_test import try_model_answers
from ...authoring.setups import code_in, is_python, libraries_used
from ...authoring.statements import nodes_in
from ...authoring.stripping import released
from ...course.files import package_files, write_whole
from ...course.folder import Course
from ...course.lock import only_writer
from ...course.source import Json, Source, read_source
from ...policy.settings import Settings
from ...sandbox.launch import CHECKS_FOLDER, ENGINE_FOLDER
from ...store.cells import keep_in_step
from ...store.connection import open_gradebook
from .giveaways import refuse_if_too_early


class Release(NamedTuple):
    source: Source
    plan: Plan
    notebook: Json  # without answers, and not yet with the course's notices
    settings: Settings
    files: dict[str, bytes]  # that go beside the notebook, by their paths from it
    doubts: list[str]

    @property
    def name(self) -> str:
        return self.plan.outline.name

    @property
    def title(self) -> str:
        return self.settings.homeworks[self.name].title or self.plan.outline.title

    @property
    def verdict(self) -> str:
        is_tried = self.settings.homeworks[self.name].self_test
        return "model answers earn full marks." if is_tried else "model answers were not tried, as self_test is false."

    @property
    def libraries(self) -> list[str]:
        """That students need: those of the model answers too, but not those of the hidden tests alone."""
        code = [*map(self.source.hidden.removed, code_in(self.source.notebook)), *self.plan.files.values()]
        arrays = (name for text in self.plan.frozen.values() for name in libraries_in(frozen_from(text).public))
        return sorted({*libraries_used(code, self.files), *arrays}) if is_python(self.source) else []

    def for_students(self, opening: str = "", ending: str = "") -> Json:
        return with_notices(self.notebook, self.plan.outline, self.settings, opening, ending)


def checked_release(course: Course, homework: str, early: bool = False) -> Release:
    """`early` is the instructor's word that it may give away a homework that is still open."""
    settings, source, plan = course.settings(), read_source(course, homework), plan_of(course, homework)
    doubts = [] if early else refuse_if_too_early(course, source, "add --early")
    notebook = released(course, source)
    doubts += broken_links(course, source, notebook)
    files = files_for_students(course, source, notebook)
    refuse_leaks(source, plan, notebook)
    try_model_answers(course, source, "so nothing was handed out")
    return Release(source, plan, notebook, settings, files, doubts)


def student_packages(releases: Sequence[Release]) -> dict[str, bytes]:
    """These homeworks' public checks, what runs them, and the folders of any library that they import."""
    if not (releases := [each for each in releases if not each.source.is_plain]):
        return {}
    cells = (cell for each in releases for cell in each.notebook["cells"] if cell["cell_type"] == "code")
    code = [node for cell in cells for node in nodes_in(cell["source"])]
    libraries = library_files([*code, *(tree for each in releases for tree in each.plan.check_files.trees)])
    plans = {f"{CHECKS}/plans/{each.name}.json": each.plan.as_text().encode() for each in releases}
    licence = (metadata.distribution("rubamazzetto").read_text("licenses/LICENSE") or "").encode()
    return package_files([ENGINE_FOLDER, CHECKS_FOLDER]) | libraries | plans | {"LICENSE": licence}


def record_release(course: Course, release: Release) -> list[str]:
    """Bring assignments/ and the gradebook into step with what students got. Returns the lines of a summary."""
    source, plan, notebook = release.source, release.plan, release.notebook
    lines, doubts = list(demands(plan)), [*release.doubts, *warnings(source, plan, notebook)]
    if release.files:
        lines.append(f"With {release.name}, students get {', '.join(release.files)}.")
    if course.config:
        with only_writer(course), open_gradebook(course) as gradebook:
            write_assignment(course, plan, notebook)
            for name, content in release.files.items():
                write_whole(course.folder("release", release.name) / name, content)
            lines.append(f"{course.shown(course.folder('release', release.name))} has the same.")
            if not keep_in_step(course, gradebook, source):
                remedy = f"Run `ruba regrade {release.name}`."
                doubts.append(f"the cells or points have changed since grading began. {remedy}")
    return [*lines, *(f"Warning: {warning}" for warning in doubts)]
