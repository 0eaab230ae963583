"""The `ruba` command. Each command imports what it needs, because importing nbgrader takes seconds."""

import gc
import io
import sys
from collections.abc import Callable
from importlib import import_module, metadata
from types import ModuleType
from typing import Annotated

import typer
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import printable

from ..course.starter import starter
from . import grading, looking, preparing, week

PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Prepare": (preparing.init, preparing.new, preparing.update, preparing.prove),
    "Hand out": (preparing.handout, preparing.site, preparing.gradescope),
    "Each week": (week.week, week.status),
    "Canvas": (week.connect, week.pull, week.push),
    "Step by step": (grading.collect, grading.mark, grading.export, grading.regrade, grading.grade),
    "Look": (looking.report, looking.show, looking.quiz, looking.similar),
}

app = typer.Typer(
    help="Run a course's homeworks: hand out, collect, grade, mark, export and report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
if starter().commands:
    PANELS["For the kit's homeworks"] = import_module(starter().commands).COMMANDS
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print("ruba", metadata.version("rubamazzetto"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the kit's version.")] = False,
) -> None:
    pass


def _spare_imports() -> None:
    """Two thirds of the time that importing nbgrader takes go on what it never needs."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]  # an optional grammar of jsonschema's
    for name in ("assignment_list", "course_list", "validate_assignment", "formgrader"):
        extension = ModuleType(f"nbgrader.server_extensions.{name}")
        vars(extension)["load_jupyter_server_extension"] = None
        sys.modules.setdefault(extension.__name__, extension)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # students' names, whatever the locale
    _spare_imports()
    gc.set_threshold(50_000)  # importing makes many objects and few cycles
    try:
        app()
    except Refusal as problem:
        sys.exit(printable(str(problem)))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and free space.")
