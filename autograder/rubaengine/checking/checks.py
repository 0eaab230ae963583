"""One homework's checks: its outline, joined to the exercises that it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ..core.exercise import HIDDEN, Exercise, Part
from ..core.lessons import Lessons
from ..core.outline import Outline, TestCell
from ..core.plan import LESSONS, STAND_INS, CheckFiles, Plan
from ..reading.answers import HandIn
from ..running.check_files import imported
from ..running.loading import stood_in_for
from ..running.standins import StandIns, stand_ins_in
from .frozen import exercise_in


class Checks(NamedTuple):
    outline: Outline
    exercises: Mapping[str, Exercise]  # an exercise that has only the instructor's own test cells is not among them
    files: CheckFiles
    stand_in_files: CheckFiles  # all that a worker is given
    own: frozenset[str]  # the exercises for which nothing stands in
    hidden: Mapping[str, Part]  # by exercise; empty for students
    cells: tuple[TestCell, ...]  # what is run, and for how many points
    more_flags: Callable[[HandIn], Iterable[str]] = lambda hand_in: ()  # that only the grader raises

    @property
    def stand_ins(self) -> type[StandIns]:
        return stand_ins_in(self.stand_in_files)

    @property
    def lessons(self) -> Lessons:
        return lessons_in(self.files)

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
        if outline.in_order and cell.has_own and not hidden:  # only the grader runs a notebook from its top
            yield from [public._replace(own="")] if public.parts else []
        elif hidden or not cell.hidden:
            yield cell
        elif public.parts or public.own:
            yield public


def lessons_in(files: CheckFiles) -> Lessons:
    return getattr(imported(files, LESSONS), "LESSONS", Lessons())


def checks_from(plan: Plan, with_hidden: bool = False) -> Checks:
    """Of the hidden parts, it holds only those that the plan has as data."""
    outline, files, exercises, hidden = plan.outline, plan.check_files, dict[str, Exercise](), dict[str, Part]()
    for name in outline.entries:
        if name in plan.frozen:
            exercises[name], hidden[name] = exercise_in(plan.frozen[name])
        elif exercise := getattr(imported(files, name), "EXERCISE", None):
            exercises[name] = exercise
    stand_in_files = files.needed_by([STAND_INS])
    own = frozenset(outline.entries) - stood_in_for(stand_ins_in(stand_in_files)).difference(plan.redefined)
    cells = tuple(cells_to_run(outline, exercises, with_hidden))
    return Checks(outline, exercises, files, stand_in_files, own, hidden if with_hidden else {}, cells)
