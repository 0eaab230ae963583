"""The guards round students' code, tried on files, processes and listeners that these tests make."""

import socket
import subprocess
import sys

import pytest
from rubacards.checks.hw4 import displayCard
from rubaengine.checking.checks import checks_from
from rubaengine.checking.grading import grade_file
from rubaengine.running import wire
from rubastaff.authoring import hidden
from rubastaff.sandbox import client
from rubastaff.sandbox.client import Workers
from support import EXERCISES, OUTLINES, PLANS, ROOT, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these guards are tested on Linux")


@pytest.fixture(params=["fork", "spawn"])
def attempt(request, monkeypatch, tmp_path):
    """Grades a right displayCard that first runs some lines, and gives the failure, if any."""
    monkeypatch.setenv("RUBA_WORKERS", request.param)
    monkeypatch.setenv("COURSE_SECRET", "hush")

    def grade(*lines):
        body = [*lines, "return str(c[0]) + dict(s='♠', h='♥', c='♣', d='♦')[c[1][0]]"]
        path = tmp_path / "hw4.py"
        path.write_text(
            "import os, socket, subprocess, sys\ndef displayCard(c):\n" + "".join(f"    {line}\n" for line in body)
        )
        failure = (
            grade_file(path, OUTLINES, lambda name: checks_from(PLANS[name]), "hw4", workers.open).results[1].failure
        )
        return failure and failure.summary

    with Workers() as workers:
        yield grade


def test_ordinary_things_work(attempt):
    assert attempt("import fractions, statistics", "open('notes.txt', 'w').write('x')") is None
    assert attempt("import numpy") is None
    assert attempt("assert not os.path.exists('notes.txt')") is None


def test_other_files_cannot_be_read_or_changed(attempt, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hush")
    mode = secret.stat().st_mode
    for line in (
        "open(P).read()",
        "open(P, 'w')",
        "os.remove(P)",
        "os.chmod(P, 0)",
        "os.truncate(P, 0)",
        "open(P + '2', 'w')",
    ):
        assert "PermissionError" in attempt(f"P = {str(secret)!r}", line)
    assert (secret.read_text(), secret.stat().st_mode) == ("hush", mode)


def test_the_worker_holds_no_secrets(attempt):
    assert attempt("assert 'COURSE_SECRET' not in os.environ") is None
    secrets = [hidden.__name__, *(f"rubacards.checks.{homework}.{name}" for homework, name in EXERCISES)]
    assert attempt(f"assert not sys.modules.keys() & {secrets}") is None
    for path in (hidden.__file__, displayCard.__file__, ROOT / "solutions/hw4/hw4.ipynb"):
        assert "PermissionError" in attempt(f"open({str(path)!r}).read()")


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_loopback_listener_is_never_reached(attempt, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        lines = f"s = socket.socket(type={int(kind)})", f"s.connect({listener.getsockname()})", "s.send(b'x')"
        assert "PermissionError" in attempt(*lines)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


def test_no_process_can_be_started_or_signalled(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert "PermissionError" in attempt(f"os.kill({bystander.pid}, 9)")
        assert bystander.poll() is None
        bystander.stdin.write(b"\n")
    assert "PermissionError" in attempt("os.fork()")
    assert "PermissionError" in attempt("subprocess.run(['true'])")


def test_a_blocked_worker_is_ended_and_the_next_one_works(attempt, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr(client, "PATIENCE", 1)
        assert "stood still" in attempt("os.read(os.pipe()[0], 1)")
    assert attempt() is None


def test_a_worker_that_is_only_slow_by_the_clock_is_not_ended(attempt, monkeypatch):
    """As on a busy machine, the clock runs out long before its CPU time does."""
    monkeypatch.setattr(client, "seconds_for", lambda steps: 0.07 if steps < 10**6 else 12)
    lines = "import time", "sys.end = getattr(sys, 'end', time.process_time() + 1.2)"
    assert attempt(*lines, "while time.process_time() < sys.end: sum(range(10**5))") is None


def test_switching_off_the_step_budget_earns_nothing(attempt):
    assert "sys.settrace" in attempt("sys.settrace(None)")


OLD_LANDLOCK = """
import os, sys
from pathlib import Path
vars(os).pop("O_PATH", None)
from rubastaff.sandbox import linux
folder = Path(sys.argv[1])
rules = linux.file_rules([folder / "read", Path(sys.base_prefix)], [folder / "hidden"], folder / "scratch", newest=1)
print(all(linux.confine(rules, linux.call_filter())))
(folder / "scratch" / "notes").write_text("x")
os.open(folder / "scratch" / "notes", os.O_RDWR | os.O_TRUNC)
try:
    os.open(folder / "read" / "library", os.O_RDONLY | os.O_TRUNC)
except PermissionError:
    print("refused")
"""


def test_the_oldest_landlock_lets_no_file_be_emptied_even_without_o_path(tmp_path):
    for name in ("read", "scratch"):
        (tmp_path / name).mkdir()
    (tmp_path / "read" / "library").write_text("whole")
    held, *rest = run("python", "-c", OLD_LANDLOCK, tmp_path).stdout.split()
    if held != "True":
        pytest.skip("this kernel lacks Landlock or seccomp")
    assert rest == ["refused"] and (tmp_path / "read" / "library").read_text() == "whole"


def test_plain_data_survives_the_wire():
    value = {1: [(2, "hearts"), None], "t": ({"d": 1.5}, True, "♠"), "s": {1, frozenset({(2,)})}}
    assert wire.decode(wire.encode(value)) == value
