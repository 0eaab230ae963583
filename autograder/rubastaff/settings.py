"""ruba.toml, a course's own settings."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from rubacheck.reader.text import decoded

from .problems import Problem

SETTINGS_FILE = "ruba.toml"


class Settings(NamedTuple):
    seed: str = "no course"


def read_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    try:
        values = tomllib.loads(decoded(path.read_bytes())[0])
    except tomllib.TOMLDecodeError as error:
        raise Problem(f"{path} is not valid TOML: {error}. Mend that line; text needs quotes round it.") from None
    return Settings(str(values.get("seed", Settings().seed)))


def settings_near(*places: Path) -> Settings:
    """The settings of the first course folder that holds one of these places, or the defaults."""
    folders = (folder for place in places for folder in (place.resolve(), *place.resolve().parents))
    return next((read_settings(folder) for folder in folders if (folder / SETTINGS_FILE).is_file()), Settings())
