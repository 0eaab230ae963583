"""The whole commands, by wall clock, on generated HW5 classes: `python benchmarks/grading.py [versus|loops|scale]`."""

import ast
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from nbgrader.api import Gradebook
from rubastaff.course.source import nbgrader_of
from rubastaff.files import zipped
from rubastaff.lms.sheet import csv_text
from rubastaff.proof.corpus import samples
from rubastaff.proof.samples import edited, header, notebook_with

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
CORPUS = [sample for sample in samples() if sample.homework == "hw5" and sample.blind]
ENDLESS = {
    "getMove": edited("hw5", "getMove", "if v == 0:", "while True:\n            v = v + 0\n        if v == 0:"),
    "pickMove": edited("hw5", "pickMove", "showHand(H[i])", "while True:\n        c = 0"),
}


def made_distinct(source: str, n: int) -> str:
    """Every function gets a line of its own, so that no two hand-ins share a syntax tree."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body.append(ast.parse(f"hand_in_{n} = {n}").body[0])
    return ast.unparse(tree)


def hand_in(n: int, wrong: bool = True, **answers: str) -> str:
    """Notebooks in many styles. Every fifth has a wrong answer."""
    for entry, step in (("getMove", 1), ("pickMove", 3)):
        right = not (wrong and n % 10 == (0 if entry == "getMove" else 5))
        pool = [s for s in CORPUS if s.right == right and (s.exercise == "pickMove") == (entry == "pickMove")]
        answers.setdefault(entry, made_distinct(pool[n * step // (1 if right else 10) % len(pool)].source, n))
    notebook = notebook_with("hw5", header=header(f"Sample {n}", f"s{n}"), **answers)
    # Without the examples and widgets, which only stock nbgrader would have to run.
    notebook["cells"] = [
        c for c in notebook["cells"] if c["cell_type"] != "code" or nbgrader_of(c) or c["id"] == "header"
    ]
    return json.dumps(notebook).replace("CardTable, RecursionTree, ", "")


def timed(folder: Path, command: str, watch_memory: bool = False) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together."""
    start, peak = time.perf_counter(), 0.0
    process = psutil.Popen(command.split(), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))) / 1e6)
        except psutil.Error:
            continue
        time.sleep(0.25)
    assert not process.wait(), command
    return time.perf_counter() - start, peak


def course_with(root: Path, notebooks: list[str]) -> Path:
    course = Path(tempfile.mkdtemp(dir=root))
    timed(course, "ruba init .")
    (course / "ruba.toml").write_text('seed = "benchmark"')
    for n, text in enumerate(notebooks):
        (folder := course / "submitted" / f"s{n}" / "hw5").mkdir(parents=True)
        (folder / "hw5.ipynb").write_text(text, encoding="utf-8")
    return course


def scores(course: Path) -> dict[str, float]:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {submission.student_id: submission.score for submission in gradebook.assignment_submissions("hw5")}


def whole_week(root: Path, size: int) -> float:
    course = course_with(root, [])
    (course / "in.zip").write_bytes(zipped({f"sample_{1000 + n}_{n + 1}_hw5.ipynb": hand_in(n) for n in range(size)}))
    rows = [(f"Sample, {n}", 1000 + n, f"s{n}", "1", "") for n in range(size)]
    top = [("Student", "ID", "SIS Login ID", "Section", "HW5 (1)"), ("Points Possible", "", "", "", "10.00")]
    (course / "roster.csv").write_text(csv_text([*top, *rows]), newline="")
    commands = ["ruba collect hw5 in.zip --roster roster.csv", "nbgrader autograde hw5"]
    commands += ["ruba export hw5 --canvas roster.csv --feedback out.zip", "ruba report hw5"]
    times = [timed(course, command)[0] for command in commands]
    print(f"{size} hand-ins: collect, autograde, export and report took", ", ".join(f"{t:.1f} s" for t in times))
    return sum(times)


def versus(root: Path) -> None:
    notebooks = [hand_in(n) for n in range(100)]
    *kits, stock = (course_with(root, notebooks) for _ in range(4))
    config = stock / "nbgrader_config.py"
    config.write_text(config.read_text().replace("install(c)", "pass"))
    # A short run feels a noisy machine far more than a long one, so the kit's is the median of three.
    first, theirs, *rest = (timed(course, "nbgrader autograde hw5")[0] for course in (kits[0], stock, *kits[1:]))
    times = sorted([first, *rest])
    assert all(scores(kit) == scores(stock) for kit in kits) and len(scores(stock)) == 100
    print("100 hand-ins, equal scores: kit", ", ".join(f"{t:.1f} s" for t in times), f"and stock {theirs:.1f} s")
    print(f"{theirs / times[1]:.1f} times faster")
    scaled = 6 * (theirs + timed(stock, "nbgrader generate_feedback hw5")[0])
    week = whole_week(root, 600)
    print(f"600 from zip to report: {week:.1f} s; stock autograde and feedback, scaled from 100: {scaled:.0f} s")
    print(f"ratio {week / scaled:.3f}")


def loops(root: Path) -> None:
    clean = [hand_in(n, wrong=False) for n in range(100)]
    looping = [hand_in(n, False, **ENDLESS) if n % 10 == 0 else text for n, text in enumerate(clean)]
    times = [timed(course_with(root, notebooks), "nbgrader autograde hw5")[0] for notebooks in (clean, looping)]
    print(f"clean {times[0]:.1f} s; with 10 endless {times[1]:.1f} s; ratio {times[1] / times[0]:.2f}")


def scale(root: Path) -> None:
    runs = [
        timed(course_with(root, [hand_in(n) for n in range(size)]), "nbgrader autograde hw5", True)
        for size in (100, 1000)
    ]
    print(
        *(f"{size}: {seconds:.1f} s, {peak:.0f} MB;" for size, (seconds, peak) in zip((100, 1000), runs, strict=True))
    )
    print(f"ratio {runs[1][0] / runs[0][0]:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (versus, loops, scale):
            if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
                benchmark(Path(scratch))
