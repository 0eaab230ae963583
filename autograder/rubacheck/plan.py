"""A plan is all that decides one homework's checks, as plain data. It is made from a course's folder."""

import json
import linecache
import sys
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from rubaengine.calls.wire import decode, encode
from rubaengine.checks import Checks, cells_to_run
from rubaengine.comparing import Case
from rubaengine.exercise import Exercise, Part
from rubaengine.frozen import Frozen, exercise_from
from rubaengine.outline import Outline, outline_from
from rubaengine.standins import Cast
from rubaengine.tutor.lessons import Lessons

PACKAGE = Path(__file__).resolve().parent


class Plan(NamedTuple):
    """An exercise that is in neither `frozen` nor `files` is the kit's own, if the kit has one of its name."""

    outline: Outline
    frozen: dict[str, str]  # the course's simple exercises, each as the text of a Frozen
    files: dict[str, str]  # the source of each that has a judge of its own

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"outline": self.outline.as_json()}

    def as_text(self) -> str:
        return json.dumps(self.as_json(), indent=1) + "\n"


def plan_from(data: dict[str, Any]) -> Plan:
    return Plan(outline_from(data["outline"]), data["frozen"], data["files"])


def as_text(frozen: Frozen) -> str:
    return encode(frozen).decode()


def frozen_from(text: str) -> Frozen:
    frozen = Frozen(*decode(text.encode()))
    return frozen._replace(public=[*map(Case._make, frozen.public)], hidden=[*map(Case._make, frozen.hidden)])


@lru_cache(maxsize=64)
def _simple_exercise(text: str) -> tuple[Exercise, Part]:
    return exercise_from(frozen_from(text))


@lru_cache(maxsize=64)
def run_file(label: str, source: str) -> ModuleType:
    """One of a course's own files of checks."""
    if "\0" in source:  # Python's own error names no file or line
        raise SyntaxError("invalid null character", (label, source.partition("\0")[0].count("\n") + 1, 1, ""))
    module = sys.modules[label] = ModuleType(label)  # where dataclasses look for it
    linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
    exec(compile(source, label, "exec"), vars(module))
    return module


def _in_the_kit(module: str, name: str) -> Any:
    """What a file of the kit's own homework holds, if there is such a file."""
    is_there = PACKAGE.joinpath(*module.split(".")[1:], f"{name}.py").is_file()
    return import_module(f"{module}.{name}") if is_there else None


def kit_exercise(module: str, name: str) -> Exercise | None:
    return getattr(_in_the_kit(module, name), "EXERCISE", None)


def cast_of(module: str) -> type[Cast]:
    return getattr(_in_the_kit(module, "standins"), "CAST", Cast)


def lessons_of(module: str) -> Lessons:
    return getattr(_in_the_kit(module, "lessons"), "LESSONS", Lessons())


def file_label(homework: str, name: str) -> str:
    return f"checks/{homework}/{name}.py"


def is_own_file(label: str) -> bool:
    return label.startswith("checks/")


def checks_from(plan: Plan, with_hidden: bool = False) -> Checks:
    """Of the hidden parts, it holds only those that the plan has as data."""
    outline, exercises, hidden = plan.outline, dict[str, Exercise](), dict[str, Part]()
    for name in outline.entries:
        if name in plan.frozen:
            exercises[name], hidden[name] = _simple_exercise(plan.frozen[name])
        elif name in plan.files:
            exercises[name] = run_file(file_label(outline.name, name), plan.files[name]).EXERCISE
        elif exercise := kit_exercise(outline.module, name):
            exercises[name] = exercise
    own = frozenset(name for name in outline.entries if name in plan.frozen | plan.files or name not in exercises)
    cells = tuple(cells_to_run(outline, exercises, with_hidden))
    return Checks(outline, exercises, cast_of(outline.module), own, hidden if with_hidden else {}, cells)
