"""What goes to a worker that runs cells, and what comes back."""

from enum import StrEnum
from typing import NamedTuple

from rubaengine.core.calls import Fault


class Order(NamedTuple):
    label: str  # how messages refer to the cell; no other has it
    source: str
    is_test: bool = False
    seconds: float = 0  # by the clock; 0 is no limit


class Seen(StrEnum):
    """A kind of output."""

    OUT = "stdout"
    ERR = "stderr"
    VALUE = "value"  # that of the cell's last line
    DISPLAY = "display"
    PICTURE = "picture"  # a PNG, in base 64
    ERROR = "error"


class Ran(NamedTuple):
    outputs: list[tuple[Seen, str]]
    fault: Fault | None = None
    line: int = 0  # of this cell, that was running at the fault
    needs: str = ""  # what it tried that was not allowed
    is_out_of_time: bool = False
