"""Commands that make a course, change it and hand it out."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rubaengine.refusal import Refusal

from .common import HomeworkArgument, YesOption, agreed, in_words, locked_course, say

if TYPE_CHECKING:
    from ..course.folder import Course


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course folder to make.")]) -> None:
    """Make a course folder that is ready for nbgrader. Nothing that exists is overwritten."""
    from ..course.setup import init_course

    made = init_course(folder)
    print("\n".join(f"Added {name}" for name in made) or "Nothing was missing, so nothing was changed.")
    print("Put hand-ins in its submitted/STUDENT/hw5/, or use `ruba collect`. Then run `nbgrader autograde hw5` there.")


def new(
    homework: Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as hw6. It is made if it is not there.")],
    exercise: Annotated[str, typer.Argument(metavar="FUNCTION", help="The function that students write.")],
) -> None:
    """Add an exercise: its cells in the notebook, and one file of inputs. Both hold an example that works."""
    from ..course.adding import add_exercise
    from ..course.folder import course_at

    say(*add_exercise(course_at(Path.cwd()), homework, exercise))


def update(yes: YesOption = False) -> None:
    """Offer this course the kit's newer notebooks. One that you have edited is never replaced."""
    from ..course.folder import course_at
    from ..course.updating import update

    update(course_at(Path.cwd()), partial(agreed, yes), say)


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


def _course_to_hand_out(homeworks: list[str]) -> "Course":
    from ..course.folder import unconfigured
    from ..course.plans import nearest_course

    course, here = nearest_course(Path.cwd()), unconfigured(Path.cwd(), Path("solutions"))
    is_here = any(here.notebook("source", homework.lower()).is_file() for homework in homeworks)
    return here if is_here and not course.config else course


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
    from ..course.plans import homework_named
    from ..handouts.one_file import hand_out

    course = _course_to_hand_out([homework])
    with in_words(course):
        homework = homework_named(course, homework)
        say(*hand_out(course, homework, out or Path(f"{homework}.{'ipynb' if single else 'zip'}"), single))


def site(
    homeworks: Annotated[
        list[str] | None, typer.Argument(metavar="HOMEWORK...", help="All that the site is to have, such as hw3 hw4.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put on a web host.")] = Path("site"),
    serve: Annotated[bool, typer.Option("--serve", help="Then preview it. With no homework, only preview.")] = False,
) -> None:
    """Build a static site on which students do the homeworks in their browser, with nothing to install."""
    from ..course.plans import homework_named
    from ..handouts.site.preview import preview

    if not (homeworks or serve):
        raise Refusal("Name the homeworks that the site is to have, such as `ruba site hw3 hw4`.")
    if homeworks:
        from ..handouts.site.build import build_site

        course = _course_to_hand_out(homeworks)
        with in_words(course):
            names = list(dict.fromkeys(homework_named(course, homework) for homework in homeworks))
            build_site(course, names, out, say)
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
