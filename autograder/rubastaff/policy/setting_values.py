"""How each kind of value in ruba.toml may be written."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any, NamedTuple, NoReturn
from zoneinfo import ZoneInfo

from rubaengine.core.refusal import Refusal

LAST_MINUTE, END_OF_DAY = time(23, 59), time(23, 59, 59)


class Place(NamedTuple):
    """Where a value stands."""

    file: str
    key: str = ""
    earlier: Mapping[str, Any] = {}  # the settings that have been read, of its table and of those round it

    def inside(self, name: str) -> "Place":
        return self._replace(key=f"{self.key}.{name}" if self.key else name)

    def refuse(self, value: object, wanted: str) -> NoReturn:
        raise Refusal(f"{self.file}: {self.key} is {value!r:.60}. It must be {wanted}.")


Read = Callable[[Any, Place], Any]


def anything(value: Any, place: Place) -> str:
    return str(value)


def text(value: Any, place: Place) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        place.refuse(value, "text, with quotes round it")
    return textwrap.dedent(str(value)).strip()


def link(value: Any, place: Place) -> str:
    if not re.fullmatch(r"(?i)(https?://[^\s<>]+)?", address := text(value, place)):
        place.refuse(value, 'a link like "https://example.edu/survey"')
    return address


def yes_or_no(value: Any, place: Place) -> bool:
    if (word := str(value).strip().lower()) not in ("true", "false", "yes", "no"):
        place.refuse(value, "true or false")
    return word in ("true", "yes")


def number_up_to(most: float) -> Read:
    def number(value: Any, place: Place) -> float:
        digits = str(value).strip().removesuffix("%").strip()
        if not re.fullmatch(r"\d+(\.\d+)?", digits) or float(digits) > most:
            place.refuse(value, f"a number from 0 to {most:g}")
        return float(digits)

    return number


def one_of(*choices: str) -> Read:
    def choice(value: Any, place: Place) -> str:
        if (words := re.sub(r"[\s_-]+", " ", str(value).strip().lower())) not in choices:
            place.refuse(value, " or ".join(f'"{each}"' for each in choices))
        return words

    return choice


def some_of(*choices: str) -> Read:
    def chosen(value: Any, place: Place) -> tuple[str, ...]:
        values = value if isinstance(value, list) else [value]
        return tuple(sorted({one_of(*choices)(each, place) for each in values}))

    return chosen


def zone(value: Any, place: Place) -> ZoneInfo:
    try:
        return ZoneInfo(str(value).strip())
    except (KeyError, ValueError, OSError):
        place.refuse(value, 'a name like "America/Chicago" or "UTC"')


def deadline(value: Any, place: Place, day_ends: time | None = END_OF_DAY) -> datetime:
    """A day without a time means the end of that day."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = (date if len(value.strip()) <= 10 else datetime).fromisoformat(value.strip())
    if not isinstance(value, date):
        place.refuse(value, "a date and time like 2027-03-05 23:59:00, year first")
    if isinstance(value, datetime):
        moment = value
    elif day_ends is None:
        place.refuse(str(value), "a date and time, since the homework is due in the course of a day")
    else:
        moment = datetime.combine(value, day_ends)
    if not (tzinfo := moment.tzinfo or place.earlier.get("timezone")):
        remedy = 'Put a line like timezone = "Europe/Rome" at the top.'
        raise Refusal(f"{place.file}: {place.key} has no time zone. {remedy}")
    return moment.replace(tzinfo=tzinfo)


def arrival(value: Any, place: Place) -> datetime:
    """A day alone ends at 23:59, or work that came on the due day would be 59 seconds late."""
    due = place.earlier.get("due")
    return deadline(value, place, LAST_MINUTE if due is None or due.time() >= LAST_MINUTE else None)


def as_table(value: Any, place: Place) -> dict[str, Any]:
    if not isinstance(value, dict):
        place.refuse(value, f"a table, starting with the line [{place.key}]")
    return value


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads the login jane.doe as a table inside a table."""
    for name, value in table.items():
        yield from flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
