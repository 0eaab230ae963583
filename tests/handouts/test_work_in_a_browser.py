"""What the site does with a student's work: several tabs, copies, uploads, and what an earlier release saved."""

import json
import lzma
import re

import pytest
from authoring import rewrite
from browsing import assert_accessible, cells_in, download, go_to, source_of, stored, type_in, until_saved
from hosting import new_visitor
from lab import command, wait_until
from playwright.sync_api import expect
from samples import cell_named, notebook_with
from support import ROOT, as_bytes, run
from sweeps import slow

SENTENCE = "# it takes a few riffles to mix a deck"
# As in a tab that the browser has put to sleep, on a host with no https.
DEAF = "BroadcastChannel.prototype.postMessage = () => {}; delete Navigator.prototype.locks"


def answers_only(notebook):
    answers = [cell for cell in notebook["cells"] if cell["metadata"].get("nbgrader", {}).get("solution")]
    imports = [cell for cell in notebook["cells"] if "from rubacheck" in "".join(cell["source"])]
    return notebook | {"cells": imports + answers}


@pytest.fixture(scope="module", autouse=True)
def without_python_or_lessons(web):
    """None of this needs them, and they would cost seconds at each of some twenty pages."""
    host, _ = web
    host.withheld = {"python.js"}
    for path in host.site.glob("jupyter/files/*/*.ipynb"):
        path.write_bytes(as_bytes(answers_only(json.loads(path.read_bytes()))))


def opened(page):
    page.locator("#ruba-bar").wait_for()
    return page


def follow_the_link(page, host, title="HW3"):
    page.goto(host.url)
    page.get_by_role("link", name=title).click()
    return opened(page)


@pytest.fixture(scope="module")
def visitor(web):
    """One browser, so that the app is fetched once."""
    visitor = new_visitor(*web, service_workers="block")
    yield visitor
    assert visitor.elsewhere == []


@pytest.fixture
def tab(visitor):
    """Opens a homework in one more tab. Each test starts with nothing stored."""

    def new_tab(title="HW3", script=""):
        page = visitor.context.new_page()
        page.add_init_script(script)
        return follow_the_link(page, visitor.host, title)

    yield new_tab
    for page in visitor.context.pages[1:]:
        page.close()
    everything = {"origin": visitor.host.origin, "storageTypes": "indexeddb,local_storage"}
    visitor.context.new_cdp_session(visitor.page).send("Storage.clearDataForOrigin", everything)


def notes(page):
    return page.locator("#ruba-bar").get_by_role("alert")


def write(page, source):
    type_in(page, "createDeck", source)
    until_saved(page)


def downloaded(page):
    name, content = download(page)
    return name, "".join(cell_named(json.loads(content), "createDeck")["source"])


def upload(page, name, content):
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Open a downloaded file").click()
    asked.value.set_files({"name": name, "mimeType": "", "buffer": as_bytes(content)})


