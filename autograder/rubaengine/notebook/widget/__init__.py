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

__all__ = ["Widget", "bundled"]


def bundled(*stems: Path) -> tuple[str, str]:
    """anywidget loads one module and one style sheet, so the .js and .css files of these names follow the common ones.

    A page keeps every widget's sheet. So no rule may rely on coming after a shared one of the same weight.
    """

    def joined(suffix: str) -> str:
        paths = (stem.with_suffix(suffix) for stem in (Path(__file__).with_name("common"), *stems))
        return "\n".join(path.read_text(encoding="utf-8") for path in paths if path.exists())

    return joined(".js"), joined(".css")
