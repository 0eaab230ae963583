"""The site as a student meets it: from a bare host, under a sub-path, in a Chromium that can reach no other host."""

import json
import re

from browsing import (
    assert_accessible,
    assert_only_pictures_are_left,
    cells_in,
    download,
    go_to,
    play_to_the_end,
    run_all,
    run_in_a_new_cell,
    stored,
    type_in,
    until_saved,
)
from lab import command
from playwright.sync_api import expect
from samples import cell_named, header, model_answers
from support import FULL, exported, hand_in, run
from sweeps import slow

TABLET = {"width": 820, "height": 1180, "has_touch": True, "is_mobile": True}
PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}
COMPLETE = """code => jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestComplete({code, cursor_pos: code.length}).then(reply => reply.content.matches)"""
DELETE_CELL = """source => {
    const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
    notebook.deleteCell(notebook.cells.findIndex(cell => cell.getSource() === source));
}"""


def do_the_homework(page, homework, file=None):
    for name, source in {"header": header("A. Student", "ada"), **model_answers(homework)}.items():
        type_in(page, name, source)
    run_all(page)
    cells = [cell for cell in cells_in(page) if cell["cell_type"] == "code"]
    checks = [cell["outputs"] for cell in cells if cell["source"].startswith("check(")]
    assert len(checks) > 10 and all(only["data"]["text/plain"].endswith(": passed") for [only] in checks)
    failed = [cell for cell in cells if any(output["output_type"] == "error" for output in cell["outputs"])]
    assert failed == [cell for cell in cells if "provoked-error" in cell["metadata"].get("tags", ())]  # Run All went on
    whole, *_ = cells[-1]["outputs"]
    assert re.match(rf"{file or homework}.ipynb, as saved at .*: (\d+) of \1 points", whole["data"]["text/plain"])


def play_by_touch(table):
    table.get_by_text("Set up the next game").tap()
    table.get_by_label("K", exact=True).fill("4")
    table.get_by_label("Pace").select_option("Instant")
    table.get_by_role("button", name="New game").tap()
    expect(table).to_contain_text("pile: 6")
    for target in table.locator("button, summary, select").filter(visible=True).all():
        assert min(target.bounding_box()[side] for side in ("width", "height")) >= 44
    assert table.evaluate("node => node.scrollWidth <= node.clientWidth && node.offsetWidth <= innerWidth")

    def value(card):
        return re.search(r"(\d+) of (spades|hearts|clubs|diamonds)", card.get_attribute("aria-label"))[1]

    def move(table):
        (hand := table.locator('[data-key="hand 0"]')).tap()
        others = table.locator('[data-key^="index"]:not([data-key="index 0"])').all()
        if match := next((card for card in others if value(card) == value(hand)), None):
            match.tap()
        table.locator(".rm-primary").first.tap()

    play_to_the_end(table, move)


def download_and_hand_in(page, course, homework, file=None):
    """Nothing has been saved by hand."""
    until_saved(page)
    for name, source in model_answers(homework).items():
        assert stored(page, name)[f"{file or homework}.ipynb"] == source
    name, content = download(page)
    page.close()
    assert name == f"{file or homework}.ipynb"
    hand_in(course, "ada", homework, content, name)
    run("nbgrader", "autograde", homework, cwd=course)
    row = exported(course, homework)["ada"]
    assert (float(row["automatic_score"]), row["flags"]) == (FULL[homework], "")


def escape_endless_loops(page):
    endless = "def entropy(D):\n while True:\n  try:\n   print(D)\n  except:\n   pass"
    type_in(page, "entropy", endless)
    type_in(page, "createDeck", model_answers("hw3")["createDeck"])
    for cell_id in ("setup", "createDeck", "entropy", "entropy_count"):
        go_to(page, cell_id)
        command(page, "notebook:run-cell")
    assert "never ends" in json.dumps(cell_named({"cells": cells_in(page)}, "entropy_count")["outputs"])
    assert any("■ can stop a cell only by restarting Python" in cell["source"] for cell in cells_in(page))

    printing = "for n in range(1000): print('outside a check ' * 9)"
    expect(printed := run_in_a_new_cell(page, printing)).to_contain_text("the rest is left out")
    assert len(printed.text_content()) < 101_000
    drawing = "while True: drawCards(createDeck())"
    expect(run_in_a_new_cell(page, drawing)).to_contain_text("♠")
    expect(page.locator("#ruba-bar")).to_contain_text("If it never ends, press ■.")
    assert max(len(cell.get("outputs", ())) for cell in cells_in(page)) <= 201
    page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click()
    page.get_by_role("button", name="Restart Python").click()
    assert endless in [cell["source"] for cell in cells_in(page)]
    for source in (printing, drawing):
        page.evaluate(DELETE_CELL, source)
    command(page, "notebook:clear-all-cell-outputs")


