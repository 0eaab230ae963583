"""What a student does in a notebook in the browser, in JupyterLab and on the site alike."""

import re

from axe_playwright_python.sync_playwright import Axe
from lab import IS_IDLE, command, wait_until
from playwright.sync_api import expect
from samples import cell_named

expect.set_options(timeout=60_000)

LAST_CELL_HAS_RUN = """jupyterapp.shell.currentWidget.model.sharedModel.cells
    .findLast(cell => cell.cell_type === "code").execution_count"""
GO_TO = """id => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.deselectAll();
    notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
    return notebook.scrollToItem(notebook.activeCellIndex, "start").then(() => notebook.activeCell.node);
}"""


def go_to(page, cell_id):
    return page.evaluate_handle(GO_TO, cell_id).as_element()


def type_in(page, cell_id, source):
    go_to(page, cell_id).wait_for_selector(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def run_in_a_new_cell(page, source):
    """Returns the cell, without waiting for it."""
    command(page, "notebook:insert-cell-below")
    type_in(page, name := page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id"), source)
    page.evaluate("name => jupyterapp.shell.currentWidget.content.activeCell.node.dataset.name = name", name)
    page.keyboard.press("Control+Enter")
    return page.locator(f'[data-name="{name}"] .jp-Cell-outputArea')


def open_beside(page, path):
    """Another notebook in the same JupyterLab, which takes seconds to load."""
    page.evaluate("path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => null)", path)
    wait_until(page, f"path => jupyterapp.shell.currentWidget?.context?.path === path && {IS_IDLE}", arg=path)
    return page.locator(".jp-NotebookPanel").filter(visible=True)


def close_notebook(page):
    """It is saved, and its kernel is shut down."""
    page.evaluate("""async () => {
        const panel = jupyterapp.shell.currentWidget;
        await panel.context.save();
        await panel.sessionContext.shutdown();
        panel.dispose();
    }""")


def run_instead(page, *cells):
    """These cells take the place of the notebook's."""
    page.evaluate(
        """sources => {
            const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
            const old = notebook.cells.length;
            notebook.insertCells(old, sources.map(source => ({cell_type: "code", source})));
            notebook.deleteCellRange(0, old);
        }""",
        cells,
    )
    command(page, "notebook:run-all-cells")
    return page


def run_all(page):
    command(page, "notebook:run-all-cells")  # which comes back at the first error
    wait_until(page, LAST_CELL_HAS_RUN)


def cells_in(page):
    return page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")


def source_of(page, name):
    return cell_named({"cells": cells_in(page)}, name)["source"]


def until_saved(page):
    wait_until(page, "!jupyterapp.shell.currentWidget.model.dirty")


def stored(page, cell_id):
    """What each of the site's copies of this homework holds in that cell, by its name."""
    return page.evaluate(
        """async id => {
            const read = async path => (await jupyterapp.serviceManager.contents.get(path, {content: true})).content;
            const files = await read(jupyterapp.shell.currentWidget.context.path.split("/")[0]);
            const source = async file => (await read(file.path)).cells.find(cell => cell.id === id)?.source;
            return Object.fromEntries(await Promise.all(files.map(async file => [file.name, await source(file)])));
        }""",
        cell_id,
    )


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save and download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def _violations(page, selector):
    found = Axe().run(page, context=selector).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def assert_page_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert not (found := _violations(page, "body")), found


def assert_accessible(page, selector):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_selector(f'body[data-jp-theme-light="{str(scheme == "light").lower()}"]', state="attached")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        assert _violations(page, selector) == []


def play_to_the_end(table, move):
    def mode():
        expect(table).to_have_attribute("data-mode", re.compile("human|over"))
        return table.get_attribute("data-mode")

    while mode() != "over":
        turns = table.get_attribute("data-turns")
        move(table)
        expect(table).not_to_have_attribute("data-turns", turns)
    points = [int(n) for n in re.findall(r"(\d+)\spoint", " ".join(table.locator(".rm-name").all_inner_texts()))]
    expect(table.get_by_role("status")).to_contain_text(f"with {max(points)} point")
    return points


def assert_only_pictures_are_left(page, widgets):
    """Of a notebook that has been opened again, with a new kernel."""
    expect(page.locator(".rm-still")).to_have_count(widgets)
    for still in page.locator(".rm-still").all():
        still.scroll_into_view_if_needed()
        expect(still).to_contain_text("run the cells above and then this one")
    expect(page.get_by_text(re.compile("model not found|Loading widget")).filter(visible=True)).to_have_count(0)
