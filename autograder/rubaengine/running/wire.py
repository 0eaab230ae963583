"""Plain data as lines of JSON. Nothing that a worker sends is ever unpickled or evaluated."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import Any

from ..core.calls import Call, Fault, InnerCall, Outcome, Stop
from ..core.plain import Opaque

LONGEST_LINE = 8 * 2**20
_KINDS: dict[str, Callable[[Any], Any]] = {"d": dict, "s": set, "f": frozenset, "o": lambda text: Opaque(str(text))}
_USUAL = Outcome()
_ARGS, _FAULT, _INNER = map(Outcome._fields.index, ("args", "fault", "inner_calls"))
_SIMPLE = frozenset({int, str, float, bool, type(None)})


def _tagged(value: Any) -> Any:
    """JSON has lists, so tuples, sets and dicts need a tag."""
    kind = type(value)
    if kind is list or kind is tuple:
        items = []
        for item in value:
            items.append(item if type(item) in _SIMPLE else _tagged(item))
        return items if kind is list else {"t": items}
    if kind is dict:
        return {
            "d": [
                (key if type(key) in _SIMPLE else _tagged(key), item if type(item) in _SIMPLE else _tagged(item))
                for key, item in value.items()
            ]
        }
    if isinstance(value, tuple | set | frozenset):
        return {"s" if kind is set else "f" if kind is frozenset else "t": [_tagged(item) for item in value]}
    return {"o": value.text} if kind is Opaque else value


def _untagged(value: dict[str, Any]) -> Any:
    if "t" in value:
        return tuple(value["t"])
    [(tag, items)] = value.items()
    return _KINDS[tag](items)


_DECODER = json.JSONDecoder(object_hook=_untagged)
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def line_of(tagged: Any) -> bytes:
    return _ENCODER.encode(tagged).encode() + b"\n"


def encode(value: Any) -> bytes:
    return line_of(_tagged(value))


def decode(line: bytes) -> Any:
    return _DECODER.raw_decode(line.decode())[0]


def as_fault(fields: Any) -> Fault | None:
    return None if fields is None else Fault(Stop(fields[0]), *fields[1:])


def _inner_calls(calls: Iterable[InnerCall]) -> Iterator[list[Any]]:
    """Most of an outcome's bulk. A call is often given what the one before returned, which is then tagged once."""
    last, tagged = None, None
    for depth, args, returned, result, after in calls:
        values = [
            v if type(v) in _SIMPLE else tagged if v is last else v if v == [] else _tagged(v) for v in args.values()
        ]
        if result is not last:
            last, tagged = result, _tagged(result)
        yield [depth, [*args], values, returned, tagged, after and _tagged(after)]


def tagged_outcome(outcome: Outcome, call: Call) -> list[Any]:
    """It leaves out what is as usual, such as arguments that have not changed."""
    values: tuple[Any, ...] = outcome
    return [
        (place, [*_inner_calls(value)] if place == _INNER else value if type(value) in _SIMPLE else _tagged(value))
        for place, value in enumerate(values)
        if value is not _USUAL[place] and value is not call.args
    ]


def _as_inner_call(depth: int, names: list[str], values: list[Any], *rest: Any) -> InnerCall:
    return InnerCall(depth, dict(zip(names, values, strict=True)), *rest)


def as_outcome(call: Call, sent: Any) -> Outcome:
    fields: list[Any] = [*_USUAL]
    fields[_ARGS] = call.args
    for place, value in sent:
        fields[place] = (
            tuple(starmap(_as_inner_call, value)) if place == _INNER else as_fault(value) if place == _FAULT else value
        )
    return Outcome._make(fields)
