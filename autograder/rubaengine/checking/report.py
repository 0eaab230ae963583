"""The result of grading one hand-in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..core.exercise import SIGNATURE
from ..core.results import Failure, PartResult, Status
from .render import results_text


class Line(NamedTuple):
    cell: str  # empty in a .py file
    number: int


class Report(NamedTuple):
    homework: str | None  # None if an unreadable file does not show it
    status: Status
    results: tuple[PartResult, ...] = ()
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # why a human should look
    lines: Mapping[str, Line] = {}  # the faulty one, by exercise, where it was looked for and found

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results)

    @property
    def max_score(self) -> float:
        return sum(result.points for result in self.results)

    def by_exercise(self) -> dict[str, list[PartResult]]:
        grouped: dict[str, list[PartResult]] = {}
        for result in self.results:
            grouped.setdefault(result.exercise, []).append(result)
        return grouped

    def first_failures(self) -> dict[str, Failure | None]:
        """By exercise. A wrong def line is one only if there is no other."""
        failures: dict[str, Failure | None] = dict.fromkeys(self.by_exercise())
        for result in sorted(self.results, key=lambda result: result.part == SIGNATURE):
            failures[result.exercise] = failures[result.exercise] or result.failure
        return failures

    def as_json(self) -> dict[str, Any]:
        exercises = {
            name: {
                "score": sum(result.score for result in results),
                "max_score": sum(result.points for result in results),
                "feedback": results_text(results),
                "mistake": next((r.failure.mistake for r in results if r.failure and r.failure.mistake), None),
                "line": line.number if (line := self.lines.get(name)) else None,
                "cell": (line and line.cell) or None,
            }
            for name, results in self.by_exercise().items()
        }
        notes = list(dict.fromkeys([*self.notes, *self.flags]))
        totals = {"score": self.score, "max_score": self.max_score, "exercises": exercises}
        return {"stage": self.homework, "status": self.status, "flagged": bool(self.flags), "notes": notes, **totals}
