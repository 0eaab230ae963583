"""Tells another homework's download from a few students who handed in the wrong file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import Unreadable, parse_document

from ..authoring.recognising import Texts, homework_like
from .entries import Claimed, uploads_from

SAMPLE = 15  # students


def _homework_of(claimed: Sequence[Claimed], outlines: Mapping[str, Outline], wanted: str, texts: Texts) -> str | None:
    found = set()
    for files, _ in uploads_from(claimed, []):
        for name, content in files.items():
            with suppress(Unreadable):
                by_text = homework_like(document := parse_document(name, content), texts)
                if (by_text and by_text not in outlines) or outlines[wanted].is_plain:
                    found |= {by_text} if by_text else set()
                else:
                    found.add(find_answers(document, outlines).outline.name)
    return wanted if wanted in found else min(found, default=None)


def refuse_another_homework(
    download: Path, claims: Iterable[Sequence[Claimed]], outlines: Mapping[str, Outline], homework: str, texts: Texts
) -> None:
    everyone = list(claims)
    sample = everyone[:: -(-len(everyone) // SAMPLE)]
    counts = Counter(filter(None, (_homework_of(claimed, outlines, homework, texts) for claimed in sample)))
    for other, count in counts.most_common(1):
        if other != homework and 2 * count > counts.total():
            raise Refusal(
                f"{download} holds hand-ins of {other}, not {homework}: {count} of the {len(sample)} that were looked "
                f"at. Nothing was collected. Run `ruba collect {other}`, or add --anyway if it is the right download."
            )
