"""The kernel's folder on the site: Pyodide, and two bundles of files that static/python.js unpacks into it."""

import gzip
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from .bytecode import SITE_PACKAGES, STDLIB, TAG, bytecode_for
from .parts import STATIC, Parts

LOCK = "pyodide-lock.json"
# Many hosts serve .mjs as a download, which a browser will not run. static/python.js loads these.
RUNTIME = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js", "pyodide.asm.wasm": "pyodide.asm.wasm"}
KERNELS_OWN = ("ipykernel-", "pyodide_kernel-")  # wheels inside the kernel's extension
# The kernel installs each of these at every start, unless it is told that they are there. Tab completes without jedi.
NEED_NO_INSTALL = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
# What is meant for a server, and the colouring of some 500 other languages.
UNUSED = re.compile(r"[^/]+\.data/|\w+/(lab|nb)extension/|pygments/lexers/(?!(__init__|_mapping|python|special)\.py)")


def _files_in(archive: Path | bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive) as files:
        return {entry.filename: files.read(entry) for entry in files.infolist() if not entry.is_dir()}


def _packages(parts: Parts) -> dict[str, bytes]:
    inner = ((name.rpartition("/")[2], data) for each in parts.extensions for name, data in _files_in(each).items())
    wheels: list[Path | bytes] = [
        *parts.packages,
        *(data for name, data in inner if name.startswith(KERNELS_OWN) and name.endswith(".whl")),
    ]
    files = (file for wheel in wheels for file in _files_in(wheel).items())
    return {name: data for name, data in files if not UNUSED.match(name)}


def _uncompressed_zip(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _bundle(files: Mapping[str, bytes]) -> bytes:
    """A line of names and sizes, and then the contents. Gzipped whole, it is smaller than a zip."""
    index = json.dumps([[name, len(content)] for name, content in files.items()]).encode()
    return gzip.compress(b"".join([index, b"\n", *files.values()]), 6, mtime=0)


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _as_bytecode(folder: str, files: Mapping[str, bytes], compiled: Mapping[str, bytes]) -> dict[str, bytes]:
    """It takes its source's place, so that the download does not grow."""
    found = ((name, source, compiled.get(f"{folder}/{name}")) for name, source in files.items())
    return {f"{name}c" if code else name: code or source for name, source, code in found}


def _cached(path: str) -> str:
    """Where Python looks for the bytecode of a module that keeps its source."""
    folder, _, name = path.removesuffix(".py").rpartition("/")
    return f"{folder}/__pycache__/{name}.{TAG}.pyc"


def runtime_files(parts: Parts, students: Mapping[str, bytes], say: Callable[[str], None]) -> dict[str, bytes]:
    with tarfile.open(parts.runtime) as archive:
        members = ((member.name.removeprefix("package/"), archive.extractfile(member)) for member in archive)
        pyodide = {name: file.read() for name, file in members if file}
    stdlib, packages = _files_in(pyodide["python_stdlib.zip"]), _packages(parts)
    compiled = bytecode_for(pyodide, packages, students, say)
    library = {STDLIB: _uncompressed_zip(_as_bytecode(STDLIB, stdlib, compiled))}
    library |= _under(SITE_PACKAGES, _as_bytecode(SITE_PACKAGES, packages, compiled))
    own = _under(SITE_PACKAGES, students)
    own |= {_cached(path): compiled[path] for path in own if path in compiled}
    return {
        **{own_name: pyodide[name] for name, own_name in RUNTIME.items()},
        **{name: (STATIC / name).read_bytes() for name in ("python.js", "start.py.txt")},
        LOCK: json.dumps({"info": json.loads(pyodide[LOCK])["info"], "packages": {}}).encode(),
        "library.bundle": _bundle(library),
        "checks.bundle": _bundle(own),
    }
