"""JupyterLite's notebook app, with the site's notebooks, its kernel and the kit's own extension."""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from rubaengine.core.refusal import Refusal

from ...course.files import write_whole
from ...course.source import Json
from .parts import STATIC, Parts
from .runtime import NEED_NO_INSTALL

EXTENSION = "rubamazzetto"
APPS = ("notebooks", "tree", "edit")  # a notebook, the list of files, and a text file
# The last two say "Last Checkpoint: 2 days ago" and "Not Trusted" of work that is saved and sound.
LEFT_OUT = ("tab-icon", "kernel-logo", "checkpoints", "trusted")
# Each would be started at every visit, and offers a beginner nothing.
UNUSED = [
    "@jupyter-notebook/console-extension",
    *(f"@jupyterlab/{name}-extension" for name in ("console", "inspector", "launcher", "lsp", "running", "statusbar")),
    *(f"@jupyterlab/{name}-extension" for name in ("celltags", "metadataform", "settingeditor", "logconsole")),
    "@jupyterlite/application-extension:resolver",  # or a notebook waits half a second for its workspace
    # These need one of those.
    *(f"@jupyterlab/notebook-extension:{name}" for name in ("language-server", "update-raw-mimetype")),
    "@jupyterlab/fileeditor-extension:language-server",
    "@jupyterlab/tooltip-extension:consoles",
    "@jupyterlite/application-extension:lsp-connection-manager",
]


def _config(modules: Mapping[str, str]) -> Json:
    kernel = {
        "pyodideUrl": "./static/python/python.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": NEED_NO_INSTALL},
    }
    settings = {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
    }
    data = {
        "appUrl": "./tree",
        "disabledExtensions": [*UNUSED, *(f"@jupyter-notebook/notebook-extension:{name}" for name in LEFT_OUT)],
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        "settingsOverrides": settings,
        "rubaHomeworks": modules,
    }
    return {"jupyter-lite-schema-version": 0, "jupyter-config-data": data}


def _extension_files() -> dict[str, bytes]:
    build = {"load": "static/remoteEntry.js", "extension": "./extension"}
    package = {"name": EXTENSION, "version": "1.0.0", "jupyterlab": {"extension": True, "_build": build}}
    files = {f"static/{path.name}": path.read_bytes() for path in (STATIC / "extension").iterdir() if path.is_file()}
    return files | {"package.json": json.dumps(package).encode()}


def build_app(scratch: Path, parts: Parts, files: Mapping[str, bytes], modules: Mapping[str, str]) -> Path:
    """`files` are what students see, and `modules` are by homework. Returns the built folder, in `scratch`."""
    inputs: dict[str, str | bytes] = {"jupyter-lite.json": json.dumps(_config(modules))}
    inputs |= {f"files/{name}": content for name, content in files.items()}
    inputs |= {f"own/{name}": content for name, content in _extension_files().items()}
    options = {
        "apps": APPS,
        "contents": ["files"],
        "output_dir": "built",
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # or every extension here would come too, nbgrader's included
        "federated_extensions": [*map(str, parts.extensions), "own"],
    }
    inputs["jupyter_lite_config.json"] = json.dumps({"LiteBuildConfig": options})
    for name, content in inputs.items():
        write_whole(scratch / name, content)
    command = [sys.executable, "-P", "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace").strip().rpartition("\n")[2]
        remedy = "Check the free space, and install the kit's site extra again."
        raise Refusal(f"JupyterLite could not build the site, so it was not written. It said: {said}\n{remedy}")
    for name in (name for name in files if not (scratch / "built" / "files" / name).is_file()):
        raise Refusal(f"JupyterLite leaves out {name} for its name, so the site was not written. Rename it.")
    return scratch / "built"
