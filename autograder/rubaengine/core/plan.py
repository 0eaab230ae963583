"""A plan is all that decides one homework's checks, as plain data. It is made from a course's folder."""

import ast
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from .outline import Outline, outline_from

STAND_INS, LESSONS = "standins", "lessons"  # the two files of checks/HOMEWORK that are no exercise's
SHARED = "../"  # before the name of a file in checks/ itself
PLAN_BESIDE = ".checks.json"  # a plan that travels with its notebook, through nbgrader's exchange


class CheckFiles(NamedTuple):
    """Python files of checks/HOMEWORK, and those of checks/ that homeworks share."""

    homework: str = ""
    sources: tuple[tuple[str, str], ...] = ()  # each with its name, such as total or ../shapes

    def label(self, name: str) -> str:
        return (
            f"checks/{name.removeprefix(SHARED)}.py" if name.startswith(SHARED) else f"checks/{self.homework}/{name}.py"
        )

    @property
    def trees(self) -> list[ast.Module]:
        return [parsed(self.label(name), source) for name, source in self.sources]

    def needed_by(self, names: Iterable[str]) -> "CheckFiles":
        """These files, and all that they import from the others."""
        sources = dict(self.sources)
        needed = [name for name in names if name in sources]
        for name in needed:
            imported = _relative_imports(name, parsed(self.label(name), sources[name]))
            needed += sorted((sources.keys() & imported).difference(needed))
        return self._replace(sources=tuple(each for each in self.sources if each[0] in needed))


def is_a_check_file(label: str) -> bool:
    return label.startswith("checks/")


@lru_cache(maxsize=64)
def parsed(label: str, source: str) -> ast.Module:
    if "\0" in source:  # Python's own error names no file or line
        raise SyntaxError("invalid null character", (label, source.partition("\0")[0].count("\n") + 1, 1, ""))
    return ast.parse(source, label)


def _relative_imports(name: str, tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            folder = SHARED if node.level > 1 or name.startswith(SHARED) else ""
            modules = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (folder + module for module in modules)


class Plan(NamedTuple):
    outline: Outline
    frozen: dict[str, str]  # each exercise that has a file of inputs, as the text of a Frozen
    files: dict[str, str]  # the sources of the exercises with a judge, the stand-ins, the lessons, and their imports
    redefined: tuple[str, ...] = ()  # exercises that the course has changed, so that their stand-ins no longer fit

    @property
    def check_files(self) -> CheckFiles:
        return CheckFiles(self.outline.name, tuple(self.files.items()))

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"outline": self.outline.as_json()}

    def as_text(self) -> str:
        return json.dumps(self.as_json(), indent=1) + "\n"


def plan_from(data: dict[str, Any]) -> Plan:
    return Plan(outline_from(data["outline"]), data["frozen"], data["files"], tuple(data.get("redefined", ())))
