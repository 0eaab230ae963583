"""Sample answers, written and labelled by language models. `blind-*` were written without sight of the checks."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("corpus")
_ENTRY = re.compile(r"^=== (right|wrong) (\w+) (\S+)([^\n]*)\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)


class Sample(NamedTuple):
    stage: str
    exercise: str
    name: str
    right: bool
    mistakes: tuple[str, ...]  # the diagnoses that would be right
    source: str
    blind: bool


def samples() -> list[Sample]:
    """Each entry starts `=== right|wrong EXERCISE NAME [MISTAKE ...]`."""
    return [
        Sample(
            path.stem[-3:], exercise, name, verdict == "right", tuple(mistakes.split()), source, "blind" in path.stem
        )
        for path in sorted(FOLDER.glob("*.txt"))
        for verdict, exercise, name, mistakes, source in _ENTRY.findall(path.read_text(encoding="utf-8"))
    ]


def equivalent_mutants() -> dict[tuple[str, str], str]:
    """Why each surviving mutant is still a right answer, by "stage exercise" and change."""
    groups = tomllib.loads((FOLDER / "equivalent.toml").read_text(encoding="utf-8"))["equivalent"]
    return {(group["exercise"], change): group["why"] for group in groups for change in group["changes"]}
