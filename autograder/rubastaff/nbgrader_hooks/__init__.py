"""The door to nbgrader's commands. No other package changes what they do, or imports them."""

from typing import TYPE_CHECKING

from ..course.folder import OUR_OWN

if TYPE_CHECKING:
    from traitlets.config import Config

__all__ = ["install"]


def install(config: "Config") -> None:
    """Called by a course's nbgrader_config.py, possibly more than once."""
    if OUR_OWN not in config:  # `ruba` only reads the settings, and need not wait for all of nbgrader
        from .patches import patch

        patch(config)
