"""`ruba site`, as an instructor meets it. test_site_in_a_browser.py has the students' side."""

import re
import shutil
import signal
import subprocess
import threading
import urllib.request
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rubastaff.handouts.site.parts import PINS, cache_folder
from support import BIN, environment, hear_interrupts, run

[RUNTIME] = PINS["runtime"]


@pytest.fixture(scope="module")
def built(new_course):
    """Into a checkout of the host's, which has files of its own."""
    course = new_course()
    (course / "site" / ".git").mkdir(parents=True)
    (course / "site" / "CNAME").write_text("cs1.example.edu")
    run("ruba", "site", "HW4", cwd=course)
    return course


def test_it_is_small_and_holds_nothing_that_a_handout_would_not(built):
    files = {
        path.relative_to(built / "site").as_posix(): path for path in (built / "site").rglob("*") if path.is_file()
    }
    assert sum(path.stat().st_size for path in files.values()) <= 45e6
    assert sorted(path.name for path in (built / "site").iterdir()) == [
        ".git",
        ".nojekyll",
        "CNAME",
        "index.html",
        "jupyter",
    ]
    assert [name for name in files if "/files/" in name] == ["jupyter/files/hw4/hw4.ipynb"]
    assert not [name for name in files if "nbgrader" in name]
    run("ruba", "handout", "hw4", cwd=built)
    handout, checks = zipfile.ZipFile(built / "hw4.zip"), zipfile.ZipFile(files["jupyter/static/python/checks-0.zip"])
    assert all(checks.read(name) == handout.read(f"hw4/{name}") for name in checks.namelist())
    secrets = re.compile(rb"BEGIN (SOLUTION|HIDDEN)|" + re.escape(str(built.parent).encode()))
    assert not [name for name, path in files.items() if secrets.search(path.read_bytes())]


def test_serve_previews_it_until_it_is_stopped(built):
    command = [BIN / "ruba", "site", "--serve"]
    options = {"env": environment(), "preexec_fn": hear_interrupts, "text": True}
    with subprocess.Popen(command, cwd=built, stdout=subprocess.PIPE, **options) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read().decode()
        finally:
            server.send_signal(signal.SIGINT)
    assert "HW4 · A game you can play" in page and server.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the homeworks"),
        (["hw9"], "no such homework"),
        (["hw3", "--out", "."], "`ruba site` did not make it"),
        (["hw3", "--out", "solutions/site"], "inside solutions"),
        (["hw3", "--out", "ruba.toml"], "is a file"),
        (["--serve", "--out", "nowhere"], "no site in nowhere"),
    ],
)
def test_what_cannot_be_built_gets_its_cause(built, arguments, message):
    assert message in run("ruba", "site", *arguments, cwd=built, ok=False).text


@pytest.fixture
def registry(tmp_path):
    """An npm registry of one file, and its address."""
    (folder := tmp_path / "registry" / "pyodide" / "-").mkdir(parents=True)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parents[1])
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder / RUNTIME, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_parts_that_are_missing_or_changed_are_named_and_need_no_npm(built, old_course, registry, tmp_path):
    (served, address), six = registry, "six-1.17.0-py2.py3-none-any.whl"
    cache = shutil.copytree(cache_folder(), tmp_path / "cache" / "rubamazzetto" / "site")
    (cache / six).write_bytes(b"cut short")
    served.write_bytes((cache / RUNTIME).read_bytes() + b"changed")
    (cache / RUNTIME).unlink()
    own = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PATH": str(BIN), "npm_config_registry": address}
    own |= {"no_proxy": "127.0.0.1", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    said = run("ruba", "site", "hw3", cwd=old_course, ok=False, **own).text
    assert f"Could not get from pip's index: {six}.\npip said:" in said
    assert f"{RUNTIME} does not have the pinned hash" in said
    assert not (old_course / "site").exists() and not (cache / RUNTIME).exists()

    shutil.copy(cache_folder() / RUNTIME, served)
    shutil.copy(cache_folder() / six, tmp_path)
    said = run("ruba", "site", "hw3", cwd=old_course, **own).text
    assert "22 of the site's 24 parts are in" in said and (old_course / "site" / "index.html").is_file()
    assert "imports matplotlib, which the site lacks" in said  # as the notebook of format 1 does
