"""The kit, installed outside the checkout."""

import shutil
import sysconfig
import venv
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from support import ROOT, run


def copy_of_the_kit(folder):
    for name in ("autograder", "widgets", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


@cache
def _needed_by(requirement):
    name, extras = requirement.name, ["", *requirement.extras]
    own = (Requirement(text) for text in metadata.requires(name) or ())
    wanted = (each for each in own if not each.marker or any(each.marker.evaluate({"extra": e}) for e in extras))
    return {name}.union(*map(_needed_by, wanted))


def environment_with(folder, *requirements):
    """A new environment's Python and packages. It has these and what they need, linked from here, and no more."""
    venv.create(folder, symlinks=True)
    packages, here = next(folder.glob("lib/*/site-packages")), Path(sysconfig.get_path("purelib"))
    names = set().union(*(_needed_by(Requirement(text)) for text in requirements))
    for top in {file.parts[0] for name in names for file in metadata.files(name)} - {".."}:
        (packages / top).symlink_to(here / top)
    return folder / "bin" / "python", packages


def lend_numpy(packages):
    """As if pip had installed it there, which is slow."""
    packages.mkdir()
    for folder in Path(sysconfig.get_path("purelib")).glob("numpy*"):
        (packages / folder.name).symlink_to(folder)


def pip_install(python, *arguments):
    """By this environment's pip, which spares the new one a pip of its own."""
    run("python", "-m", "pip", "--python", python, "install", "--no-compile", *arguments)


def installed(source, folder):
    """A new environment's Python and packages. The dependencies are borrowed from this one. The kit is not."""
    python, packages = environment_with(folder)
    pip_install(python, "--no-deps", source)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(packages) in run(python, "-c", "import rubastaff; print(rubastaff.__file__)", cwd=folder).stdout
    return python, packages
