"""From hand-ins to the page and the CSV."""

from collections.abc import Iterator, Sequence
from logging import Logger
from pathlib import Path
from typing import Any

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ...course.files import csv_text, write_whole
from ...grader.own_work import Reader
from ...grader.pool import Graders, core_count, with_progress
from ...grader.process import Crash
from ...grader.scheme import scheme_of
from ...pages.rendering import rendered
from ...policy.pairs import claimed_partners
from ...policy.waiting import some
from ...store.results import Results
from .evidence import compared, in_words, telling
from .scoring import Pair, Rarity, likeliest, standing_out_from
from .specimens import WHOLE, Profile, Specimen, earlier_in, profiling

USUAL_ROWS, MOST_ROWS, MOST_SHOWN = 50, 2000, 40
COLUMNS = "rank", "student", "other", "other's term", "score", "stands out", "most alike in", "evidence"


def _specimens(results: Results) -> Iterator[Specimen]:
    for student, work in results.work.work.items():
        own = results.now.standings[student]
        if not work.borrowed:
            yield Specimen(student, work.upload.folder, "", own.entry.failures if own.entry and not own.waiting else {})


def _once_for_partners(
    results: Results, read: Sequence[tuple[Specimen, Profile]]
) -> tuple[list[tuple[Specimen, Profile]], dict[str, str]]:
    """Partners' same code is one hand-in, or all of it would count as less rare."""
    current = {specimen.student: profile for specimen, profile in read if not specimen.term}
    partners = claimed_partners(results.work, {student: own.header for student, own in current.items()})[0]
    twins = {
        s for s, p in partners.items() if p < s and {s, p} <= current.keys() and current[s].code == current[p].code
    }
    return [
        (specimen, profile) for specimen, profile in read if specimen.term or specimen.student not in twins
    ], partners


def _linking(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Of a group that is all alike, only enough pairs to join its members."""
    groups: dict[int, set[int]] = {}
    for pair in pairs:
        if pair.other not in (own := groups.get(pair.one, {pair.one})):
            joined = own | groups.get(pair.other, {pair.other})
            groups |= dict.fromkeys(joined, joined)
            yield pair


def write_similar(results: Results, also: Sequence[Path], out: Path, log: Logger) -> list[str]:
    """Returns the lines of a summary."""
    course, homework = results.course, results.now.homework
    if out.resolve() == (table := course.root / f"similar-{homework}.csv"):
        raise Refusal(f"--out names the page, such as {table.with_suffix('.html').name}.")
    if not (ours := list(_specimens(results))):
        raise Refusal(f"There are no hand-ins of {homework}. Run `ruba collect` first.")
    earlier = {folder: list(earlier_in(folder, homework)) for folder in dict.fromkeys(map(Path.resolve, also))}
    wanted, scheme = [*ours, *(each for own in earlier.values() for each in own)], scheme_of(course, homework)
    with Graders(core_count()) as graders:
        done = with_progress(graders.do_all(scheme, profiling, wanted), len(wanted), log, "Read")
        seen: dict[Any, Any] = {}
        outcomes = {id(specimen): own.sharing(seen) if isinstance(own, Profile) else own for specimen, own in done}
    found = {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, Profile)}
    for folder, own in earlier.items():
        if not any(id(each) in found and found[id(each)].parts[WHOLE] for each in own):
            remedy = "Give a course folder, or one with a file or a folder for each student."
            raise Refusal(f"{folder} holds no work on {homework} that can be read. {remedy}")
    read, partners = _once_for_partners(results, [(each, found[id(each)]) for each in wanted if id(each) in found])
    specimens, profiles = [specimen for specimen, _ in read], [profile for _, profile in read]
    places = {specimen.student: n for n, specimen in enumerate(specimens) if not specimen.term}
    apart = {(places[one], places[other]) for one, other in partners.items() if {one, other} <= places.keys()}
    rarity, line = Rarity(profiles), standing_out_from(sum(bool(profile.parts[WHOLE]) for profile in profiles))
    pairs = likeliest(profiles, rarity, len(places), apart, MOST_ROWS)
    high = [pair for pair in pairs if pair.score >= line]
    pairs = pairs[: max(USUAL_ROWS, len(high))]
    shared = {pair: telling(profiles[pair.one], profiles[pair.other], rarity) for pair in pairs}

    def row(rank: int, pair: Pair) -> Sequence[object]:
        one, other = specimens[pair.one], specimens[pair.other]
        figures = f"{pair.score:.2f}", "yes" if pair.score >= line else "no", pair.part or "the whole"
        return rank, one.student, other.student, other.term, *figures, " ".join(in_words(shared[pair], one, rarity))

    def label(n: int) -> str:
        student, _, term, _ = specimens[n]
        partner = f", with partner {partners[student]}" if student in partners and not term else ""
        return f"{student}, from {term}" if term else results.work.people.label(student) + partner

    unread = [each.student for each in wanted if outcomes[id(each)] is None]
    ungraded = sum(not each.failures for each in ours if id(each) in found)
    remarks = (
        [f"Left out, since they hold no {homework} that can be read, {len(unread)}: {some(unread)}"] if unread else []
    )
    if ungraded:
        remarks.append(f"Wrong results were not compared for the {ungraded} not graded yet.")
    crashes = ((each.student, crash) for each in wanted if isinstance(crash := outcomes[id(each)], Crash))
    remarks += [f"Warning: left out, since the kit failed on it: {student}. {own.cause}" for student, own in crashes]
    reader = Reader(scheme.template, scheme.outlines, homework)
    shown = {
        pair: compared(reader, [specimens[pair.one], specimens[pair.other]], shared[pair], rarity)
        for pair in list(_linking(high))[:MOST_SHOWN]
    }
    title, static = f"Similar hand-ins in {title_of(homework)}", ("page.css", "code.css", "similar.css")
    counts = {"current": len(places), "earlier": len(profiles) - len(places), "line": line, "table": table.name}
    write_whole(
        out, rendered("similar.html", title, static, high=high, shown=shown, label=label, remarks=remarks, **counts)
    )
    write_whole(table, csv_text([COLUMNS, *(row(rank, pair) for rank, pair in enumerate(pairs, 1))]))
    verdict = (
        f"{counted(len(high), 'pair')} {'stand' if high[1:] else 'stands'} out." if high else "Nothing stands out."
    )
    return [f"{counted(len(profiles), 'hand-in')} compared. {verdict}", *remarks, f"Wrote {out} and {table.name}."]
