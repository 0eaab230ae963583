"""Commands that make a course, change it and hand it out."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rubaengine.core.outline import Target
from rubaengine.core.refusal import Refusal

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
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the homeworks that come with the kit.")] = False,
) -> None:
    """Make a course folder that is ready for nbgrader. Nothing that exists is overwritten."""
    from ..workflows.init import init_course

    made = init_course(folder, new_settings, empty)
    print("\n".join(f"Added {name}" for name in made) or "Nothing was missing, so nothing was changed.")
    print("Next, in that folder: `ruba site HOMEWORK` or `ruba handout HOMEWORK`. `ruba new` adds your own.")


def new(
    homework: Annotated[str, typer.Argument(metavar="HOMEWORK", help="Such as lab1. It is made if it is not there.")],
    exercise: Annotated[str, typer.Argument(metavar="NAME", help="Of what students write.")],
    kind: Annotated[Target, typer.Option(case_sensitive=False, help="What they write.")] = Target.FUNCTION,
) -> None:
    """Add an exercise: its cells in the notebook, and one file of inputs. Both hold an example that works."""
    from ..course.folder import course_at
    from ..course.lock import only_writer
    from ..workflows.new import add_exercise

    with only_writer(course := course_at(Path.cwd())):
        say(*add_exercise(course, homework, exercise, kind))


def update(yes: YesOption = False) -> None:
    """Offer this course the kit's newer notebooks. One that you have edited is never replaced."""
    from ..course.folder import course_at
    from ..course.lock import only_writer
    from ..workflows.update import update

    with only_writer(course := course_at(Path.cwd())):
        update(course, partial(agreed, yes), say)


def prove(
    homeworks: Annotated[list[str] | None, typer.Argument(help="The homeworks. Default: all.")] = None,
    survivors: Annotated[
        bool, typer.Option("--survivors", help="List each mutant that may keep its points, and why.")
    ] = False,
) -> None:
    """Change the model answers in small ways, and list each change that the checks miss."""
    from ..authoring.plans import blaming_own_files, homework_named, nearest_course, written_homeworks
    from ..workflows.prove import prove

    course = nearest_course(Path.cwd())
    with blaming_own_files():
        names = [homework_named(course, name) for name in homeworks or written_homeworks(course)]
        say(*prove(course, names, survivors))


def _course_to_hand_out() -> "Course":
    from ..course.folder import course_around

    if course := course_around(Path.cwd()):
        return course
    cause = f"{Path.cwd()} is in no course folder, so students would get none of your edits, dates or rules"
    raise Refusal(f"{cause}. Go to your course's folder, or make one with `ruba init DIR`.")


def handout(
    homework: HomeworkArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. Default: HOMEWORK.zip, or HOMEWORK.ipynb")
    ] = None,
    single: Annotated[
        bool, typer.Option("--single", help="Write one notebook that needs no other file: for Colab, VS Code or a hub.")
    ] = False,
    early: EarlyOption = False,
) -> None:
    """Zip what students get for one homework, if its model answers earn full marks. It holds none of those."""
    from ..authoring.plans import homework_named
    from ..workflows.handout.one_file import hand_out

    course = _course_to_hand_out()
    with in_words(course):
        homework = homework_named(course, homework)
        say(*hand_out(course, homework, out or Path(f"{homework}.{'ipynb' if single else 'zip'}"), single, early))


def site(
    homeworks: Annotated[
        list[str] | None, typer.Argument(metavar="HOMEWORK...", help="All that the site is to have, such as lab1 lab2.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put on a web host.")] = Path("site"),
    serve: Annotated[bool, typer.Option("--serve", help="Then preview it. With no homework, only preview.")] = False,
    early: EarlyOption = False,
) -> None:
    """Build a static site on which students do the homeworks in their browser, with nothing to install."""
    from ..authoring.plans import homework_named
    from ..workflows.site.preview import preview

    if not (homeworks or serve):
        raise Refusal("Name the homeworks that the site is to have, such as `ruba site lab1 lab2`.")
    if homeworks:
        from ..workflows.site.build import build_site

        course = _course_to_hand_out()
        with in_words(course):
            names = list(dict.fromkeys(homework_named(course, homework) for homework in homeworks))
            build_site(course, names, out, say, early)
    if serve:
        preview(out, say)


def gradescope(
    homework: HomeworkArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: gradescope-HOMEWORK.zip")] = None,
) -> None:
    """Build an autograder for Gradescope, with this course's checks, seed and late policy."""
    from ..authoring.self_test import prove_grader
    from ..course.files import write_whole
    from ..course.output_kinds import GRADESCOPE
    from ..course.outputs import Output, writing
    from ..workflows.gradescope import gradescope_zip

    with locked_course(homework) as (course, homework):
        out = out or Path(f"gradescope-{homework}.zip")
        with writing(course, Output(GRADESCOPE, out)):
            prove_grader(course, homework)
            write_whole(out, gradescope_zip(course, homework))
    print(f"Wrote {out}. It holds the hidden checks: give it to Gradescope, not to students.")
