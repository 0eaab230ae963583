"""Plain data as lines of JSON. Nothing that a worker sends is ever unpickled or evaluated."""

import json
from collections.abc import Callable
from typing import Any

from .plain import Opaque
from .records import Fault, InnerCall, Outcome, Stop

LONGEST_LINE = 8 * 2**20
_KINDS: dict[str, Callable[[Any], Any]] = {"d": dict, "s": set, "f": frozenset, "o": lambda text: Opaque(str(text))}
_SIMPLE = frozenset({int, str, float, bool, type(None)})


def _tagged(value: Any) -> Any:
    """JSON has lists, so tuples, sets and dicts need a tag."""
    if isinstance(value, list | tuple):
        items = [item if type(item) in _SIMPLE else _tagged(item) for item in value]
        return items if isinstance(value, list) else {"t": items}
    if isinstance(value, dict):
        return {"d": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    if isinstance(value, set | frozenset):
        return {"s" if isinstance(value, set) else "f": [_tagged(item) for item in value]}
    return {"o": value.text} if isinstance(value, Opaque) else value


def _untagged(value: dict[str, Any]) -> Any:
    if "t" in value:
        return tuple(value["t"])
    [(tag, items)] = value.items()
    return _KINDS[tag](items)


_DECODER = json.JSONDecoder(object_hook=_untagged)
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(value: Any) -> bytes:
    return _ENCODER.encode(_tagged(value)).encode() + b"\n"


def decode(line: bytes) -> Any:
    return _DECODER.decode(line.decode())


def as_fault(fields: Any) -> Fault | None:
    return None if fields is None else Fault(Stop(fields[0]), *fields[1:])


def as_outcome(fields: Any) -> Outcome:
    outcome = Outcome(*fields)
    calls = tuple(InnerCall(*call) for call in outcome.inner_calls)
    return outcome._replace(fault=as_fault(outcome.fault), inner_calls=calls)
