"""The files that `ruba` fills in and writes out."""

from pathlib import Path
from string import Template


def filled(name: str, /, **values: str) -> str:
    text = (Path(__file__).with_name("templates") / f"{name}.txt").read_text(encoding="utf-8")
    return Template(text).safe_substitute(values)
