"""All that grading needs from a course, as data that can travel to another process or to Gradescope."""

from typing import Any, NamedTuple

from rubaengine.checking.checks import Checks
from rubaengine.core.outline import Outline, outline_from
from rubaengine.core.plan import Plan, plan_from

from ..authoring.hidden import with_hidden_cases
from ..course.folder import Course
from ..course.source import PARTS, Json, read_source
from ..in_order.setup import Setup, setup_from


class Scheme(NamedTuple):
    plan: Plan  # hidden cases included
    seed: str
    template: Json  # the notebook as students get it
    outlines: dict[str, Outline]  # of every homework that a hand-in could be
    setup: Setup = Setup()

    @property
    def homework(self) -> str:
        return self.plan.outline.name

    @property
    def public_files(self) -> dict[str, bytes]:
        return {name: self.setup.files[name] for name in self.plan.outline.beside}

    def checks(self) -> Checks:
        return with_hidden_cases(self.plan, self.seed)

    def as_json(self) -> list[Any]:
        return [
            self.plan.as_json(),
            self.seed,
            self.template,
            [outline.as_json() for outline in self.outlines.values()],
            self.setup.as_json(),
        ]


def scheme_from(plan: Json, seed: str, template: Json, outlines: list[Json], setup: Json) -> Scheme:
    return Scheme(
        plan_from(plan), seed, template, {each["name"]: outline_from(each) for each in outlines}, setup_from(setup)
    )


def scheme_of(course: Course, homework: str) -> Scheme:
    """A faulty test or check is refused here, before anyone is graded."""
    from ..authoring.plans import homeworks_of, plan_of
    from ..authoring.setups import setup_of
    from ..authoring.stripping import released  # a grading process never needs nbgrader

    plan, source = plan_of(course, homework, with_hidden=True), read_source(course, homework)
    template = released(course, source)
    for part in template["metadata"].get(PARTS, {}).values():
        part["nbformat_minor"] = 5
    for number, cell in enumerate(template["cells"]):
        cell.setdefault("id", f"cell-{number}")
    outlines = {**({} if source.is_plain else homeworks_of(course).outlines), homework: plan.outline}
    return Scheme(plan, course.settings().seed, template | {"nbformat_minor": 5}, outlines, setup_of(course, source))
