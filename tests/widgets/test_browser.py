"""The widgets and Formgrader, in real JupyterLab in Chromium."""

import re

import pytest
from browsing import assert_accessible, assert_only_pictures_are_left, play_to_the_end
from lab import command, rewrite_cell
from playwright.sync_api import expect
from rubastaff.proof.samples import cell_named, edited, model_answers, model_notebook
from support import exported, hand_in, run

IMPORTS = "import random\nfrom rubamazzetto import *"
GET_MOVE = model_answers("hw5")["getMove"]
MARKUP = "<img src=x onerror=alert(1)><b>$x$</b>"


def test_a_full_game_by_mouse_against_the_students_code(lab):
    page = lab.run(IMPORTS, model_answers("hw4")["getMove"], "CardTable(getMove, players=3, seed=1, pace=0.05)")
    hand = page.locator('[data-key="hand 0"]')

    def value(card):
        return re.search(r"(\d+) of (spades|hearts|clubs|diamonds)", card.get_attribute("aria-label"))[1]

    def targets():
        return page.locator('[data-key^="index"]:not([data-key="index 0"])').all()

    hand.click()
    next(card for card in targets() if value(card) != value(hand)).click()
    expect(page.locator(".rm-choice")).to_contain_text("c = 0, m = ")
    page.get_by_role("button", name="Capture").click()
    expect(page.locator(".rm-notice")).to_contain_text("their values differ")
    assert_accessible(page, ".rm-table")
    page.locator('[data-key][aria-pressed="true"]').first.click()
    hand.click()

    def move(table):
        hand.click()
        if match := next((card for card in targets() if value(card) == value(hand)), None):
            match.click()
        table.locator(".rm-primary").click()

    assert min(play_to_the_end(page.locator(".rm-table"), move)) >= 0
    log = page.locator(".rm-log").inner_text()
    assert "Player 0 plays" in log and "steals" in log


def test_a_full_game_by_keyboard_fires_no_notebook_shortcut(lab):
    page = lab.run(IMPORTS, "CardTable(seed=2, pace=0)", reduced_motion="reduce", width=520)
    page.locator('[data-key="hand 0"]').focus()
    for key in ("ArrowRight", "Space", *"xddabm"):
        page.keyboard.press(key)
    expect(page.locator('[data-key="hand 1"]')).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".rm-choice code")).to_have_text("(1, [])")
    page.keyboard.press("Escape")

    def move(table):
        if int(table.get_attribute("data-turns")) % 3:
            page.keyboard.press("Enter")
        else:
            page.keyboard.press("h")
        expect(table.locator(".rm-choice code")).to_be_visible()
        page.keyboard.press("p")

    assert sum(play_to_the_end(page.locator(".rm-table"), move)) == 220
    page.keyboard.press("x")
    assert page.locator(".jp-Notebook .jp-CodeCell").count() == 2
    assert page.evaluate("document.querySelector('.rm-table').getAnimations({subtree: true}).length") == 0
    assert page.locator(".rm-table").evaluate("node => node.scrollWidth <= node.clientWidth")


def test_a_broken_get_move_is_mended_and_retried_until_the_kernel_restarts(lab):
    broken = f"def getMove(i, N, H, T, P):\n    print({MARKUP!r})\n    return T[9]"
    position = "(1, 2, [[(1, 'clubs')], [(5, 'hearts')]], [(2, 'clubs'), (3, 'spades')], {})"
    page = lab.run(IMPORTS, broken, f"CardTable(getMove, position={position}, pace=0)")
    table = page.locator(".rm-table")
    expect(table.locator(".rm-trouble")).to_contain_text("line 3 of its cell, in getMove")
    expect(table).to_contain_text(MARKUP)
    assert table.locator("img, b, mjx-container").count() == 0
    assert_accessible(page, ".rm-table")
    rewrite_cell(page, 1, GET_MOVE)
    table.get_by_role("button", name="Retry").click()
    expect(table.get_by_role("status")).to_contain_text(
        "Player 1 plays 5♥ and takes 2♣ from table, takes 3♠ from table"
    )

    table.get_by_text("Set up the next game").click()
    table.get_by_label("Players").select_option("6")
    table.get_by_label("Seed").fill("7")
    table.get_by_role("button", name="New game").click()
    expect(table.locator(".rm-seat")).to_have_count(6)
    expect(table).to_contain_text("seed 7.")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(table.locator(".rm-notice")).to_contain_text("Run this cell again")


