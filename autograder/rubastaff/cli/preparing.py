"""Commands that make a course, change it and hand it out."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rubaengine.refusal import Refusal

from .common import HomeworkArgument, YesOption, agreed, in_words, locked_course, say

if TYPE_CHECKING:
    from ..course.folder import Course


EarlyOption = Annotated[
    bool, typer.Option("--early", help="Even though its given code answers a homework that can still be handed in.")
]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course folder to make.")],
    new_settings: Annotated[
        bool, typer.Option("--new-settings", help="If the course has lost ruba.toml: a new seed, and no due dates.")
    ] = False,
) -> None:
    """Make a course folder that is ready for nbgrader. Nothing that exists is overwritten."""
    from ..course.setup import init_course

    made = init_course(folder, new_settings)
    print("\n".join(f"Added {name}" for name in made) or "Nothing was missing, so nothing was changed.")
    print("Put hand-ins in its submitted/STUDENT/hw5/, or use `ruba collect`. Then run `nbgrader autograde hw5` there.")


def new(
    homework: Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as hw6. It is made if it is not there.")],
    exercise: Annotated[str, typer.Argument(metavar="FUNCTION", help="The function that students write.")],
) -> None:
    """Add an exercise: its cells in the notebook, and one file of inputs. Both hold an example that works."""
    from ..course.adding import add_exercise
    from ..course.folder import course_at
    from ..course.lock import only_writer

    with only_writer(course := course_at(Path.cwd())):
        say(*add_exercise(course, homework, exercise))


def update(yes: YesOption = False) -> None:
    """Offer this course the kit's newer notebooks. One that you have edited is never replaced."""
    from ..course.folder import course_at
    from ..course.lock import only_writer
    from ..course.updating import update

    with only_writer(course := course_at(Path.cwd())):
        update(course, partial(agreed, yes), say)


def prove(
    homeworks: Annotated[list[str] | None, typer.Argument(help="The homeworks. Default: all.")] = None,
    survivors: Annotated[
        bool, typer.Option("--survivors", help="List each of the kit's mutants that may keep its points, and why.")
    ] = False,
) -> None:
    """Run the checks on mutants of the model answers, and on sample right and wrong answers."""
    from ..course.plans import blaming_own_files, homework_named, nearest_course, written_homeworks
    from ..proof.findings import proof_from
    from ..proof.trials import verdicts_on

    course = nearest_course(Path.cwd())
    with blaming_own_files():
        names = [homework_named(course, name) for name in homeworks or written_homeworks(course)]
        proof = proof_from(verdicts_on(course, names))
    say(*(proof.survivors if survivors else ()), *proof.missed, *proof.faults, *proof.figures)
    if proof.faults:
        raise Refusal(f"The proof fails on the {len(proof.faults)} listed above.")


def _course_to_hand_out() -> "Course":
    from ..course.folder import course_around

    if course := course_around(Path.cwd()):
        return course
    cause = f"{Path.cwd()} is in no course folder, so students would get none of your edits, dates or rules"
    raise Refusal(f"{cause}. Go to your course's folder, or make one with `ruba init DIR`.")


def handout(
    homework: HomeworkArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. Default: hwN.zip, or hwN.ipynb")
    ] = None,
    single: Annotated[
        bool, typer.Option("--single", help="Write one notebook that needs no other file: for Colab, VS Code or a hub.")
    ] = False,
    early: EarlyOption = False,
) -> None:
    """Zip what students get for one homework, if its model answers earn full marks. It holds none of those."""
    from ..course.plans import homework_named
    from ..handouts.one_file import hand_out

    course = _course_to_hand_out()
    with in_words(course):
        homework = homework_named(course, homework)
        say(*hand_out(course, homework, out or Path(f"{homework}.{'ipynb' if single else 'zip'}"), single, early))


def site(
    homeworks: Annotated[
        list[str] | None, typer.Argument(metavar="HOMEWORK...", help="All that the site is to have, such as hw3 hw4.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put on a web host.")] = Path("site"),
    serve: Annotated[bool, typer.Option("--serve", help="Then preview it. With no homework, only preview.")] = False,
    early: EarlyOption = False,
) -> None:
    """Build a static site on which students do the homeworks in their browser, with nothing to install."""
    from ..course.plans import homework_named
    from ..handouts.site.preview import preview

    if not (homeworks or serve):
        raise Refusal("Name the homeworks that the site is to have, such as `ruba site hw3 hw4`.")
    if homeworks:
        from ..handouts.site.build import build_site

        course = _course_to_hand_out()
        with in_words(course):
            names = list(dict.fromkeys(homework_named(course, homework) for homework in homeworks))
            build_site(course, names, out, say, early)
    if serve:
        preview(out, say)


def gradescope(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: gradescope-hwN.zip")] = None,
) -> None:
    """Build an autograder for Gradescope, with this course's checks, seed and late policy."""
    from ..course.model import prove_grader
    from ..files import write_whole
    from ..lms.gradescope_zip import gradescope_zip
    from ..output_kinds import GRADESCOPE
    from ..outputs import Output, writing

    with locked_course(homework) as (course, homework):
        out = out or Path(f"gradescope-{homework}.zip")
        with writing(course, Output(GRADESCOPE, out)):
            prove_grader(course, homework)
            write_whole(out, gradescope_zip(course, homework))
    print(f"Wrote {out}. It holds the hidden checks: give it to Gradescope, not to students.")
