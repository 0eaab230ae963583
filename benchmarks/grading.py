"""Whole commands, timed on generated HW5 classes: `make benchmark-grading [ONLY=versus|week|loops|commands]`."""

import ast
import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from nbgrader.api import Gradebook
from rubastaff.course.files import csv_text, zipped
from rubastaff.course.source import nbgrader_of
from samples import CHECKOUT, edited, header, notebook_with, samples

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
CLASS, SECTION, FORMAT_2 = 600, 50, "a2d4e41"
STOCKS_SHARES = range(25), range(25, 50)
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
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))) / 1e6)
            process.wait(0.5)  # looking takes CPU time of its own
    assert not process.wait(), command
    return time.perf_counter() - start, peak


def course_with(root: Path, notebooks: Mapping[int, str], share: Iterable[int]) -> Path:
    course = Path(tempfile.mkdtemp(dir=root))
    timed(course, "ruba init .")
    (course / "ruba.toml").write_text('seed = "benchmark"')
    for n in share:
        (folder := course / "submitted" / f"s{n}" / "hw5").mkdir(parents=True)
        (folder / "hw5.ipynb").write_text(notebooks[n], encoding="utf-8")
    return course


def scores(course: Path, homework: str = "hw5") -> dict[str, float]:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {submission.student_id: submission.score for submission in gradebook.assignment_submissions(homework)}


def marks_for(packet: Path) -> str:
    """The file of a marker who gives everyone 2 for clarity."""
    usual = {"time": 1, "sample": False, "scores": {"clarity": 2}, "comments": {}, "lines": [], "question": ""}
    text = packet.read_text(encoding="utf-8")
    marks = [usual | {"item": item} for item in re.findall(r'data-item="(\w+)"', text)]
    return json.dumps({"ruba_marks": 1, "homework": "hw5", "marker": packet.stem, "marks": marks})


def downloads_for(course: Path, size: int) -> Path:
    """A folder beside the course, with Canvas's zip and its grade file."""
    (downloads := course.with_name(f"{course.name}-downloads")).mkdir()
    files = {f"sample_{1000 + n}_{n + 1}_hw5.ipynb": hand_in(n) for n in range(size)}
    (downloads / "in.zip").write_bytes(zipped(files))
    rows = [(f"Sample, {n}", 1000 + n, f"s{n}", f"Section {n % (size // SECTION)}", "") for n in range(size)]
    top = [("Student", "ID", "SIS Login ID", "Section", "HW5 (1)"), ("Points Possible", "", "", "", "10.00")]
    (downloads / "roster.csv").write_text(csv_text([*top, *rows]), newline="")
    return downloads


def week(root: Path) -> None:
    downloads = downloads_for(course := course_with(root, {}, ()), CLASS)
    command = f"ruba week hw5 {downloads}"
    first, again, status = (timed(course, each)[0] for each in (command, command, "ruba status"))
    for packet in (course / "packets" / "hw5").iterdir():
        (downloads / f"{packet.stem}.json").write_text(marks_for(packet))
    second, after = (timed(course, command)[0] for _ in range(2))
    assert (course / "upload-hw5.csv").is_file()
    print(f"ruba week on {CLASS} hand-ins: {first:.1f} s before marking, and {second:.1f} s after it")
    for what, seconds in {"nothing new": again, "nothing new, once marked": after, "ruba status": status}.items():
        print(f"  {what}: {seconds:.1f} s, or {seconds / first:.3f} of the first run")


def versus(root: Path) -> None:
    """The machine's speed drifts, so stock nbgrader does half of its share before the kit's run, and half after."""
    notebooks = [hand_in(n) for n in range(CLASS)]
    kit, *stocks = (course_with(root, dict(enumerate(notebooks)), share) for share in (range(CLASS), *STOCKS_SHARES))
    for config in (stock / "nbgrader_config.py" for stock in stocks):
        config.write_text(config.read_text().replace("install(c)", "pass"))
    command = "nbgrader autograde hw5"
    before, (ours, peak), after = timed(stocks[0], command)[0], timed(kit, command, True), timed(stocks[1], command)[0]
    start = timed(stocks[1], command)[0]  # with nothing left to grade
    theirs = scores(stocks[0]) | scores(stocks[1])
    assert len(scores(kit)) == CLASS and len(theirs) == 50 and theirs.items() <= scores(kit).items()
    scaled = start + (before + after - 2 * start) * CLASS / len(theirs)
    print(f"{CLASS} hand-ins: the kit took {ours:.1f} s and {peak:.0f} MB")
    print(f"stock nbgrader, with equal scores: {before:.0f} s and {after:.0f} s for 25 each, {start:.1f} s to start")
    print(f"scaled to {CLASS}: {scaled:.0f} s, so the kit is {scaled / ours:.1f} times as fast")


def loops(root: Path) -> None:
    clean = [hand_in(n, wrong=False) for n in range(100)]
    looping = [hand_in(n, False, **ENDLESS) if n % 10 == 0 else text for n, text in enumerate(clean)]
    times = [
        timed(course_with(root, dict(enumerate(notebooks)), range(100)), "nbgrader autograde hw5")[0]
        for notebooks in (clean, looping)
    ]
    print(f"clean {times[0]:.1f} s; with 10 endless {times[1]:.1f} s; ratio {times[1] / times[0]:.2f}")


def format_2_in(folder: Path) -> Path:
    """It needs the checkout's git history."""
    archive = subprocess.run(["git", "archive", FORMAT_2], cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def path_to(kit: Path) -> str:
    return os.pathsep.join(str(kit / folder) for folder in ("autograder", "widgets"))


def commands(root: Path) -> None:
    """Against the release of format 2, turn and turn about."""
    old, size = format_2_in(root / "format 2"), CLASS // 3
    kits, notebooks = {FORMAT_2: old, "now": CHECKOUT}, {n: hand_in(n) for n in range(size)}
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    steps, marks = ("nbgrader autograde hw5", "ruba report hw5"), {}
    for name in [*kits] * 3:
        os.environ["PYTHONPATH"] = path_to(kits[name])
        timed(kits[name], "python -m compileall -q autograder widgets")
        course = course_with(root, notebooks, range(size))
        for command in steps:
            times[command, name].append(timed(course, command)[0])
        marks[name] = scores(course)
    del os.environ["PYTHONPATH"]
    assert marks["now"] == marks[FORMAT_2]
    for command in steps:
        then, now = (median(times[command, name]) for name in kits)
        print(f"{command}, on {size}: {now:.1f} s, and {then:.1f} s at {FORMAT_2}; ratio of medians {now / then:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (versus, week, loops, commands):
            if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
                benchmark(Path(scratch))