def test_the_students_pick_move_asks_at_the_table(lab):
    given = cell_named(model_notebook("hw5"), "earlier")["source"]
    page = lab.run(IMPORTS, given, model_answers("hw5")["pickMove"], "CardTable(pickMove=pickMove, seed=1, pace=60)")
    for reply, shown in (("x", "Type a number from 0 to 2."), ("0", "Select matching"), ("", "Player 0 adds")):
        page.get_by_label("Your reply").fill(reply)
        page.keyboard.press("Enter")
        expect(page.locator(".rm-table")).to_contain_text(shown)


def test_stepping_through_a_recursion_tree_and_a_riffle(lab):
    page = lab.run(
        IMPORTS,
        edited("hw5", "getMove", "v == 0", "v == 0 and j < N + len(T)"),
        "RecursionTree(getMove)",
        "RiffleSteps(rounds=2, seed=1)",
    )
    tree, riffle = page.locator(".rm-recursion"), page.locator(".rm-riffle")
    expect(tree).to_contain_text("Never reached: (0, [4])")
    expect(tree.locator(".rm-found")).to_have_text(["✓ found (0, [2, 3])"])
    tree.get_by_role("button", name="First").click()
    for _ in range(3):
        tree.get_by_role("button", name="Next").click()
    expect(tree.locator(".rm-edge")).to_have_text(["play 5♥", "skip", "skip", "take 2♣"])
    expect(tree.get_by_role("treeitem").last).to_contain_text("v=3  j=3  M=[2]  L=[]")
    tree.get_by_role("tree").press("ArrowUp")
    expect(tree.get_by_role("treeitem")).to_have_count(3)
    tree.get_by_role("button", name="Last").click()
    riffle.get_by_role("button", name="Next").click()
    expect(riffle.get_by_role("status")).to_contain_text("1 of spades falls from the first half")
    assert_accessible(page, ".rm")


def test_slow_motion_by_keyboard_with_a_stack_shared_lists_and_replies(lab):
    asking = f"def ask(cards):\n    same = cards\n    same.append((int(input({MARKUP!r})), 'clubs'))"
    position = "1, 2, [[], [(5, 'hearts')]], [(2, 'clubs'), (3, 'spades')], {}"
    page = lab.run(IMPORTS, GET_MOVE, asking, f"StepThrough(getMove, {position})", "StepThrough(ask, [(1, 'spades')])")
    search, question = page.locator(".rm-motion").first, page.locator(".rm-motion").nth(1)
    search.get_by_role("group", name="Your code", exact=True).focus()
    for key in ("End", "Home", *["ArrowRight"] * 12, "ArrowLeft", "x"):
        page.keyboard.press(key)
    expect(search.get_by_role("status")).to_contain_text("Step 12 of")
    expect(search.locator("[aria-current]")).to_contain_text("▶ 9")
    expect(search.get_by_label("Calls that are open")).to_contain_text("helper(0, 5, 1, [], []), at line 9")
    expect(search.locator("[data-name=M]")).to_contain_text("the same list as the caller's M")
    expect(search.locator("[data-name=T] .rm-card")).to_have_count(2)
    assert page.locator(".jp-Notebook .jp-CodeCell").count() == 5

    question.get_by_role("button", name="Last").click()
    question.get_by_label("Your reply").fill("9")
    page.keyboard.press("Enter")
    expect(question.locator(".rm-changed")).to_have_count(2)
    expect(question.locator("[data-name=cards] .rm-new [data-card]")).to_have_attribute("data-card", "9 of clubs")
    expect(question.locator("[data-name=same]")).to_contain_text("the same list as cards")
    expect(question.get_by_label("Printed so far")).to_have_text(f"{MARKUP}9")
    assert question.locator("img, b, mjx-container").count() == 0
    assert_accessible(page, ".rm-motion")


