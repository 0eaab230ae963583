"""Commands that show the class or one student, and change no grade."""

from pathlib import Path
from typing import Annotated

import typer

from .common import HomeworkArgument, locked_course, locked_folder, say, screen_log


def report(
    homework: Annotated[
        str | None, typer.Argument(metavar="[HOMEWORK]", help="Such as lab1. Leave it out for the whole term.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Default: report-HOMEWORK.html, or report-term.html")
    ] = None,
) -> None:
    """Write one page on a homework, or on the term: how far the class got, its mistakes, and who needs a look."""
    from ..course.output_kinds import REPORT, TERM_TABLE
    from ..course.outputs import Output, writing
    from ..policy.waiting import on_stale_grades
    from ..store.results import read_results
    from ..workflows.report import write_report, write_term

    if homework is None:
        out = out or Path("report-term.html")
        table = out.parent / f"{out.stem}.csv"
        with locked_folder() as course, writing(course, Output(REPORT, out), Output(TERM_TABLE, table)):
            return say(*write_term(course, out))
    with locked_course(homework) as (course, homework):
        out = out or Path(f"report-{homework}.html")
        with writing(course, Output(REPORT, out)):
            results = read_results(course, homework)
            write_report(results, out)
    say(*on_stale_grades(results.now), f"Wrote {out.resolve()}")


def show(
    homework: HomeworkArgument,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="A login, an id or a full name.")],
) -> None:
    """Explain one grade: which uploads came, which counts and why, each point, and each mark with its marker."""
    from ..pages.history import history
    from ..store.results import results_now

    with locked_course(homework) as (course, homework):
        say(*history(results_now(course, homework), student))


def quiz(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: quiz-HOMEWORK")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number gives other cases and questions.")] = 1,
) -> None:
    """Write for each student a sheet of questions about their own code, and a separate key."""
    from ..course.output_kinds import QUIZ
    from ..course.outputs import Output, writing
    from ..extras.quiz.printing import write_quiz
    from ..store.results import results_now

    with locked_course(homework) as (course, homework):
        out = out or Path(f"quiz-{homework}")
        with writing(course, Output(QUIZ, out)):
            say(*write_quiz(results_now(course, homework), seed, out, screen_log()))


def similar(
    homework: HomeworkArgument,
    also: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier term's course folder, or its hand-ins.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: similar-HOMEWORK.html")] = None,
) -> None:
    """Show which hand-ins share more that is rare than honest work usually does. It gives no verdict."""
    from ..course.output_kinds import SIMILAR, SIMILAR_TABLE
    from ..course.outputs import Output, writing
    from ..extras.similar.comparing import write_similar
    from ..store.results import results_now

    with locked_course(homework) as (course, homework):
        out = out or Path(f"similar-{homework}.html")
        table = course.root / f"similar-{homework}.csv"
        with writing(course, Output(SIMILAR, out), Output(SIMILAR_TABLE, table, option="")):
            say(*write_similar(results_now(course, homework), also or (), out, screen_log()))
