"""The kit, installed outside the checkout."""

import shutil
import sysconfig
import venv

from support import ROOT, run


def copy_of_the_kit(folder):
    for name in ("autograder", "widgets", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def installed(source, folder):
    """A new environment's Python and packages. The dependencies are borrowed from this one. The kit is not."""
    venv.create(folder, with_pip=True, symlinks=True)
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-deps", source)
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(packages) in run(python, "-c", "import rubastaff; print(rubastaff.__file__)", cwd=folder).stdout
    return python, packages
