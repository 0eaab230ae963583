"""Takes the pictures in docs/images, in real JupyterLab: `python scripts/screenshots.py`."""

import sys
import tempfile
from pathlib import Path

import demo
from hosting import hosted, new_visitor
from lab import Lab, running_lab
from playwright.sync_api import Page
from rubamazzetto.cards import fresh_deck
from rubastaff.course.folder import course_at
from rubastaff.workflows.site.build import build_site
from samples import edited, model_answers

IMPORTS = "import random\nfrom rubamazzetto import *\nfrom rubacheck.hw5 import check"
DECK = list(fresh_deck(2))
SLIP = edited("hw5", "getMove", "L = helper(c, v - T", "return helper(c, v - T")


def last_output(page: Page, waiting_for: str, path: Path) -> None:
    page.wait_for_selector(waiting_for)
    page.wait_for_timeout(1000)
    page.locator(".jp-OutputArea-output:visible", has=page.locator(waiting_for)).first.screenshot(path=path)


def table(lab: Lab, folder: Path) -> None:
    page = lab.run(IMPORTS, "CardTable(players=3, seed=4, pace=0.4)", width=960)
    for turn in range(4):
        turns = page.wait_for_selector("[data-mode=human]").get_attribute("data-turns")  # type: ignore[union-attr]
        page.get_by_role("button", name="Hint").click()
        page.wait_for_selector(".rm-choice code")
        if turn < 3:
            page.locator(".rm-primary").click()
            page.wait_for_selector(f'.rm-table:not([data-turns="{turns}"])')
    last_output(page, ".rm-table", folder / "table.png")


def staff_pages(lab: Lab, course: Path, folder: Path) -> None:
    demo.run("ruba tournament hw5", course)
    pages = {
        "report": ("report-hw5.html", 960, 1500),
        "term": ("report-term.html", 1080, 900),
        "standings": ("tournament-hw5.html", 1040, 560),
        "packet": ("packets/Section_A.html", 1280, 800),
    }
    for name, (file, width, height) in pages.items():
        page = lab.browser.new_page(viewport={"width": width, "height": height})
        page.goto((course / file).as_uri())
        for key in ("Enter", "Enter", "Enter", "2", "s") if name == "packet" else ():
            page.keyboard.press(key)
        page.screenshot(path=folder / f"{name}.png")


def site(course: Path, folder: Path) -> None:
    build_site(course_at(course), ["hw3"], course / "site", print)
    with hosted(course / "site") as (host, browser):
        new_visitor(host, browser, width=900, height=330).open("HW3").screenshot(path=folder / "site.png")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch, "course")
        demo.main(course)
        with running_lab(course, Path(scratch)) as lab:
            table(lab, folder)
            cells = IMPORTS, SLIP, "RecursionTree(getMove)", "RiffleSteps(cards=16, rounds=5, seed=3)"
            page = lab.run(
                *cells, 'tournament(["greedy", "random"])', 'check("helper", "table")', width=960, height=2400
            )
            page.locator(".rm-riffle input").fill("60")
            last_output(page, "text=To repeat it", folder / "check.png")
            last_output(page, ".rm-riffle", folder / "riffle.png")
            last_output(page, "text=confidence interval", folder / "tournament.png")
            page = lab.run(IMPORTS, model_answers("hw5")["getMove"], "RecursionTree(getMove)", width=960)
            last_output(page, ".rm-recursion", folder / "recursion.png")
            page = lab.run(
                IMPORTS, model_answers("hw4")["deal"], f"StepThrough(deal, 2, {DECK}, [], [[], []])", width=960
            )
            page.locator(".rm-motion input[type=range]").fill("9")
            last_output(page, ".rm-motion", folder / "motion.png")
            broken = edited("hw5", "getMove", "    most = 0", "    print('L is', L)")
            page = lab.run(
                IMPORTS,
                broken,
                'CardTable(seats=["greedy", getMove], seed=3, pace=0)',
                width=620,
                height=2400,
                color_scheme="dark",
            )
            last_output(page, ".rm-trouble", folder / "debugger.png")
            staff_pages(lab, course, folder)
        site(course, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "docs" / "images")
