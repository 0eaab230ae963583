"""`ruba handout`: one file to give to students."""

from pathlib import Path

from ..course.folder import Course
from ..files import write_whole
from ..output_kinds import HANDOUT, SINGLE
from ..outputs import Output, writing
from .release import checked_release, record_release
from .single import single_notebook
from .zip_file import handout_zip


def hand_out(course: Course, homework: str, out: Path, single: bool = False) -> list[str]:
    """Returns the lines of a summary."""
    with writing(course, Output(SINGLE if single else HANDOUT, out)):
        release = checked_release(course, homework)
        write_whole(out, single_notebook(release) if single else handout_zip(release))
    lines = [f"Wrote {out}, from {release.source.label}. The model answers earn full marks."]
    if out.suffix == (".zip" if single else ".ipynb"):
        lines.append(f"Warning: {out} is a {'notebook' if single else 'zip, since --single was not given'}.")
    return [*lines, *record_release(course, release)]
