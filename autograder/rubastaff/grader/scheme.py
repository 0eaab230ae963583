"""All that grading needs from a course, as data that can travel to another process or to Gradescope."""

from typing import Any, NamedTuple

from rubaengine.checking.checks import Checks
from rubaengine.core.outline import Outline, outline_from
from rubaengine.core.plan import Plan, plan_from

from ..authoring.hidden import with_hidden_cases
from ..course.folder import Course
from ..course.source import Json, read_source


class Scheme(NamedTuple):
    plan: Plan  # hidden cases included
    seed: str
    template: Json  # the notebook as students get it
    outlines: dict[str, Outline]  # of every homework that a hand-in could be

    @property
    def homework(self) -> str:
        return self.plan.outline.name

    def checks(self) -> Checks:
        return with_hidden_cases(self.plan, self.seed)

    def as_json(self) -> list[Any]:
        return [
            self.plan.as_json(),
            self.seed,
            self.template,
            [outline.as_json() for outline in self.outlines.values()],
        ]


def scheme_from(plan: Json, seed: str, template: Json, outlines: list[Json]) -> Scheme:
    return Scheme(plan_from(plan), seed, template, {each["name"]: outline_from(each) for each in outlines})


def scheme_of(course: Course, homework: str) -> Scheme:
    """A faulty test or check is refused here, before anyone is graded."""
    from ..authoring.plans import homeworks_of, plan_of
    from ..authoring.stripping import released  # a grading process never needs nbgrader

    plan, template = plan_of(course, homework, with_hidden=True), released(course, read_source(course, homework))
    for number, cell in enumerate(template["cells"]):
        cell.setdefault("id", f"cell-{number}")
    outlines = {**homeworks_of(course).outlines, homework: plan.outline}
    return Scheme(plan, course.settings().seed, template | {"nbformat_minor": 5}, outlines)
