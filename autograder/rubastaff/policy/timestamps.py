"""The time in a timestamp.txt, which nbgrader's exchange writes with the short name of its time zone."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

# Short names that mean one thing everywhere. CST, IST, BST and others do not.
HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AEST": 10, "AEDT": 11}
_STAMP = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) *(\S*)")


def moment_in(text: str, zones: tuple[tzinfo, ...] = ()) -> datetime | None:
    """None if the text is no time, or if its zone could be several. `zones` are the course's own."""
    stamp = _STAMP.fullmatch(text.strip())
    if stamp is None:
        return None
    name = stamp[2] or "UTC"  # as nbgrader takes it
    try:
        if name[0] in "+-":
            return datetime.fromisoformat(stamp[1] + name).astimezone(UTC)
        local = datetime.fromisoformat(stamp[1])
        own = (local.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
        moment = next((moment for moment in own if moment.tzname() == name), None)
        if moment is None and (name.upper() in HOURS or "/" in name):
            zone = ZoneInfo(name) if "/" in name else timezone(timedelta(hours=HOURS[name.upper()]))
            moment = local.replace(tzinfo=zone)
        return moment and moment.astimezone(UTC)
    except (ValueError, KeyError, OSError, OverflowError):
        return None
