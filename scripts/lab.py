"""A real JupyterLab in Chromium, for tests, benchmarks and screenshots."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

TOKEN = "local-test"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Even a headless Chromium draws its own toolbar as web pages, which costs a second or two for each window.
NO_TOOLBAR = "--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,PaintHolding"
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
IS_IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
# With no graphics card, a spinner or a blinking cursor keeps a core busy. The kit's own widgets still move.
HOLD_STILL = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":not(.rm *), :not(.rm *)::before, :not(.rm *)::after { animation-duration: 0s !important }");
    document.adoptedStyleSheets.push(sheet);
}"""
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


def chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=[*QUIET, NO_TOOLBAR, NO_OTHER_HOST])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def chromium_with_a_profile() -> Iterator[BrowserContext]:
    """A new one on disk, whose cache keeps large files too."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        options: dict[str, Any] = {"executable_path": chromium(), "args": [*QUIET, NO_TOOLBAR, NO_OTHER_HOST]}
        with playwright.chromium.launch_persistent_context(profile, **options) as context:
            yield context


def wait_until(page: Page, condition: str, arg: object = None) -> None:
    """By default Playwright would ask at every frame, and so have the page drawn all the while."""
    page.wait_for_function(condition, arg=arg, polling=100)


class Lab:
    def __init__(self, root: Path, url: str, browser: Browser) -> None:
        self.root, self.url, self.browser = root, url, browser
        self.count = 0
        self._context = browser.new_context()  # one for all pages, so that the app is fetched and compiled once
        self._context.add_init_script(HOLD_STILL)

    def page(self, path: str, width: int = 1100, height: int = 1300, **media: Any) -> Page:
        page = self._context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(**media)
        page.set_default_timeout(60_000)
        page.request.get(f"{self.url}/lab?token={TOKEN}")  # logs in, by setting a cookie
        page.goto(f"{self.url}/{path}")
        return page

    def open(self, name: str, **options: Any) -> Page:
        self.count += 1
        page = self.page(f"lab/workspaces/w{self.count}/tree/{name}", **options)
        wait_until(page, IS_IDLE)
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return page

    def close_pages(self) -> None:
        for page in self._context.pages:
            page.close()

    def run(self, *cells: str, **options: Any) -> Page:
        """Open a new notebook of these code cells, and run them all."""
        name = f"scratch{self.count}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.root / name)
        page = self.open(name, **options)
        command(page, "notebook:run-all-cells")
        return page


def command(page: Page, name: str) -> None:
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null, () => null)", name)


def rewrite_cell(page: Page, index: int, source: str) -> None:
    """Edit a cell and run it, as a student mending their function does."""
    page.evaluate(
        """([index, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    command(page, "notebook:run-cell")


@contextmanager
def running_lab(root: Path, home: Path) -> Iterator[Lab]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    for name, values in SETTINGS.items():
        path = home / "settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "spaces",
        "JUPYTER_RUNTIME_DIR": "run",
    }
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    options = [f"--port={port}", "--ip=127.0.0.1", f"--IdentityProvider.token={TOKEN}", "--expose-app-in-browser"]
    offline = ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    url = f"http://127.0.0.1:{port}"
    with (home / "lab.log").open("w") as log:
        arguments = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *options, *offline]
        server = subprocess.Popen(arguments, cwd=root, env=environment, stdout=log, stderr=log)
    try:
        for _ in range(600):
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/api", timeout=5).close()
                break
            except OSError:
                assert server.poll() is None, (home / "lab.log").read_text()
                time.sleep(0.1)
        with running_chromium() as browser:
            yield Lab(root, url, browser)
    finally:
        server.terminate()
        server.wait()
