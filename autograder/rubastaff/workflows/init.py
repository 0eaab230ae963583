"""`ruba init`: makes a course folder."""

import os
import secrets
from pathlib import Path

from rubaengine.core.refusal import Refusal

from ..authoring.assignment import write_assignment
from ..authoring.plans import plan_of, written_homeworks
from ..authoring.stripping import released
from ..course.files import write_whole
from ..course.folder import CONFIG_FILE, OPTIONS, course_at, is_bare_checkout
from ..course.lock import only_writer
from ..course.privacy import making_private
from ..course.published import site_around
from ..course.settings import RUBRIC_FILE, has_settings, lost_settings
from ..course.source import has_checks, read_source
from ..course.starter import Starter, starter
from ..course.template import filled
from ..policy.settings import SETTINGS_FILE
from ..store.cells import enter, is_entered
from ..store.connection import adopt_grades, open_gradebook


def _has_been_a_course(root: Path) -> bool:
    """A clone of a course's repository has, and lacks the settings. A plain nbgrader course has not."""
    config = root / CONFIG_FILE
    return config.is_file() and b"rubastaff" in config.read_bytes() and not is_bare_checkout(root)


def _is_nbgraders(root: Path) -> bool:
    return (root / CONFIG_FILE).is_file() or any(root.glob(f"{OPTIONS['source_directory']}/*/*.ipynb"))


def _install_in(config: Path) -> None:
    """The course keeps all its own settings, and so its folders' names."""
    own, mode = (config.read_bytes(), config.stat().st_mode) if config.is_file() else (b"c = get_config()\n", None)
    usual = filled(CONFIG_FILE)
    write_whole(config, own + b"\n\n" + usual[usual.index("# These lines") :].encode(), mode)


def init_course(root: Path, new_settings: bool = False, empty: bool = False) -> list[str]:
    """Add whatever a course folder lacks, and say what that was. Nothing is overwritten."""
    if root.exists() and not root.is_dir():
        raise Refusal(f"{root} is a file. Give the name of a folder.")
    if site := site_around(root.resolve()):
        raise Refusal(f"{root} would be published with the site in {site}, answers and all. Choose another folder.")
    if not has_settings(root) and _has_been_a_course(root) and not new_settings:
        raise lost_settings(root)
    is_adopted = _is_nbgraders(root) and not (_has_been_a_course(root) or is_bare_checkout(root))
    was_adopted = (root / SETTINGS_FILE).is_file() and not (root / "solutions").is_dir()
    made, start = [], Starter() if empty or is_adopted or was_adopted else starter()

    def add(path: Path, content: str | bytes) -> None:
        if not path.exists():
            write_whole(path, content)
            made.append(os.path.relpath(path, root))

    if is_adopted:
        _install_in(root / CONFIG_FILE)
        made.append(f"the kit's grader, at the end of {CONFIG_FILE}")
    add(root / CONFIG_FILE, filled(CONFIG_FILE))
    course = course_at(root)
    if not has_settings(root):
        with making_private(course):
            write_whole(
                root / SETTINGS_FILE,
                filled(SETTINGS_FILE, seed=secrets.token_hex(12)) + start.tables_for(SETTINGS_FILE),
            )
        made.append(SETTINGS_FILE)
    add(root / RUBRIC_FILE, filled(RUBRIC_FILE) + start.tables_for(RUBRIC_FILE))
    (course.root / course.options["submitted_directory"]).mkdir(exist_ok=True)
    with only_writer(course), open_gradebook(course) as gradebook:
        if is_adopted:
            adopt_grades(course, gradebook)
        for homework in start.homeworks:
            if not any(course.folder("source", homework).glob("*.ipynb")):
                add(course.notebook("source", homework), starter().notebook(homework).read_bytes())
        # A plain assignment is entered when it is handed out or graded.
        for homework in (name for name in written_homeworks(course) if has_checks(course, name)):
            source, notebook = read_source(course, homework), None
            if not is_entered(gradebook, homework):
                notebook = enter(course, gradebook, source)
                made.append(f"{homework} in the gradebook")
            if homework in starter().homeworks and not (path := course.notebook("release", homework)).exists():
                write_assignment(course, plan_of(course, homework), notebook or released(course, source))
                made.append(os.path.relpath(path, root))
    return made
