"""The door to nbgrader's commands. No other package changes what they do, or imports them."""

import sys
from types import ModuleType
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


def spare_imports() -> None:
    """For a `ruba` command: two thirds of the time that importing nbgrader takes go on what it never needs."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]  # an optional grammar of jsonschema's
    for name in ("assignment_list", "course_list", "validate_assignment", "formgrader"):
        extension = ModuleType(f"nbgrader.server_extensions.{name}")
        vars(extension)["load_jupyter_server_extension"] = None
        sys.modules.setdefault(extension.__name__, extension)
