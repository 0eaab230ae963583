"""A course folder: making one, and reading what marking needs from it."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from logging import Logger
from pathlib import Path

from filelock import FileLock, Timeout
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from rubacheck.exercises import STAGES
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from .files import write_whole
from .marking.cells import read_test_cell
from .marking.marker import Scheme
from .marking.notebook import nbgrader_of
from .problems import Problem
from .release import notebook_text, read_source, released
from .settings import SETTINGS_FILE, read_settings
from .sources import kit_source
from .template import filled

CONFIG_FILE = "nbgrader_config.py"


def open_gradebook(course: CourseDirectory, needing: str | None = None) -> Gradebook:
    # To make a gradebook nbgrader runs `alembic`, which is not on PATH unless the environment is activated.
    if not shutil.which("alembic"):
        scripts = [file for file in metadata.files("alembic") or () if file.name in ("alembic", "alembic.exe")]
        folders = [str(Path(str(script.locate())).resolve().parent) for script in scripts]
        os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", ""), *folders])
    gradebook = Gradebook(course.db_url, course.course_id)
    if needing and not any(each.name == needing and each.notebooks for each in gradebook.assignments):
        gradebook.close()
        raise Problem(f"{course.db_url} has no {needing}. Run `ruba init .` to add it.")
    return gradebook


def course_at(root: Path) -> CourseDirectory:
    """The course as its own nbgrader_config.py describes it."""
    if not (root / CONFIG_FILE).is_file():
        raise Problem(f"{root.resolve()} has no {CONFIG_FILE}. Go to a course folder, or make one with `ruba init`.")
    config = Config({"CourseDirectory": {"root": str(root.resolve())}})
    try:
        config.merge(PyFileConfigLoader(CONFIG_FILE, str(root.resolve())).load_config())
    except Exception as error:
        raise Problem(
            f"{root / CONFIG_FILE} fails with {error!r}. Mend it, or move it away and run `ruba init .`."
        ) from None
    return CourseDirectory(config=config)


def on_disk(name: str) -> str:
    """Whatever the locale, names on disk are UTF-8."""
    return os.fsdecode(name.encode())


def folder_of(course: CourseDirectory, step: str, stage: str, student: str = ".") -> Path:
    """`step` is source, release, submitted, autograded or feedback."""
    return Path(course.format_path(getattr(course, f"{step}_directory"), on_disk(student), stage))


def notebook_of(course: CourseDirectory, step: str, stage: str, student: str = ".") -> Path:
    return folder_of(course, step, stage, student) / f"{stage}.ipynb"


def _lock(course: CourseDirectory) -> FileLock:
    return FileLock(Path(course.root, ".ruba.lock"))


@contextmanager
def writer_if_free(course: CourseDirectory) -> Iterator[bool]:
    """For a page, which must not wait for a run to finish. Says whether it may write."""
    with ExitStack() as held:
        try:
            held.enter_context(_lock(course).acquire(timeout=0))
        except Timeout:
            yield False
        else:
            yield True


@contextmanager
def only_writer(course: CourseDirectory, log: Logger | None = None) -> Iterator[None]:
    """The system drops this lock when its holder dies, so a killed run leaves nothing to clean up."""
    lock = _lock(course)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        (log.info if log else print)("Another run is working in this course. Waiting for it to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def enter_in_gradebook(course: CourseDirectory, stage: str, source: NotebookNode) -> None:
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(stage)
    released(source, course.config, {"assignment": stage, "notebook": stage, "db_url": course.db_url})


def scheme_of(course: CourseDirectory, stage: str, source: NotebookNode) -> Scheme:
    tests = {
        own["grade_id"]: cell.source
        for cell in source.cells
        if cell.cell_type == "code" and (own := nbgrader_of(cell)).get("grade") and not own.get("solution")
    }
    for name, text in tests.items():
        read_test_cell(stage, name, text)  # a faulty test is the instructor's to mend, before anyone is graded
    # Without nbformat's classes, which markers would otherwise have to import.
    template = json.loads(json.dumps(released(source, course.config)))
    return Scheme(stage, read_settings(Path(course.root)).seed, template | {"nbformat_minor": 5}, tests)


def init_course(root: Path) -> list[str]:
    """Add whatever a course folder lacks, and say what that was. Nothing is overwritten."""
    if root.exists() and not root.is_dir():
        raise Problem(f"{root} is a file. Give the name of a folder.")
    made = []

    def add(path: Path, content: str | bytes) -> None:
        if not path.exists():
            write_whole(path, content)
            made.append(os.path.relpath(path, root))

    add(root / CONFIG_FILE, filled(CONFIG_FILE))
    add(root / SETTINGS_FILE, filled(SETTINGS_FILE, seed=secrets.token_hex(12)))
    course = course_at(root)
    Path(course.root, course.submitted_directory).mkdir(exist_ok=True)
    with only_writer(course):
        with open_gradebook(course) as gradebook:
            entered = {assignment.name for assignment in gradebook.assignments if assignment.notebooks}
        for stage in STAGES:
            add(notebook_of(course, "source", stage), kit_source(stage).read_bytes())
            source = read_source(notebook_of(course, "source", stage))
            add(notebook_of(course, "release", stage), notebook_text(released(source, course.config)))
            if stage not in entered:
                enter_in_gradebook(course, stage, source)
                made.append(f"{stage} in the gradebook")
    return made
