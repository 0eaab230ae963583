"""Every setting of ruba.toml, declared once: its name, its type, how it may be written, and its default."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, tzinfo
from difflib import get_close_matches
from itertools import combinations
from typing import Annotated, Any, NamedTuple

from rubaengine.core.refusal import Refusal

from .setting_values import (
    Place,
    Read,
    anything,
    arrival,
    as_table,
    deadline,
    flattened,
    link,
    number_up_to,
    one_of,
    some_of,
    text,
    yes_or_no,
    zone,
)

SETTINGS_FILE = "ruba.toml"


def by_student(read: Read) -> Read:
    def table(value: Any, place: Place) -> dict[str, Any]:
        for name, item in as_table(value, place).items():
            _refuse_a_strayed_setting(name, item, place)
        return {name: read(item, place.inside(name)) for name, item in flattened(value)}

    return table


class Late(NamedTuple):
    """The table [late]."""

    policy: Annotated[str, one_of("not accepted", "per day")] = "not accepted"
    grace_minutes: Annotated[float, number_up_to(100_000)] = 0.0
    percent_per_day: Annotated[float, number_up_to(100)] = 10.0

    @property
    def per_day(self) -> bool:
        return self.policy == "per day"


class Homework(NamedTuple):
    """A homework's table. What the top of the file has too is its default, but for the title."""

    pairs: Annotated[bool, yes_or_no] = False
    due: Annotated[datetime | None, deadline] = None
    extensions: Annotated[Mapping[str, datetime], by_student(deadline)] = {}  # by whatever names the student
    handed_in: Annotated[Mapping[str, datetime], by_student(arrival)] = {}
    allow: Annotated[Sequence[str], some_of("network", "programs", "memory", "everything")] = ()
    self_test: Annotated[bool, yes_or_no] = True
    # What students are told. Empty means the kit's own words.
    title: Annotated[str, text] = ""
    sharing: Annotated[str, text] = ""
    help: Annotated[str, text] = ""
    survey: Annotated[str, link] = ""


class Settings(NamedTuple):
    """The top of the file."""

    seed: Annotated[str, anything] = "no course"
    timezone: Annotated[tzinfo | None, zone] = None
    late: Annotated[Late, lambda value, place: Late(**_read(Late, _named(value, place, Late._fields), place))] = Late()
    title: Annotated[str, text] = ""
    sharing: Annotated[str, text] = ""
    help: Annotated[str, text] = ""
    survey: Annotated[str, link] = ""
    # These two are not written in the file.
    homeworks: Mapping[str, Homework] = {}
    listed: frozenset[str] = frozenset()  # the homeworks that have a table of their own


def _readers(table: type) -> dict[str, Read]:
    return {name: kind.__metadata__[0] for name, kind in table.__annotations__.items() if hasattr(kind, "__metadata__")}


TOP = tuple(_readers(Settings))


def _key(name: str) -> str:
    return re.sub(r"[ -]", "_", name.lower())


def _refuse_a_strayed_setting(name: str, value: object, place: Place) -> None:
    """A line that is added at the end of the file falls into its last table."""
    cause = f"{place.file}: {name} stands under [{place.key}]"
    if _key(name) in TOP and isinstance(value, str) and not value[:1].isdigit():
        raise Refusal(f"{cause}. Move it to the top, above every table.")
    if _key(name) in Homework._fields and _key(name) not in TOP:
        raise Refusal(f"{cause}. Move it to just below the line [{place.key.rpartition('.')[0]}].")


def _named(table: Any, place: Place, known: Collection[str]) -> dict[str, Any]:
    """Its values, under the names as they are declared."""
    for first, second in combinations(as_table(table, place), 2):
        if _key(first) == _key(second):
            raise Refusal(f"{place.file} has both {first} and {second}, which are one name. Join them into one.")
    spelt = {_key(name): name for name in known}
    values = {spelt.get(_key(name), _key(name)): value for name, value in table.items()}
    for name in values.keys() - known:
        cause = f"there is no setting called {name} " + (f"under [{place.key}]" if place.key else "at the top")
        message = f"{place.file}: {cause}. Did you mean {' or '.join(get_close_matches(name, known, 1) or known)}?"
        if isinstance(values[name], dict) and not place.key:
            message += " A homework needs its folder first: see `ruba new`."
        raise Refusal(message)
    return values


def _read(table: type, values: Mapping[str, Any], place: Place) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, read in _readers(table).items():
        if values.get(name) is not None:  # the copy for Gradescope is JSON, which can say None
            found[name] = read(values[name], place.inside(name)._replace(earlier={**place.earlier, **found}))
    return found


def settings_from(document: Any, file: str, homeworks: Collection[str], in_pairs: Collection[str] = ()) -> Settings:
    """`in_pairs` are the homeworks that are done in pairs unless the file says otherwise."""
    values = _named(document, Place(file), (*TOP, *homeworks))
    top = _read(Settings, values, Place(file))
    inherited = {name: value for name, value in top.items() if name in Homework._fields and name != "title"}

    def homework(name: str) -> Homework:
        place = Place(file, name, top)
        own = _read(Homework, _named(values.get(name, {}), place, Homework._fields), place)
        return Homework(pairs=name in in_pairs)._replace(**inherited | own)

    tables = {name: homework(name) for name in homeworks}
    return Settings(**top, homeworks=tables, listed=frozenset(values.keys() & homeworks))
