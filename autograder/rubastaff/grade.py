"""Grades one file with public and hidden checks, in confined workers."""

from pathlib import Path
from textwrap import indent

from rubacheck.grading import Report, grade_file
from rubacheck.render import printable, results_text

from .hidden import all_parts
from .settings import settings_near
from .workers.client import Workers


def grade_in_full(path: Path, stage: str | None = None) -> Report:
    """Inside a course folder the course's seed is used, so the scores are those of `nbgrader autograde`."""
    seed = settings_near(path.parent, Path.cwd()).seed
    with Workers() as workers:
        return grade_file(path, stage, workers.open, all_parts(seed))


def print_report(report: Report) -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for name, results in report.by_exercise().items():
        score, most = sum(r.score for r in results), sum(r.points for r in results)
        console.print(f"{name}: {score:g} of {most:g}", style="bold green" if score == most else "bold red")
        console.print(indent(results_text(results), "  "))
    for label, remarks in (("Note", report.notes), ("Flag", report.flags)):
        for remark in remarks:
            console.print(f"{label}: {printable(remark)}", style="yellow")
    console.print(
        f"{report.stage}, {report.status}: {report.score:g} of {report.max_score:g} automatic points", style="bold"
    )
