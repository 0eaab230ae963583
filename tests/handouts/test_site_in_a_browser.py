"""The site as a student meets it: from a bare host, under a sub-path, in a Chromium that can reach no other host."""

import json
import re
import shutil

import pytest
from authoring import rewrite
from browsing import (
    assert_accessible,
    assert_only_pictures_are_left,
    cells_in,
    go_to,
    play_to_the_end,
    run_all,
    run_in_a_new_cell,
    type_in,
)
from hosting import hosted, new_visitor
from lab import command
from playwright.sync_api import expect
from rubastaff.proof.samples import cell_named, header, model_answers, notebook_with
from support import FULL, as_bytes, exported, hand_in, run

TABLET = {"width": 820, "height": 1180, "has_touch": True, "is_mobile": True}
PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def course(course_with_site, tmp_path_factory):
    return shutil.copytree(course_with_site, tmp_path_factory.mktemp("site") / "my course")


@pytest.fixture(scope="module")
def web(browser_needed, course):
    with hosted(course / "site") as running:
        yield running


@pytest.fixture
def visit(web):
    visitors = []
    yield lambda **device: visitors.append(new_visitor(*web, **device)) or visitors[-1]
    for visitor in visitors:
        visitor.context.close()
        assert visitor.elsewhere == []


def do_the_homework(page, homework):
    for name, source in {"header": header("A. Student", "ada"), **model_answers(homework)}.items():
        type_in(page, name, source)
    run_all(page)
    cells = [cell for cell in cells_in(page) if cell["cell_type"] == "code"]
    checks = [cell["outputs"] for cell in cells if cell["source"].startswith("check(")]
    assert len(checks) > 10 and all(only["data"]["text/plain"].endswith(": passed") for [only] in checks)
    failed = [cell for cell in cells if any(output["output_type"] == "error" for output in cell["outputs"])]
    assert all("provoked-error" in cell["metadata"]["tags"] for cell in failed)
    whole, *_ = cells[-1]["outputs"]
    assert re.match(rf"{homework}.ipynb, as saved at .*: (\d+) of \1 points", whole["data"]["text/plain"])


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


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save and download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def reload_and_hand_in(page, course, homework, widgets):
    """Nothing is saved by hand."""
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    page.reload()
    page.get_by_role("button", name="Save and download").wait_for()
    assert set(model_answers(homework).values()) <= {cell["source"] for cell in cells_in(page)}
    assert_only_pictures_are_left(page, widgets)
    name, content = download(page)
    page.close()
    assert name == f"{homework}.ipynb"
    hand_in(course, "ada", homework, content)
    run("nbgrader", "autograde", homework, cwd=course)
    row = exported(course, homework)["ada"]
    assert (float(row["score"]), row["flags"]) == (FULL[homework], "")


def escape_endless_loops(page):
    endless = "def entropy(D):\n while True:\n  try:\n   print(D)\n  except:\n   pass"
    type_in(page, "entropy", endless)
    run_all(page)
    shown = {cell["id"]: json.dumps(cell.get("outputs")) for cell in cells_in(page)}
    assert "never ends" in shown["entropy_count"] and "not started" in shown["hw3-59"]
    assert any("■ can stop a cell only by restarting Python" in cell["source"] for cell in cells_in(page))

    expect(run_in_a_new_cell(page, "entropy('outside a check ' * 9)")).to_contain_text("If it never ends, press ■.")
    page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click()
    page.get_by_role("button", name="Restart Python").click()
    assert endless in [cell["source"] for cell in cells_in(page)]
    command(page, "notebook:delete-cell")
    command(page, "notebook:clear-all-cell-outputs")


def test_hw3_with_endless_loops_its_riffles_and_its_plot(visit, course):
    page = visit().open("HW3")
    escape_endless_loops(page)
    do_the_homework(page, "hw3")
    go_to(page, "hw3-33")
    riffle = page.locator(".rm-riffle").last
    riffle.get_by_role("button", name="Last").click()
    expect(riffle.get_by_role("status")).to_contain_text("Riffle 5")
    go_to(page, "hw3-slow-deck")
    motion = page.locator(".rm-motion")
    motion.get_by_role("button", name="Last").click()
    expect(motion.locator("[data-name=returned] .rm-card")).to_have_count(4)
    go_to(page, "hw3-53")
    assert page.get_by_alt_text("A plot of mean entropy").evaluate("picture => picture.naturalWidth") == 600
    assert_accessible(page, "#ruba-bar")
    reload_and_hand_in(page, course, "hw3", widgets=3)