def test_a_reopened_notebook_shows_pictures_until_its_cells_are_run_again(lab):
    page = lab.run(IMPORTS, GET_MOVE, "CardTable(pace=60)", "RecursionTree(getMove)", "RiffleSteps()")
    expect(page.locator(".rm")).to_have_count(3)
    expect(page.locator(".rm-still").filter(visible=True)).to_have_count(0)
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    saved = lab.root / page.evaluate("jupyterapp.shell.currentWidget.context.path")
    page = lab.open(saved.name)
    expect(page.get_by_text("model not found")).to_have_count(3)  # which JupyterLab still writes, out of sight
    assert_only_pictures_are_left(page, 3)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".rm").filter(visible=True)).to_have_count(3)

    # On another computer, it is not trusted.
    saved.with_name("theirs.ipynb").write_text(saved.read_text().replace("pace=60", "pace=50"))
    assert_only_pictures_are_left(lab.open("theirs.ipynb"), 3)


@pytest.mark.parametrize("homework", ["hw3", "hw4", "hw5"])
def test_run_all_reaches_the_last_cell_in_jupyterlab(lab, homework):
    page = lab.open(f"assignments/{homework}/{homework}.ipynb")
    command(page, "notebook:run-all-cells")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("points on the public checks")


def test_formgrader_saves_a_manual_mark_that_survives_a_regrade(lab):
    notebook = model_notebook("hw3")
    cell_named(notebook, "riffles_answer")["source"] = f"Seven. {MARKUP} ![x](y)"
    hand_in(lab.root, "ada", "hw3", notebook, "Untitled.ipynb")
    page = lab.page("formgrader/manage_submissions/hw3")
    page.locator("td.autograde a").click()
    expect(page.locator("#success-modal")).to_contain_text("confined by")

    page = lab.page("formgrader/gradebook/hw3/hw3")
    page.get_by_role("link", name="Submission #1").click()
    expect(page.locator("body")).to_contain_text(f"Seven. {MARKUP} ![x](y)")
    assert page.locator("#notebook img").count() == 0
    expect(page.locator("#createDeck_cards")).to_have_attribute("placeholder", "1")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("#clarity").fill("1.5")
        page.locator("#clarity").blur()
    run("nbgrader", "autograde", "hw3", "--force", cwd=lab.root)
    assert exported(lab.root, "hw3")["ada"]["score"] == "21.5"


def test_the_reports_links_work_in_jupyterlab(lab):
    hand_in(lab.root, "bea", "hw5", model_notebook("hw5"))
    run("nbgrader", "autograde", "hw5", cwd=lab.root)
    run("ruba", "report", "hw5", cwd=lab.root)
    report = lab.page("lab/workspaces/report/tree/report-hw5.html").frame_locator(".jp-HTMLViewer iframe")
    report.get_by_text("Every student").click()
    report.get_by_role("link", name="bea").click()
    expect(report.get_by_text("Score: 22 of 25")).to_be_visible(timeout=10_000)
    report.get_by_role("link", name="Back to the report").click()
    expect(report.get_by_text("What to teach again")).to_be_visible()


def test_the_table_says_only_what_is_so_saves_and_fits_a_phone(lab):
    page = lab.run(IMPORTS, "CardTable(players=6, seed=1, pace=60)", width=420)
    table = page.locator(".rm-table")
    table.get_by_role("button", name="Hint").click()
    expect(table.get_by_role("status")).to_contain_text("The expert would play")
    table.locator('[data-key^="hand"][aria-pressed="false"]').first.click()
    expect(table.get_by_role("status")).not_to_contain_text("The expert would play")
    assert table.locator(".rm-felt").bounding_box()["height"] < 680
    assert table.locator(".rm-choice code").evaluate("node => node.getClientRects().length") == 1
    with page.expect_request(lambda request: request.method == "PUT" and ".ipynb" in request.url, timeout=10_000):
        page.keyboard.press("Control+s")


def test_long_names_in_a_tournament_are_shown_whole(lab):
    names = "myStrategyVersion1", "myStrategyVersion2"
    players = "".join(f"def {name}(i, N, H, T, P):\n    return (0, [])\n" for name in names)
    page = lab.run(IMPORTS, players, f"tournament([{', '.join(names)}], games=2)")
    label = page.locator(".jp-OutputArea strong", has_text=names[1])
    assert label.evaluate("node => node.scrollWidth <= node.clientWidth && node.clientHeight < 30")
