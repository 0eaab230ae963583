"""The `ruba` command. Each command imports what it needs, because importing nbgrader takes seconds."""

import gc
import io
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rubaengine.refusal import Refusal
from rubaengine.render import printable

from .nbgrader_hooks import spare_imports

if TYPE_CHECKING:
    from .course.folder import Course

app = typer.Typer(
    help="Run the Ruba Mazzetto homeworks, and your own: hand out, collect, grade, export and report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


HomeworkArgument = Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as hw5.")]


YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course folder to make.")]) -> None:
    """Make a course folder that is ready for nbgrader. Nothing that exists is overwritten."""
    from .course.setup import init_course

    made = init_course(folder)
    print("\n".join(f"Added {name}" for name in made) or "Nothing was missing, so nothing was changed.")
    print("Put hand-ins in its submitted/STUDENT/hw5/, or use `ruba collect`. Then run `nbgrader autograde hw5` there.")


@app.command()
def grade(
    file: Annotated[Path, typer.Argument(help="A .ipynb or .py hand-in.")],
    homework: Annotated[
        str | None, typer.Option("--stage", metavar="HOMEWORK", help="The homework, if the file does not show it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Grade one file with the public and the hidden checks. In a course folder, by that course's rules."""
    from .marking.one_file import grade_in_full, print_report

    if not file.is_file():
        raise Refusal(f"There is no file called {file}. Check its name and folder.")
    # The JSON has no place for a line in a cell.
    report = grade_in_full(file, homework, lambda document: not (as_json and document.is_notebook))
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    elif report.status.was_read:
        print_report(report)
    else:
        raise Refusal(report.flags[0])


@app.command()
def new(
    homework: Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as hw6. It is made if it is not there.")],
    exercise: Annotated[str, typer.Argument(metavar="FUNCTION", help="The function that students write.")],
) -> None:
    """Add an exercise: its cells in the notebook, and one file of inputs. Both hold an example that works."""
    from .course.adding import add_exercise
    from .course.folder import course_at

    _say(*add_exercise(course_at(Path.cwd()), homework, exercise))


@app.command()
def update(yes: YesOption = False) -> None:
    """Offer this course the kit's newer notebooks. One that you have edited is never replaced."""
    from .course.folder import course_at
    from .course.updating import update

    update(course_at(Path.cwd()), partial(_agreed, yes), _say)


def _course_to_hand_out(homeworks: list[str]) -> "Course":
    from .course.folder import unconfigured
    from .course.plans import nearest_course

    course, here = nearest_course(Path.cwd()), unconfigured(Path.cwd(), Path("solutions"))
    is_here = any(here.notebook("source", homework.lower()).is_file() for homework in homeworks)
    return here if is_here and not course.config else course


@app.command()
def handout(
    homework: HomeworkArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. Default: hwN.zip, or hwN.ipynb")
    ] = None,
    single: Annotated[
        bool, typer.Option("--single", help="Write one notebook that needs no other file: for Colab, VS Code or a hub.")
    ] = False,
) -> None:
    """Zip what students get for one homework, if its model answers earn full marks. It holds none of those."""
    from .course.plans import homework_named
    from .handouts.one_file import hand_out

    course = _course_to_hand_out([homework])
    with _in_words(course):
        homework = homework_named(course, homework)
        _say(*hand_out(course, homework, out or Path(f"{homework}.{'ipynb' if single else 'zip'}"), single))


@app.command()
def site(
    homeworks: Annotated[
        list[str] | None, typer.Argument(metavar="HOMEWORK...", help="All that the site is to have, such as hw3 hw4.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put on a web host.")] = Path("site"),
    serve: Annotated[bool, typer.Option("--serve", help="Then preview it. With no homework, only preview.")] = False,
) -> None:
    """Build a static site on which students do the homeworks in their browser, with nothing to install."""
    from .course.plans import homework_named
    from .handouts.site.preview import preview

    if not (homeworks or serve):
        raise Refusal("Name the homeworks that the site is to have, such as `ruba site hw3 hw4`.")
    if homeworks:
        from .handouts.site.build import build_site

        course = _course_to_hand_out(homeworks)
        with _in_words(course):
            names = list(dict.fromkeys(homework_named(course, homework) for homework in homeworks))
            build_site(course, names, out, _say)
    if serve:
        preview(out, _say)


@contextmanager
def _in_words(course: "Course") -> Iterator[None]:
    from .course.plans import blaming_own_files
    from .gradebook.connection import DatabaseError

    try:
        with blaming_own_files():
            yield
    except KeyboardInterrupt:
        raise Refusal("Interrupted. Nothing is lost: run the same command again to finish.") from None
    except DatabaseError as error:
        raise Refusal(
            f"{course.db_url}: {error.orig}. Check disk space and permissions, or restore a backup."
        ) from None


@contextmanager
def _course(homework: str) -> Iterator[tuple["Course", str]]:
    """The course in the current folder, locked against other runs, and the homework's name as it is written there."""
    from .course.folder import course_at
    from .course.lock import only_writer
    from .course.plans import homework_named

    course = course_at(Path.cwd())
    with _in_words(course), only_writer(course):
        yield course, homework_named(course, homework)


def _agreed(yes: bool) -> bool:
    return yes or (sys.stdin.isatty() and typer.confirm("Go ahead?"))


def _say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


@app.command()
def collect(
    homework: HomeworkArgument,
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

    with _course(homework) as (course, homework):
        _say(*collect(course, homework, download, roster, pairs))


@app.command()
def export(
    homework: HomeworkArgument,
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
    from .classwork.standing import on_stale_grades, on_what_is_left
    from .files import write_whole
    from .lms.canvas import upload_text
    from .pages.returning import read_results, write_answers, write_feedback

    if canvas and canvas.resolve() == out.resolve():
        raise Refusal(f"--out would overwrite {canvas}. Choose another name.")
    with _course(homework) as (course, homework):
        results = read_results(course, homework)
        if canvas:
            text, remarks = upload_text(
                canvas, homework, column, results.work.people, results.now.standings, results.now.most
            )
            write_whole(out, text)
            _say(f"Wrote {out}: {remarks[0]}", *remarks[1:])
        pages = write_feedback(results, feedback)
        _say(
            f"Wrote {pages} feedback pages in {course.options['feedback_directory']}/"
            + (f", and {feedback}" if feedback else "")
        )
        if answers:
            _say(f"Wrote {write_answers(results, answers)} files of answers in {answers}")
        for warning in (*on_stale_grades(results.now), *on_what_is_left(results.now)):
            _say(warning)


@app.command()
def report(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: report-hwN.html")] = None,
) -> None:
    """Write one page on the class: scores, pass rates, common mistakes, and who needs a look."""
    from .classwork.standing import on_stale_grades
    from .pages.returning import read_results, write_report

    with _course(homework) as (course, homework):
        out = out or Path(f"report-{homework}.html")
        results = read_results(course, homework)
        write_report(results, out)
    _say(*on_stale_grades(results.now), f"Wrote {out.resolve()}")


@app.command()
def regrade(
    homework: HomeworkArgument,
    yes: YesOption = False,
) -> None:
    """After you change a check or a test cell: preview whose grade changes, back up, and regrade."""
    from .marking.regrade import regrade

    log = logging.Logger("ruba")
    log.addHandler(logging.StreamHandler(sys.stdout))
    with _course(homework) as (course, homework):
        regrade(course, homework, partial(_agreed, yes), log)


@app.command()
def gradescope(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: gradescope-hwN.zip")] = None,
) -> None:
    """Build an autograder for Gradescope, with this course's checks, seed and late policy."""
    from .files import write_whole
    from .lms.gradescope_zip import gradescope_zip

    with _course(homework) as (course, homework):
        out = out or Path(f"gradescope-{homework}.zip")
        write_whole(out, gradescope_zip(course, homework))
    print(f"Wrote {out}. It holds the hidden checks: give it to Gradescope, not to students.")


@app.command()
def prove(
    homeworks: Annotated[list[str] | None, typer.Argument(help="The homeworks. Default: all.")] = None,
    survivors: Annotated[
        bool, typer.Option("--survivors", help="List each of the kit's mutants that may keep its points, and why.")
    ] = False,
) -> None:
    """Run the checks on mutants of the model answers, and on sample right and wrong answers."""
    from .course.plans import blaming_own_files, homework_named, nearest_course, written_homeworks
    from .proof.findings import proof_from
    from .proof.trials import verdicts_on

    course = nearest_course(Path.cwd())
    with blaming_own_files():
        names = [homework_named(course, name) for name in homeworks or written_homeworks(course)]
        proof = proof_from(verdicts_on(course, names))
    _say(*(proof.survivors if survivors else ()), *proof.missed, *proof.faults, *proof.figures)
    if proof.faults:
        raise Refusal(f"The proof fails on the {len(proof.faults)} listed above.")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # suit symbols, whatever the locale
    spare_imports()
    gc.set_threshold(50_000)  # importing makes many objects and few cycles
    try:
        app()
    except Refusal as problem:
        sys.exit(printable(str(problem)))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and free space.")
