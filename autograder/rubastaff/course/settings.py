"""ruba.toml, a course's own settings."""

import re
import textwrap
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from difflib import get_close_matches
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from zoneinfo import ZoneInfo

from rubaengine.reader.text import decoded
from rubaengine.refusal import Refusal

from .kit import IN_PAIRS

SETTINGS_FILE, RUBRIC_FILE = "ruba.toml", "rubric.toml"
TEXTS = ("sharing", "help", "survey")  # set for the course, or for one homework
TOP = ("seed", "timezone", "late", "title", *TEXTS)
# A value in plain quotes, whose words must stay as they are.
_QUOTED = re.compile(r"""(= *(?:"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\n])*"|'[^'\n]*'))""")
POLICIES = ("not accepted", "per day")
LAST_MINUTE, END_OF_DAY = time(23, 59), time(23, 59, 59)


class Homework(NamedTuple):
    pairs: bool
    due: datetime | None
    extensions: dict[str, datetime]  # by whatever names the student
    handed_in: dict[str, datetime]
    # What students are told. Empty means the kit's own words.
    title: str = ""
    sharing: str = ""
    help: str = ""
    survey: str = ""


class Settings(NamedTuple):
    seed: str
    timezone: tzinfo | None
    per_day: bool
    grace_minutes: float
    percent_per_day: float
    homeworks: dict[str, Homework]
    title: str = ""  # the course's
    listed: frozenset[str] = frozenset()  # the homeworks that have a table of their own


def _key(name: str) -> str:
    return re.sub(r"[ -]", "_", name.lower())


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.zone: tzinfo | None = None

    def refuse(self, key: str, value: object, wanted: str) -> NoReturn:
        raise Refusal(f"{self.path}: {key} is {value!r:.60}. It must be {wanted}.")

    def table(self, key: str, value: Any, known: Collection[str]) -> dict[str, Any]:
        if not isinstance(value, dict):
            self.refuse(key, value, f"a table, starting with the line [{key}]")
        spelt = {_key(name): name for name in known}
        values = {spelt.get(_key(name), _key(name)): item for name, item in value.items()}
        for first, second in combinations(value, 2):
            if _key(first) == _key(second):
                raise Refusal(f"{self.path} has both {first} and {second}, which are one name. Join them into one.")
        for name in values.keys() - known:
            meant = get_close_matches(name, known, 1) or known
            place = f"under [{key}]" if key else "at the top"
            new = (
                ""
                if key or not isinstance(values[name], dict)
                else " A homework needs its folder first: see `ruba new`."
            )
            raise Refusal(
                f"{self.path}: there is no setting called {name} {place}. Did you mean {' or '.join(meant)}?{new}"
            )
        return values

    def text(self, key: str, value: Any) -> str:
        if not isinstance(value, str | int) or isinstance(value, bool):
            self.refuse(key, value, "text, with quotes round it")
        text = textwrap.dedent(str(value)).strip()
        if key.endswith("survey") and text and not re.fullmatch(r"(?i)https?://[^\s<>]+", text):
            self.refuse(key, value, 'a link like "https://example.edu/survey"')
        return text

    def number(self, key: str, value: Any, most: float) -> float:
        text = str(value).strip().removesuffix("%").strip()
        if not re.fullmatch(r"\d+(\.\d+)?", text) or float(text) > most:
            self.refuse(key, value, f"a number from 0 to {most:g}")
        return float(text)

    def moment(self, key: str, value: Any, day_ends: time | None = END_OF_DAY) -> datetime:
        """A day without a time means the end of that day."""
        try:
            if isinstance(value, str):
                value = (date if len(value.strip()) <= 10 else datetime).fromisoformat(value.strip())
        except ValueError:
            pass
        if not isinstance(value, date):
            self.refuse(key, value, "a date and time like 2027-03-05 23:59:00, year first")
        if isinstance(value, datetime):
            moment = value
        elif day_ends is None:
            self.refuse(key, str(value), "a date and time, since the homework is due in the course of a day")
        else:
            moment = datetime.combine(value, day_ends)
        if moment.tzinfo is None and self.zone is None:
            raise Refusal(f'{self.path}: {key} has no time zone. Put a line like timezone = "Europe/Rome" at the top.')
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)

    def moments(self, key: str, value: Any, day_ends: time | None, prefix: str = "") -> Iterator[tuple[str, datetime]]:
        if not isinstance(value, dict):
            self.refuse(key, value, f"a table, starting with the line [{key}]")
        for name, item in value.items():
            if _key(name) in TOP and isinstance(item, str) and not item[:1].isdigit():
                raise Refusal(f"{self.path}: {name} stands under [{key}]. Move it to the top, above every table.")
            if _key(name) in Homework._fields and _key(name) not in TOP:
                table = key.rpartition(".")[0]
                raise Refusal(f"{self.path}: {name} stands under [{key}]. Move it to just below the line [{table}].")
            if isinstance(item, dict):  # TOML reads the login jane.doe as a table inside a table
                yield from self.moments(key, item, day_ends, f"{prefix}{name}.")
            else:
                yield prefix + name, self.moment(f"{key}.{prefix}{name}", item, day_ends)

    def homework(self, homework: str, value: Any, texts: dict[str, str]) -> Homework:
        values = self.table(homework, value, Homework._fields)
        pairs = str(values.get("pairs", IN_PAIRS.get(homework, False))).strip().lower()
        if pairs not in ("true", "false", "yes", "no"):
            self.refuse(f"{homework}.pairs", values["pairs"], "true or false")
        due = self.moment(f"{homework}.due", values["due"]) if "due" in values else None
        extensions = dict(self.moments(f"{homework}.extensions", values.get("extensions", {}), END_OF_DAY))
        # Or work that came on the due day would be 59 seconds late.
        day_ends = LAST_MINUTE if due is None or due.time() >= LAST_MINUTE else None
        handed_in = dict(self.moments(f"{homework}.handed_in", values.get("handed_in", {}), day_ends))
        own = {key: self.text(f"{homework}.{key}", values[key]) for key in ("title", *TEXTS) if key in values}
        return Homework(pairs in ("true", "yes"), due, extensions, handed_in, **texts | own)

    def settings(self, document: dict[str, Any], homeworks: Collection[str]) -> Settings:
        values = self.table("", document, (*TOP, *homeworks))
        texts = {key: self.text(key, values[key]) for key in TEXTS if key in values}
        try:
            self.zone = ZoneInfo(str(values["timezone"]).strip()) if "timezone" in values else None
        except (KeyError, ValueError, OSError):
            self.refuse("timezone", values["timezone"], 'a name like "America/Chicago" or "UTC"')
        late = self.table("late", values.get("late", {}), ("policy", "grace_minutes", "percent_per_day"))
        policy = " ".join(re.split(r"[\s_-]+", str(late.get("policy", POLICIES[0])).strip().lower()))
        if policy not in POLICIES:
            self.refuse("late.policy", late["policy"], '"not accepted" or "per day"')
        return Settings(
            str(values.get("seed", "no course")),
            self.zone,
            policy == "per day",
            self.number("late.grace_minutes", late.get("grace_minutes", 0), 100_000),
            self.number("late.percent_per_day", late.get("percent_per_day", 10), 100),
            {homework: self.homework(homework, values.get(homework, {}), texts) for homework in homeworks},
            self.text("title", values.get("title", "")),
            frozenset(values.keys() & homeworks),
        )


