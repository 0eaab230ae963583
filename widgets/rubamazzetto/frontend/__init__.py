"""What every widget is built on. Its JavaScript and CSS are real files, with no build step."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .live import Live as Widget
else:
    try:
        from .live import Live as Widget
    except ImportError:
        from .still import Still as Widget

__all__ = ["Widget", "joined"]

STATIC = Path(__file__).parent.with_name("static")


def joined(*names: str) -> str:
    """anywidget loads one module and one style sheet, so shared files are put in front of a widget's own."""
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
