"""A student's own code in slow motion."""

import linecache
import random
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..checking.render import safe
from ..core.calls import CELL, STEPS, Call, Stop
from ..core.errors import what_happened
from ..core.judging import shown
from ..core.lessons import Tiles
from ..core.pictures import Tile, face_text
from ..core.results import Runner
from ..core.words import counted
from ..running.run import run_call
from ..running.signatures import Function, bound, signature_of
from ..tutor.recording import MOST_RECORDED, Event, Frame, Moment, Recording, recorded
from .shortening import around_the_change, both_ends
from .widget import Widget, bundled
from .widget.still import Json

MOST_STEPS = 1_000_000
MOST_TEXT = 2500  # of one value: room for the longest list of numbers that is recorded
MOST_IN_A_LINE = 120
MOST_STILL_STEPS = 40


def _tiles_in(value: Any, tiles: Tiles) -> list[Tile] | None:
    """If it is a list of things that are drawn."""
    found = [tile for tile in map(tiles.of, value) if tile] if type(value) is list else None
    return found if found is not None and len(found) == len(value) else None


def _brief(value: Any, tiles: Tiles) -> str:
    """For one line of the stack of calls."""
    if tile := tiles.of(value):
        return face_text(tile)
    if row := _tiles_in(value, tiles):
        return f"[{' '.join(map(face_text, row))}]" if len(row) <= 4 else f"[{counted(len(row), tiles.noun)}]"
    return both_ends(repr(value), 30)


def _says(step: Moment, frame: Frame) -> str:
    match step.event:
        case Event.LINE:
            return f"Line {step.line} is next."
        case Event.RETURN if frame.is_a_cell:
            return "The cell has run to its end."
        case Event.RETURN:
            return f"{frame.function} returns {both_ends(repr(step.result), MOST_IN_A_LINE)}."
        case Event.ERROR:
            return f"Line {step.line} raises {step.result}."


