"""The hand-ins that are compared: this class's, and those of earlier terms."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.checking.own_code import in_a_file
from rubaengine.core.plain import plain_text
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Failure
from rubaengine.reading.header import header_of

from ...course.folder import OPTIONS
from ...grader.choosing import NOT_WORK
from ...grader.process import Bench
from .quotes import wording_of
from .traits import Kind, Trait, notebook_traits, result_traits, traits_of

WHOLE = ""  # the part that is all of a hand-in
MOST_EARLIER = 5000
FEW_TRAITS = 60  # about ten lines' worth, which two students may well write alike


class Profile(NamedTuple):
    parts: Mapping[str, Collection[Trait]]  # the whole, and each answer with the functions that it uses
    header: dict[str, str]
    code: str  # a digest
    wording: Collection[str]  # the names and phrases that stand anywhere in it

    def sharing(self, seen: dict[Any, Any]) -> "Profile":
        """The same in far less memory: what earlier profiles have too is held once, in `seen`."""

        def shared(items: Collection[Any]) -> tuple[Any, ...]:
            return tuple(map(seen.setdefault, items, items))

        parts = {name: shared(traits) for name, traits in self.parts.items()}
        return self._replace(parts=parts, wording=shared(self.wording))


class Specimen(NamedTuple):
    student: str
    path: Path  # a folder or a file
    term: str = ""  # empty for this one
    failures: Mapping[str, Failure | None] = {}


def profiling(bench: Bench, specimen: Specimen) -> Profile | None:
    work = bench.reader.read(specimen.path)
    if not (hand_in := work.hand_in):
        return None
    traits = traits_of(work.passages, hand_in.outline, notebook_traits(bench.reader))
    results = result_traits(specimen.failures)
    parts = {WHOLE: {*traits, *results.values()}}
    parts[WHOLE] |= {Trait(Kind.TEXT, work.code_digest)} if len(traits) > FEW_TRAITS else set()
    for entry in hand_in.answers:
        nodes = {own.node for own in in_a_file(entry, hand_in)}
        places = {n for n, passage in enumerate(work.passages) if passage.statement.node in nodes}
        parts[entry] = {trait for trait, spots in traits.items() if any(place in places for place, _ in spots)}
        parts[entry] |= {trait for name, trait in results.items() if hand_in.outline.entries.get(name) == entry}
    return Profile(parts, header_of(hand_in), work.code_digest, wording_of(hand_in.document, traits, bench.reader))


def earlier_in(folder: Path, homework: str) -> Iterator[Specimen]:
    """A course folder, or one with a file or a folder for each student. Nothing in it is run."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Give --also an earlier course folder, or an unzipped download.")
    inner = folder / OPTIONS["submitted_directory"]
    paths = sorted(path for path in (inner if inner.is_dir() else folder).glob("[!.]*") if path.name not in NOT_WORK)
    if len(paths) > MOST_EARLIER:
        raise Refusal(f"{folder} holds more than the limit of {MOST_EARLIER:,} hand-ins. Give one term at a time.")
    term = plain_text(folder.resolve().name)
    for path in (path for path in paths if not path.is_symlink()):
        if path.is_dir():
            yield Specimen(plain_text(path.name), path / homework if (path / homework).is_dir() else path, term)
        elif path.suffix.lower() in (".ipynb", ".py"):
            yield Specimen(plain_text(path.stem), path, term)
