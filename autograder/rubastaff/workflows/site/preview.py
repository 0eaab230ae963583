"""`ruba site --serve`: the site, for this computer alone."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from rubaengine.core.refusal import Refusal

USUAL_PORT = 8000  # the same each time if it is free, since a browser files saved work under it


class _Quiet(SimpleHTTPRequestHandler):
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}  # Windows may say otherwise

    def log_message(self, format: str, *args: object) -> None:
        return None

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page was closed halfway through a file
            super().handle()


def preview(site: Path, say: Callable[[str], None]) -> None:
    if not (site / "index.html").is_file():
        raise Refusal(f"There is no site in {site}. Name its homeworks to build one: ruba site lab1 --serve")
    handler = partial(_Quiet, directory=str(site))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", USUAL_PORT), handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server, suppress(KeyboardInterrupt):
        say(f"Preview it at http://127.0.0.1:{server.server_port}/ and press Ctrl+C to stop.")
        server.serve_forever()
