"""Reads ruba.toml and rubric.toml. What the settings are is in policy/settings.py."""

import re
import textwrap
import tomllib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded

from ..policy.settings import SETTINGS_FILE, TOP, Settings, settings_from
from .starter import starter

RUBRIC_FILE = "rubric.toml"
# A value in plain quotes, whose words must stay as they are.
_QUOTED = re.compile(r"""(= *(?:"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\n])*"|'[^'\n]*'))""")


def _as_typed(text: str) -> str:
    """TOML is stricter than people: curly quotes, True, and a time without seconds are all plainly meant."""

    def mended(part: str) -> str:
        part = part.translate(str.maketrans({"“": '"', "”": '"'}))
        part = re.sub(r"(?im)(?<==)\s*(true|false)\b", lambda match: match[0].lower(), part)
        return re.sub(r"(=\s*\d{4}-\d\d-\d\d[ T]\d\d:\d\d)(?![:\d])", r"\1:00", part)

    text = textwrap.dedent(text.translate(str.maketrans({"\xa0": " ", "\ufeff": None})))
    return "".join(part if n % 2 else mended(part) for n, part in enumerate(_QUOTED.split(text)))


def read_toml(path: Path) -> dict[str, Any]:
    text = decoded(path.read_bytes())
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
    return path.is_file() and bool(decoded(path.read_bytes()).strip())


def read_settings(root: Path, assignments: Collection[str] = ()) -> Settings:
    """The starter's homeworks may have tables, and so may these assignments."""
    path, homeworks = root / SETTINGS_FILE, dict.fromkeys([*starter().homeworks, *assignments])
    document = read_toml(path) if path.is_file() else {}
    return settings_from(document, str(path), [name for name in homeworks if name not in TOP], starter().in_pairs)
