"""What may be quoted as evidence. A reader can search the hand-ins for a quote, so it is counted as a search would."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rubaengine.reading.document import Document

from ...grader.own_work import Reader
from .traits import WORDS, Kind, Trait, words_in

QUOTED = {Kind.COMMENT: "words in comments", Kind.MESSAGE: "words in messages", Kind.NAME: "names"}
SHORTEST_WORD = 4  # letters; "it is not" and a variable called k show nothing


@lru_cache(maxsize=512)  # most cells are the same in every hand-in
def _findable(source: str) -> frozenset[str]:
    """Each name, and each run of words, wherever it stands."""
    words = words_in(source)
    phrases = (" ".join(words[start : start + WORDS]) for start in range(len(words) - WORDS + 1))
    return frozenset([*re.findall(r"\w+", source), *phrases])


@lru_cache(maxsize=1)
def _in_the_notebook(reader: Reader) -> frozenset[str]:
    return frozenset[str]().union(*(_findable(cell["source"]) for cell in reader.template["cells"]))


def wording_of(document: Document, traits: Iterable[Trait], reader: Reader) -> set[str]:
    """All that a search would find in this hand-in, but not in the notebook that everyone was given."""
    found = {trait.what for trait in traits if trait.kind in QUOTED}
    return found.union(*(_findable(cell.source) for cell in document.cells)) - _in_the_notebook(reader)


def says_something(trait: Trait) -> bool:
    words = trait.what.split()
    return (trait.kind == Kind.NAME or len(words) == WORDS) and max(map(len, words)) >= SHORTEST_WORD
