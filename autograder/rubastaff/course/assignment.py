"""assignments/NAME: the notebook as students get it, kept in step with its source."""

from rubacheck.finding import BESIDE, packaged_plans
from rubacheck.plan import Plan

from ..files import write_whole
from .folder import Course
from .notices import with_notices
from .source import Json, notebook_text


def write_assignment(course: Course, plan: Plan, released: Json) -> None:
    homework = plan.outline.name
    path = course.notebook("release", homework)
    write_whole(path, notebook_text(with_notices(released, plan.outline, course.settings())))
    # nbgrader's exchange carries this folder alone, so checks that are the course's own go with it.
    if plan == packaged_plans().get(homework):
        path.with_name(BESIDE).unlink(missing_ok=True)
    else:
        write_whole(path.with_name(BESIDE), plan.as_text())
