import os
import shutil

import pytest
from filelock import FileLock
from hosting import hosted, new_visitor
from support import run


@pytest.fixture(scope="session")
def course_with_site(new_course, tmp_path_factory):
    """A course whose site/ has all three homeworks, in a checkout of the host's that has files of its own.

    It is built once for all of pytest's workers, so a test that would change it must work on a copy.
    """
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "course with site"
    with FileLock(shared.with_suffix(".lock")):
        if not shared.exists():
            course = new_course()
            (course / "site" / ".git").mkdir(parents=True)
            (course / "site" / "CNAME").write_text("cs1.example.edu")
            run("ruba", "site", "HW3", "hw4", "hw5", cwd=course)
            shutil.move(course, shared)
    return shared


@pytest.fixture(scope="module")
def site_course(course_with_site, tmp_path_factory):
    return shutil.copytree(course_with_site, tmp_path_factory.mktemp("site") / "my course")


@pytest.fixture(scope="module")
def web(browser_needed, site_course):
    with hosted(site_course / "site") as running:
        yield running


@pytest.fixture
def visit(web):
    """Gives a new student's browser, which must ask no other host for anything."""
    visitors = []
    yield lambda **device: visitors.append(new_visitor(*web, **device)) or visitors[-1]
    for visitor in visitors:
        visitor.context.close()
        assert visitor.elsewhere == []
