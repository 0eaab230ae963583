"""What is added to a built app so that Python starts early, and the browser keeps the files."""

import hashlib
import json
from pathlib import Path

from ...course.files import write_whole
from ...course.published import APP
from .parts import STATIC

SERVICE_WORKER = "service-worker.js"
OFFLINE = "offline.js"  # the same again, beside the front page, since one serves only its own folder
NEVER_FETCHED = "rspack.*", "package.json", "jupyterlite.schema.*", "extensions/**/pypi/*.whl", "**/third-party-*.json"


def start_python_early(app: Path) -> None:
    [worker] = app.glob("extensions/*/pyodide-kernel-extension/static/comlink.worker.*.js")
    imports = f"./{worker.relative_to(app).as_posix()}", "./static/python/python.js"
    write_whole(app / "early-worker.js", "".join(f'import "{name}";\n' for name in imports))
    write_whole(app / "early.js", (STATIC / "early.js").read_bytes())
    page = app / "notebooks" / "index.html"
    write_whole(page, page.read_bytes().replace(b"<link", b'<script src="../early.js"></script>\n<link', 1))


def let_browsers_keep(app: Path, front_page: str) -> None:
    """The last step, since it lists every file."""
    write_whole(app / SERVICE_WORKER, (STATIC / "keeping.js").read_bytes() + (app / SERVICE_WORKER).read_bytes())
    unlisted = {path for pattern in NEVER_FETCHED for path in app.glob(pattern)}
    paths = (path for path in sorted(app.rglob("*")) if path.is_file() and path not in unlisted)
    files = {f"{APP}/{path.relative_to(app).as_posix()}": path.read_bytes() for path in paths}
    files["index.html"] = front_page.encode()
    hashes = {name: hashlib.sha256(content).hexdigest()[:16] for name, content in files.items()}
    write_whole(app / "hashes.json", json.dumps(hashes))
