import os
import shutil

import pytest
from lab import chromium, running_chromium, running_lab
from support import run, stored_course

# These start first, so that both cores are busy to the end.
SLOWEST = (
    "site_in_a_browser",
    "work_in_a_browser",
    "proof",
    "example_course",
    "as_nbgrader_does",
    "routes",
    "in_a_kernel",
    "browser",
    "own_course",
    "random_terms",
    "week",
    "reruns",
    "install",
    "another_subject",
    "no_answers",
    "plain_assignments",
    "quiz",
    "packets",
    "tournament",
    "course",
)


def pytest_collection_modifyitems(items):
    places = {f"test_{name}.py": place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes course folders, by copying one from a real `ruba init`."""
    first = tmp_path_factory.mktemp("init") / "course"
    run("ruba", "init", first)
    settings = first / "ruba.toml"
    seed = next(line for line in settings.read_text().splitlines() if line.startswith("seed"))
    settings.write_text(settings.read_text().replace(seed, 'seed = "tests"'))
    return lambda: shutil.copytree(first, tmp_path_factory.mktemp("course") / "my course")


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def old_course(tmp_path):
    return stored_course(1, tmp_path)


@pytest.fixture(scope="session")
def browser_needed():
    if not chromium():
        reason = "Chromium is not on PATH. Install it, or set CHROMIUM to its path, to test in a real browser."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="module")
def open_file(browser_needed):
    """Opens a page from the disk, in a new profile, and fails on any error in it or any request that it makes."""
    problems = []

    def opened(path):
        page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or problems.append(request.url))
        page.goto(path.as_uri())
        return page

    with running_chromium() as browser:
        yield opened
    assert not problems


@pytest.fixture(scope="module")
def lab_server(browser_needed, new_course, tmp_path_factory):
    with running_lab(new_course(), tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture
def lab(lab_server):
    yield lab_server
    lab_server.close_pages()
