"""Where the kit's own source notebooks are."""

from importlib import metadata
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
IN_PAIRS = {"hw3": True, "hw4": True, "hw5": False}  # the kit's homeworks, and how each is done by default


def kit_solutions() -> Path:
    """In the checkout if this runs from one, else where the wheel put them."""
    if (CHECKOUT / "autograder" / "rubastaff").is_dir():
        return CHECKOUT / "solutions"
    installed = (file for file in metadata.files("rubamazzetto") or () if file.suffix == ".ipynb")
    return Path(str(next(installed).locate())).resolve().parents[1]


def kit_source(homework: str) -> Path:
    return kit_solutions() / homework / f"{homework}.ipynb"
