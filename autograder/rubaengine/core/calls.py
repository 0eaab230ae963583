"""What goes into a call of a student's function, and what comes out."""

from enum import StrEnum
from typing import Any, NamedTuple

SPOIL = "spoil"  # the scene in which, between repeats, the caller takes the last item off the list that came back


BY_PLACE = "by place"  # the one in which arguments go by their order alone
CELL = "cell"  # the one in which the function was made from a script, or from a variable's cell
STEPS = "steps"  # the one in which the function is a class, and the one argument is the lines that use it

Patch = tuple[tuple[str, bytes], ...]  # functions' names, each with marshalled code that it has for one call alone


class Call(NamedTuple):
    args: dict[str, Any]  # by the homework's parameter names, in order
    replies: tuple[str, ...] = ()  # what input() returns, in turn
    seed: int = 0
    steps: int = 20_000  # how many lines of the student's code may run
    repeat: int = 1  # run this often, each time on fresh arguments
    watch: int | None = None  # record a nested function's outermost calls, and this many of all its calls
    scene: str = ""  # tells stand-ins how to behave
    way: str = ""  # whose versions of the given functions run; empty for the course's
    banned: tuple[str, ...] = ()  # names of library functions to look out for
    events: int = 500  # how many calls the stand-ins may record
    patch: Patch = ()  # the outcome then says which lines ran, and exactly how many steps
    counted: bool = False  # is the outcome to say how many steps it took?
    traced: bool = False  # is it to hold a trace? Only a worker makes one.
    # With these, it runs in a new folder that holds them. A text of None means the file beside the notebook.
    files: dict[str, str | None] | None = None
    has_arrays: bool = False  # do its arguments hold any, as tuples?


class Stop(StrEnum):
    """Why a call was stopped."""

    ERROR = "error"
    STEPS = "steps"
    TIME = "time"
    BLOCKED = "blocked"
    RECURSION = "recursion"
    MEMORY = "memory"
    INPUT = "input"
    EXIT = "exit"
    KIT = "kit"
    DIED = "died"


class Fault(NamedTuple):
    """Why a call gave no result."""

    kind: Stop
    name: str = ""  # the exception's type, or the kit function that was called
    message: str = ""
    file: str = ""  # "work.py" or "cell 12"; empty in a live notebook
    line: int = 0
    source: str = ""
    function: str = ""
    within: tuple[str, ...] = ()  # the student's functions that were running
    recursing: bool = False  # was one of them running more than once?
    missing: str = ""  # the name, module or module member that Python could not find
    bases: tuple[str, ...] = ()  # the exception's type, and those that it is a kind of
    denied: bool = False  # did the system refuse it a file, a process or the network?
    sides: tuple[str, ...] = ()  # of the comparison in a test's assert, as they are shown

    @property
    def runaway(self) -> bool:
        return self.kind not in (Stop.ERROR, Stop.INPUT, Stop.EXIT, Stop.KIT)


class InnerCall(NamedTuple):
    """A call of a function that is nested in the answer."""

    depth: int  # 0 for a call made by the answer itself
    args: dict[str, Any]
    returned: bool = False
    result: Any = None
    after: dict[str, Any] | None = None  # its arguments as it left them; only where every call is kept


class Outcome(NamedTuple):
    result: Any = None
    args: dict[str, Any] = {}  # noqa: RUF012 - the arguments afterwards; never changed
    printed: str = ""  # as a terminal would show it, prompts and replies included
    prompts: tuple[str, ...] = ()
    fault: Fault | None = None
    same_as: str = ""  # the argument that the result *is*, or "earlier" for an earlier repeat's result
    tally: tuple[tuple[Any, int], ...] = ()  # with `repeat`: each different result, and how often it came
    inner_calls: tuple[InnerCall, ...] = ()
    inner_depth: int = 0  # the most calls of the nested function, or of one function under it, that were open at once
    library: tuple[str, ...] = ()  # banned library functions that the code called itself
    events: tuple[Any, ...] = ()  # what stand-ins recorded
    noted: Any = None  # whatever else they found out, as plain data
    met_own: bool = False  # did a stand-in take the place of a given function that the student has too?
    steps: int = 0  # roughly how many it took, if they were counted
    trace: Any = None
    asked_at: tuple[int, ...] = ()  # where in `printed` each prompt starts
    files: dict[str, str] | None = None  # those that it made or changed, if the call has a folder
    lines: tuple[int, ...] = ()  # those that ran, if the call has a patch
