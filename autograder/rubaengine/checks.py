"""One homework's checks: its outline, joined to the exercises that it names."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .exercise import HIDDEN, Exercise, Part
from .outline import Outline, TestCell
from .standins import Cast


class Checks(NamedTuple):
    outline: Outline
    exercises: Mapping[str, Exercise]  # an exercise that has only the instructor's own test cells is not among them
    cast: type[Cast]
    own: frozenset[str]  # the course's own exercises, for which nothing may stand in
    hidden: Mapping[str, Part]  # by exercise; empty for students
    cells: tuple[TestCell, ...]  # what is run, and for how many points

    def part(self, exercise: str, name: str) -> Part:
        return (
            next((part for part in self.exercises[exercise].public_parts if part.name == name), None)
            or (self.hidden[exercise])
        )


def cells_to_run(outline: Outline, exercises: Mapping[str, Exercise], hidden: bool) -> Iterator[TestCell]:
    """The test cells, each with its parts spelt out. Without `hidden`, only as much of them as students have."""

    def spelt_out(cell: TestCell) -> Iterator[tuple[str, str]]:
        for name, part in cell.parts:
            yield from [(name, part)] if part else ((name, each.name) for each in exercises[name].public_parts)

    cells = [cell._replace(parts=tuple(spelt_out(cell))) for cell in outline.tests]
    shown = {part for cell in cells for part in cell.parts}
    for cell in cells:
        for name in (name for name, part in cell.parts if part == HIDDEN):
            # The hidden points need every part to pass, so one that has no cell is still shown, for no points.
            unseen = [(name, part.name) for part in exercises[name].parts if (name, part.name) not in shown]
            shown.update(unseen)
            yield from (TestCell("", 0, (part,)) for part in unseen)
        public = cell._replace(points=0, parts=tuple(part for part in cell.parts if part[1] != HIDDEN))
        if hidden or not cell.hidden:
            yield cell
        elif public.parts or public.own:
            yield public
