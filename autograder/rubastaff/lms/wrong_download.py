"""Tells another homework's download from a few students who handed in the wrong file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import Unreadable, parse_document

from ..authoring.recognising import Texts, homework_like
from .entries import Claimed, uploads_from

SAMPLE = 15  # students
Files = Iterable[tuple[str, bytes]]


def homework_of(files: Files, outlines: Mapping[str, Outline], wanted: str, texts: Texts) -> str | None:
    """Of one student's files, by their names and contents."""
    found = set()
    for name, content in files:
        with suppress(Unreadable):
            by_text = homework_like(document := parse_document(name, content), texts)
            if (by_text and by_text not in outlines) or outlines[wanted].is_plain:
                found |= {by_text} if by_text else set()
            else:
                found.add(find_answers(document, outlines).outline.name)
    return wanted if wanted in found else min(found, default=None)


def sample_of(everyone: Sequence[Any]) -> Sequence[Any]:
    return everyone[:: -(-len(everyone) // SAMPLE)]


def majority(homeworks: Iterable[str | None]) -> tuple[str, int] | None:
    counts = Counter(filter(None, homeworks))
    return next((top for top in counts.most_common(1) if 2 * top[1] > counts.total()), None)


def refuse_another_homework(
    download: object, claims: Iterable[Sequence[Claimed]], outlines: Mapping[str, Outline], homework: str, texts: Texts
) -> None:
    sample = sample_of(list(claims))
    files = ((file for own, _ in uploads_from(claimed, []) for file in own.items()) for claimed in sample)
    other, count = majority(homework_of(own, outlines, homework, texts) for own in files) or (homework, 0)
    if other != homework:
        raise Refusal(
            f"{download} holds hand-ins of {other}, not {homework}: {count} of the {len(sample)} that were looked "
            f"at. Nothing was collected. Run `ruba collect {other}`, or add --anyway if it is the right download."
        )
