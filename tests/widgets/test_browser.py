"""The widgets and Formgrader, in real JupyterLab in Chromium."""

import re

import pytest
from browsing import (
    assert_accessible,
    assert_only_pictures_are_left,
    close_notebook,
    open_beside,
    play_to_the_end,
    run_instead,
)
from lab import command, rewrite_cell
from playwright.sync_api import expect
from samples import cell_named, edited, model_answers, model_notebook
from support import exported, hand_in, run

IMPORTS = "import random\nfrom rubamazzetto import *"
GET_MOVE = model_answers("hw5")["getMove"]
MARKUP = "<img src=x onerror=alert(1)><b>$x$</b>"
EVERY_WIDGET = (
    "CardTable(seed=1, pace=60)",
    "RecursionTree(getMove)",
    "RiffleSteps(cards=4, seed=1)",
    "def top(cards):\n    return cards[0]\nStepThrough(top, [(1, 'spades')])",
    "drawCards([(1, 'spades')]); drawPlot({'a': [1, 2]}); tournament(['greedy', 'random'], games=2)",
)
# For each cell with an output, every element's class, and a digest of all the styles that it ends up with.
LOOKS = """() => [...document.querySelectorAll(".jp-Cell-outputArea:has(.jp-OutputArea-child)")].map(area =>
    [...area.querySelectorAll(".rm, .rm *, .jp-RenderedHTML:not(:has(.rm-still)) *")].map(node => {
        const style = getComputedStyle(node);
        const text = [...style].filter(name => !name.startsWith("--")).map(name => style.getPropertyValue(name)).join();
        return [node.className, [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt()) | 0, 0)];
    }))"""


@pytest.fixture(scope="module")
def page(lab_server):
    """One JupyterLab and one kernel for all these tests."""
    return lab_server.run("")


@pytest.fixture
def show(page):
    """Runs cells as in a new notebook: with no variables, and none of the styles that widgets leave in a page."""

    def shown(*cells, width=1100, reduced_motion="no-preference"):
        page.set_viewport_size({"width": width, "height": 1300})
        page.emulate_media(reduced_motion=reduced_motion, color_scheme="light")
        page.wait_for_selector('body[data-jp-theme-light="true"]', state="attached")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("document.querySelectorAll('head style').forEach(s => /rm-card/.test(s.innerHTML) && s.remove())")
        return run_instead(page, f"%reset -f\n{cells[0]}", *cells[1:])

    return shown


def test_every_widget_looks_as_it_does_alone_in_either_order(show):
    def looks(*widgets):
        page = show(IMPORTS, GET_MOVE, *widgets, "pass")
        live = sum(not widget.startswith("draw") for widget in widgets)
        expect(page.locator(".rm")).to_have_count(live)
        expect(page.locator(".jp-Cell-outputArea:has(.jp-OutputArea-child)")).to_have_count(len(widgets))
        if EVERY_WIDGET[0] in widgets:
            expect(page.locator(".rm-gap").first).to_have_css("background-color", "rgba(0, 0, 0, 0)", timeout=5000)
        return page.evaluate(LOOKS)

    alone = [looks(widget)[0] for widget in EVERY_WIDGET]
    assert min(map(len, alone)) >= 20
    assert looks(*EVERY_WIDGET) == alone
    assert looks(*reversed(EVERY_WIDGET)) == alone[::-1]


def test_undo_takes_back_one_move_for_a_double_click_and_brings_back_a_game(show):
    page = show(IMPORTS, "CardTable(seed=1, pace=0)")
    table, undo = page.locator(".rm-table"), page.get_by_role("button", name="Undo", exact=True)
    position, positions = table.get_by_label("The position as Python"), []
    for turns in ("4", "6"):
        positions.append(position.text_content())
        table.locator('[data-key="hand 0"]').click()
        table.get_by_role("button", name="Discard").click()
        expect(table).to_have_attribute("data-turns", turns)
    before = position.text_content()
    table.get_by_role("button", name="New game").dblclick(delay=150)
    expect(table).to_have_attribute("data-turns", "2")
    undo.click()
    expect(position).to_have_text(before, timeout=15_000)
    for delay in (150, 0):  # the kernel answers between the two clicks, or after both
        undo.dblclick(delay=delay)
        table.get_by_role("button", name="Hint").click()  # which is answered last
        expect(table.get_by_role("status")).to_contain_text("The expert would play")
        assert position.text_content() == positions.pop()

    show(IMPORTS, "CardTable(seats=['greedy', 'random'], K=4, seed=1, pace=0)")
    expect(table).to_have_attribute("data-mode", "over")
    table.get_by_role("button", name="New game").click()
    expect(table).not_to_contain_text("seed 1.")
    expect(table).to_have_attribute("data-mode", "over")
    undo.click()
    expect(table).to_contain_text("seed 1.")


