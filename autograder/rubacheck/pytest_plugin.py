"""`pytest --homework hw4.py`: one test for each part of each exercise."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from rubaengine.report import Report
    from rubaengine.results import PartResult

# The instructors' plugin puts a grader with the hidden checks here.
GRADER = pytest.StashKey[Callable[[Path, str | None], "Report"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rubamazzetto", "Ruba Mazzetto homeworks")
    group.addoption("--homework", metavar="FILE", help="check this .py or .ipynb homework, and nothing else")
    group.addoption("--stage", metavar="HOMEWORK", help="which homework it is, if the file does not show")


class PartItem(pytest.Item):
    result: "PartResult"

    def runtest(self) -> None:
        from rubaengine.render import failure_text

        if self.result.failure:
            pytest.fail(failure_text(self.result.failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.result.exercise}: {self.result.title}"


class Homework(pytest.File):
    report: "Report"

    def collect(self) -> Iterator[PartItem]:
        from rubaengine.exercise import OWN_TEST

        for result in self.report.results:
            name = result.cell if result.part == OWN_TEST else f"{result.exercise}_{result.part}"
            item = PartItem.from_parent(self, name=name)
            item.result = result
            yield item


def _grade_in_public(path: Path, homework: str | None) -> "Report":
    from rubaengine.grading import grade_file

    from .finding import homeworks_here

    homeworks = homeworks_here()
    return grade_file(path, homeworks.outlines, homeworks.checks, homework and homeworks.named(homework))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> Any:
    """Takes over collection, because pytest would import a .py homework, left-over play() and all."""
    config = session.config
    if not config.getoption("homework"):
        return None
    from rubaengine.refusal import Refusal

    path = config.invocation_params.dir / config.getoption("homework")
    try:
        report = config.stash.get(GRADER, _grade_in_public)(path, config.getoption("stage"))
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
