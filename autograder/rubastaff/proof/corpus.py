"""Sample answers, written and labelled by language models. `blind-*` were written without sight of the checks."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("corpus")
_ENTRY = re.compile(r"^=== (right|wrong|edge) (\w+) (\S+)([^\n]*)\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
KINDS = {"equivalent": "are equivalent", "message": "change only a message", "ruling": "are allowed by a ruling"}


class Sample(NamedTuple):
    homework: str
    exercise: str
    name: str
    right: bool
    mistakes: tuple[str, ...]  # the diagnoses that would be right
    source: str
    blind: bool
    at_an_edge: bool = False  # wrong, but right on ordinary input


def samples() -> list[Sample]:
    """Each entry starts `=== right|wrong|edge EXERCISE NAME [MISTAKE ...]`."""
    return [
        Sample(
            path.stem[-3:],
            exercise,
            name,
            kind == "right",
            (*ids.split(),),
            source,
            "blind" in path.stem,
            kind == "edge",
        )
        for path in sorted(FOLDER.glob("*.txt"))
        for kind, exercise, name, ids, source in _ENTRY.findall(path.read_text(encoding="utf-8"))
    ]


class Survivor(NamedTuple):
    kind: str  # a key of KINDS
    why: str


def surviving_mutants() -> dict[tuple[str, str], Survivor]:
    """Why each mutant that keeps its points does, by "homework exercise" and change."""
    kinds = tomllib.loads((FOLDER / "survivors.toml").read_text(encoding="utf-8"))
    return {
        (group["exercise"], change): Survivor(kind, group["why"])
        for kind in KINDS
        for group in kinds[kind]
        for change in group["changes"]
    }
