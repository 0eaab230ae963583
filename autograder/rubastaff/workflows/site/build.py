"""Builds a site far from its place, and only then puts it there."""

import glob
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from rubaengine.core.refusal import Refusal

from ...course.files import write_whole
from ...course.folder import Course
from ...course.outputs import refuse_private_files, refuse_the_courses_own
from ...course.published import APP, homeworks_on
from ..handout.release import checked_release, record_release, student_packages
from .app import build_app
from .bundling import bundled_libraries
from .pages import front_page, pages_of, site_notebook
from .parts import fetch_parts
from .runtime import runtime_files
from .starting import OFFLINE, SERVICE_WORKER, let_browsers_keep, start_python_early

# What a host's own folder may hold before the first build, besides hidden files.
HOSTS_OWN = ("CNAME", "README.md", "LICENSE")
STAGING = ".building-"


def _refuse_a_folder_in_use(out: Path) -> None:
    """It would be published with the site."""
    if out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file, and a site is a folder. Choose another --out.")
    others = [path.name for path in sorted(out.glob("[!.]*")) if path.name not in HOSTS_OWN]
    if others and homeworks_on(out) is None:
        raise Refusal(f"{out} holds {others[0]}, and `ruba site` did not make it. Choose a new or empty folder.")


def _warnings(now: Collection[str], before: Sequence[str]) -> Iterator[str]:
    for name in (name for name in before if name not in now):
        yield f"{name} is no longer on the site. Students' copies stay in their browsers. To keep it, name it too."


def _remove_leftovers(out: Path) -> None:
    """Of a run that was killed."""
    for folder in (*out.glob(f"{STAGING}*"), *out.parent.glob(f"{STAGING}{glob.escape(out.name)}-{'?' * 8}")):
        shutil.rmtree(folder, ignore_errors=True)


def _put_in_place(app: Path, page: str, out: Path) -> None:
    """It enters the folder whole, by one renaming. Whatever else is there, such as .git, is left alone."""
    out.mkdir(parents=True, exist_ok=True)
    beside = out.parent if os.access(out.parent, os.W_OK) and not out.is_mount() else out
    with tempfile.TemporaryDirectory(prefix=f"{STAGING}{out.name}-", dir=beside) as staging:
        write_whole(Path(staging, ".gitignore"), "*\n")
        arrived = Path(shutil.move(app, Path(staging, "new")))
        if (out / APP).exists():
            (out / APP).replace(Path(staging, "old"))
        arrived.replace(out / APP)
        write_whole(out / "index.html", page)
        write_whole(out / OFFLINE, (out / APP / SERVICE_WORKER).read_bytes())
        write_whole(out / ".nojekyll", "")  # or GitHub Pages leaves out some of the files


def build_site(
    course: Course, homeworks: Sequence[str], out: Path, say: Callable[[str], None], early: bool = False
) -> None:
    if not find_spec("jupyterlite_core"):
        raise Refusal("`ruba site` needs the kit's site extra. In the kit's folder, run: pip install \".[site]\"")
    refuse_the_courses_own(course, out)
    _refuse_a_folder_in_use(out)
    _remove_leftovers(out.resolve())
    refuse_private_files(course, out, passed_over=(out / ".git", out / APP))
    before, releases = homeworks_on(out) or [], []
    for homework in homeworks:
        releases.append(checked_release(course, homework, early))
        say(f"{releases[-1].source.label}: the {releases[-1].verdict}")
    libraries, parts = bundled_libraries(releases), fetch_parts(say)
    say("Building the site...")
    # A folder for each notebook, in which a student's copies stand together.
    pages = [page for release in releases for page in pages_of(release)]
    files = {f"{page.name}/{page.name}.ipynb": site_notebook(page).encode() for page in pages}
    files |= {f"{page.name}/{path}": content for page in pages for path, content in page.release.files.items()}
    modules = {page.name: page.release.plan.outline.module for page in pages}
    with tempfile.TemporaryDirectory(prefix="ruba-site-") as scratch:
        app, front = build_app(Path(scratch), parts, files, modules), front_page(pages)
        for name, content in runtime_files(parts, student_packages(releases) | libraries, say).items():
            write_whole(app / "static" / "python" / name, content)
        start_python_early(app)
        let_browsers_keep(app, front)
        _put_in_place(app, front, out.resolve())
    size = sum(path.stat().st_size for path in (out / APP).rglob("*") if path.is_file())
    say(f"Wrote {out}, with {', '.join(homeworks)}: {size / 1e6:.0f} MB. Put all of it on a host that has https.")
    for line in (line for release in releases for line in record_release(course, release)):
        say(line)
    for warning in _warnings(modules, before):
        say(f"Warning: {warning}")
