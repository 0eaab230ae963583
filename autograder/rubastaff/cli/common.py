"""What the commands share."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import printable

if TYPE_CHECKING:
    from ..course.folder import Course

HomeworkArgument = Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as lab1.")]
AutomaticOnlyOption = Annotated[
    bool, typer.Option("--automatic-only", help="Return the automatic points alone, without waiting for marks.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


@contextmanager
def in_words(course: "Course") -> Iterator[None]:
    from ..authoring.plans import blaming_own_files
    from ..store.connection import DatabaseError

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
def locked_folder() -> Iterator["Course"]:
    """The course in the current folder, locked against other runs."""
    from ..course.folder import course_at
    from ..course.lock import only_writer
    from ..course.privacy import making_private

    course = course_at(Path.cwd())
    course.settings()  # a fault in them is told before anything is done
    with in_words(course), only_writer(course), making_private(course):
        yield course


@contextmanager
def locked_course(homework: str) -> Iterator[tuple["Course", str]]:
    """With the homework's name as it is written there."""
    from ..authoring.plans import homework_named

    with locked_folder() as course:
        yield course, homework_named(course, homework)


def agreed(yes: bool) -> bool:
    return yes or (sys.stdin.isatty() and typer.confirm("Go ahead?"))


def say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


def screen_log() -> logging.Logger:
    log = logging.Logger("ruba")
    log.addHandler(logging.StreamHandler(sys.stdout))
    return log


def markers_from(by: str | None, among: str | None) -> list[str]:
    """None of them, for a packet for each section."""
    from ..workflows.mark.pieces import ONE_MARKER

    if by is not None and (among is not None or by.lower() not in ("section", "sections")):
        raise Refusal("Give either --by section, or --among with the markers' names, such as --among ana,ben.")
    if among is None:
        return [] if by else [ONE_MARKER]
    names = [" ".join(name.split()) for name in among.split(",") if name.strip()]
    if not names or len({name.casefold() for name in names}) < len(names):
        raise Refusal("--among needs each marker's name once, with commas between, such as --among ana,ben.")
    return names
