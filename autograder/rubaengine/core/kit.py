"""Which packages belong to the checks, and the names under which a hand-in's code is compiled."""

import sys
from pathlib import Path

ENGINE, CHECKS, STAFF = "rubaengine", "rubacheck", "rubastaff"
COURSE_MARK = "ruba.course"  # in a package that holds a whole course, answers and all
LIBRARY_FOLDERS = ("site-packages", "dist-packages")
COMMANDS = ("check", "retry", "checkFile", "hint", "StepThrough", "predict", "practice", "bugHunt")


def marked_packages(mark: str) -> dict[str, Path]:
    """The installed packages that hold a file of this name. Finding them imports nothing."""
    folders = (file.parent for entry in reversed(sys.path) for file in Path(entry).glob(f"*/{mark}"))
    return {folder.name: folder.resolve() for folder in folders}


# A course's own packages, such as its widgets. Handouts carry them, and an answer may not leave its work to them.
LIBRARIES = marked_packages("ruba.library")
KIT = (ENGINE, CHECKS, STAFF, *LIBRARIES)


def filename_for(label: str) -> str:
    """So that a fault can say where it is."""
    return f"<hand-in: {label}>"


def label_of(filename: str) -> str:
    """Empty for code in a live notebook."""
    return filename.removeprefix("<hand-in: ")[:-1] if filename.startswith("<hand-in: ") else ""
