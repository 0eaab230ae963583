"""What many tests share."""

import csv
import io
import json
import logging
import os
import shutil
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
import warm_start
from nbgrader.api import Gradebook
from rubaengine.checking.grading import grade_hand_in
from rubaengine.core.refusal import Refusal
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubastaff.authoring.hidden import with_hidden_cases
from rubastaff.cli import main
from rubastaff.course.folder import course_at, unconfigured
from rubastaff.course.lock import only_writer
from rubastaff.course.privacy import making_private
from rubastaff.course.starter import starter
from rubastaff.workflows.autograde import Options, grade_class
from samples import public_plans

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
NO_COURSE = unconfigured(ROOT / "tests", starter().solutions)
PLANS = public_plans()
CHECKS = {name: with_hidden_cases(plan, "tests") for name, plan in PLANS.items()}
OUTLINES = {name: checks.outline for name, checks in CHECKS.items()}
HOMEWORKS = {name: checks.exercises for name, checks in CHECKS.items()}
EXERCISES = [(homework, name) for homework in HOMEWORKS for name in HOMEWORKS[homework]]
FULL = {"hw3": 20, "hw4": 22, "hw5": 22}


def environment(**more):
    return os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | more


def run(*command, cwd=None, ok=True, **env):
    program, *arguments = map(str, command)
    if program in ("ruba", "nbgrader") and warm_start.IS_AVAILABLE and not env:
        done = warm_start.run_warm([str(BIN / program), *arguments], cwd, environment())
    else:
        options = {"capture_output": True, "encoding": "utf-8", "errors": "replace"}
        done = subprocess.run([program, *arguments], cwd=cwd, env=environment(**env), **options)
    done.text = done.stdout + done.stderr
    assert "Traceback" not in done.text, done.text
    assert ok is None or (done.returncode == 0) == ok, done.text
    return done


def run_stock(*arguments, cwd):
    """A command of nbgrader's that starts kernels. On a busy machine, one may print a traceback as it is shut down."""
    done = subprocess.run(["nbgrader", *arguments], cwd=cwd, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ruba_ending(course, *arguments):
    """What the command prints, and what it exits with. In this process, to spare the seconds of starting one."""
    argv = patch.object(sys, "argv", ["ruba", *map(str, arguments)])
    with chdir(course), argv, redirect_stdout(io.StringIO()) as printed, pytest.raises(SystemExit) as ended:
        main()
    return printed.getvalue(), ended.value.code


def ruba(course, *arguments):
    """What the command prints, or its message as a Refusal."""
    printed, code = ruba_ending(course, *arguments)
    if code:
        raise Refusal(code if isinstance(code, str) else printed)
    return printed


def autograde(course, homework):
    """What `nbgrader autograde` does, without the seconds of starting nbgrader."""
    with only_writer(folder := course_at(course)), making_private(folder):
        grade_class(folder, homework, Options(), logging.Logger("tests"))


def stored_course(number, folder):
    """A generated class, as the release of that format collected, graded, marked and exported it."""
    shutil.unpack_archive(next((ROOT / "tests" / "data").glob(f"format{number}-course.*")), folder / "old")
    return folder / "old"


def hear_interrupts():
    """For a child process. A shell has those of a background job ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def as_bytes(content):
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    return content.encode() if isinstance(content, str) else content


def hand_in(course, student, homework, content, name=None):
    path = course / "submitted" / student / homework / (name or f"{homework}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def graded(content, homework=None, name="work.py"):
    """Public and hidden checks, in this process."""
    found = find_answers(parse_document(name, as_bytes(content)), OUTLINES, homework)
    return grade_hand_in(found, CHECKS[found.outline.name])


def points(homework, exercise):
    """By part."""
    return {part: cell.points for cell in OUTLINES[homework].tests for name, part in cell.parts if name == exercise}


def edit_source(course, homework, change):
    path = course / "solutions" / homework / f"{homework}.ipynb"
    notebook = json.loads(path.read_bytes())
    change(notebook)
    path.write_bytes(as_bytes(notebook))


def lost(report):
    return {result.exercise for result in report.results if result.failure}


def blank(homework):
    return json.loads((ROOT / "assignments" / homework / f"{homework}.ipynb").read_text(encoding="utf-8"))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def type_in(course, homework, student, cell, score=None, comment=None):
    """Saves as Formgrader does. Returns the score and the comment that its boxes then hold."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grade = book.find_grade(cell, homework, homework, student)
        remark = next((each for each in grade.notebook.comments if each.name == cell), None)
        if score is not None:
            grade.manual_score, grade.needs_manual_grade = score, False
        if comment is not None:
            remark.manual_comment = comment
        book.db.commit()
        return grade.manual_score, remark and remark.manual_comment


def exported(course, homework, **env):
    run("nbgrader", "export", cwd=course, **env)
    return {row["student_id"]: row for row in read_csv(course / "grades.csv") if row["assignment"] == homework}
