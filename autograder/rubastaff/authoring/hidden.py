"""The hidden cases of an exercise that has a judge: many more draws from its whole domain.

The kit's own exercises have the same draws in every course, so that no verdict hangs on a seed. The course's seed
only disguises them.
"""

from functools import cache, partial
from random import Random

from rubaengine.checking.checks import Checks, checks_from
from rubaengine.core.calls import Call
from rubaengine.core.exercise import Exercise, Part, Passed, hidden_part
from rubaengine.core.plan import Plan

from .copying import pasted_code


def drawn_cases(module: str, exercise: Exercise, count: int, source: str = "hidden") -> list[Call]:
    rng = Random(f"{source} {module.partition('.')[2]} {exercise.name}")
    return [exercise.draw(rng) for _ in range(count)] if exercise.draw else [exercise.first_case]


@cache
def _drawn_part(module: str, exercise: Exercise, seed: str) -> Part:
    def cases(passed: Passed) -> list[Call]:
        if exercise.disguise is None:
            return drawn_cases(module, exercise, exercise.draws, f"hidden {seed}")
        own = f"{seed} {module.partition('.')[2]} {exercise.name}"
        return [exercise.disguise(call, Random(own)) for call in drawn_cases(module, exercise, exercise.draws)]

    return hidden_part(cases)


def with_hidden_cases(plan: Plan, seed: str) -> Checks:
    checks = checks_from(plan, with_hidden=True)
    judged = {name: exercise for name, exercise in checks.exercises.items() if name not in checks.hidden}
    drawn = {name: _drawn_part(plan.outline.module, exercise, seed) for name, exercise in judged.items()}
    return checks._replace(hidden={**checks.hidden, **drawn}, more_flags=partial(pasted_code, checks.files))
