"""A real kernel, run a cell at a time."""

import os
import sys
import tempfile
from contextlib import contextmanager

import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from rubastaff.course.source import nbgrader_of
from support import ROOT, environment


def newer_python():
    python = ROOT / ".venv-newer" / "bin" / "python"
    if not python.exists():
        reason = "There is no Python 3.14 to test the students' side with. Run `make newer`."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return python


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, source, on_output=lambda: None):
        """All that the cell shows, as text. `raised` says whether it ended in an error, and `kinds` what it drew."""
        shown, self.kinds = [], set()

        def note(message):
            content = message["content"]
            if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
                data = content.get("data", {})
                self.kinds |= data.keys()
                shown.append(content.get("text") or data.get("text/plain") or "\n".join(content.get("traceback", ())))
                on_output()

        reply = self.client.execute_interactive(
            source, output_hook=note, allow_stdin=False, stop_on_error=False, timeout=120
        )
        self.raised = reply["content"]["status"] != "ok"
        return "\n".join(shown)

    def open(self, notebook):
        """Start afresh, and run the set-up, the given code, the answers and the examples that set variables."""
        self.run("%reset -f")
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            slow = any(
                word in source
                for word in ("CardTable(", "RiffleSteps(", "RecursionTree(", "tournament(", "experiment(", "checkFile(")
            )
            if cell["cell_type"] == "code" and not nbgrader_of(cell).get("grade") and (nbgrader_of(cell) or not slow):
                self.run(source)


@contextmanager
def kernel_in(folder, python=sys.executable, **env):
    sockets = tempfile.TemporaryDirectory()  # a port could be taken between being chosen and being opened
    manager = KernelManager(transport="ipc", ip=f"{sockets.name}/kernel")
    manager._kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=str(folder), env=environment(**env))
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        sockets.cleanup()
