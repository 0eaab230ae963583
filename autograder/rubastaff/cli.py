"""The `ruba` command. Each command imports what it needs, because importing nbgrader takes seconds."""

import io
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .problems import Problem

app = typer.Typer(
    help="Run the Ruba Mazzetto homeworks: make a course, hand out a homework, grade a file.",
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
    print(f"Put hand-ins in {folder / 'submitted' / 'STUDENT' / 'hw5'}, and run `nbgrader autograde hw5` in {folder}.")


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
    from .files import write_whole
    from .handout import handout
    from .sources import kit_source

    own = Path("solutions", stage, f"{stage}.ipynb")
    source, out = own if own.is_file() else kit_source(stage), out or Path(f"{stage}.zip")
    write_whole(out, handout(stage.value, source))
    print(f"Wrote {out}, from {source}.")


@app.command()
def prove(
    stages: Annotated[list[Stage] | None, typer.Argument(help="The homeworks. Default: all three.")] = None,
    survivors: Annotated[bool, typer.Option("--survivors", help="List each equivalent mutant, and why.")] = False,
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
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and free space.")
