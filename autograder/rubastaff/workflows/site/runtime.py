"""The kernel's folder on the site: Pyodide, its packages and the students' own."""

import hashlib
import json
import tarfile
from pathlib import Path

from ...course.files import zipped
from .parts import Parts, name_and_version

STATIC = Path(__file__).with_name("static")
LOCK = "pyodide-lock.json"
# Many hosts serve .mjs as a download, which a browser will not run. static/python.js loads these.
RUNTIME = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js"}
RUNTIME |= {name: name for name in ("pyodide.asm.wasm", "python_stdlib.zip", LOCK)}


def _entry(name: str, version: str, file: str, content: bytes) -> dict[str, object]:
    """All are loaded at the start, so none lists what it needs."""
    fixed = {"install_dir": "site", "package_type": "package", "depends": [], "imports": []}
    return {"name": name, "version": version, "file_name": file, "sha256": hashlib.sha256(content).hexdigest(), **fixed}


def runtime_files(parts: Parts, students: dict[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The files, and the names of the packages to load."""
    files = {"python.js": (STATIC / "python.js").read_bytes()}
    with tarfile.open(parts.runtime) as archive:
        for name, own_name in RUNTIME.items():
            member = archive.extractfile(f"package/{name}")
            assert member, "the archive has the pinned hash"
            files[own_name] = member.read()
    packages = {path.name: path.read_bytes() for path in parts.packages} | {"checks-0.zip": zipped(students)}
    entries = {}
    for file, content in packages.items():
        name, version = name_and_version(file.removesuffix(".zip"))
        entries[name.replace("_", "-")] = _entry(name.replace("_", "-"), version, file, content)
    lock = {"info": json.loads(files[LOCK])["info"], "packages": entries}
    return files | packages | {LOCK: json.dumps(lock, indent=1).encode()}, list(entries)
