"""The card course: three homeworks on Ruba Mazzetto. checks/ is laid out and read like any course's."""

from importlib import metadata
from pathlib import Path

from rubastaff.course.starter import Starter

HERE = Path(__file__).resolve().parent


def _solutions() -> Path:
    """In the checkout if this runs from one, else where the wheel put them."""
    if HERE.parent.name == "autograder":
        return HERE.parents[1] / "solutions"
    installed = (file for file in metadata.files("rubamazzetto") or () if file.suffix == ".ipynb")
    return Path(str(next(installed).locate())).resolve().parents[1]


COURSE = Starter(
    homeworks=("hw3", "hw4", "hw5"),
    in_pairs=("hw3", "hw4"),
    solutions=_solutions(),
    folder=HERE,
    commands="rubacards.tournament.command",
)
