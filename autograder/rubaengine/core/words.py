"""Small things that messages need."""

import re


def counted(number: float, noun: str) -> str:
    """'1 point', '2 points'."""
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Control characters spelt out, so that students' text cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def sentences(*parts: str | None) -> str:
    """Those that are there, one after another."""
    return " ".join(filter(None, parts))