def test_a_full_game_by_mouse_against_the_students_code(show):
    page = show(IMPORTS, model_answers("hw4")["getMove"], "CardTable(getMove, players=3, seed=1, pace=0.05)")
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


def test_a_full_game_by_keyboard_fires_no_notebook_shortcut(show):
    page = show(IMPORTS, "CardTable(seed=2, pace=0)", reduced_motion="reduce", width=520)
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


def test_a_broken_get_move_is_mended_and_retried_until_the_kernel_restarts(show):
    broken = f"def getMove(i, N, H, T, P):\n    print({MARKUP!r})\n    return T[9]"
    position = "(1, 2, [[(1, 'clubs')], [(5, 'hearts')]], [(2, 'clubs'), (3, 'spades')], {})"
    page = show(IMPORTS, broken, f"CardTable(getMove, position={position}, pace=0)")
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


def test_the_students_pick_move_asks_at_the_table(show):
    given = cell_named(model_notebook("hw5"), "earlier")["source"]
    page = show(IMPORTS, given, model_answers("hw5")["pickMove"], "CardTable(pickMove=pickMove, seed=1, pace=60)")
    for reply, shown in (("x", "Type a number from 0 to 2."), ("0", "Select matching"), ("", "Player 0 adds")):
        page.get_by_label("Your reply").fill(reply)
        page.keyboard.press("Enter")
        expect(page.locator(".rm-table")).to_contain_text(shown)


def test_stepping_through_a_recursion_tree_and_a_riffle(show):
    page = show(
        IMPORTS,
        edited("hw5", "getMove", "v == 0", "v == 0 and j < N + len(T)"),
        "RecursionTree(getMove)",
        "RiffleSteps(rounds=2, seed=1)",
    )
    tree, riffle = page.locator(".rm-recursion"), page.locator(".rm-riffle")
    expect(tree).to_contain_text("Never reached: (0, [4])")
    expect(tree.locator(".rm-found")).to_have_text(["✓ found (0, [2, 3])"])
    slider, selected = tree.get_by_role("slider"), tree.locator('[aria-selected="true"]')
    rows = tree.get_by_role("treeitem").all_text_contents()
    assert (selected.text_content(), slider.input_value()) == (rows[-1], str(len(rows) - 1))
    for row, button, then in ((4, "Next", 5), (3, "Back", 2)):
        tree.get_by_role("treeitem").nth(row).locator(".rm-values").click()
        assert slider.input_value() == str(row)
        tree.get_by_role("button", name=button).click()
        assert (selected.text_content(), slider.input_value()) == (rows[then], str(then))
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


def test_slow_motion_by_keyboard_with_a_stack_shared_lists_and_replies(show):
    asking = f"def ask(cards):\n    same = cards\n    same.append((int(input({MARKUP!r})), 'clubs'))"
    position = "1, 2, [[], [(5, 'hearts')]], [(2, 'clubs'), (3, 'spades')], {}"
    page = show(IMPORTS, GET_MOVE, asking, f"StepThrough(getMove, {position})", "StepThrough(ask, [(1, 'spades')])")
    search, question = page.locator(".rm-motion").first, page.locator(".rm-motion").nth(1)
    search.get_by_role("group", name="Your code", exact=True).focus()
    for key in ("End", "Home", *["ArrowRight"] * 12, "ArrowLeft", "x"):
        page.keyboard.press(key)
    expect(search.get_by_role("status")).to_contain_text("Step 12 of")
    expect(search.locator("[aria-current]")).to_contain_text("▶ 9")
    expect(search.get_by_label("Calls that are open")).to_contain_text("helper(0, 5, 1, [], []), at line 9")
    expect(search.locator("[data-name=M]")).to_contain_text("the same list as the caller's M")
    expect(search.locator("[data-name=T] .rm-tile")).to_have_count(2)
    assert page.locator(".jp-Notebook .jp-CodeCell").count() == 5

    question.get_by_role("button", name="Last").click()
    question.get_by_label("Your reply").fill("9")
    page.keyboard.press("Enter")
    expect(question.locator(".rm-changed")).to_have_count(2)
    expect(question.locator("[data-name=cards] .rm-new .rm-tile")).to_have_text("9 ♣")
    expect(question.locator("[data-name=same]")).to_contain_text("the same list as cards")
    expect(question.get_by_label("Printed so far")).to_have_text(f"{MARKUP}9")
    assert question.locator("img, b, mjx-container").count() == 0
    assert_accessible(page, ".rm-motion")