def type_key_by_key(page):
    """Half of the sentence comes after the page has tried to save, when a dialog would take the keys."""
    go_to(page, "createDeck").wait_for_selector(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(SENTENCE[:16], delay=20)
    wait_until(page, "!jupyterapp.shell.currentWidget.model.dirty || document.querySelector('.jp-Dialog')")
    page.keyboard.type(SENTENCE[16:], delay=20)
    until_saved(page)


@slow
def test_typing_key_by_key_in_a_stale_tab_keeps_both_versions(tab):
    stale, other = tab(), tab()
    write(other, "# an evening's work")
    type_key_by_key(stale)
    assert stored(stale, "createDeck") == {"hw3.ipynb": "# an evening's work", "hw3-other-tab.ipynb": SENTENCE}
    for page in (stale, other):
        expect(notes(page)).to_contain_text("kept")
        expect(notes(page)).to_contain_text("hw3-other-tab.ipynb")
        expect(page.get_by_label("Your copies").locator("option")).to_have_count(2)
    assert_accessible(stale, "#ruba-bar")

    write(other, "# and some more")
    assert stored(stale, "createDeck") == {"hw3.ipynb": "# and some more", "hw3-other-tab.ipynb": SENTENCE}
    assert downloaded(stale) == ("hw3-other-tab.ipynb", SENTENCE)
    assert stale.url.endswith("hw3-other-tab.ipynb")  # for a reload
    expect(stale.locator("#jp-title h1")).to_have_text("hw3-other-tab")


@slow
def test_a_tab_that_has_heard_nothing_neither_saves_over_newer_work_nor_hands_in_its_own(tab):
    stale, other = tab(script=DEAF), tab(script=DEAF)
    write(other, "# newer")
    command(stale, "docmanager:save")
    assert stored(stale, "createDeck") == {"hw3.ipynb": "# newer"}
    assert downloaded(stale) == ("hw3.ipynb", "# newer")
    with stale.expect_navigation():
        stale.get_by_role("button", name="Show the newer work").click()
    assert source_of(opened(stale), "createDeck") == "# newer"

    with stale.expect_navigation():
        upload(stale, "hw3.ipynb", answers_only(notebook_with("hw3", createDeck="# from home")))
    type_key_by_key(other)
    expected = {"hw3.ipynb": "# from home", "hw3-earlier.ipynb": "# newer", "hw3-other-tab.ipynb": SENTENCE}
    assert stored(other, "createDeck") == expected


@slow
def test_the_front_page_opens_the_copy_last_worked_in(visitor, tab):
    write(page := tab(), "# first")
    with page.expect_navigation():
        page.get_by_role("button", name="Fresh copy").click()
    write(opened(page), "# second")
    page.goto(page.url.replace("-fresh", ""))  # as from a bookmark
    expect(notes(page)).to_contain_text("You last worked in another copy, hw3-fresh.ipynb")
    command(page, "docmanager:save")  # a look at the old copy is no work in it
    assert downloaded(page) == ("hw3.ipynb", "# first")
    expect(notes(follow_the_link(page, visitor.host))).to_contain_text("This is hw3-fresh.ipynb")
    assert downloaded(page) == ("hw3-fresh.ipynb", "# second")


def test_an_unrelated_notebook_is_opened_only_after_a_question(tab):
    write(page := tab(), "# mine")
    for source in ("print('physics')", "from rubacheck.hw3 import *  # a scratch pad"):
        unrelated = {"cells": [{"cell_type": "code", "id": "a", "source": source}], "nbformat_minor": 5}
        upload(page, "lab2.ipynb", unrelated)
        expect(page.get_by_role("dialog")).to_contain_text("lab2.ipynb does not look like hw3.ipynb")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert stored(page, "createDeck") == {"hw3.ipynb": "# mine"}
    upload(page, "lab2.ipynb", unrelated)
    with page.expect_navigation():
        page.get_by_role("button", name="Open it anyway").click()
    assert [cell["source"] for cell in cells_in(opened(page))] == [source]
    assert stored(page, "createDeck") == {"hw3.ipynb": None, "hw3-earlier.ipynb": "# mine"}


def test_the_file_menu_keeps_the_work_that_it_replaces(tab):
    write(page := tab(), "# at the checkpoint")
    command(page, "docmanager:save")
    write(page, "# after it")
    page.get_by_role("menuitem", name="File").click()
    page.get_by_role("menuitem", name=re.compile("Revert .*Checkpoint")).click()
    expect(page.get_by_role("dialog")).to_contain_text("Choose a checkpoint")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.get_by_role("button", name="Revert").click()
    expect(notes(page)).to_contain_text("kept as hw3-earlier.ipynb")
    assert stored(page, "createDeck")["hw3-earlier.ipynb"] == "# after it"

    page.get_by_role("menuitem", name="File").click()
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_role("dialog").locator("input").fill("hw3-earlier.ipynb")
    page.keyboard.press("Enter")
    expect(notes(page)).to_contain_text("kept as hw3-earlier-earlier.ipynb")
    assert stored(page, "createDeck")["hw3-earlier-earlier.ipynb"] == "# after it"


def test_work_that_the_site_of_a2d4e41_saved_opens_whole(visit, web):
    """The file is Chromium's storage after a visit to that release's site, as Playwright's storage_state gave it.

    The student typed an answer, ran it, pressed Fresh copy, and typed again.
    """
    host, _ = web
    kept = lzma.decompress((ROOT / "tests" / "data" / "a2d4e41-browser.json.xz").read_bytes()).decode()
    state = {"origins": [{"origin": host.origin, **json.loads(re.sub(r"http://[\d.:]+", host.origin, kept))}]}
    page = follow_the_link(visit(service_workers="block", storage_state=state).page, host)
    first = "def createDeck():\n    return ['my first try ♠']\n\nprint(createDeck())"
    second = "# my second try, in a fresh copy"
    assert downloaded(page) == ("hw3-fresh.ipynb", second)
    with page.expect_navigation():
        page.get_by_label("Your copies").select_option("hw3/hw3.ipynb")
    assert source_of(opened(page), "createDeck") == first and len(cells_in(page)) == 95
    [[printed]] = [cell["outputs"] for cell in cells_in(page) if cell.get("outputs")]
    assert printed["text"] == "['my first try ♠']\n"
    write(page, "# my third try")
    assert stored(page, "createDeck") == {"hw3.ipynb": "# my third try", "hw3-fresh.ipynb": second}


def test_work_outlives_uploads_fresh_copies_and_a_new_build(tab, site_course):
    page = tab("HW4")
    note = notes(page)
    expect(note).to_contain_text("Python could not start")
    type_in(page, "deal", "# typed here")

    elsewhere = as_bytes(answers_only(notebook_with("hw4", deal="# typed elsewhere ♠")))
    refused = {
        "<b>hw4.pdf": (b"%PDF-1.4", "<b>hw4.pdf is not a notebook"),
        "half.ipynb": (elsewhere[:500], "half.ipynb is not a notebook, or is cut off"),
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

    rewrite(site_course, "hw4", "hw4-04", "A corrected lesson.")
    run("ruba", "new", "hw6", "total", cwd=site_course)
    assert "hw3 is no longer on the site" in run("ruba", "site", "hw4", "hw6", cwd=site_course).stdout
    page.reload()
    expect(page.locator("#ruba-bar")).to_contain_text("Your instructor has changed this notebook")
    assert source_of(page, "deal") == "# typed here"
    with page.expect_navigation():
        page.get_by_role("button", name="Fresh copy").click()
    expect(copies.locator("option")).to_have_count(3)
    assert source_of(page, "hw4-04") == "A corrected lesson." and "YOUR CODE HERE" in source_of(page, "deal")
