"""A worker that runs a notebook's cells in turn, with IPython's own machinery, as a kernel would."""

import base64
import builtins
import getpass
import io
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, NoReturn

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from rubaengine.core.kit import STAFF, filename_for
from rubaengine.core.plain import MOST_TEXT, plain_text
from rubaengine.running.asserts import KeepSides
from rubaengine.running.blame import fault_from
from traitlets.config import Config

from . import MEMORY, PROGRAMS
from .audit import needed_for
from .outputs import Order, Ran, Seen
from .serve import Limits, send, supply_commands

LARGEST_FILE, MOST_MEMORY = 200 * 2**20, 2 * 2**30
MOST_OUTPUTS, MOST_PICTURES = 200, 4 * 2**20  # of one cell; the second is in characters


class _Now:
    """The cell that is running."""

    order, ran, is_cleared_next = Order("", ""), Ran([]), False
    allowed: Collection[str] = ()


def _show(kind: Seen, text: str) -> None:
    """Past the limits, only the first of each kind is kept, since a score may hang on it."""
    outputs = _Now.ran.outputs
    if _Now.is_cleared_next:
        _clear()
    room = (MOST_PICTURES if kind == Seen.PICTURE else MOST_TEXT) - sum(len(t) for k, t in outputs if k == kind)
    if outputs and kind == outputs[-1][0] and kind in (Seen.OUT, Seen.ERR):
        outputs[-1] = kind, outputs[-1][1] + plain_text(text, room) if room > 0 else outputs[-1][1]
    elif kind == Seen.PICTURE:
        outputs += [(kind, text)] if len(text) < room else []
    elif (room > 0 and len(outputs) < MOST_OUTPUTS) or all(kind != other for other, _ in outputs):
        outputs.append((kind, plain_text(text)))


def _clear(wait: bool = False) -> None:
    _Now.is_cleared_next = wait
    if not wait:
        _Now.ran.outputs.clear()


def _show_data(kind: Seen, data: dict[str, Any]) -> None:
    if picture := data.get("image/png"):
        text = picture if isinstance(picture, str) else base64.b64encode(picture).decode()
        _show(Seen.PICTURE, "".join(text.split()))
    if kind == Seen.VALUE or not picture:
        _show(kind, str(data.get("text/plain", "")))


def _show_error(error: BaseException | None) -> None:
    if error is None or _Now.ran.fault:
        return
    fault, place, line = fault_from(error), error.__traceback__, 0
    while place and not line:
        line = place.tb_lineno if place.tb_frame.f_code.co_filename == filename_for(_Now.order.label) else 0
        place = place.tb_next
    if isinstance(error, SyntaxError):
        source = plain_text((error.text or "").strip(), 200)
        fault = fault._replace(message=str(error.msg), file=_Now.order.label, line=error.lineno or 1, source=source)
    needs = MEMORY if isinstance(error, MemoryError) else _Now.ran.needs
    _Now.ran = _Now.ran._replace(fault=fault, line=line or 0, needs=needs)
    _show(Seen.ERROR, f"{fault.name}: {fault.message}".rstrip(": "))


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, kind: Seen) -> None:
        self._kind = kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            _show(self._kind, text)
        return len(text)


class _Values(DisplayHook):
    def write_output_prompt(self) -> None:
        """A notebook has none in its outputs."""

    def finish_displayhook(self) -> None:
        self._is_active = False

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _show_data(Seen.VALUE, format_dict)


class _Displays(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        _show_data(Seen.DISPLAY, data)

    def clear_output(self, wait: bool = False) -> None:
        _clear(wait)


class _Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return filename_for(_Now.order.label)


class _Shell(InteractiveShell):
    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        _show_error(exc_tuple[1] if exc_tuple else sys.exception())

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        _show_error(sys.exception())

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """For a history that nobody reads. It takes longer than most notebooks do."""
        return {}

    def atexit_operations(self) -> None:
        """There is nothing to keep, and its folder has gone by then."""

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # type: ignore[no-untyped-call]

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        """A shell line that may not run is passed over, or `!pip install` would cost the rest of its cell."""
        if PROGRAMS in _Now.allowed:
            command = SHELL.var_expand(cmd, depth=depth + 1)
            done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
            text, self.user_ns["_exit_code"] = done.stdout.decode(errors="replace"), done.returncode
        else:
            text, _Now.ran = "(Shell lines are not run in grading.)\n", _Now.ran._replace(needs=PROGRAMS)
        return SList(text.splitlines()) if split else text

    def system(self, cmd: str) -> None:
        print(self.getoutput(cmd, split=False, depth=1), end="")


os.environ |= {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "NBGRADER_EXECUTION": "autograde"}
SHELL: Any = _Shell.instance(
    config=Config({"HistoryManager": {"enabled": False}}),
    displayhook_class=_Values,
    display_pub_class=_Displays,
    compiler_class=_Compiler,
)
SHELL.display_formatter.active_types = ["text/plain", "image/png"]


def _no_keyboard(*args: object, **kwargs: object) -> NoReturn:
    raise StdinNotImplementedError("input() was called, and nobody can type while work is graded")


def _out_of_time(*args: object) -> NoReturn:
    _Now.ran = _Now.ran._replace(is_out_of_time=True)
    raise KeyboardInterrupt


def _alarm(seconds: float) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _out_of_time)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _run(order: Order) -> Ran:
    _Now.order, _Now.ran, _Now.is_cleared_next = order, Ran([]), False
    builtins.input = getpass.getpass = _no_keyboard  # a kernel too sets these for each cell
    others = [each for each in SHELL.ast_transformers if not isinstance(each, KeepSides)]
    SHELL.ast_transformers = [*others, KeepSides()] if order.is_test else others
    try:
        _alarm(order.seconds)
        result = SHELL.run_cell(order.source, store_history=True)
        _alarm(0)
        _show_error(result.error_before_exec or result.error_in_exec)
    except KeyboardInterrupt as interrupt:
        _show_error(interrupt)
    return _Now.ran


def _note_needs(event: str, args: tuple[Any, ...]) -> None:
    needs = needed_for(event, args) if event.startswith(("socket.", "subprocess.", "os.")) else ""
    if needs and needs not in _Now.allowed:
        _Now.ran = _Now.ran._replace(needs=needs)


def limits(allowed: Collection[str]) -> Limits:
    return Limits(None, LARGEST_FILE, None if MEMORY in allowed else MOST_MEMORY)


def warm_up() -> None:
    """What IPython does on first use is then done once, and not in every worker."""
    _run(Order("warm-up", "assert [1] == [1]", is_test=True))
    SHELL.display_formatter.format([1])


def prepare(modules: Sequence[str]) -> None:
    for module in modules:
        with suppress(Exception):
            import_module(module)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.figure().gca().figure.savefig(io.BytesIO())
        pyplot.close("all")


def work(requests: IO[bytes], replies: IO[bytes], allowed: Collection[str]) -> None:
    """The first request is the module of the homework's checks, whose commands do nothing here. The rest are cells."""
    supply_commands(pickle.load(requests))
    vars(sys.modules[STAFF])["check_hidden"] = lambda *args: None
    vars(sys).update(stdout=_Stream(Seen.OUT), stderr=_Stream(Seen.ERR))
    _Now.allowed, worker = allowed, os.getpid()
    sys.addaudithook(_note_needs)
    while True:
        ran = _run(pickle.load(requests))
        if os.getpid() != worker:  # the cell has forked
            return
        send(replies, ran)
