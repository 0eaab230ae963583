"""First drafts with several faults, each labelled with its cure, for tests and benchmarks.

In a draft's code, a line starts with three spaces, or with `-1 ` if it is fault 1, `+1 ` if it takes that fault's
place, or `~1 ` if it stays as it is but is a fair place to point to for that fault.
"""

import json
import linecache
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from answers import namespace_with
from rubaengine.checking.checks import Checks, checks_from
from rubaengine.core.plan import Plan
from rubastaff.authoring.plans import plan_of
from rubastaff.course.folder import unconfigured
from samples import public_plans

OWN = "own"  # the homework of the exercises that a file brings with it
_ENTRY = re.compile(r"(?ms)^=== ([^\n]+)\n(.*?)(?=^=== |\Z)")


class Draft(NamedTuple):
    path: Path
    homework: str
    exercise: str
    name: str
    faults: dict[str, str]  # by number
    marked: list[tuple[str, str, str]]  # each line's sign, fault and text

    def _lines(self, mended: Collection[str]) -> list[tuple[str, str, str]]:
        return [(sign, n, text) for sign, n, text in self.marked if sign != ("-" if n in mended else "+")]

    def source(self, mended: Collection[str] = ()) -> str:
        return "".join(f"{text}\n" for _, _, text in self._lines(mended))

    def faults_at(self, line: int, mended: Collection[str] = ()) -> list[str]:
        """Those still there that the line is part of. Where code is only missing, the lines on both sides count."""
        changed, found, number = {n for sign, n, _ in self.marked if sign == "-"}, list[str](), 0
        for sign, fault, _ in self.marked:
            is_there = sign != ("-" if fault in mended else "+")
            number += is_there
            places = (number,) if is_there else () if fault in changed else (number, number + 1)
            found += [fault] if line in places and fault in self.faults and fault not in mended else []
        return list(dict.fromkeys(found))

    @property
    def plan(self) -> Plan:
        return own_plan(self.path) if self.homework == OWN else public_plans()[self.homework]

    @property
    def checks(self) -> Checks:
        return checks_from(self.plan)

    def namespace(self, mended: Collection[str] = ()) -> dict[str, Any]:
        if self.homework != OWN:
            return namespace_with(self.homework, self.source(mended))
        namespace: dict[str, Any] = {"__name__": "__main__"}
        linecache.cache["<cell>"] = (0, None, self.source(mended).splitlines(keepends=True), "<cell>")
        exec(compile(self.source(mended), "<cell>", "exec"), namespace)
        return namespace


def _entries(path: Path) -> list[tuple[list[str], str]]:
    return [(title.split(), text.rstrip()) for title, text in _ENTRY.findall(path.read_text(encoding="utf-8"))]


def drafts_in(path: Path) -> list[Draft]:
    def draft(homework: str, exercise: str, name: str, text: str) -> Draft:
        code = (line.ljust(3) for line in text.splitlines() if not line.startswith("--- "))
        marked = [(line[0], line[1], line[3:]) for line in code]
        return Draft(path, homework, exercise, name, dict(re.findall(r"(?m)^--- (\d) (.*)", text)), marked)

    return [draft(title[0], title[1], title[2], text) for title, text in _entries(path) if title[0] != "exercise"]


def _cell(name: str, source: str, **nbgrader: object) -> dict[str, object]:
    usual = {"grade": False, "solution": False, "locked": False, "grade_id": name, "schema_version": 3}
    return {"cell_type": "code", "id": name, "source": source, "metadata": {"nbgrader": usual | nbgrader}}


def write_course(path: Path, course: Path) -> None:
    """The file's own exercises, as a homework."""
    cells = [_cell("setup", f"from rubacheck.{OWN} import check", locked=True)]
    for folder in ("checks", "solutions"):
        (course / folder / OWN).mkdir(parents=True, exist_ok=True)
    for name, text in ((title[1], text) for title, text in _entries(path) if title[0] == "exercise"):
        model, inputs = re.sub(r"(?m)^--- task .*\n", "", text).split("--- inputs\n")
        header, _, body = model.partition("\n")
        cells.append(_cell(name, f"{header}\n    ### BEGIN SOLUTION\n{body}    ### END SOLUTION", solution=True))
        cells.append(_cell(f"{name}_test", f"check({name!r})", grade=True, locked=True, points=1))
        (course / "checks" / OWN / f"{name}.py").write_text(inputs, encoding="utf-8")
    (course / "solutions" / OWN / f"{OWN}.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}))


@cache
def own_plan(path: Path) -> Plan:
    with TemporaryDirectory() as folder:
        write_course(path, Path(folder))
        return plan_of(unconfigured(Path(folder), Path(folder, "solutions")), OWN)
