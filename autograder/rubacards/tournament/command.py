"""`ruba tournament`, which this course adds to the kit's commands."""

from pathlib import Path
from typing import Annotated

import typer
from rubastaff.cli.common import HomeworkArgument, locked_course, say, screen_log
from rubastaff.course.output_kinds import OutputKind, page_titled, table_headed

TOURNAMENT = OutputKind("tournament", "a tournament's page", page_titled(r"The [^<]+ tournament"), private=False)
TOURNAMENT_KEY = OutputKind("tournament key", "a tournament's key", table_headed("rank,player,student,name,entry,"))


def tournament(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: tournament-hwN.html")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number gives other pairings and deals.")] = 1,
) -> None:
    """Let each student's myMove, or else getMove, play the others. Writes a page to share, and its key."""
    from rubastaff.course.outputs import Output, writing
    from rubastaff.store.results import results_now

    from rubacards.tournament.holding import hold_tournament

    with locked_course(homework) as (course, homework):
        out = out or Path(f"tournament-{homework}.html")
        key = course.root / f"tournament-{homework}.csv"
        with writing(course, Output(TOURNAMENT, out), Output(TOURNAMENT_KEY, key, option="")):
            say(*hold_tournament(results_now(course, homework), seed, out, screen_log()))


COMMANDS = (tournament,)
