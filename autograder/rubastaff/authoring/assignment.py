"""assignments/NAME: the notebook as students get it, kept in step with its source."""

from rubaengine.core.plan import PLAN_BESIDE, Plan

from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import Json, notebook_text, split
from .notices import with_notices


def write_assignment(course: Course, plan: Plan, released: Json) -> None:
    homework = plan.outline.name
    folder = course.folder("release", homework)
    for name, notebook in split(with_notices(released, plan.outline, course.settings()), homework).items():
        write_whole(folder / f"{name}.ipynb", notebook_text(notebook))
    if not plan.outline.is_plain:
        write_whole(folder / PLAN_BESIDE, plan.as_text())  # nbgrader's exchange carries this folder alone