def test_hw4_on_a_tablet_with_input(visit, course):
    page = visit(**TABLET).open("HW4")
    do_the_homework(page, "hw4")
    go_to(page, "hw4-65")
    play_by_touch(page.locator(".rm-table").last)
    output = run_in_a_new_cell(page, "print('You chose', pickCard('Which? ', [7, 8]))")
    for reply, answer in (("x", "Type a number from 0 to 1."), ("1", "You chose 1")):
        output.locator("input").last.fill(reply)
        page.keyboard.press("Enter")
        expect(output).to_contain_text(answer)
    reload_and_hand_in(page, course, "hw4", widgets=3)


def test_hw5_on_a_phone_with_its_tree_and_a_tournament(visit, course):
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
    reload_and_hand_in(page, course, "hw5", widgets=5)


def upload(page, name, content):
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Open a downloaded file").click()
    asked.value.set_files({"name": name, "mimeType": "", "buffer": as_bytes(content)})


def source_of(page, name):
    return cell_named({"cells": cells_in(page)}, name)["source"]


def test_work_outlives_uploads_fresh_copies_and_a_new_build(visit, web, course):
    (host, _), visitor = web, visit(service_workers="block")
    page, note = visitor.page, visitor.page.locator("#ruba-bar").get_by_role("alert")
    host.withheld = {"python.js"}  # none of this needs Python
    page.goto(host.url)
    page.get_by_role("link", name="HW4").click()
    expect(note).to_contain_text("Python could not start")
    type_in(page, "deal", "# typed here")

    elsewhere = as_bytes(notebook_with("hw4", deal="# typed elsewhere ♠"))
    refused = {
        "<b>hw4.pdf": (b"%PDF-1.4", "<b>hw4.pdf is not a notebook"),
        "half.ipynb": (elsewhere[:5000], "half.ipynb is not a notebook, or is cut off"),
        "none.ipynb": (b"", "none.ipynb is empty"),
        "list.ipynb": (b'{"cells": [null]}', "list.ipynb has no cells"),
        "hw9.ipynb": (elsewhere.replace(b"rubacheck.hw4", b"rubacheck.hw9"), "not one of this site's homeworks"),
    }
    for name, (content, message) in refused.items():
        upload(page, name, content)
        expect(note).to_contain_text(message)
    with page.expect_navigation():
        upload(page, "hw4 (1).ipynb.txt", elsewhere.decode().encode("utf-16"))
    copies = page.get_by_label("Your copies")
    expect(copies.locator("option")).to_have_text([re.compile("^hw4.ipynb"), re.compile("^hw4-earlier.ipynb")])
    assert source_of(page, "deal") == "# typed elsewhere ♠"
    with page.expect_navigation():
        copies.select_option("hw4/hw4-earlier.ipynb")
    expect(copies).to_have_value("hw4/hw4-earlier.ipynb")
    assert source_of(page, "deal") == "# typed here"

    rewrite(course, "hw4", "hw4-04", "A corrected lesson.")
    run("ruba", "new", "hw6", "total", cwd=course)
    assert "hw3 is no longer on the site" in run("ruba", "site", "hw4", "hw5", "hw6", cwd=course).stdout
    page.reload()
    expect(page.locator("#ruba-bar")).to_contain_text("Your instructor has changed this notebook")
    assert source_of(page, "deal") == "# typed here"
    with page.expect_navigation():
        page.get_by_role("button", name="Fresh copy").click()
    expect(copies.locator("option")).to_have_count(3)
    assert source_of(page, "hw4-04") == "A corrected lesson." and "YOUR CODE HERE" in source_of(page, "deal")
    host.withheld = set()
