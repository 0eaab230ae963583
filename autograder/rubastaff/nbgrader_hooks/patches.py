"""Puts the kit's classes in nbgrader's place. tests/staff/test_nbgrader_contract.py holds what this relies on.

nbgrader's configurable preprocessors never see a .py, renamed or unreadable file, so the converters themselves
are replaced, by rebinding their names where the commands and Formgrader look them up.
"""

import glob
from collections.abc import Iterable
from types import SimpleNamespace

import nbgrader.apps.api
import nbgrader.apps.autogradeapp
import nbgrader.apps.generateassignmentapp
import nbgrader.apps.generatefeedbackapp
import nbgrader.converters.base
import nbgrader.exchange.default.release_feedback
from nbgrader.server_extensions.formgrader.base import BaseHandler
from traitlets.config import Config

from ..authoring.stripping import ClearPictures
from . import formgrader
from .converters import Autograde, GenerateAssignment, GenerateFeedback
from .exchange import ExchangeCollect, ExchangeReleaseFeedback
from .export import StatusExport
from .hand_in_page import exporter_with_standing
from .release import ExchangeReleaseAssignment

_roots: set[str] = set()


def _glob(pattern: str) -> Iterable[str]:
    """nbgrader takes a course folder's own name, such as `cs1 [fall]`, for part of the pattern."""
    root = max((root for root in _roots if pattern.startswith(root)), key=len, default="")
    return glob.glob(glob.escape(root) + pattern[len(root) :])


def patch(config: Config) -> None:
    apps = nbgrader.apps
    apps.autogradeapp.Autograde = apps.api.Autograde = Autograde
    apps.generatefeedbackapp.GenerateFeedback = apps.api.GenerateFeedback = GenerateFeedback
    apps.generateassignmentapp.GenerateAssignment = apps.api.GenerateAssignment = GenerateAssignment
    formgrader.install()
    if isinstance(root := config.CourseDirectory.get("root"), str):
        _roots.add(root)
    for module in (apps.api, nbgrader.converters.base, nbgrader.exchange.default.release_feedback):
        module.glob = SimpleNamespace(glob=_glob)
    BaseHandler.exporter = property(exporter_with_standing)
    config.ExportApp.plugin_class = StatusExport
    if ClearPictures not in (usual := nbgrader.converters.GenerateAssignment.preprocessors.default_args[0]):
        usual.append(ClearPictures)
    # A site with an exchange of its own keeps it.
    factory = nbgrader.exchange.ExchangeFactory
    factory.collect.default_value, factory.release_feedback.default_value = ExchangeCollect, ExchangeReleaseFeedback
    factory.release_assignment.default_value = ExchangeReleaseAssignment
