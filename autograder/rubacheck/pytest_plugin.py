"""`pytest --homework FILE`: one test for each part of each exercise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from rubaengine.checking.grading import grade_file
from rubaengine.checking.render import failure_text
from rubaengine.checking.report import Report
from rubaengine.core.exercise import OWN_TEST
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import PartResult

from .finding import HAS_STAFF, homeworks_here


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ruba", "homeworks")
    group.addoption("--homework", metavar="FILE", help="check this .py or .ipynb homework, and nothing else")
    group.addoption("--stage", metavar="HOMEWORK", help="which homework it is, if the file does not show")
    if HAS_STAFF:
        group.addoption("--hidden", action="store_true", help="with --homework: the hidden checks too")


class PartItem(pytest.Item):
    result: PartResult

    def runtest(self) -> None:
        if self.result.failure:
            pytest.fail(failure_text(self.result.failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.result.exercise}: {self.result.title}"


class Homework(pytest.File):
    report: Report

    def collect(self) -> Iterator[PartItem]:
        for result in self.report.results:
            name = result.cell if result.part == OWN_TEST else f"{result.exercise}_{result.part}"
            item = PartItem.from_parent(self, name=name)
            item.result = result
            yield item


def _graded(path: Path, homework: str | None, with_hidden: bool) -> Report:
    if with_hidden:
        from rubastaff.workflows.grade import grade_in_full

        return grade_in_full(path, homework)
    homeworks = homeworks_here()
    return grade_file(path, homeworks.outlines, homeworks.checks, homework and homeworks.named(homework))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> Any:
    """Takes over collection, because pytest would import a .py homework, left-over play() and all."""
    config = session.config
    if not config.getoption("homework"):
        return None
    path = config.invocation_params.dir / config.getoption("homework")
    try:
        report = _graded(path, config.getoption("stage"), config.getoption("hidden", False))
    except Refusal as refusal:
        raise pytest.UsageError(str(refusal)) from None
    if not report.status.was_read:
        raise pytest.UsageError(report.flags[0])
    homework = Homework.from_parent(session, path=path, nodeid=path.name)
    homework.report = report
    session.items = list(session.genitems(homework))
    config.hook.pytest_collection_modifyitems(session=session, config=config, items=session.items)
    session.testscollected = len(session.items)
    config.hook.pytest_collection_finish(session=session)
    return True
