"""What a homework's notebook asks for, as plain data. The instructors' side reads it from the source notebook."""

import ast
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from .syntax import fingerprint, is_empty, length, nested


def is_default_id(name: str) -> bool:
    """What nbgrader calls a cell until the instructor names it."""
    return bool(re.fullmatch(r"(.*/)?cell-[0-9a-f]+", name))


def title_of(homework: str) -> str:
    """A short name with a number is an abbreviation."""
    return homework.upper() if re.fullmatch(r"[a-z]{1,2}\d+[a-z]?", homework) else homework


class Target(StrEnum):
    """What an exercise asks students to write."""

    FUNCTION = "function"
    SCRIPT = "script"
    VARIABLE = "variable"
    CLASS = "class"


class TestCell(NamedTuple):
    """It earns all its points or none."""

    id: str
    points: float
    parts: tuple[tuple[str, str], ...]  # the checks that it calls: (exercise, part), with "" for every public part
    source: str = ""  # as students get it
    own: str = ""  # the instructor's own lines of test code
    about: str = ""  # the name that those lines test, if an answer cell defines it
    hidden: bool = False  # do its points depend on anything that students do not get?

    @property
    def has_own(self) -> bool:
        """A cell that calls no check is the instructor's own test, even if it is empty."""
        return bool(self.own) or not self.parts

    @property
    def subject(self) -> str:
        """What its own lines are reported under."""
        return self.about or ("One more check" if is_default_id(self.id) else self.id)

    @property
    def exercise(self) -> str:
        """What its points are reported under."""
        return self.parts[0][0] if self.parts else self.subject


class Outline(NamedTuple):
    name: str
    module: str  # from which the notebook imports `check`
    setup: str  # the id of the cell that does so, if it has one
    header: bool  # does it ask for a name and an id?
    entries: dict[str, str]  # each exercise's top-level function, in the notebook's order
    homes: dict[str, str]  # the id of each such function's answer cell
    tests: tuple[TestCell, ...]
    written: tuple[str, ...]  # the ids of the cells for written answers
    stubs: dict[str, str]  # each stub's fingerprint
    functions: dict[str, str]  # the parameters of every given function and stub
    examples: tuple[str, ...]  # variables that the examples leave behind
    given: str  # the read-only cells' code, and any other that the model answers use, but for what has a stand-in
    stub_lines: str = ""  # the keys of the stubs' statements and comments, with spaces between
    # For each name that an answer cell defines, the keys of the handout's other statements that set or fill it.
    handed_out: Mapping[str, Sequence[str]] = {}
    warm_ups: str = ""  # the names of the ungraded functions, with spaces between
    targets: Mapping[str, str] = {}  # each exercise that is no function, with its Target
    beside: Sequence[str] = ()  # the paths of the files that students get with the notebook
    in_order: bool = False  # are the instructor's own tests graded by running the notebook from its top?
    is_plain: bool = False  # has it nothing but those? Then it is any nbgrader assignment.

    def target(self, name: str) -> Target:
        return Target(self.targets.get(name, Target.FUNCTION))

    def is_a_cell(self, name: str) -> bool:
        return self.target(name) in (Target.SCRIPT, Target.VARIABLE)

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def inner(self) -> frozenset[str]:
        """The exercises that are nested in another."""
        return frozenset(name for name, entry in self.entries.items() if name != entry)

    @property
    def left_behind(self) -> set[str]:
        """The variables that may stand outside any function: the examples', and those of a pasted case."""
        return {
            *self.examples,
            *(name for entry in self.entries.values() for name in self.functions.get(entry, "").split()),
        }

    @property
    def subjects(self) -> list[str]:
        """All that results are reported under."""
        own = ([*(name for name, _ in cell.parts), *([cell.subject] if cell.has_own else [])] for cell in self.tests)
        return list(dict.fromkeys(name for names in own for name in names))

    def is_stub(self, definition: ast.FunctionDef | ast.ClassDef) -> bool:
        stub = self.stubs.get(definition.name, "")
        as_long = stub.startswith(f"{length(definition, self.inner)} ")  # far quicker to tell
        return is_empty(definition) or (as_long and fingerprint(definition, self.inner) == stub)

    def is_untouched(self, definition: ast.FunctionDef) -> bool:
        """Is it the stub, and so is any exercise inside it?"""
        return all(map(self.is_stub, filter(None, [definition, *(nested(definition, name) for name in self.inner)])))

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"tests": [cell._asdict() for cell in self.tests]}


def outline_from(data: dict[str, Any]) -> Outline:
    tests = tuple(TestCell(**cell | {"parts": tuple(map(tuple, cell["parts"]))}) for cell in data["tests"])
    return Outline(**data)._replace(
        tests=tests,
        written=tuple(data["written"]),
        examples=tuple(data["examples"]),
        beside=tuple(data.get("beside", ())),
    )
