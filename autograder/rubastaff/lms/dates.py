"""A date and time as an LMS writes it for a teacher: in their language, and with no zone."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Literal

LANGUAGES = "en it de fr es pt ca nl sv da nb fi pl cs sk sl hr hu ro tr el ru uk bg id"
_CLOCK = re.compile(r"(?i)(?<![\d.])(\d{1,2})[:._]?(\d\d)(?::\d\d)?\s*(?:([ap])\.?\s?m\.?|uhr|h)?$")
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)(?!\d)")


@cache
def _months(width: Literal["wide", "abbreviated"], languages: str) -> dict[str, set[int]]:
    from babel.dates import get_month_names

    months = defaultdict(set)
    for language in languages.split():
        for number, name in get_month_names(width, locale=language).items():
            months[name.casefold().split()[-1].split("’")[-1].rstrip(".")].add(number)
    return months


def _month_in(text: str) -> int | None:
    """Full names go first, since a short one may be another language's weekday."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    for width, languages in (("wide", "en"), ("wide", LANGUAGES), ("abbreviated", "en"), ("abbreviated", LANGUAGES)):
        known = _months(width, languages)
        if found := [known[word] for word in words if word in known]:
            return min(found[-1]) if len(found[-1]) == 1 else None
    return None


def local_time_in(text: str) -> str:
    """In ISO's form. Empty if it is none, or could be two, as 05/03/2027 could."""
    if not (clock := _CLOCK.search(text.strip())):
        return ""
    date, hour = text.strip()[: clock.start()], int(clock[1])
    if clock[3]:
        hour = hour % 12 + (12 if clock[3].lower() == "p" else 0)
    numbers = sorted(map(int, re.findall(r"\d+", date)))
    if in_figures := _YEAR_FIRST.match(date):
        year, month, day = map(int, in_figures.groups())
    elif len(numbers) == 2 and numbers[1] > 1999:
        year, month, day = numbers[1], _month_in(date) or 0, numbers[0]
    else:
        return ""
    with suppress(ValueError, OverflowError):
        return datetime(year, month, day, hour, int(clock[2])).isoformat()
    return ""
