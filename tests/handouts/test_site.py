"""`ruba site`, as an instructor meets it. test_site_in_a_browser.py has the students' side."""

import gzip
import io
import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time
import urllib.request
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import ANY

import pytest
from authoring import add_cells, cell
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import write_whole
from rubastaff.workflows.site.parts import PINS, cache_folder
from support import BIN, environment, hear_interrupts, ruba, run

[RUNTIME] = PINS["runtime"]


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def checks_on(site):
    bundle = io.BytesIO(gzip.decompress((site / "jupyter/static/python/checks.bundle").read_bytes()))
    return {path.partition("site-packages/")[2]: bundle.read(size) for path, size in json.loads(bundle.readline())}


def test_it_is_small_holds_no_secret_and_leaves_the_hosts_own_files(course_with_site):
    files = files_in(site := course_with_site / "site")
    assert sum(map(len, files.values())) <= 45e6
    assert {path.name for path in site.iterdir()} == {
        ".git",
        ".nojekyll",
        "CNAME",
        "index.html",
        "jupyter",
        "offline.js",
    }
    assert not [name for name in files if "nbgrader" in name]
    files |= {name: gzip.decompress(content) for name, content in files.items() if name.endswith(".bundle")}
    assert "rubacheck/__pycache__/finding.cpython-314.pyc" in checks_on(site)
    secrets = b"BEGIN SOLUTION", b"BEGIN HIDDEN", bytes(course_with_site.parent)
    assert not [name for name, content in files.items() if any(secret in content for secret in secrets)]


def test_serve_previews_it_until_it_is_stopped(course_with_site):
    command = [BIN / "ruba", "site", "--serve"]
    options = {"env": environment(), "preexec_fn": hear_interrupts, "text": True}
    with subprocess.Popen(command, cwd=course_with_site, stdout=subprocess.PIPE, **options) as server:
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
def test_what_cannot_be_built_gets_its_cause(course, arguments, message):
    with pytest.raises(Refusal, match=message):
        ruba(course, "site", *arguments)


def test_it_is_not_built_round_a_private_file(course):
    (course / "site" / ".old").mkdir(parents=True)
    shutil.copy(course / "solutions" / "hw5" / "hw5.ipynb", course / "site" / ".old")
    with pytest.raises(Refusal, match=r"hw5.ipynb is a notebook with model answers"):
        ruba(course, "site", "hw3")


def test_a_build_that_is_killed_publishes_nothing(course_with_site, course, tmp_path):
    """It is killed as soon as it has written the new homework anywhere."""
    (site := course / "site" / "jupyter").mkdir(parents=True)
    shutil.copy(course_with_site / "site" / "jupyter" / "jupyter-lite.json", site)
    before = files_in(site.parent)
    options = {"env": environment(TMPDIR=str(tmp_path)), "start_new_session": True, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([BIN / "ruba", "site", "hw5"], cwd=course, **options) as build:
        while not [*tmp_path.glob("*/files/hw5/*.ipynb"), *site.parent.glob("*/files/hw5/*.ipynb")]:
            assert build.poll() is None
            time.sleep(0.05)
        os.killpg(build.pid, signal.SIGKILL)
    assert files_in(site.parent) == before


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


def test_missing_parts_are_named_and_then_a_site_holds_just_what_the_zip_does(
    course_with_site, old_course, registry, tmp_path
):
    """With no npm or Node. The first fixture has filled the cache of parts."""
    (served, address), six = registry, "six-1.17.0-py2.py3-none-any.whl"
    cache = shutil.copytree(cache_folder(), tmp_path / "cache" / "rubamazzetto" / "site")
    for compiled in cache.glob("bytecode-*"):
        compiled.unlink()
    for n in range(10):
        (earlier := cache / f"bytecode-{n}.zip").touch()
        os.utime(earlier, (n, n))
    (cache / six).write_bytes(b"cut short")
    served.write_bytes((cache / RUNTIME).read_bytes() + b"changed")
    (cache / RUNTIME).unlink()
    own = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PATH": str(BIN), "npm_config_registry": address}
    own |= {"no_proxy": "127.0.0.1", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    with pytest.raises(Refusal, match=r"imports matplotlib.*`ruba handout hw3`"):  # as the notebook of format 1 does
        ruba(old_course, "site", "hw3")
    source = old_course / "solutions" / "hw3" / "hw3.ipynb"
    source.write_bytes(source.read_bytes().replace(b"import matplotlib.pyplot as plt", b"plt = None"))
    said = run("ruba", "site", "hw3", cwd=old_course, ok=False, **own).text
    assert f"Could not get from pip's index: {six}.\npip said:" in said
    assert f"{RUNTIME} does not have the pinned hash" in said
    assert not (old_course / "site").exists() and not (cache / RUNTIME).exists()

    shutil.copy(cache_folder() / RUNTIME, served)
    shutil.copy(cache_folder() / six, tmp_path)
    beside = {"pictures/ox.png": b"\x89PNG\r\n", "words.txt": b"ox\r\n"}
    for name, content in beside.items():
        write_whole(old_course / "solutions" / "hw3" / name, content)
    add_cells(old_course, "hw3", cell("ox", "![An ox](pictures/ox.png) is in words.txt.", kind="markdown"))
    said = run("ruba", "site", "hw3", cwd=old_course, **own).text
    assert "17 of the site's 19 parts are in" in said and "Node.js 18 or later could not be run" in said
    assert {path.name for path in cache.glob("bytecode-*")} == {f"bytecode-{n}.zip" for n in range(2, 10)}

    app = old_course / "site" / "jupyter"
    assert files_in(app / "files") == {f"hw3/{name}": content for name, content in beside.items()} | {
        "hw3/hw3.ipynb": ANY
    }
    ruba(old_course, "handout", "hw3")
    handout, checks = zipfile.ZipFile(old_course / "hw3.zip"), checks_on(app.parent)
    assert checks and all(content == handout.read(f"hw3/{name}") for name, content in checks.items())
