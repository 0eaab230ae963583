"""A site's folder, all of which is published."""

import json
from pathlib import Path

APP = "jupyter"  # its folder. A browser files students' work under this address, so it can never change.


def homeworks_on(site: Path) -> list[str] | None:
    """None if this is no site of the kit's."""
    try:
        return list(json.loads((site / APP / "jupyter-lite.json").read_bytes())["jupyter-config-data"]["rubaHomeworks"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def site_around(place: Path) -> Path | None:
    return next((folder for folder in (place, *place.parents) if homeworks_on(folder) is not None), None)
