"""Nothing is lost: regrades, interruptions, a full disk, and two runs at once."""

import os
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pytest
from mishaps import WRONG
from nbgrader.api import Gradebook
from samples import model_notebook, notebook_with
from support import environment, exported, hand_in, hear_interrupts, run

CLASS = 30


def autograde(course, *flags, **options):
    return run("nbgrader", "autograde", "hw5", *flags, cwd=course, **options).text


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def started(course, **options):
    command = ["nbgrader", "autograde", "hw5", "--Autograde.workers=2"]  # with many, it would end too soon
    return subprocess.Popen(command, cwd=course, env=environment(), stderr=subprocess.PIPE, text=True, **options)


def wait_for(process, words):
    assert any(words in line for line in process.stderr)


@pytest.fixture
def full_class(course):
    for n in range(CLASS):
        hand_in(course, f"s{n:02}", "hw5", model_notebook("hw5"))
    return course


def finished_students(course):
    """How many there are, having checked that nobody is half recorded."""
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        totals = db.execute("SELECT sum(auto_score), count(*) FROM grade GROUP BY notebook_id").fetchall()
        assert set(totals) <= {(22, 16)}
        assert db.execute("SELECT count(*) FROM submitted_assignment").fetchone() == (len(totals),)
        return len(totals)


def test_only_what_changed_is_regraded_and_manual_marks_survive(course):
    for student in ("better", "spoilt", "same"):
        hand_in(course, student, "hw5", notebook_with("hw5", **WRONG))
    autograde(course)
    with gradebook(course) as book:
        for student in ("better", "same"):
            grade = book.find_grade("clarity", "hw5", "hw5", student)
            grade.manual_score, grade.needs_manual_grade = 2, False
            book.find_comment("getMove", "hw5", "hw5", student).manual_comment = "Neat."
        book.db.commit()
    run("ruba", "export", "hw5", cwd=course)
    hand_in(course, "better", "hw5", model_notebook("hw5"))
    hand_in(course, "spoilt", "hw5", "{")
    assert "(1 unchanged)" in autograde(course)
    assert [page.parts[-3] for page in course.glob("feedback/*/hw5/hw5.html")] == ["same"]
    rows = exported(course, "hw5")
    assert {s: (row["score"], row["status"], row["needs_manual_grade"]) for s, row in rows.items()} == {
        "better": ("", "graded", "True"),  # the mark was given to the earlier work
        "same": ("5.0", "graded", "False"),
        "spoilt": ("0.0", "damaged", "False"),
    }
    assert "1 hand-in (0 unchanged)" in autograde(course, "--force", "--student", "same")
    (course / "ruba.toml").write_text('seed = "another"')
    assert "(0 unchanged)" in autograde(course)
    assert exported(course, "hw5") == rows
    with gradebook(course) as book:
        assert book.find_comment("getMove", "hw5", "hw5", "better").comment == "Neat."


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_rerun_finishes_an_interrupted_run(full_class, how):
    with started(full_class, preexec_fn=hear_interrupts) as process:
        wait_for(process, "Graded")
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        assert "Traceback" not in process.stderr.read()
    done = finished_students(full_class)
    assert 0 < done < CLASS
    assert f"({done} unchanged)" in autograde(full_class)
    assert finished_students(full_class) == CLASS
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]


def test_a_full_disk_stops_the_run_cleanly(full_class):
    """A limit on file size makes writes fail part-way, as a full disk does."""
    size = (full_class / "gradebook.db").stat().st_size + 30_000
    with started(full_class, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))) as process:
        log = process.stderr.read()
    assert process.returncode == 1 and "Check disk space" in log and "Traceback" not in log
    assert finished_students(full_class) < CLASS
    autograde(full_class)
    assert finished_students(full_class) == CLASS


def test_two_runs_at_once_do_no_harm(full_class):
    with started(full_class) as first, started(full_class) as second:
        logs = first.stderr.read() + second.stderr.read()
    assert (first.returncode, second.returncode) == (0, 0)
    assert "(0 unchanged)" in logs and f"({CLASS} unchanged)" in logs
    assert finished_students(full_class) == CLASS


def test_a_fault_of_the_grader_is_no_zero(full_class):
    with started(full_class) as process:
        wait_for(process, "Graded")
        os.kill(psutil.Process(process.pid).children()[0].pid, signal.SIGKILL)
        log = process.stderr.read()
    assert process.returncode == 1 and "The grader itself failed" in log
    rows = exported(full_class, "hw5").values()
    assert sorted((row["status"], row["automatic_score"]) for row in rows) == [("graded", "22.0")] * (CLASS - 1) + [
        ("grader fault", "")
    ]
    assert f"({CLASS - 1} unchanged)" in autograde(full_class)
    assert finished_students(full_class) == CLASS


def test_what_cannot_be_done_is_explained(course):
    assert "There are no hand-ins" in autograde(course, ok=False)
    hand_in(course, "new", "hw5", model_notebook("hw5"))
    assert "outputs saved in a hand-in" in autograde(course, "--no-execute", ok=False)
    assert "Not in the gradebook" in autograde(course, "--Autograde.create_student=False", ok=False)
    (course / "gradebook.db").write_text("not a database, " * 100)
    assert "gradebook.db: file is not a database" in autograde(course, ok=False)
