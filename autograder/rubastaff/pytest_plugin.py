"""`pytest --homework FILE --hidden`: the hidden checks too, with the code in a confined worker."""

import pytest
from rubacheck.pytest_plugin import GRADER


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("rubamazzetto").addoption(
        "--hidden", action="store_true", help="with --homework: hidden checks too"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("hidden"):
        from .marking.one_file import grade_in_full

        config.stash[GRADER] = grade_in_full
