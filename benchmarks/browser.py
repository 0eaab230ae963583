"""The site's size, the way from its link to a first green check, and its checks: `make benchmark-browser`."""

import gzip
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from answers import answered
from hosting import Visitor, hosted, new_visitor
from playwright.sync_api import Page
from samples import public_plans, samples

SLOW = 3  # seconds
EXECUTE = """code => jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({code, stop_on_error: false}).done.then(reply => reply.content.status)"""


def passes(page: Page, code: str) -> bool:
    return bool(page.evaluate(EXECUTE, code) == "ok")


def to_a_green_check(visitor: Visitor, label: str) -> float:
    visitor.host.sent.clear()
    start = time.perf_counter()
    page = visitor.open("HW3")
    assert passes(page, answered("hw3")) and passes(page, 'check("createDeck", "cards")')
    seconds, files = time.perf_counter() - start, [path.read_bytes() for path in visitor.host.sent]
    plain, packed = (sum(map(len, each)) / 1e6 for each in (files, map(gzip.compress, files)))
    print(f"{label}: {seconds:.1f} s, {plain:.2f} MB in {len(files)} files ({packed:.2f} MB from a host that gzips)")
    return seconds


def checks(page: Page, homework: str) -> None:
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


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ruba, site = Path(sys.executable).with_name("ruba"), Path(scratch, "site")
        subprocess.run([ruba, "site", *public_plans()], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        print(f"the site: {sum(path.stat().st_size for path in site.rglob('*') if path.is_file()) / 1e6:.1f} MB")
        with hosted(site) as (host, browser):
            visitor = new_visitor(host, browser)
            cold, warm = to_a_green_check(visitor, "cold"), to_a_green_check(visitor, "warm")
            print(f"warm takes {warm / cold:.2f} of cold")
            for homework in public_plans():
                checks(visitor.open(homework.upper()), homework)


if __name__ == "__main__":
    main()
