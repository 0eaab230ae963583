"""The `ruba` command. Each command imports what it needs, because importing nbgrader takes seconds."""

import gc
import io
import sys
from collections.abc import Callable

import typer
from rubaengine.refusal import Refusal
from rubaengine.render import printable

from ..nbgrader_hooks import spare_imports
from . import grading, looking, preparing

COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Prepare": (preparing.init, preparing.new, preparing.update, preparing.prove),
    "Hand out": (preparing.handout, preparing.site, preparing.gradescope),
    "Grade": (grading.collect, grading.mark, grading.export, grading.regrade, grading.grade),
    "Look": (looking.report, looking.show, looking.tournament, looking.quiz, looking.similar),
}

app = typer.Typer(
    help="Run the Ruba Mazzetto homeworks, and your own: hand out, collect, grade, mark, export and report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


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
