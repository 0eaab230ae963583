"""A worker's replies as lines of JSON. Nothing that a worker sends is ever unpickled or evaluated."""

import json
from typing import Any

from rubamazzetto.calls.plain import Opaque
from rubamazzetto.calls.records import Fault, HelperCall, Outcome

LONGEST_LINE = 8 * 2**20
_SIMPLE = frozenset({int, str, float, bool, type(None)})


def _tagged(value: Any) -> Any:
    """JSON has lists, so tuples and dicts need a tag."""
    if isinstance(value, list | tuple):
        items = [item if type(item) in _SIMPLE else _tagged(item) for item in value]
        return items if isinstance(value, list) else {"t": items}
    if isinstance(value, dict):
        return {"d": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    return {"o": value.text} if isinstance(value, Opaque) else value


def _untagged(value: dict[str, Any]) -> Any:
    if "t" in value:
        return tuple(value["t"])
    return dict(value["d"]) if "d" in value else Opaque(str(value["o"]))


_DECODER = json.JSONDecoder(object_hook=_untagged)
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(value: Any) -> bytes:
    return _ENCODER.encode(_tagged(value)).encode() + b"\n"


def decode(line: bytes) -> Any:
    return _DECODER.decode(line.decode())


def as_fault(fields: Any) -> Fault | None:
    return None if fields is None else Fault(*fields)


def as_outcome(fields: Any) -> Outcome:
    outcome = Outcome(*fields)
    calls = tuple(HelperCall(*call) for call in outcome.helper_calls)
    return outcome._replace(fault=as_fault(outcome.fault), helper_calls=calls)