def _as_typed(text: str) -> str:
    """TOML is stricter than people: curly quotes, True, and a time without seconds are all plainly meant."""

    def mended(part: str) -> str:
        part = part.translate(str.maketrans({"“": '"', "”": '"'}))
        part = re.sub(r"(?im)(?<==)\s*(true|false)\b", lambda match: match[0].lower(), part)
        return re.sub(r"(=\s*\d{4}-\d\d-\d\d[ T]\d\d:\d\d)(?![:\d])", r"\1:00", part)

    text = textwrap.dedent(text.translate(str.maketrans({"\xa0": " ", "\ufeff": None})))
    return "".join(part if n % 2 else mended(part) for n, part in enumerate(_QUOTED.split(text)))


def read_toml(path: Path) -> dict[str, Any]:
    text = decoded(path.read_bytes())[0]
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    try:
        return tomllib.loads(_as_typed(text))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path} cannot be read: {error}. Mend that line; text needs quotes round it.") from None


def lost_settings(root: Path) -> Refusal:
    """Going on would drop every deadline, and draw the hidden cases anew."""
    path = root / SETTINGS_FILE
    others = sorted(each.name for each in root.iterdir() if each != path and re.match(r"(?i).*ruba.*toml", each.name))
    remedy = f"If it is {' or '.join(others)}, give that its name back." if others else "Restore it from a backup."
    return Refusal(
        f"{path} is {'empty' if path.is_file() else 'missing'}. It holds the due dates, the late policy and the seed, "
        f"so nothing was done. {remedy} To start with a new seed and no due dates, run `ruba init . --new-settings`."
    )


def has_settings(root: Path) -> bool:
    path = root / SETTINGS_FILE
    return path.is_file() and bool(decoded(path.read_bytes())[0].strip())


def read_settings(root: Path, assignments: Collection[str] = ()) -> Settings:
    """The kit's homeworks may have tables, and so may these assignments."""
    path = root / SETTINGS_FILE
    document = read_toml(path) if path.is_file() else {}
    return _Reader(path).settings(document, [*IN_PAIRS, *(n for n in assignments if n not in (*IN_PAIRS, *TOP))])
