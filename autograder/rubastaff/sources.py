"""Where the kit's own source notebooks are."""

from importlib import metadata
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def kit_source(stage: str) -> Path:
    """A source notebook of the kit: in the checkout if this runs from one, else where the wheel put it."""
    in_checkout = CHECKOUT / "solutions" / stage / f"{stage}.ipynb"
    if (CHECKOUT / "autograder" / "rubastaff").is_dir():
        return in_checkout
    installed = (file for file in metadata.files("rubamazzetto") or () if file.name == in_checkout.name)
    return Path(str(next(installed).locate())).resolve()
