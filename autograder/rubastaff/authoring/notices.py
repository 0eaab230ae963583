"""What students are told of the course's rules and points. It is made from ruba.toml at each release."""

import re
from collections import Counter, defaultdict

from rubaengine.core.outline import Outline, title_of
from rubaengine.core.words import counted
from rubaengine.reading.document import NOTICE

from ..course.source import Json, is_test, nbgrader_of, points_of, split
from ..policy.settings import Settings

NO_LATE_WORK = "Late work is not accepted."
EARLY_UPLOADS = "You may upload unfinished work early, since only your last upload is graded."
BOTH_UPLOAD = "**You and your partner both upload the same file**, with both names at the top."
ALONE = "**{} is individual work.**"
NO_PARTNER = "# {} is individual work, so leave these two empty.\n"


def due_date(settings: Settings, homework: str) -> str:
    if not (due := settings.homeworks[homework].due):
        return ""
    return f"{due:%A} {due.day} {due:%B %Y at %H:%M} ({getattr(due.tzinfo, 'key', None) or due.tzname()})"


def _on_lateness(settings: Settings) -> str:
    grace = f" Work up to {counted(settings.late.grace_minutes, 'minute')} late still counts as on time."
    penalty = f"Late work loses {settings.late.percent_per_day:g}% of its points for each day, or part of one."
    return (penalty if settings.late.per_day else NO_LATE_WORK) + (grace if settings.late.grace_minutes else "")


def rules(settings: Settings, homework: str, notebook: Json) -> dict[str, str]:
    """By heading, in Markdown."""
    own = settings.homeworks[homework]
    automatic = sum(points_of(cell) or 0 for cell in notebook["cells"] if is_test(cell))
    by_hand = sum(points_of(cell) or 0 for cell in notebook["cells"]) - automatic
    split = f": {automatic:g} from the checks, and {by_hand:g} marked by hand" if automatic and by_hand else ""
    who = "your partner and the course's staff" if own.pairs else "the course's staff"
    told = {
        "Course": settings.title,
        "Due": due_date(settings, homework) + "." if own.due else "See the course site.",
        "Worth": f"{counted(automatic + by_hand, 'point')}{split}.",
        "Working": "In pairs." if own.pairs else "On your own.",
        "Lateness": _on_lateness(settings),
        "Sharing": own.sharing or f"Talk about the ideas with anyone, but show your code only to {who}.",
        "Help": own.help or "A failed check says what to look at next. If you are still stuck, ask the course's staff.",
    }
    return {heading: text for heading, text in told.items() if text}


def closing(settings: Settings, homework: str, notebook: Json) -> str:
    own = settings.homeworks[homework]
    survey = f"\n\nWhen you have finished, please fill in a short survey: <{own.survey}>" if own.survey else ""
    who = BOTH_UPLOAD if own.pairs else ALONE.format(title_of(homework))
    files = " and ".join(f"`{name}.ipynb`" for name in split(notebook, homework))
    return f"Upload {files} to the course site. {who} {EARLY_UPLOADS} {_on_lateness(settings)}{survey}"


def as_list(told: dict[str, str]) -> str:
    return "\n".join(f"- **{heading}:** " + text.replace("\n", "\n  ") for heading, text in told.items())


def _worth(outline: Outline) -> dict[str, list[str]]:
    """A sentence on each exercise, by the id of the cell that it stands before."""
    points, hidden, places = Counter[str](), Counter[str](), dict[str, str]()
    for cell in outline.tests:
        name = cell.parts[0][0] if cell.parts else cell.about
        points[name] += cell.points  # type: ignore[assignment]
        hidden[name] += cell.points if cell.hidden else 0  # type: ignore[assignment]
        places.setdefault(name, outline.homes.get(outline.entries.get(name, ""), cell.id))
    sentences = defaultdict(list)
    for name in filter(None, places):
        some = "all" if hidden[name] == points[name] else f"{hidden[name]:g} of them"
        unseen = f", {some} from checks that are run only when your work is graded" if hidden[name] else ""
        sentences[places[name]].append(f"`{name}` is worth **{counted(points[name], 'point')}**{unseen}.")
    return sentences


def _header_for(source: str, homework: str, pairs: bool) -> str:
    return source if pairs else re.sub(r"(?m)^(?=partner_name\b)", NO_PARTNER.format(title_of(homework)), source)


def _retitled(cell: Json, title: str) -> Json:
    source, found = re.subn(r"\A\s*# .*", lambda _: f"# {title}", cell["source"])
    source = source if found else f"# {title}\n\n{source}"
    return cell | {"source": source, "metadata": cell["metadata"] | {NOTICE: True}}


def with_notices(released: Json, outline: Outline, settings: Settings, opening: str = "", ending: str = "") -> Json:
    """`opening` and `ending` are what one way of handing out adds to the rules, and to how to hand in."""
    homework, worth = outline.name, {} if outline.is_plain else _worth(outline)
    own, cells = settings.homeworks[homework], list[Json]()

    def add(text: str) -> None:
        name = {"id": f"notice-{len(cells)}"} if released.get("nbformat_minor", 0) >= 5 else {}
        metadata = {NOTICE: True, "editable": False}
        cells.append({"cell_type": "markdown", **name, "metadata": metadata, "source": text})

    rest = list(released["cells"])
    if rest and rest[0]["cell_type"] == "markdown" and not nbgrader_of(rest[0]):
        cells.append(_retitled(rest.pop(0), own.title) if own.title else rest.pop(0))
    elif own.title:
        add(f"# {own.title}")
    add(as_list(rules(settings, homework, released)) + (opening and f"\n\n{opening}"))
    for cell in rest:
        if sentences := worth.get(nbgrader_of(cell).get("grade_id", "")):
            add("\n\n".join(sentences))
        is_header = cell["cell_type"] == "code" and not nbgrader_of(cell)
        cells.append(cell | {"source": _header_for(cell["source"], homework, own.pairs)} if is_header else cell)
        if (points := points_of(cell)) and not (is_test(cell) or outline.is_plain):
            add(f"That is worth **{counted(points, 'point')}**, and is marked by hand.")
    add((ending and f"{ending}\n\n") + closing(settings, homework, released))
    return released | {"cells": cells}
