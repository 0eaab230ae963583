"""What many tests share."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from rubacheck.grading import grade_hand_in
from rubacheck.reader.answers import find_answers
from rubacheck.reader.document import parse_document
from rubastaff.hidden import all_parts

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
FULL = {"hw3": 20, "hw4": 22, "hw5": 22}


def environment(**more):
    paths = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT / "tests" / "unneeded")}
    return os.environ | paths | more


def run(*command, cwd=None, ok=True, **env):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(**env),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    done.text = done.stdout + done.stderr
    assert "Traceback" not in done.text, done.text
    assert ok is None or (done.returncode == 0) == ok, done.text
    return done


def as_bytes(content):
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    return content.encode() if isinstance(content, str) else content


def hand_in(course, student, stage, content, name=None):
    path = course / "submitted" / student / stage / (name or f"{stage}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def graded(content, stage=None, name="work.py"):
    """Public and hidden checks, in this process."""
    return grade_hand_in(find_answers(parse_document(name, as_bytes(content)), stage), parts_of=all_parts("tests"))


def lost(report):
    return {result.exercise for result in report.results if result.failure}


def blank(stage):
    return json.loads((ROOT / "assignments" / stage / f"{stage}.ipynb").read_text(encoding="utf-8"))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(course, stage, **env):
    run("nbgrader", "export", cwd=course, **env)
    return {row["student_id"]: row for row in read_csv(course / "grades.csv") if row["assignment"] == stage}
