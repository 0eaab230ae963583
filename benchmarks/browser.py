"""The site's start, hints and checks: `make benchmark-browser [ONLY=start|hints|checks]`."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from answers import FOLDER, answered
from drafts import drafts_in
from grading import FORMAT_2, format_2_in, path_to
from hosting import Visitor, hosted, new_visitor, serving
from lab import chromium_with_a_profile
from playwright.sync_api import Page
from samples import CHECKOUT, model_answers, public_plans, samples

VISITS = "first", "second"
SLOW = 3  # seconds
EXECUTE = """code => jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({code, stop_on_error: false}).done.then(reply => reply.content.status)"""


def passes(page: Page, code: str) -> bool:
    return bool(page.evaluate(EXECUTE, code) == "ok")


def to_a_green_check(visitor: Visitor, site: Path) -> tuple[float, float]:
    """Seconds, and the megabytes that a host that gzips would send, then and just after."""
    given = json.loads((site / "jupyter/files/hw3/hw3.ipynb").read_bytes())["cells"]
    setup = "".join(next(cell["source"] for cell in given if cell["id"] == "setup"))
    visitor.host.sent.clear()
    began = time.perf_counter()
    page = visitor.open("HW3")
    assert all(
        passes(page, code) for code in (setup, model_answers("hw3")["createDeck"], 'check("createDeck", "cards")')
    )
    seconds = time.perf_counter() - began
    page.wait_for_timeout(3000)
    page.goto("about:blank")
    return seconds, sum(len(gzip.compress(path.read_bytes(), 6)) for path in visitor.host.sent) / 1e6


def built(kit: Path, folder: Path) -> Path:
    folder.mkdir()
    environment = os.environ | {"PYTHONPATH": path_to(kit)}
    for command in (["ruba", "init", "."], ["ruba", "site", *public_plans()]):
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return folder / "site"


def start(site: Path) -> None:
    """Against the site of format 2, turn and turn about, each time in a new profile."""
    sites = {FORMAT_2: built(format_2_in(site.parent / "kit"), site.parent / "old"), "now": site}
    visits = defaultdict[tuple[str, str], list[tuple[float, float]]](list)
    for name in [*sites] * 3:
        with serving(sites[name]) as host, chromium_with_a_profile() as context:
            visitor = Visitor(host, context)
            for visit in VISITS:
                visits[visit, name].append(to_a_green_check(visitor, sites[name]))
    for visit in VISITS:
        (then, sent_then), (now, sent) = (map(median, zip(*visits[visit, name], strict=True)) for name in sites)
        print(f"{visit} visit: {now:.1f} s and {sent:.1f} MB; {FORMAT_2}: {then:.1f} s and {sent_then:.1f} MB")
        print(f"  {then / now:.2f} times as fast, by the medians")


def hints(site: Path) -> None:
    """The slowest rung, on every second draft of the homeworks in the last batch."""
    drafts, times = drafts_in(FOLDER / "drafts-5-homeworks.txt")[::2], list[float]()
    with hosted(site) as (host, browser):
        page = new_visitor(host, browser).open("HW3")
        for draft in drafts:
            assert passes(page, f"{answered(draft.homework)}\n{draft.source(())}")
            rungs = []
            for _ in range(2):
                began = time.perf_counter()
                assert passes(page, f"hint({draft.exercise!r})")
                rungs.append(time.perf_counter() - began)
            times.append(max(rungs))
    print(f"a hint, on {len(times)} drafts: {median(times):.1f} s, and at most {max(times):.1f} s")


def checks_of(page: Page, homework: str) -> None:
    """Of a whole exercise, which takes as long as its slowest cell."""
    print(homework)

    def seconds(name: str, source: str, right: bool) -> float:
        start = time.perf_counter()
        assert passes(page, f"check({name!r})") == right, source
        return time.perf_counter() - start

    for name in public_plans()[homework].outline.entries:
        passes(page, answered(homework))
        model, times = seconds(name, "", True), []
        for sample in (each for each in samples() if (each.homework, each.exercise) == (homework, name)):
            if passes(page, f"{answered(homework)}\n{sample.source}"):  # not one that needs numpy
                times.append(seconds(name, sample.source, sample.right))
        slow = sum(each >= SLOW for each in times)
        print(f"{name:12} model {model:.2f} s; {len(times)} samples, up to {max(times):.2f} s, {slow} slow")


def checks(site: Path) -> None:
    with hosted(site) as (host, browser):
        visitor = new_visitor(host, browser)
        for homework in public_plans():
            checks_of(visitor.open(homework.upper()), homework)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        site = built(CHECKOUT, Path(scratch, "now"))
        print(f"the site: {sum(path.stat().st_size for path in site.rglob('*') if path.is_file()) / 1e6:.1f} MB")
        for benchmark in (start, hints, checks):
            if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
                benchmark(site)
