"""Which homeworks there are here: those of the course folder, of the notebook's own folder, or of this package."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from rubaengine.checks import Checks
from rubaengine.outline import Outline
from rubaengine.refusal import Refusal
from rubaengine.screen import CheckFailed

from .plan import PACKAGE, Plan, checks_from, plan_from

PLANS = PACKAGE / "plans"
BESIDE = ".checks.json"  # a plan that travels with its notebook, through nbgrader's exchange


class Homeworks(NamedTuple):
    outlines: Mapping[str, Outline]
    plan: Callable[[str], Plan]  # as students get it

    def checks(self, homework: str) -> Checks:
        return checks_from(self.plan(homework))

    def named(self, name: str) -> str:
        """A homework's name as it is written here, from one that was typed in any case."""
        found = [each for each in self.outlines if each == name] or [
            e for e in self.outlines if e.lower() == name.lower()
        ]
        if not found:
            raise Refusal(f"There is no homework called {name} here. There are {', '.join(self.outlines)}.")
        return found[0]

    def importing(self, module: str) -> str:
        """The homework whose notebook imports this module. A course may have a copy under another name."""
        found = [name for name, outline in self.outlines.items() if outline.module == module]
        if not found:
            raise Refusal(f"The checks of {module} are not here. Open the notebook from the folder that it came in.")
        return max(found, key=lambda name: (name == Path.cwd().name, module.endswith(f".{name}")))


def _read_plan(path: Path) -> Plan:
    try:
        return plan_from(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError, LookupError):
        raise Refusal(f"{path} is damaged, so the checks cannot run. Get the homework's folder again.") from None


@cache
def packaged_plans() -> dict[str, Plan]:
    return {plan.outline.name: plan for plan in map(_read_plan, sorted(PLANS.glob("*.json")))}


def with_packaged(outlines: Mapping[str, Outline], plan: Callable[[str], Plan]) -> Homeworks:
    """These homeworks, and those of this package that none of them takes the place of."""
    taken = {outline.module for outline in outlines.values()}
    others = {name: own.outline for name, own in packaged_plans().items() if own.outline.module not in taken}
    everything = dict(sorted({**others, **outlines}.items()))
    return Homeworks(everything, lambda name: plan(name) if name in outlines else packaged_plans()[name])


def homeworks_here() -> Homeworks:
    # The one import that runs backwards. Only the full kit can read a course folder, and only it needs to.
    if PACKAGE.with_name("rubastaff").is_dir():
        homeworks: Homeworks | None = import_module("rubastaff.course.plans").homeworks_around(Path.cwd())
        if homeworks:
            return homeworks
    plans = {plan.outline.name: plan for plan in map(_read_plan, Path().glob(BESIDE))}
    return with_packaged({name: plan.outline for name, plan in plans.items()}, plans.__getitem__)


@contextmanager
def in_a_notebook() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CheckFailed(str(refusal)) from None
