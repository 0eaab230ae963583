"""The homeworks that `ruba init` starts a course with. They come from a package of their own, if one is installed."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.kit import COURSE_MARK, marked_packages


class Starter(NamedTuple):
    homeworks: tuple[str, ...] = ()
    in_pairs: tuple[str, ...] = ()  # unless ruba.toml says otherwise
    solutions: Path = Path(os.devnull)
    # It holds checks/, the tables to add to ruba.toml and rubric.toml, and editions.json.
    folder: Path = Path(os.devnull)
    commands: str = ""  # a module, whose COMMANDS `ruba` gains

    def notebook(self, homework: str) -> Path:
        return self.solutions / homework / f"{homework}.ipynb"

    def tables_for(self, file: str) -> str:
        return (self.folder / file).read_text(encoding="utf-8") if self.homeworks else ""


@cache
def starter() -> Starter:
    return next((import_module(name).COURSE for name in marked_packages(COURSE_MARK)), Starter())
