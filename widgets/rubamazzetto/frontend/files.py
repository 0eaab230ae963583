"""The widgets' JavaScript and CSS."""

from pathlib import Path

STATIC = Path(__file__).parent.with_name("static")


def joined(*names: str) -> str:
    """anywidget loads one module and one style sheet, so shared files are put in front of a widget's own."""
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
