"""`ruba handout`: one file to give to students."""

from pathlib import Path

from rubaengine.core.refusal import Refusal

from ...course.files import write_whole
from ...course.folder import Course
from ...course.output_kinds import HANDOUT, SINGLE
from ...course.outputs import Output, writing
from .release import checked_release, record_release
from .single import single_notebook
from .zip_file import handout_zip


def hand_out(course: Course, homework: str, out: Path, single: bool = False, early: bool = False) -> list[str]:
    """Returns the lines of a summary."""
    if out.suffix.lower() == (".zip" if single else ".ipynb"):
        remedy = "Leave out --single" if single else "Add --single for one notebook"
        cause = f"{out} would be a {'notebook' if single else 'zip'}, which students could not open under that name"
        raise Refusal(f"{cause}. {remedy}, or choose another --out.")
    with writing(course, Output(SINGLE if single else HANDOUT, out)):
        release = checked_release(course, homework, early)
        write_whole(out, single_notebook(release) if single else handout_zip(release))
    wrote = f"Wrote {out}, from {release.source.label}. The {release.verdict}"
    return [wrote, *record_release(course, release)]
