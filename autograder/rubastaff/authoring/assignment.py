"""assignments/NAME: the notebook as students get it, kept in step with its source."""

from rubaengine.core.plan import PLAN_BESIDE, Plan

from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import Json, notebook_text
from .notices import with_notices


def write_assignment(course: Course, plan: Plan, released: Json) -> None:
    homework = plan.outline.name
    path = course.notebook("release", homework)
    write_whole(path, notebook_text(with_notices(released, plan.outline, course.settings())))
    write_whole(path.with_name(PLAN_BESIDE), plan.as_text())  # nbgrader's exchange carries this folder alone
