"""Builds a site far from its place, and only then puts it there."""

import ast
import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from rubaengine.core.kit import KIT
from rubaengine.core.refusal import Refusal

from ...authoring.statements import nodes_in
from ...course.files import write_whole
from ...course.folder import Course
from ...course.outputs import refuse_private_files, refuse_the_courses_own
from ...course.published import APP, homeworks_on
from ..handout.release import Release, checked_release, record_release, student_packages
from .app import build_app
from .pages import front_page, site_notebook
from .parts import PINS, fetch_parts, name_and_version

# What a host's own folder may hold before the first build, besides hidden files.
HOSTS_OWN = ("CNAME", "README.md", "LICENSE")
STAGING = ".building-"
IMPORTABLE = {*sys.stdlib_module_names, *KIT, "IPython", *(name_and_version(file)[0] for file in PINS["packages"])}


def _refuse_a_folder_in_use(out: Path) -> None:
    """It would be published with the site."""
    if out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file, and a site is a folder. Choose another --out.")
    others = [path.name for path in sorted(out.glob("[!.]*")) if path.name not in HOSTS_OWN]
    if others and homeworks_on(out) is None:
        raise Refusal(f"{out} holds {others[0]}, and `ruba site` did not make it. Choose a new or empty folder.")


def _imports(release: Release) -> Iterator[str]:
    sources = [cell["source"] for cell in release.source.notebook["cells"] if cell["cell_type"] == "code"]
    statements = (node for source in (*sources, *release.plan.files.values()) for node in nodes_in(source))
    for node in (inner for statement in statements for inner in ast.walk(statement)):
        match node:
            case ast.ImportFrom(str(module), _, 0):
                yield module.partition(".")[0]
            case ast.Import(names):
                yield from (alias.name.partition(".")[0] for alias in names)


def _warnings(releases: Sequence[Release], before: Sequence[str]) -> Iterator[str]:
    for release in releases:
        for module in sorted(set(_imports(release)) - IMPORTABLE):
            yield f"{release.source.label} imports {module}, which the site lacks, so that line fails there."
    for name in (name for name in before if name not in [release.name for release in releases]):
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
        say(f"{releases[-1].source.label}: the model answers earn full marks.")
    parts = fetch_parts(say)
    say("Building the site...")
    # A folder for each homework, in which a student's copies stand together.
    files = {f"{each.name}/{each.name}.ipynb": site_notebook(each).encode() for each in releases}
    files |= {f"{each.name}/{path}": content for each in releases for path, content in each.files.items()}
    modules = {release.name: release.plan.outline.module for release in releases}
    with tempfile.TemporaryDirectory(prefix="ruba-site-") as scratch:
        app = build_app(Path(scratch), parts, files, modules, student_packages(releases))
        _put_in_place(app, front_page(releases), out.resolve())
    size = sum(path.stat().st_size for path in (out / APP).rglob("*") if path.is_file())
    say(f"Wrote {out}, with {', '.join(homeworks)}: {size / 1e6:.0f} MB. Put all of it on a host that has https.")
    for line in (line for release in releases for line in record_release(course, release)):
        say(line)
    for warning in _warnings(releases, before):
        say(f"Warning: {warning}")
