"""The faulty line of each exercise in one hand-in. Grading a class never asks for it."""

from collections.abc import Iterator

from ..checking.checks import Checks
from ..checking.opening import Answers, Opener
from ..checking.report import Line, Report
from ..core.exercise import HIDDEN, SIGNATURE
from ..core.kit import label_of
from ..reading.answers import HandIn
from .locating import lead_for


def _lines(report: Report, answers: Answers) -> Iterator[tuple[str, Line]]:
    hand_in, checks = answers.hand_in, answers.checks
    for name, results in report.by_exercise().items():
        failed = [
            each for each in results if each.failure and each.failure.case and each.part not in (SIGNATURE, HIDDEN)
        ]
        definition = hand_in.answers.get(checks.outline.entries.get(name, ""))
        if definition and (fault := definition.statement.fault):
            yield name, Line(fault.file, fault.line)
        elif failed:
            exercise = checks.exercises[name]
            with answers.open(exercise.entry) as answer:
                lead = lead_for(exercise, answer, failed[0], checks.outline)
            if lead:
                yield name, Line(label_of(lead.places[0].filename), lead.places[0].line)


def with_lines(report: Report, hand_in: HandIn, checks: Checks, opener: Opener) -> Report:
    lines = dict(_lines(report, Answers(hand_in, checks, opener)))
    in_the_file = {name: line._replace(cell="") for name, line in lines.items() if line.cell == hand_in.document.name}
    return report._replace(lines=lines | in_the_file)
