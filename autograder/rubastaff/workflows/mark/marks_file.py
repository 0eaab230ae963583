"""The file that a marker downloads from a packet. All of it is checked before any of it is used."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rubaengine.core.plain import plain_text
from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded

from ...course.rubric import Rubric
from ...policy.facts import LineNote
from ...store.marks import Packed

FORMAT = 1
MOST_BYTES, LONGEST_TEXT, LAST_TIME, MOST_POINTS = 20 * 10**6, 20_000, 10**14, 10**6
AGAIN = "Nothing was imported. Open the packet in the same browser, and download the marks again."
Value = TypeVar("Value")


class Opinion(NamedTuple):
    """One marker's, of one piece of work."""

    marker: str
    browser: str
    item: str
    time: int
    is_sample: bool
    # By cell:
    scores: dict[str, float]
    out_of: dict[str, float]
    comments: dict[str, str]
    lines: tuple[LineNote, ...]
    question: str


class _Damaged(Exception):
    pass


def _field(data: object, name: str, kind: type[Value]) -> Value:
    if not isinstance(data, dict) or type(value := data.get(name)) is not kind:
        raise _Damaged(f"{name} is missing or is not as a packet writes it")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise _Damaged(f"a comment is not text of at most {LONGEST_TEXT:,} characters")
    return plain_text(value, LONGEST_TEXT).strip()


def _on_a_line(note: object) -> LineNote:
    place, code, text = (_text(_field(note, name, str)) for name in ("place", "code", "text"))
    return LineNote(" ".join(place.split()), " ".join(code.splitlines()), text)


def _out_of(data: Any, packed: Packed, rubric: Rubric) -> dict[str, float]:
    """What each cell was worth to the marker. The course's own note of it holds where the file does not say."""
    stated = _field(data, "out_of", dict) if "out_of" in data else {}
    if not all(type(most) in (int, float) and 0 <= most < MOST_POINTS for most in stated.values()):
        raise _Damaged("what a cell is worth is no number of points")
    most = {question.cell: question.points for question in rubric.questions}
    return {cell: float(stated.get(cell, packed.points.get(cell, now))) for cell, now in most.items()}


def _opinion(data: object, who: tuple[str, str], rubric: Rubric, path: Path, items: Mapping[str, Packed]) -> Opinion:
    scores, texts, item = _field(data, "scores", dict), _field(data, "comments", dict), _field(data, "item", str)
    if item not in items:
        remedy = "Import it in the course folder where its packet was written. Nothing was imported."
        raise Refusal(f"{path} has marks for work that was in no packet of this course. {remedy}")
    most = _out_of(data, items[item], rubric)
    for cell in (scores.keys() | texts.keys()) - most.keys():
        remedy = "Nothing was imported. If the notebook has changed, write the packets again."
        raise Refusal(f"{path} has marks for {cell!r:.60}, which is not marked by hand. {remedy}")
    for cell, score in scores.items():
        if type(score) not in (int, float) or not 0 <= score <= most[cell]:
            raise Refusal(
                f"{path} gives {score!r:.20} for {cell}, which has 0 to {most[cell]:g} points. Nothing was imported. "
                "If its points have changed, write the packets again, and have that hand-in marked again."
            )
    if not 0 <= (time := _field(data, "time", int)) < LAST_TIME:
        raise _Damaged("a time is impossible")
    return Opinion(
        *who,
        item,
        time,
        _field(data, "sample", bool),
        {cell: float(score) for cell, score in scores.items()},
        most,
        {cell: "\n\n".join(filter(None, map(_text, _field(texts, cell, list)))) for cell in texts},
        tuple(map(_on_a_line, _field(data, "lines", list))),
        " ".join(_text(_field(data, "question", str)).split()),
    )


def _parsed(path: Path) -> Any:
    if not path.is_file():
        raise Refusal(f"There is no file called {path}. Check its name and folder. Nothing was imported.")
    if path.stat().st_size > MOST_BYTES:
        raise Refusal(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Is it the right file?")
    text = decoded(path.read_bytes()).strip()
    if text.startswith("<"):
        raise Refusal(f"{path} is a web page, perhaps the packet itself, and holds no marks. {AGAIN}")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise Refusal(f"{path} is cut off, damaged or not a file of marks. {AGAIN}") from None


def read_marks(path: Path, homework: str, rubric: Rubric, items: Mapping[str, Packed]) -> list[Opinion]:
    """`items` are what this course has put in packets."""
    data = _parsed(path)
    if not isinstance(data, dict) or "ruba_marks" not in data:
        raise Refusal(f"{path} is not a file of marks. {AGAIN}")
    try:
        if _field(data, "ruba_marks", int) != FORMAT:
            raise Refusal(f"{path} is from a packet of a newer release. Install that one. Nothing was imported.")
        if (other := _field(data, "homework", str)) != homework:
            raise Refusal(f"{path} holds marks for {other:.40}, not {homework}. Import it there. Nothing was imported.")
        if not (marker := " ".join(_text(_field(data, "marker", str)).split())[:100]):
            raise _Damaged("it names no marker")
        who = marker, _text(data.get("browser", ""))[:100]
        opinions = [_opinion(each, who, rubric, path, items) for each in _field(data, "marks", list)]
        if len({opinion.item for opinion in opinions}) < len(opinions):
            raise _Damaged("it has one hand-in twice")
    except _Damaged as cause:
        raise Refusal(f"{path} is damaged: {cause}. {AGAIN}") from None
    return opinions
