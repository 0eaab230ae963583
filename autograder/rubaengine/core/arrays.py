"""NumPy's arrays and pandas' frames as plain tuples, so that they travel and compare like any other value."""

from importlib import import_module
from typing import Any

ARRAY, SERIES, FRAME, TIME = "<array>", "<series>", "<frame>", "<time>"
LIBRARIES_OF = {ARRAY: "numpy", SERIES: "pandas", FRAME: "pandas", TIME: "pandas"}
# The function that makes each again, and the names of its arguments.
_MAKERS = {
    ARRAY: ("array", ("object",)),
    SERIES: ("Series", ("data", "index")),
    FRAME: ("DataFrame", ("data", "index", "columns")),
    TIME: ("Timestamp", ("ts_input",)),
}


def as_tuple(item: Any) -> tuple[Any, ...] | None:
    """Of a value of either library. The type of its numbers, and a series' name, are left out."""
    match type(item).__name__:
        case "ndarray" | "Index" | "RangeIndex":
            return ARRAY, item.tolist()
        case "Series":
            return SERIES, item.tolist(), item.index.tolist()
        case "DataFrame":
            return FRAME, item.to_numpy(object).tolist(), item.index.tolist(), item.columns.tolist()
        case "Timestamp":
            return TIME, item.isoformat()
    return None


def _kind(value: Any) -> str:
    is_one = type(value) is tuple and value and type(value[0]) is str and value[0] in _MAKERS
    return value[0] if is_one and len(value) == 1 + len(_MAKERS[value[0]][1]) else ""


def without_order(value: Any) -> Any:
    """An array, series or frame as its kind and rows, with no row numbers or order of columns. Else, the value."""
    if (kind := _kind(value)) in ("", TIME) or any(type(part) is not list for part in value[1:]):
        return value
    rows = [dict(zip(map(repr, value[3]), row, strict=False)) for row in value[1]] if kind == FRAME else value[1]
    is_numbered = kind == ARRAY or (kind == FRAME and all(type(label) is int for label in value[2]))
    labels = [None] * len(rows) if is_numbered else value[2]
    return [(kind, sorted(map(repr, value[3])) if kind == FRAME else None), *zip(labels, rows, strict=False)]


def _mapped(value: Any, make: Any) -> Any:
    if type(value) is dict:
        return {key: _mapped(item, make) for key, item in value.items()}
    if type(value) not in (list, tuple):
        return value
    items = type(value)(_mapped(item, make) for item in value)
    if not (kind := _kind(value)):
        return items
    function, names = _MAKERS[kind]
    return make(LIBRARIES_OF[kind], function, items[1], dict(zip(names[1:], items[2:], strict=True)))


def libraries_in(value: Any) -> list[str]:
    text = repr(value)
    return sorted({library for kind, library in LIBRARIES_OF.items() if f"({kind!r}, " in text})


def revived(value: Any) -> Any:
    return _mapped(value, lambda library, name, data, more: getattr(import_module(library), name)(data, **more))


class _Code(str):
    __repr__ = str.__str__


def as_python(value: Any) -> str:
    """Its repr, with each array and frame written as the call that makes it."""

    def written(library: str, name: str, data: Any, more: dict[str, Any]) -> _Code:
        arguments = [repr(data), *(f"{key}={each!r}" for key, each in more.items())]
        return _Code(f"{library}.{name}({', '.join(arguments)})")

    text = repr(value)
    return repr(_mapped(value, written)) if "('<" in text else text
