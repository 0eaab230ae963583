"""`ruba init`: makes a course folder."""

import os
import secrets
from pathlib import Path

from rubaengine.refusal import Refusal

from ..files import write_whole
from ..gradebook.cells import enter, is_entered
from ..gradebook.connection import open_gradebook
from ..nbgrader_hooks.release import released
from ..output_kinds import RECORD_FILE, read_record, write_record
from ..template import filled
from .assignment import write_assignment
from .folder import CONFIG_FILE, course_at
from .kit import IN_PAIRS, kit_source
from .lock import only_writer
from .plans import plan_of, written_homeworks
from .settings import RUBRIC_FILE, SETTINGS_FILE
from .source import read_source


def init_course(root: Path) -> list[str]:
    """Add whatever a course folder lacks, and say what that was. Nothing is overwritten."""
    if root.exists() and not root.is_dir():
        raise Refusal(f"{root} is a file. Give the name of a folder.")
    made = []

    def add(path: Path, content: str | bytes) -> None:
        if not path.exists():
            write_whole(path, content)
            made.append(os.path.relpath(path, root))

    add(root / CONFIG_FILE, filled(CONFIG_FILE))
    add(root / SETTINGS_FILE, filled(SETTINGS_FILE, seed=secrets.token_hex(12)))
    add(root / RUBRIC_FILE, filled(RUBRIC_FILE))
    course = course_at(root)
    if not (course.root / RECORD_FILE).exists():
        write_record(course, read_record(course))
    (course.root / course.options["submitted_directory"]).mkdir(exist_ok=True)
    with only_writer(course), open_gradebook(course) as gradebook:
        for homework in IN_PAIRS:
            if not any(course.folder("source", homework).glob("*.ipynb")):
                add(course.notebook("source", homework), kit_source(homework).read_bytes())
        for homework in written_homeworks(course):
            source, notebook = read_source(course, homework), None
            if not is_entered(gradebook, homework):
                notebook = enter(course, gradebook, source)
                made.append(f"{homework} in the gradebook")
            if homework in IN_PAIRS and not (path := course.notebook("release", homework)).exists():
                write_assignment(course, plan_of(course, homework), notebook or released(course, source))
                made.append(os.path.relpath(path, root))
    return made
