"""What every widget is built on. Its JavaScript and CSS are real files, with no build step."""

from typing import TYPE_CHECKING

from .files import joined

if TYPE_CHECKING:
    from .live import Live as Widget
else:
    try:
        from .live import Live as Widget
    except ImportError:
        from .still import Still as Widget

__all__ = ["Widget", "joined"]