def test_hw3_with_endless_loops_its_riffles_and_its_plot(visit, site_course, monkeypatch):
    """After a first look at another homework, with no network."""
    visitor = visit()
    visitor.open("HW4")
    visitor.until_kept()
    visitor.context.new_cdp_session(visitor.page).send("Network.clearBrowserCache")
    monkeypatch.setattr(visitor.host, "is_reachable", False)
    page = visitor.open("HW3")
    escape_endless_loops(page)
    do_the_homework(page, "hw3")
    expect(page.locator(".ruba-note")).to_have_count(0)
    go_to(page, "hw3-33")
    riffle = page.locator(".rm-riffle").last
    riffle.get_by_role("button", name="Last").click()
    expect(riffle.get_by_role("status")).to_contain_text("Riffle 5")
    go_to(page, "hw3-slow-deck")
    motion = page.locator(".rm-motion")
    motion.get_by_role("button", name="Last").click()
    expect(motion.locator("[data-name=returned] .rm-tile")).to_have_count(4)
    go_to(page, "hw3-53")
    assert page.get_by_alt_text("A plot of mean entropy").evaluate("picture => picture.naturalWidth") == 600
    assert_accessible(page, "#ruba-bar")
    download_and_hand_in(page, site_course, "hw3")


@slow
def test_hw4_on_a_tablet_with_input_under_another_name(visit, site_course):
    page = visit(**TABLET).open("HW4")
    page.evaluate("jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")  # while Python runs
    do_the_homework(page, "hw4", file="mine")
    go_to(page, "hw4-65")
    play_by_touch(page.locator(".rm-table").last)
    output = run_in_a_new_cell(page, "print('You chose', pickCard('Which? ', [7, 8]))")
    for reply, answer in (("x", "Type a number from 0 to 1."), ("1", "You chose 1")):
        output.locator("input").last.fill(reply)
        page.keyboard.press("Enter")
        expect(output).to_contain_text(answer)
    download_and_hand_in(page, site_course, "hw4", file="mine")


@slow
def test_hw5_on_a_phone_with_its_tree_and_a_tournament(visit, site_course):
    page = visit(**PHONE).open("HW5")
    do_the_homework(page, "hw5")
    go_to(page, "hw5-15")
    tree = page.locator(".rm-recursion")
    expect(tree.locator(".rm-found")).to_have_count(2)
    tree.get_by_role("button", name="First").tap()
    expect(tree.get_by_role("treeitem")).to_have_count(1)
    go_to(page, "hw5-40")
    play_by_touch(page.locator(".rm-table"))
    slip = "def sumFrom(values, j):\n    return values[j] + sumFrom(values, j + 1) if j < len(values) else 1\n"
    hints = run_in_a_new_cell(page, slip + "for rung in range(3): hint('sumFrom')")
    expect(hints).to_contain_text("Look at line 2")
    hints.get_by_role("button", name="Next").tap()
    expect(hints.get_by_role("status")).to_contain_text("Step 2 of")
    stored = model_answers("hw5")["pickMove"].replace("input(", "ask(")
    expect(run_in_a_new_cell(page, f"ask = input\n{stored}\nprint('ready')")).to_contain_text("ready")
    expect(run_in_a_new_cell(page, "check('pickMove', 'legal')")).to_contain_text("passed")
    expect(run_in_a_new_cell(page, "demoResult.plot()")).to_contain_text("Share of 20 games won")
    expect(run_in_a_new_cell(page, "demoResult.replay(3)").locator(".rm-table")).to_contain_text("myMove")
    until_saved(page)
    page.reload()
    assert_only_pictures_are_left(page, 5)
    download_and_hand_in(page, site_course, "hw5")


def test_a_new_build_reaches_a_browser_that_has_kept_the_old_one(visit, site_course):
    """This is the last test here, since it changes the site."""
    visitor = visit()
    visitor.open("HW3")
    visitor.until_kept()
    run("ruba", "new", "hw6", "total", cwd=site_course)
    run("ruba", "site", "hw3", "hw4", "hw5", "hw6", cwd=site_course)
    visitor.host.sent.clear()
    page = visitor.open("HW6")
    shown = run_in_a_new_cell(page, "from rubacheck.hw6 import check\ncheck('total')")
    expect(shown).to_contain_text("total")
    expect(shown).not_to_contain_text("ImportError")
    assert {"checks.bundle", "library.bundle"} & {path.name for path in visitor.host.sent} == {"checks.bundle"}
    assert page.evaluate(COMPLETE, "from random import shu") == ["shuffle"]
    expect(run_in_a_new_cell(page, "%pip install numpy")).to_contain_text("Nothing can be installed")
