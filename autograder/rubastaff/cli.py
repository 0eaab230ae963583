"""The `ruba` command. Each command imports what it needs, because importing nbgrader takes seconds."""

import io
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .problems import Problem

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory

app = typer.Typer(
    help="Run the Ruba Mazzetto homeworks: hand out, collect, grade, export and report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Stage(StrEnum):
    hw3 = "hw3"
    hw4 = "hw4"
    hw5 = "hw5"


StageArgument = Annotated[Stage, typer.Argument(help="The homework.", case_sensitive=False)]


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course folder to make.")]) -> None:
    """Make a course folder that is ready for nbgrader. Nothing that exists is overwritten."""
    from .course import init_course

    made = init_course(folder)
    print("\n".join(f"Added {name}" for name in made) or "Nothing was missing, so nothing was changed.")
    print("Put hand-ins in its submitted/STUDENT/hw5/, or use `ruba collect`. Then run `nbgrader autograde hw5` there.")


@app.command()
def grade(
    file: Annotated[Path, typer.Argument(help="A .ipynb or .py hand-in.")],
    stage: Annotated[
        Stage | None, typer.Option(help="The homework, if the file does not show it.", case_sensitive=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Grade one file with the public and the hidden checks. Needs no course folder."""
    from .grade import grade_in_full, print_report

    if not file.is_file():
        raise Problem(f"There is no file called {file}. Check its name and folder.")
    report = grade_in_full(file, stage and stage.value)
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    elif report.was_read:
        print_report(report)
    else:
        raise Problem(report.flags[0])


@app.command()
def handout(
    stage: StageArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Where to write it. Default: hwN.zip")] = None,
) -> None:
    """Zip what students get for one homework. It holds no answers."""
    from .bundles import handout
    from .files import write_whole
    from .sources import kit_source

    own = Path("solutions", stage, f"{stage}.ipynb")
    source, out = own if own.is_file() else kit_source(stage), out or Path(f"{stage}.zip")
    write_whole(out, handout(stage.value, source))
    print(f"Wrote {out}, from {source}.")


@contextmanager
def _course() -> Iterator["CourseDirectory"]:
    """The course in the current folder, locked against other runs."""
    from sqlalchemy.exc import DBAPIError

    from .course import course_at, only_writer

    course = course_at(Path.cwd())
    try:
        with only_writer(course):
            yield course
    except KeyboardInterrupt:
        raise Problem("Interrupted. Nothing is lost: run the same command again to finish.") from None
    except DBAPIError as error:
        raise Problem(
            f"{course.db_url}: {error.orig}. Check disk space and permissions, or restore a backup."
        ) from None


def _say(*lines: str) -> None:
    from rubacheck.render import printable

    print(*map(printable, lines), sep="\n")


@app.command()
def collect(
    stage: StageArgument,
    download: Annotated[
        Path | None, typer.Argument(help="A zip from an LMS, or a folder. Leave it out to give only a list.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Canvas's gradebook export. Remembered.")
    ] = None,
    pairs: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Two students a line. Remembered.")] = None,
) -> None:
    """Put a download's files into submitted/. Safe to repeat with a newer download."""
    from .lms.collect import collect

    with _course() as course:
        _say(*collect(course, stage.value, download, roster, pairs))


@app.command()
def export(
    stage: StageArgument,
    canvas: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Canvas's gradebook export.")] = None,
    out: Annotated[Path, typer.Option(metavar="FILE.csv", help="Where to write the CSV for Canvas.")] = Path(
        "upload.csv"
    ),
    column: Annotated[
        str | None, typer.Option(help="The Canvas assignment, if its title lacks the homework's name.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="Also zip the feedback for the LMS.")
    ] = None,
    answers: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the answers as .py files.")] = None,
) -> None:
    """Write grades for Canvas, and each student's feedback."""
    from .files import write_whole
    from .lms.canvas import upload_text
    from .results import read_results, write_answers, write_feedback
    from .standing import on_stale_grades, on_what_is_left

    if canvas and canvas.resolve() == out.resolve():
        raise Problem(f"--out would overwrite {canvas}. Choose another name.")
    with _course() as course:
        results = read_results(course, stage.value)
        if canvas:
            text, remarks = upload_text(
                canvas, stage.value, column, results.work.people, results.now.standings, results.now.most
            )
            write_whole(out, text)
            _say(f"Wrote {out}: {remarks[0]}", *remarks[1:])
        pages = write_feedback(results, feedback)
        _say(
            f"Wrote {pages} feedback pages in {course.feedback_directory}/" + (f", and {feedback}" if feedback else "")
        )
        if answers:
            _say(f"Wrote {write_answers(results, answers)} files of answers in {answers}")
        for warning in (*on_stale_grades(results.now), *on_what_is_left(results.now)):
            _say(warning)


@app.command()
def report(
    stage: StageArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: report-hwN.html")] = None,
) -> None:
    """Write one page on the class: scores, pass rates, common mistakes, and who needs a look."""
    from .results import read_results, write_report
    from .standing import on_stale_grades

    out = out or Path(f"report-{stage}.html")
    with _course() as course:
        results = read_results(course, stage.value)
        write_report(results, out)
    _say(*on_stale_grades(results.now), f"Wrote {out.resolve()}")


@app.command()
def regrade(
    stage: StageArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")] = False,
) -> None:
    """After you change a check or a test cell: preview whose grade changes, back up, and regrade."""
    from .regrade import regrade

    log = logging.Logger("ruba")
    log.addHandler(logging.StreamHandler(sys.stdout))
    with _course() as course:
        regrade(course, stage.value, lambda: yes or (sys.stdin.isatty() and typer.confirm("Go ahead?")), log)


@app.command()
def gradescope(
    stage: StageArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: gradescope-hwN.zip")] = None,
) -> None:
    """Build an autograder for Gradescope, with this course's checks, seed and late policy."""
    from .bundles import gradescope_zip
    from .files import write_whole

    out = out or Path(f"gradescope-{stage}.zip")
    with _course() as course:
        write_whole(out, gradescope_zip(course, stage.value))
    print(f"Wrote {out}. It holds the hidden checks: give it to Gradescope, not to students.")


@app.command()
def prove(
    stages: Annotated[list[Stage] | None, typer.Argument(help="The homeworks. Default: all three.")] = None,
    survivors: Annotated[
        bool, typer.Option("--survivors", help="List each mutant that keeps its points, and why.")
    ] = False,
) -> None:
    """Run the checks on mutants of the model answers, and on sample right and wrong answers."""
    from .proof.run import prove
    from .settings import settings_near

    proof = prove([stage.value for stage in stages or Stage], settings_near(Path.cwd()).seed)
    print(*(proof.survivors if survivors else ()), *proof.faults, *proof.figures, sep="\n")
    if proof.faults:
        raise Problem(f"The proof fails on the {len(proof.faults)} listed above.")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # suit symbols, whatever the locale
    # nbformat loads jsonschema, which would spend seconds on this optional grammar that notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and free space.")
