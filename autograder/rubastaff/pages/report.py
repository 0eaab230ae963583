"""One page on a whole class: who needs a human, how it went, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from statistics import mean, median

from rubaengine.outline import title_of
from rubaengine.render import failure_html, safe
from rubaengine.results import Failure, State
from rubaengine.words import counted

from ..classwork.people import People
from ..classwork.standing import Class
from ..template import filled

BINS = 10
MOST_MISTAKES = 12


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f"<th>{cell}</th>" for cell in heading)
    return (
        f"<table><tr>{head}</tr>"
        + "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>" for row in rows)
        + "</table>"
    )


def _distribution(scores: Sequence[float], most: float) -> str:
    counts = Counter(min(BINS - 1, int(BINS * score / (most or 1))) for score in scores)
    tallest = max(counts.values())
    columns = (
        f'<div>{counts[n] or ""}<div class="bar" style="height:{max(1, 130 * counts[n] // tallest)}px"></div>'
        f"{100 * n // BINS}%{'+' if n == BINS - 1 else ''}</div>"
        for n in range(BINS)
    )
    summary = f"Mean {mean(scores):.1f} and median {median(scores):g}, out of {most:g}, after late penalties."
    return f'<p>{summary}</p><div class="columns">{"".join(columns)}</div>'


def _pass_rates(exercises: Sequence[str], failures: Mapping[str, Mapping[str, Failure | None]]) -> str:
    rows = []
    for name in exercises:
        if not (own := [each[name] for each in failures.values() if name in each]):
            continue  # it was added after grading
        passed, untouched = own.count(None), sum(failure.kind == State.NOT_STARTED for failure in own if failure)
        bar = f'<div class="track"><div class="bar" style="width:{passed / len(own):.0%}"></div></div>'
        rows.append(
            (safe(name), bar, f"{passed / len(own):.0%}", *map(str, (passed, len(own) - passed - untouched, untouched)))
        )
    return _table(("Exercise", "Pass rate", "", "Passed", "Failed", "Not started"), rows)


def _mistakes(failures: Mapping[str, Mapping[str, Failure | None]], links: Mapping[str, str]) -> str:
    made: dict[tuple[str, str], dict[str, Failure]] = defaultdict(dict)
    for student, own in failures.items():
        for name, failure in own.items():
            if failure and failure.kind != State.NOT_STARTED:
                made[name, failure.mistake][student] = failure
    named = sorted((key for key in made if key[1]), key=lambda key: (-len(made[key]), key))
    cards: list[str] = []
    for name, mistake in named[:MOST_MISTAKES]:
        students = made[name, mistake]
        example = min(students.values(), key=lambda failure: len(failure.paste))
        cards.append(
            f'<div class="card"><h3>{escape(name)}: {escape(mistake)}, {counted(len(students), "student")}</h3>'
            f"<p>{escape(example.hint)}</p><p>{', '.join(links[student] for student in students)}</p>"
            f"<details{' open' if len(cards) < 2 else ''}><summary>A counterexample</summary>"
            f"{failure_html(example._replace(hint=''))}</details></div>"
        )
    rest = [
        (safe(name), escape(mistake) or "no named mistake", ", ".join(links[s] for s in made[name, mistake]))
        for name, mistake in sorted(made.keys() - named[:MOST_MISTAKES])
    ]
    return (
        "".join(cards) + (_table(("Other failures", "Mistake", "Who"), rest) if rest else "")
        or "<p>Nobody made any.</p>"
    )


def report_page(
    now: Class, exercises: Sequence[str], people: People, pages: Mapping[str, str], warnings: Sequence[str]
) -> str:
    """`pages` holds each student's feedback. It goes inside, since JupyterLab lets no link lead to another file."""
    homework, standings, most = now.homework, now.standings, now.most
    anchors = {student: f"student-{number}" for number, student in enumerate(pages)}
    links = {s: f'<a href="#{anchors[s]}">{safe(people.label(s))}</a>' if s in pages else safe(s) for s in standings}
    failures = {
        student: {name: failure for name, failure in own.entry.failures.items() if name in exercises}
        for student, own in standings.items()
        if own.entry and own.entry.status.was_read
    }
    flagged = [
        (links[s], escape(own.status), "<br>".join(map(safe, own.flags))) for s, own in standings.items() if own.flags
    ]
    statuses = ", ".join(
        f"{n} {status}" for status, n in Counter(own.status for own in standings.values()).most_common()
    )
    unmarked = sum(own.needs_marking for own in standings.values())
    scores = [own.score for own in standings.values() if own.score is not None]
    absent = [safe(person.label) for person in people.by_id.values() if person.id not in standings]
    everyone = [
        (links[s], "" if own.score is None else f"{own.score:g}", escape(own.status)) for s, own in standings.items()
    ]
    body = [
        *(f'<p class="warning">{safe(warning)}</p>' for warning in warnings),
        f"<p>{counted(len(standings), 'hand-in')}: {escape(statuses)}. Still to be marked by hand: {unmarked}.</p>",
        f"<h2>Need a human ({len(flagged)})</h2>",
        _table(("Student", "Status", "Why"), flagged) if flagged else "<p>Nobody.</p>",
        *(("<h2>Scores</h2>", _distribution(scores, most)) if scores else ()),
        *(("<h2>Exercises</h2>", _pass_rates(exercises, failures)) if failures else ()),
        "<h2>What to teach again</h2>",
        _mistakes(failures, links),
        f"<h2>No hand-in ({len(absent)})</h2><p>{', '.join(absent) or 'Everyone handed in.'}</p>",
        f"<details><summary>Every student</summary>{_table(('Student', 'Score', 'Status'), everyone)}</details>",
        *(
            f'<section class="student" id="{anchors[s]}"><p><a href="#report">Back to the report</a></p>'
            f"<h1>{safe(people.label(s))}</h1>{page}</section>"
            for s, page in pages.items()
        ),
    ]
    return filled("page.html", title=escape(f"{title_of(homework)} class report"), body="\n".join(body))
