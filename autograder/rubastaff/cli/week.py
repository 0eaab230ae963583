"""The week in one command, and the commands that talk to Canvas."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .common import (
    AutomaticOnlyOption,
    HomeworkArgument,
    YesOption,
    agreed,
    locked_course,
    locked_folder,
    markers_from,
    say,
    screen_log,
)


def week(
    homework: HomeworkArgument,
    places: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PLACE", help="Your folder of downloads, which is remembered, and any file to prefer."),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="section", help="A packet for each section: the default.")] = None,
    among: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Or share evenly, as in ana,ben. Remembered.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The LMS's column, if it is not found by itself. Remembered.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Push to Canvas without asking.")] = False,
) -> None:
    """Do every step that is ready, from the downloads to the grades, and say what is left. Safe to run at any time."""
    from ..workflows.week.steps import Run, run_week

    markers = None if by is None and among is None else markers_from(by, among)
    with locked_course(homework) as (course, homework):
        run_week(run := Run(course, homework, screen_log()), places or (), markers, column, partial(agreed, yes))
    if run.troubles:
        raise typer.Exit(1)


def status(homework: Annotated[str | None, typer.Argument(help="Only this one.")] = None) -> None:
    """Show the term on one screen: how far each homework has got, and the next thing to do."""
    from ..workflows.week.status import print_status

    with locked_folder() as course:
        print_status(course, homework)


def _ask_for_a_secret(question: str) -> str:
    return str(typer.prompt(question, hide_input=True)) if sys.stdin.isatty() else sys.stdin.readline()


def connect(
    address: Annotated[
        str | None, typer.Argument(help="The course's, from your browser. Leave it out to give a new token.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Disconnect, and take the token out of the keyring.")
    ] = False,
) -> None:
    """Connect this course to Canvas. The token is asked for, or read from RUBA_CANVAS_TOKEN."""
    from ..workflows.canvas.connect import connect, disconnect

    with locked_folder() as course:
        say(disconnect(course) if forget else connect(course, address, _ask_for_a_secret))


def pull(
    homework: HomeworkArgument,
    assignment: Annotated[
        int,
        typer.Option(metavar="NUMBER", show_default=False, help="Canvas's, if its title does not tell. Remembered."),
    ] = 0,
    anyway: Annotated[bool, typer.Option("--anyway", help="Take it even if it seems to be another homework.")] = False,
) -> None:
    """Collect what is new in Canvas: the roster, groups, attempts, due dates and who is excused."""
    from ..workflows.canvas.connect import canvas_for
    from ..workflows.canvas.pull import pull

    with locked_course(homework) as (course, homework):
        say(*pull(course, homework, canvas_for(course), screen_log(), assignment, anyway).lines)
        say(f"Next: ruba week {homework}")


def push(
    homework: HomeworkArgument,
    yes: YesOption = False,
    overwrite: Annotated[
        list[str] | None, typer.Option(metavar="STUDENT", help="Replace a grade that someone gave in Canvas.")
    ] = None,
    automatic_only: AutomaticOnlyOption = False,
) -> None:
    """Preview, ask, and send the final grades and their feedback to Canvas. Safe to repeat."""
    from ..policy.waiting import on_holds
    from ..store.results import read_results
    from ..workflows.canvas.connect import canvas_for
    from ..workflows.canvas.pull import pull
    from ..workflows.canvas.push import push

    with locked_course(homework) as (course, homework):
        canvas, log = canvas_for(course), screen_log()
        seen = pull(course, homework, canvas, log)  # a newer attempt holds its grade back
        results = read_results(course, homework)
        results = results.automatic if automatic_only else results
        for line in (*seen.lines, *on_holds(results.now)):
            say(line)
        push(results, canvas, seen, partial(agreed, yes), log, overwrite or ())