class _Table(list[Any]):
    """Most steps show what the one before did, so each thing is sent once and then named by its place."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}

    def place(self, key: Hashable, make: Function) -> int:
        if key not in self._places:
            self._places[key] = len(self)
            self.append(make())
        return self._places[key]


class _Drawing:
    def __init__(self, tiles: Tiles) -> None:
        self.tiles, self.values, self.sources = _Table(), _Table(), _Table()
        self._drawn = tiles
        self._known: dict[int, int] = {}

    def _rows(self, value: Any) -> list[tuple[str, list[Tile]]]:
        """Each with the index or key that it has, if the value is made of things that are drawn."""
        if row := _tiles_in([value], self._drawn) or _tiles_in(value, self._drawn):
            return [("", row)]
        parts = value.items() if type(value) is dict else enumerate(value) if type(value) is list else ()
        rows = [(f"[{key!r}]", row) for key, part in parts if (row := _tiles_in(part, self._drawn)) is not None]
        return rows if any(row for _, row in rows) and len(rows) == len(value) else []

    def _view(self, value: Any) -> Json:
        rows = [(key, [self.tiles.place(tile, partial(list, tile)) for tile in row]) for key, row in self._rows(value)]
        return {"text": shown(value, MOST_TEXT), "isList": not self._drawn.of(value), "rows": rows}

    def value(self, value: Any) -> int:
        if id(value) not in self._known:  # the recording keeps each value alive
            self._known[id(value)] = self.values.place(repr(value), lambda: self._view(value))
        return self._known[id(value)]

    def frame(self, frame: Frame, outermost: dict[str, range]) -> Json:
        around = outermost.get(frame.filename, range(0))
        lines = around if frame.lines.start in around else frame.lines  # a nested function is shown in its place
        outermost[frame.filename] = lines

        def source() -> Json:
            return {"first": lines.start, "lines": [linecache.getline(frame.filename, n).rstrip() for n in lines]}

        call = f"{frame.function}({', '.join(_brief(each, self._drawn) for each in frame.arguments)})"
        place = self.sources.place((frame.filename, lines), source)
        return {"call": call, "caller": frame.caller, "calledAt": frame.called_at, "source": place}

    def step(self, step: Moment, frame: Frame) -> Json:
        values = [(name, self.value(value)) for name, value in step.values.items()]
        own = {"frame": step.frame, "line": step.line, "event": step.event, "says": _says(step, frame)}
        return own | {"printed": step.printed, "values": values, "shared": step.shared}


def _ending(name: str, recording: Recording) -> str:
    outcome, fault = recording.outcome, recording.outcome.fault
    cut = f"Only the first {MOST_RECORDED:,} steps are shown. After them, " if recording.is_cut_off else ""
    if fault and fault.kind == Stop.INPUT:
        return f"{cut}{name} waits for a reply to {outcome.prompts[-1]!r}."
    if fault:
        return cut + what_happened(name, fault)
    if recording.was_ended:
        return f"{cut}{name} is stopped here, since the check has seen all that it looks at."
    if recording.scene in (CELL, STEPS):
        return f"{cut}{name} has finished."
    return f"{cut}{name} has finished. It returned {both_ends(repr(outcome.result), MOST_IN_A_LINE)}."


def motion_state(name: str, recording: Recording, tiles: Tiles) -> Json:
    drawing, outermost, outcome = _Drawing(tiles), dict[str, range](), recording.outcome
    frames = [drawing.frame(frame, outermost) for frame in recording.frames]
    steps = [drawing.step(step, recording.frames[step.frame]) for step in recording.steps]
    # The last step is what the caller is left with.
    has_result = not (outcome.fault or recording.was_ended or recording.scene in (CELL, STEPS))
    returned = {"returned": outcome.result} if has_result else {}
    last = {"says": _ending(name, recording), "printed": len(outcome.printed), "shared": [], "isLast": True}
    last |= {"values": [(key, drawing.value(value)) for key, value in (returned | outcome.args).items()]}
    last |= {
        "frame": steps[-1]["frame"] if steps else None,
        "line": steps[-1]["line"] if steps and outcome.fault else 0,
    }
    tables = {"tiles": drawing.tiles, "values": drawing.values, "sources": drawing.sources}
    asking = bool(outcome.fault and outcome.fault.kind == Stop.INPUT and not recording.is_cut_off)
    return {"frames": frames, "steps": [*steps, last], "printed": outcome.printed, "asking": asking, **tables}


def _changes(values: Mapping[str, Any], before: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        text, old = repr(value), repr(before[name]) if name in before else ""
        if text != old:
            yield f"      {name} = {around_the_change(text, old, MOST_IN_A_LINE)}"


def still_text(name: str, recording: Recording) -> str:
    """The first steps, each with the values that have changed, and then how the call ends."""
    lines, before = list[str](), dict[int, dict[str, Any]]()
    for step in recording.steps[:MOST_STILL_STEPS]:
        frame = recording.frames[step.frame]
        lines += _changes(step.values, before.get(step.frame, {}))
        before[step.frame] = step.values
        code = linecache.getline(frame.filename, step.line).strip()
        lines.append(f"{step.line:3}  {code}" if step.event == Event.LINE else f"     {_says(step, frame)}")
    if len(recording.steps) > MOST_STILL_STEPS:
        lines += ["…", *_changes(recording.outcome.args, before[0])]
    return "\n".join([*lines, _ending(name, recording)])


class SlowMotion(Widget):
    """One call, by whatever runs it."""

    _esm, _css = bundled(Path(__file__).with_name("widget") / "motion")

    def __init__(self, name: str, run: Runner, call: Call, tiles: Tiles) -> None:
        self._name, self._run, self._call, self._tiles = name, run, call, tiles
        super().__init__(_state=self._drawn())

    def _drawn(self) -> Json:
        self._recording = recorded(self._run, self._call)
        return motion_state(self._name, self._recording, self._tiles)

    def _on_click(self, message: Json) -> None:
        """A reply to input(). The call is made again, with all the replies so far."""
        self._call = self._call._replace(replies=(*self._call.replies, str(message["reply"])))
        self._state = self._drawn()

    def _still(self) -> tuple[str, str]:
        text = still_text(self._name, self._recording)
        return text, f'<pre style="max-height:20em;overflow:auto">{safe(text)}</pre>'

    def __repr__(self) -> str:
        return self._still()[0]


def step_through(
    tiles: Tiles, function: Function, /, *args: object, typed: Sequence[str] = (), seed: int | None = None
) -> SlowMotion:
    """Shows `function(*args)` line by line. It works on copies, so your own variables stay as they are.

    `typed` holds replies for input(), and the same `seed` gives the same random numbers.
    """
    if not callable(function):
        raise ValueError("Give the function without brackets, and then its arguments: StepThrough(total, [1, 2]).")
    name = getattr(function, "__name__", "The function")
    if (arguments := bound(function, args, {})) is None:
        raise ValueError(f"After {name}, give its arguments: {signature_of(function)}.")
    seed = random.randrange(10**6) if seed is None else seed
    call = Call(arguments, tuple(map(str, typed)), seed, MOST_STEPS)
    return SlowMotion(name, lambda calls: (run_call(function, each) for each in calls), call, tiles)
