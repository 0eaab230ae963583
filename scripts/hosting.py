"""A built site on a bare web host, under a sub-path, and Chromium with no way to any other host."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from lab import HOLD_STILL, IS_IDLE, running_chromium, wait_until
from playwright.sync_api import Browser, BrowserContext, Page

SUB_PATH = "/~staff/cs 1/"
# It knows no .mjs, .wasm or .ipynb, and lets browsers keep every file for ten minutes.
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Host(ThreadingHTTPServer):
    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.sent, self.missing = site, list[Path](), list[str]()
        self.withheld: set[str] = set()  # names of files that it pretends not to have
        self.is_reachable = True
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SUB_PATH.replace(" ", "%20")


class _Handler(SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if self.server.is_reachable:
            super().do_GET()

    def translate_path(self, path: str) -> str:
        self.directory, prefix = str(self.server.site), self.server.url.removeprefix(self.server.origin)
        is_there = path.startswith(prefix) and path.rpartition("/")[2] not in self.server.withheld
        return super().translate_path(path.removeprefix(prefix) if is_there else "/not-on-the-site")

    def guess_type(self, path: Any) -> str:
        return TYPES.get(Path(path).suffix, "application/octet-stream")

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.server.sent.append(Path(source.name))
        with suppress(ConnectionError):
            super().copyfile(source, outputfile)

    def log_error(self, format: str, *args: object) -> None:
        self.server.missing.append(self.path)

    def log_message(self, format: str, *args: object) -> None:
        return None


class Visitor:
    """One student's browser, which keeps its storage from page to page."""

    def __init__(self, host: Host, context: BrowserContext) -> None:
        self.host, self.context, self.elsewhere = host, context, list[str]()
        context.set_default_timeout(180_000)  # for Python to start on a busy machine
        context.add_init_script(HOLD_STILL)
        own = (host.origin, "data:", "blob:")
        context.on("request", lambda sent: None if sent.url.startswith(own) else self.elsewhere.append(sent.url))
        self.page = context.new_page()

    def open(self, title: str) -> Page:
        """Follow a homework's link on the front page, and wait for Python."""
        self.page.goto(self.host.url)
        self.page.get_by_role("link", name=title).click()
        return self.ready()

    def until_kept(self) -> None:
        """The browser then has all that it needs with no network."""
        self.page.locator("body[data-ruba-kept]").wait_for(state="attached")

    def ready(self) -> Page:
        wait_until(self.page, IS_IDLE)
        return self.page


def new_visitor(host: Host, browser: Browser, width: int = 1100, height: int = 900, **options: Any) -> Visitor:
    return Visitor(host, browser.new_context(viewport={"width": width, "height": height}, **options))


@contextmanager
def serving(site: Path) -> Iterator[Host]:
    with Host(site) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def hosted(site: Path) -> Iterator[tuple[Host, Browser]]:
    with serving(site) as host, running_chromium() as browser:
        yield host, browser
