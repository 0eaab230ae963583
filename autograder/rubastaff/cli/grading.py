"""Commands that take a homework from a download to grades."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rubaengine.core.refusal import Refusal

from .common import (
    AutomaticOnlyOption,
    HomeworkArgument,
    YesOption,
    agreed,
    locked_course,
    markers_from,
    say,
    screen_log,
)


def collect(
    homework: HomeworkArgument,
    download: Annotated[
        Path | None, typer.Argument(help="A zip from an LMS, or a folder. Leave it out to give only a list.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="The LMS's grade file, or Moodle's worksheet. Remembered.")
    ] = None,
    pairs: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Two students a line. Remembered.")] = None,
    checkpoint: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep and check it as unfinished work, for no grade.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last run that changed anything.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Take it even if it seems wrong, or out of date.")] = False,
) -> None:
    """Put a download's files into submitted/. Safe to repeat with a newer download."""
    from ..course.privacy import hide
    from ..lms.placing import Target
    from ..store.checkpoints import checkpoint_named
    from ..workflows.checkpoint import check
    from ..workflows.collect import collect
    from ..workflows.undo import undo_collect

    if pairs and checkpoint is not None:
        raise Refusal("Pairs decide grades, which a checkpoint never touches. Give --pairs in a command of its own.")
    if undo and (download or roster or pairs):
        raise Refusal(f"To take back the last run, give no file: `ruba collect {homework} --undo`.")
    with locked_course(homework) as (course, homework):
        hide(course, *filter(None, (download, roster, pairs)))
        unfinished = None if checkpoint is None else checkpoint_named(course, homework, checkpoint)
        if undo:
            say(*undo_collect(Target(course, homework, unfinished)))
        elif download or roster or not unfinished:
            say(*collect(course, homework, download, roster, pairs, unfinished, anyway))
            if not unfinished:
                say(f"Next: nbgrader autograde {homework}")
        if unfinished:
            say(*check(course, unfinished, screen_log()))


def mark(
    homework: HomeworkArgument,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Markers' files, to import.")] = None,
    by: Annotated[str | None, typer.Option(metavar="section", help="Write a packet for each section.")] = None,
    among: Annotated[str | None, typer.Option(metavar="NAMES", help="Or share evenly, as in ana,ben.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the packets.")] = Path("packets"),
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Leave students' names out of them.")] = False,
    sample: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="How many hand-ins every marker gets. Default: up to 3.")
    ] = None,
    unmarked: Annotated[bool, typer.Option("--unmarked", help="Only work that still needs a mark.")] = False,
    importing: Annotated[bool, typer.Option("--import", help="Put these files' marks in the gradebook.")] = False,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="STUDENT", help="Take a mark that was held back; `all` for everyone.")
    ] = None,
    answered: Annotated[
        list[str] | None, typer.Option(metavar="STUDENT", help="Close a marker's question; `all` for every one.")
    ] = None,
) -> None:
    """Share the marking by hand: write a page for each marker, or import the marks that they downloaded."""
    from ..course.output_kinds import PACKETS
    from ..course.outputs import Output, writing
    from ..policy.waiting import on_stale_grades
    from ..store.results import read_results, results_now
    from ..workflows.mark.importing import close_questions, import_marks
    from ..workflows.mark.packets import Options, write_packets

    if importing != bool(files) or (accept and not importing) or (importing and (by or among)):
        raise Refusal(f"To import marks, run `ruba mark {homework} --import FILE...`, without --by or --among.")
    options = Options(markers_from(by, among), hide_names, sample, unmarked)
    with locked_course(homework) as (course, homework):
        if files:
            say(*import_marks(results_now(course, homework), files, accept or ()))
        if answered:
            say(close_questions(results_now(course, homework), answered))
        if not (files or answered):
            with writing(course, Output(PACKETS, out)):
                results = read_results(course, homework)
                say(*write_packets(results, out, options), *on_stale_grades(results.now))
                say(f"Send each marker their file. Then: ruba mark {homework} --import FILE...")


def export(
    homework: HomeworkArgument,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A grade file of Canvas, Moodle, Blackboard or Brightspace.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it, filled in.")] = Path("upload.csv"),
    column: Annotated[str | None, typer.Option(help="The column to fill, if it is not found by itself.")] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="Also zip the feedback for the LMS.")
    ] = None,
    answers: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the answers as .py files.")] = None,
    automatic_only: AutomaticOnlyOption = False,
) -> None:
    """Write final grades for the LMS, and those students' feedback. The others are held back, and named."""
    from ..course.output_kinds import ANSWERS, FEEDBACK_ZIP, GRADE_FILE
    from ..course.outputs import Output, writing
    from ..lms.grade_file import write_grades
    from ..lms.roster import read_roster
    from ..policy.waiting import on_holds, on_what_to_look_at
    from ..store.results import read_results
    from ..workflows.export import write_answers, write_feedback

    outputs = (
        Output(GRADE_FILE, out if gradebook else None),
        Output(FEEDBACK_ZIP, feedback, "--feedback"),
        Output(ANSWERS, answers, "--answers"),
    )
    with locked_course(homework) as (course, homework), writing(course, *outputs, inputs=[gradebook]):
        results = read_results(course, homework)
        roster = read_roster(gradebook, results.work.people) if gradebook else None
        results = results.knowing(roster.participants) if roster else results
        results = results.automatic if automatic_only else results
        say(
            *write_grades(results, roster, column, out) if roster else ["No grade file is written without --gradebook."]
        )
        say(*write_feedback(results, feedback))
        if answers:
            say(f"Wrote {write_answers(results, answers)} files of answers in {answers}")
        for line in (*on_what_to_look_at(results.now), *on_holds(results.now)):
            say(line)


def regrade(
    homework: HomeworkArgument,
    yes: YesOption = False,
) -> None:
    """After you change a check or a test cell: preview whose grade changes, back up, and regrade."""
    from ..workflows.regrade import regrade

    with locked_course(homework) as (course, homework):
        regrade(course, homework, partial(agreed, yes), screen_log())


def grade(
    file: Annotated[Path, typer.Argument(help="A .ipynb or .py hand-in. For a plain assignment, also a folder.")],
    homework: Annotated[
        str | None, typer.Option("--stage", metavar="HOMEWORK", help="The homework, if the file does not show it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Grade one file with the public and the hidden checks. In a course folder, by that course's rules."""
    from ..workflows.grade import grade_in_full, print_report

    if not file.exists():
        raise Refusal(f"There is no file called {file}. Check its name and folder.")
    report = grade_in_full(file, homework, wants_lines=True)
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    elif report.status.was_read:
        print_report(report)
    else:
        raise Refusal(report.flags[0])
