"""Runs a command's real script in a new process that has already imported nbgrader, which is most of its time.

None of the kit is imported beforehand. The tests of installing, and those that set the environment, start cold.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

IS_AVAILABLE = "forkserver" in multiprocessing.get_all_start_methods()


def _as_script(command, cwd, environment, folder):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor in (1, 2):
        os.dup2(os.open(Path(folder, str(descriptor)), os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")


def run_warm(command, cwd, environment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["nbgrader.apps.nbgraderapp", "alembic.script", "typer"])
    with tempfile.TemporaryDirectory() as folder:
        process = context.Process(target=_as_script, args=(command, cwd or Path.cwd(), environment, folder))
        process.start()
        process.join()
        printed = (Path(folder, name).read_text(encoding="utf-8", errors="replace") for name in "12")
        return subprocess.CompletedProcess(command, process.exitcode, *printed)
