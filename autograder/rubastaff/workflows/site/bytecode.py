"""Compiles what the site's Python imports as it starts. Only that Python can, so it is run here, under Node."""

import hashlib
import json
import os
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from ...course.files import write_whole
from .parts import HASHES, MOST_SECONDS, STATIC, cache_folder

STDLIB, SITE_PACKAGES, TAG = "/lib/python314.zip", "/lib/python3.14/site-packages", "cpython-314"
SCRIPTS = "compile.mjs", "compile.py.txt", "start.py.txt"
SLOWER = "Python will take about twice as long to start for students, since Node.js 18 or later could not be run here."
MOST_KEPT = 8  # earlier results, of 10 MB each; every change of the kit or of a course's library makes another


def _compile(files: Mapping[str, bytes], out: Path) -> None:
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        for name, content in files.items():
            write_whole(Path(scratch, name), content)
        command = ["node", "compile.mjs", SITE_PACKAGES]
        subprocess.run(command, cwd=scratch, capture_output=True, timeout=MOST_SECONDS, check=True)
        Path(scratch, "compiled.zip").replace(out)


def bytecode_for(
    pyodide: Mapping[str, bytes], packages: Mapping[str, bytes], own: Mapping[str, bytes], say: Callable[[str], None]
) -> dict[str, bytes]:
    """By the path of each module's source. It is kept for later builds."""
    modules = sorted(name for name in own if name.endswith(".py"))
    scripts = {name: (STATIC / name).read_bytes() for name in SCRIPTS} | {"own.json": json.dumps(modules).encode()}
    digest = hashlib.sha256(repr([HASHES, scripts, [own[name] for name in modules]]).encode()).hexdigest()
    if not (kept := cache_folder() / f"bytecode-{digest[:16]}.zip").exists():
        for stale in sorted(kept.parent.glob("bytecode-*.zip"), key=os.path.getmtime)[:-MOST_KEPT]:
            stale.unlink(missing_ok=True)
        files = {f"packages/{name}": content for name, content in {**packages, **own}.items()}
        try:
            _compile({**pyodide, **files, **scripts}, kept)
        except (OSError, subprocess.SubprocessError):
            say(f"Warning: {SLOWER} Install it, and build again.")
            return {}
    with zipfile.ZipFile(kept) as archive:
        return {f"/{name}": archive.read(name) for name in archive.namelist()}
