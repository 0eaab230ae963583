"""The staff's commands on a generated HW5 class of 600: `make benchmark-staff [ONLY=ratios|packet|seeds]`."""

import csv
import sys
import tempfile
import time
from pathlib import Path

from grading import CLASS, ENDLESS, course_with, hand_in, timed
from lab import running_chromium

YARDSTICKS = ["expert", "greedy", "random"]


def ratios(root: Path) -> None:
    """One in fifty loops for ever. The machine's speed drifts, so autograde runs before and after."""
    notebooks = {n: hand_in(n, **ENDLESS if n % 50 == 1 else {}) for n in range(CLASS)}  # type: ignore[arg-type]
    course = course_with(root, notebooks, range(CLASS))
    before = timed(course, "nbgrader autograde hw5")[0]
    commands = "tournament hw5", "quiz hw5"
    times = {command: timed(course, f"ruba {command}")[0] for command in commands}
    after = timed(course, "nbgrader autograde hw5 --force")[0]
    print(f"nbgrader autograde on {CLASS}: {before:.0f} s and {after:.0f} s")
    for command, seconds in times.items():
        print(f"ruba {command}: {seconds:.0f} s, or {seconds / min(before, after):.2f} times the quicker")


def packet(root: Path) -> None:
    course = course_with(root, {n: hand_in(n) for n in range(100)}, range(100))
    for command in ("nbgrader autograde hw5", "ruba mark hw5"):
        timed(course, command)
    path = course / "packets" / "staff.html"
    with running_chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(".work .line")
        opened, scrolling = time.perf_counter() - start, 0
        for _ in range(100):
            scrolling += page.evaluate("(box => box.scrollHeight > box.clientHeight)(document.querySelector('.work'))")
            page.keyboard.press("3")
            page.keyboard.press("Enter")
        each = (time.perf_counter() - start - opened) / 200
    print(f"a packet of 100 is {path.stat().st_size / 1e6:.1f} MB, and opens in {opened:.2f} s")
    print(f"a key takes {1000 * each:.0f} ms, and {scrolling} of its hand-ins scroll at 1280 by 800")


def seeds(root: Path) -> None:
    course, in_order = course_with(root, {n: hand_in(n) for n in range(20)}, range(20)), 0
    for seed in range(1, 11):
        timed(course, f"ruba tournament hw5 --seed {seed}")
        with (course / "tournament-hw5.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["player"] in YARDSTICKS]
        in_order += [row["player"] for row in rows] == YARDSTICKS
        print(f"seed {seed}:", ", ".join(f"{row['player']} {row['rating']}" for row in rows))
    print(f"in a class of 20, the yardsticks finish in order on {in_order} of 10 seeds")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (ratios, packet, seeds):
            if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
                benchmark(Path(scratch))
