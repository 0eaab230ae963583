"""`ruba status`: the term on one screen."""

from datetime import UTC, datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import printable

from ...authoring.plans import homework_named, written_homeworks
from ...course.folder import Course
from ...store.results import results_now
from .outstanding import counts_of, next_step

NUMBERS = "In", "Graded", "Marked", "Held back", "Returned"


def _row(course: Course, homework: str) -> list[str]:
    try:
        results = results_now(course, homework)
    except Refusal as refusal:
        return [homework, *[""] * (1 + len(NUMBERS)), str(refusal)]
    deadlines, (expected, handed_in, *rest) = results.facts.deadlines, counts_of(results)
    due = deadlines.due and deadlines.due.astimezone(next(iter(deadlines.zones), None))
    is_early = due and due > datetime.now(UTC) and not handed_in
    numbers = [f"{handed_in} of {expected}" if expected else "0", *map(str, rest)]
    when = f"{due.day} {due:%b %H:%M}" if due else "not set"
    return [homework, when, *numbers, "Not due yet" if is_early else next_step(results)]


def print_status(course: Course, homework: str | None) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="bold")
    for heading in ("Homework", "Due", *NUMBERS):
        table.add_column(heading, justify="right" if heading in NUMBERS else "left", no_wrap=True)
    table.add_column("Next", overflow="fold")
    for name in [homework_named(course, homework)] if homework else written_homeworks(course):
        table.add_row(*(Text(printable(cell)) for cell in _row(course, name)))
    console = Console(highlight=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)
