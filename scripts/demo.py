"""`make demo`: a generated class goes from checkpoints to grades, packets and reports. No student is real."""

import json
import shutil
import subprocess
import sys
import webbrowser
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rubastaff.course.files import csv_text, zipped
from samples import header, notebook_with, samples, script_with

MARK = "made-by-demo.txt"
# Each generated student's wrong answers, by their names in the corpus.
SLIPS = [
    *[()] * 9,
    *[("end-tested-first",)] * 3,
    *[("appends-to-M", "allows-repeats")] * 2,
    *[("takes-own-stash",), ("negative-card",), ("allows-repeats",), ("most-never-updated",), ("same-j", "no-try")],
]


@cache
def sample_answers(right: bool, cell: str) -> dict[str, str]:
    own = (each for each in samples() if each.homework == "hw5" and each.right == right)
    return {each.name: each.source for each in own if each.exercise.replace("helper", "getMove") == cell}


def upload(n: int, slips: Sequence[str], **answers: str) -> tuple[str, str]:
    for cell in ("getMove", "pickMove"):
        right, wrong = list(sample_answers(True, cell).values()), sample_answers(False, cell)
        answers.setdefault(cell, next((wrong[slip] for slip in slips if slip in wrong), right[n % len(right)]))
    notebook = notebook_with("hw5", header=header(f"Sample {n:02}", f"sample{n:02}"), **answers)
    return f"{n:02}sample_{100 + n}_{9000 + n}_hw5.ipynb", json.dumps(notebook)


def checkpoint() -> dict[str, str]:
    """A week earlier: few have begun pickMove, and some have the mistake that they will hand in."""
    return dict(
        upload(n, SLIPS[(n + n % 3 * 6) % len(SLIPS) - 1] if n < 10 else slips, **{"pickMove": ""} if n % 4 else {})
        for n, slips in enumerate(SLIPS, 1)
    )


def download() -> dict[str, str]:
    files = dict(upload(n, slips) for n, slips in enumerate(SLIPS, 1))
    right = json.dumps(notebook_with("hw5"))
    return files | {
        "20sample_120_9020_hw5.py": script_with("hw5") + "\nplay()\n",
        "21sample_121_9021_Untitled (1).ipynb": right,
        "22sample_LATE_122_9022_hw5.ipynb": right,
        "23sample_123_9023_hw5.ipynb": right[:5000],
    }


def gradebook() -> str:
    students = [(f"{n:02}, Sample", 100 + n, f"sample{n:02}", f"Section {'ABC'[n % 3]}", "") for n in range(1, 25)]
    heading = ("Student", "ID", "SIS Login ID", "Section", "HW5 (500)")
    return csv_text([heading, ("    Points Possible", "", "", "", "10.00"), *students])


def run(command: str, folder: Path) -> None:
    print(f"\n$ {command}", flush=True)
    program, *arguments = command.split()
    subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=folder, check=True)


def main(folder: Path) -> None:
    if folder.exists() and not (folder / MARK).exists():
        sys.exit(f"{folder} exists, and the demo did not make it. Move it away first.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / MARK).write_text("Generated samples. The next demo replaces this folder.\n")
    (folder / "submissions.zip").write_bytes(zipped(download()))
    (folder / "week1.zip").write_bytes(zipped(checkpoint()))
    (folder / "gradebook.csv").write_text(gradebook(), encoding="utf-8", newline="")
    run("ruba init .", folder)
    run("ruba collect hw5 week1.zip --roster gradebook.csv --checkpoint week1", folder)
    run("ruba collect hw5 submissions.zip", folder)
    run("nbgrader autograde hw5", folder)
    run("ruba mark hw5 --by section --out packets", folder)
    run("ruba export hw5 --gradebook gradebook.csv --out upload.csv --automatic-only", folder)
    print((folder / "upload.csv").read_text(encoding="utf-8"))
    run("ruba report", folder)
    run("ruba report hw5", folder)
    for page in ("packets/Section_A.html", "report-term.html", "report-hw5.html") if sys.stdout.isatty() else ():
        webbrowser.open((folder / page).resolve().as_uri())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
