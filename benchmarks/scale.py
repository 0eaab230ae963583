"""The week's commands on a generated class, and on ten times as many: `make benchmark-scale`."""

import tempfile
import time
from pathlib import Path

from grading import CLASS, course_with, downloads_for, marks_for, timed
from lab import running_chromium


def commands_on(root: Path, size: int) -> dict[str, tuple[float, float]]:
    """Seconds and megabytes."""
    downloads = downloads_for(course := course_with(root, {}, ()), size)
    roster, took = downloads / "roster.csv", {}

    def run(name: str, command: str) -> None:
        took[name] = timed(course, command, watch_memory=True)

    run("collect", f"ruba collect hw5 {downloads / 'in.zip'} --roster {roster}")
    run("grade", "nbgrader autograde hw5")
    run("mark", "ruba mark hw5 --by section")
    for packet in (course / "packets").iterdir():
        (downloads / f"{packet.stem}.json").write_text(marks_for(packet))
    run("mark --import", f"ruba mark hw5 --import {' '.join(map(str, downloads.glob('*.json')))}")
    run("export", f"ruba export hw5 --gradebook {roster} --feedback feedback.zip")
    for name in ("report", "similar"):
        run(name, f"ruba {name} hw5")
    run("status", "ruba status")
    report = course / "report-hw5.html"
    with running_chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        page.goto(report.as_uri())
        print(f"{size}: the report is {report.stat().st_size / 1e6:.0f} MB, and opens in", end=" ")
        print(f"{time.perf_counter() - start:.1f} s")
    return took


def scale(root: Path) -> None:
    small, large = (commands_on(root, size) for size in (CLASS, 10 * CLASS))
    for name, (seconds, megabytes) in large.items():
        print(f"{name:14} {small[name][0]:5.1f} s, and {seconds:5.1f} s: {seconds / small[name][0]:4.1f} times", end="")
        print(f"; {small[name][1]:.0f} MB, and {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scale(Path(scratch))
