"""Which homeworks there are here: a course folder's, the one beside the notebook, or those of this handout."""

import json
from functools import cache
from pathlib import Path

from rubaengine.checking.checks import checks_from
from rubaengine.checking.homeworks import Homeworks
from rubaengine.core.kit import STAFF
from rubaengine.core.plan import PLAN_BESIDE, Plan, plan_from
from rubaengine.core.refusal import Refusal

PACKAGE = Path(__file__).resolve().parent
HAS_STAFF = PACKAGE.with_name(STAFF).is_dir()  # or this is a handout


@cache
def _plan_in(text: bytes, path: Path, is_tried: bool = False) -> Plan:
    """To try it compiles its checks, which is slow in a browser."""
    try:
        plan = plan_from(json.loads(text))
        if is_tried:
            checks_from(plan)
    except (ValueError, TypeError, LookupError):
        raise Refusal(f"{path} is damaged or old, so the checks cannot run. Get the homework's folder again.") from None
    return plan


def _with_plans(paths: list[Path], others: Homeworks) -> Homeworks:
    read = {_plan_in(text := path.read_bytes(), path).outline.name: (text, path) for path in paths}
    outlines = {name: _plan_in(*own).outline for name, own in read.items()}
    return others.beneath(outlines, lambda name: _plan_in(*read[name], is_tried=True))


def homeworks_here() -> Homeworks:
    if HAS_STAFF:
        from rubastaff.authoring.plans import homeworks_of, nearest_course
        from rubastaff.course.folder import course_around

        if course := course_around(Path.cwd()):
            return homeworks_of(course)
        installed = homeworks_of(nearest_course(Path.cwd()))
    else:
        installed = _with_plans(sorted(PACKAGE.glob("plans/*.json")), Homeworks())
    return _with_plans(list(Path().glob(PLAN_BESIDE)), installed)
