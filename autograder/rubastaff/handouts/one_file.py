"""`ruba handout`: one file to give to students."""

from pathlib import Path

from rubaengine.reader.packed import BEGIN
from rubaengine.refusal import Refusal

from ..course.folder import Course
from ..files import write_whole
from .release import checked_release, record_release, refuse_the_courses_own
from .single import single_notebook
from .zip_file import handout_zip


def hand_out(course: Course, homework: str, out: Path, single: bool = False) -> list[str]:
    """Returns the lines of a summary."""
    if single:
        refuse_the_courses_own(course, out)
        if out.is_file() and out.stat().st_size and BEGIN.encode() not in out.read_bytes():
            raise Refusal(f"{out} is there already, and `ruba handout --single` did not make it. Choose another --out.")
    release = checked_release(course, homework)
    write_whole(out, single_notebook(release) if single else handout_zip(release))
    lines = [f"Wrote {out}, from {release.source.label}. The model answers earn full marks."]
    if out.suffix == (".zip" if single else ".ipynb"):
        lines.append(f"Warning: {out} is a {'notebook' if single else 'zip, since --single was not given'}.")
    return [*lines, *record_release(course, release)]
