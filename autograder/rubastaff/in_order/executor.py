"""Runs notebooks with nbgrader's own executor, unconfined: for another language, or where the course allows all."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import NoSuchKernel
from nbgrader.preprocessors import Execute
from nbgrader.utils import setenv
from rubaengine.core.calls import Fault, Stop
from rubaengine.core.plain import plain_text

from ..course.files import write_whole
from ..course.source import Json
from ..sandbox.outputs import Ran, Seen
from .kernels import Orders

_QUIET = logging.Logger("ruba", logging.CRITICAL)
_TEXT = {"execute_result": Seen.VALUE, "display_data": Seen.DISPLAY}


def _shown(outputs: list[Json]) -> Iterator[tuple[Seen, str]]:
    for output in outputs:
        kind, data = output["output_type"], output.get("data", {})
        if "image/png" in data:
            yield Seen.PICTURE, "".join(data["image/png"].split())
        if kind == "stream":
            yield Seen(output["name"]), plain_text(output["text"])
        elif kind == "error":
            yield Seen.ERROR, plain_text(f"{output['ename']}: {output['evalue']}", 300)
        else:
            yield _TEXT[kind], plain_text(data.get("text/plain", ""))


def _ran(outputs: list[Json]) -> Ran:
    errors = [output for output in outputs if output["output_type"] == "error"]
    fault = Fault(Stop.ERROR, errors[0]["ename"], plain_text(errors[0]["evalue"], 300)) if errors else None
    return Ran(list(_shown(outputs)), fault, is_out_of_time=any(e["ename"] == "CellTimeoutError" for e in errors))


def executed(orders: Orders, files: Mapping[str, bytes], notebooks: Mapping[str, Json]) -> dict[str, Ran]:
    """By label. `notebooks` are the course's, which name their kernels."""
    ran: dict[str, Ran] = {}
    with TemporaryDirectory(prefix="ruba-") as folder, setenv(NBGRADER_EXECUTION="autograde"):
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        for name, own in orders.items():
            cells = [nbformat.v4.new_code_cell(order.source) for order in own]
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=notebooks[name]["metadata"])
            try:
                Execute(timeout=int(own[0].seconds), log=_QUIET).preprocess(notebook, {"metadata": {"path": folder}})
            except NoSuchKernel as error:
                raise RuntimeError(f"the kernel {error.name} is not installed") from None
            ran |= {order.label: _ran(cell.outputs) for order, cell in zip(own, notebook.cells, strict=True)}
    return ran