def test_a_reopened_notebook_shows_pictures_until_its_cells_are_run_again(lab_server, show):
    page = show(IMPORTS, GET_MOVE, "CardTable(pace=60)", "RecursionTree(getMove)", "RiffleSteps()")
    expect(page.locator(".rm")).to_have_count(3)
    expect(page.locator(".rm-still").filter(visible=True)).to_have_count(0)
    saved = lab_server.root / page.evaluate("jupyterapp.shell.currentWidget.context.path")
    close_notebook(page)
    open_beside(page, saved.name)
    expect(page.get_by_text("model not found")).to_have_count(3)  # which JupyterLab still writes, out of sight
    assert_only_pictures_are_left(page, 3)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".rm").filter(visible=True)).to_have_count(3)

    # On another computer, it is not trusted.
    saved.with_name("theirs.ipynb").write_text(saved.read_text().replace("pace=60", "pace=50"))
    close_notebook(page)
    open_beside(page, "theirs.ipynb")
    assert_only_pictures_are_left(page, 3)


@pytest.mark.parametrize("homework", ["hw3", "hw4", "hw5"])
def test_run_all_reaches_the_last_cell_in_jupyterlab(page, homework):
    notebook = open_beside(page, f"assignments/{homework}/{homework}.ipynb")
    command(page, "notebook:run-all-cells")
    expect(notebook.locator(".jp-OutputArea").last).to_contain_text("points on the public checks")
    close_notebook(page)


def test_formgrader_saves_a_manual_mark_that_survives_a_regrade(lab_server):
    notebook = model_notebook("hw3")
    cell_named(notebook, "riffles_answer")["source"] = f"Seven. {MARKUP} ![x](y)"
    hand_in(lab_server.root, "ada", "hw3", notebook, "Untitled.ipynb")
    page = lab_server.page("formgrader/manage_submissions/hw3")
    page.locator("td.autograde a").click()
    expect(page.locator("#success-modal")).to_contain_text("confined by")

    page.goto(f"{lab_server.url}/formgrader/gradebook/hw3/hw3")
    page.get_by_role("link", name="Submission #1").click()
    expect(page.locator("body")).to_contain_text(f"Seven. {MARKUP} ![x](y)")
    assert page.locator("#notebook img").count() == 0
    expect(page.locator("#createDeck_cards")).to_have_attribute("placeholder", "1")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("#clarity").fill("1.5")
        page.locator("#clarity").blur()
    page.close()
    run("nbgrader", "autograde", "hw3", "--force", cwd=lab_server.root)
    assert exported(lab_server.root, "hw3")["ada"]["raw_score"] == "21.5"


def test_the_reports_links_work_in_jupyterlab(lab_server, page):
    hand_in(lab_server.root, "bea", "hw5", model_notebook("hw5"))
    run("nbgrader", "autograde", "hw5", cwd=lab_server.root)
    run("ruba", "report", "hw5", cwd=lab_server.root)
    page.evaluate("jupyterapp.commands.execute('docmanager:open', {path: 'report-hw5.html'}).then(() => null)")
    report = page.frame_locator(".jp-HTMLViewer iframe")
    report.get_by_text("Every student").click()
    report.get_by_role("link", name="bea").click()
    expect(report.get_by_text("So far: 22 of 25")).to_be_visible(timeout=10_000)
    report.get_by_role("link", name="Back to the report").click()
    expect(report.get_by_text("What to teach again")).to_be_visible()
    command(page, "application:close")


def test_the_table_says_only_what_is_so_saves_and_fits_a_phone(show):
    page = show(IMPORTS, "CardTable(players=6, seed=1, pace=60)", width=420)
    table = page.locator(".rm-table")
    table.get_by_role("button", name="Hint").click()
    expect(table.get_by_role("status")).to_contain_text("The expert would play")
    table.locator('[data-key^="hand"][aria-pressed="false"]').first.click()
    expect(table.get_by_role("status")).not_to_contain_text("The expert would play")
    assert table.locator(".rm-felt").bounding_box()["height"] < 680
    assert table.locator(".rm-choice code").evaluate("node => node.getClientRects().length") == 1
    with page.expect_request(lambda request: request.method == "PUT" and ".ipynb" in request.url, timeout=10_000):
        page.keyboard.press("Control+s")


def test_long_names_in_a_tournament_are_shown_whole(show):
    names = "myStrategyVersion1", "myStrategyVersion2"
    players = "".join(f"def {name}(i, N, H, T, P):\n    return (0, [])\n" for name in names)
    page = show(IMPORTS, players, f"tournament([{', '.join(names)}], games=2)")
    label = page.locator(".jp-OutputArea strong", has_text=names[1])
    assert label.evaluate("node => node.scrollWidth <= node.clientWidth && node.clientHeight < 30")
