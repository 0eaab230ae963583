"""From hand-ins to the page and its key."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from logging import Logger
from pathlib import Path

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted
from rubamazzetto.rules.homework import RULES
from rubastaff.course.files import csv_text, write_whole
from rubastaff.grader.pool import Graders, core_count, with_progress
from rubastaff.grader.process import Crash
from rubastaff.grader.scheme import Scheme, scheme_of
from rubastaff.pages.rendering import rendered
from rubastaff.policy.pairs import claimed_partners
from rubastaff.policy.waiting import some
from rubastaff.store.results import Results

from .entries import USUAL_PLAYER, Entry, entering
from .matches import Match, Played, playing
from .pseudonyms import pseudonyms
from .ratings import ANCHOR_RATING
from .replays import CARDS, replay
from .schedule import ROUNDS, YARDSTICKS, Season
from .table import Row, rows_of

HERE = Path(__file__).parent
COLUMNS = "rank", "player", "student", "name", "entry", "rating", "uncertainty", "games", "won", "forfeits", "note"
Team = tuple[str, ...]  # a student, or partners with one program


def _teams(results: Results, graders: Graders, scheme: Scheme) -> dict[Team, Entry]:
    folders = {student: work.upload.folder for student, work in results.work.work.items()}
    read = {
        folder: Entry(why_not=f"The kit failed on it: {own.cause}") if isinstance(own, Crash) else own
        for folder, own in graders.do_all(scheme, entering, list(dict.fromkeys(folders.values())))
    }
    entries = {student: read[folder] for student, folder in folders.items()}
    partners = claimed_partners(results.work, {student: entry.header for student, entry in entries.items()})[0]
    teams = {}
    for student, entry in entries.items():
        other = entries.get(partners.get(student, ""))
        is_shared = other and other.program and other.code == entry.code
        teams[tuple(sorted([student, partners[student]] if is_shared else [student]))] = entry
    return teams


def _key(
    results: Results, rows: Sequence[Row], names: Sequence[str], teams: Mapping[Team, Entry]
) -> Iterator[Sequence[object]]:
    def who(team: Team) -> tuple[str, str]:
        people = results.work.people.by_id
        return " ".join(team), " and ".join(people[s].full_name for s in team if s in people and people[s].full_name)

    entered = [*[()] * len(YARDSTICKS), *(team for team, entry in teams.items() if entry.program)]
    yield COLUMNS
    for rank, row in enumerate(rows, 1):
        team, figures = entered[row.player], [*map(round, row.rating)] if row.rating else ["", ""]
        notes = [forfeit.detail for forfeit in row.forfeits[:1]] + (
            ["It was too slow to play on."] if row.is_retired else []
        )
        record = len(row.games), f"{row.won:g}", len(row.forfeits), " ".join(notes)
        function = teams[team].function if team else "built-in"
        yield rank if row.rating else "", names[row.player], *who(team), function, *figures, *record
    for team, entry in teams.items():
        if not entry.program:
            yield "", "", *who(team), entry.function, "", "", 0, 0, 0, f"Not entered. {entry.why_not}"


def _page(homework: str, season: Season, rows: Sequence[Row], names: Sequence[str]) -> str:
    games = {id(game): game for row in rows for game in row.to_replay.values()}
    rated = [row.rating for row in rows if row.rating]
    low, high = min(r.value - r.margin for r in rated) - 20, max(r.value + r.margin for r in rated) + 20
    places = {key: n for n, key in enumerate(games)}
    return rendered(
        HERE / "tournament.html",
        f"The {title_of(homework)} tournament",
        ("page.css", HERE / "tournament.css", HERE / "tournament.js"),
        rows=sorted(rows, key=lambda row: "" if row.rating else names[row.player]),  # not in the roster's order
        names=names,
        played=len(season.games),
        anchor=ANCHOR_RATING,
        along=lambda rating: f"{(rating - low) / (high - low):.1%}",
        place_of=lambda game: places[id(game)],
        fouls=lambda row: Counter(forfeit.foul for forfeit in row.forfeits).most_common(),
        data={"cards": CARDS, "games": [replay(season.rules, game, names) for game in games.values()]},
    )


def hold_tournament(results: Results, seed: int, out: Path, log: Logger) -> list[str]:
    """Returns the lines of a summary."""
    course, homework = results.course, results.now.homework
    scheme, key, crashes = scheme_of(course, homework), course.root / f"tournament-{homework}.csv", list[Crash]()
    rules = RULES.get(scheme.plan.outline.module.rpartition(".")[2])
    if not rules or USUAL_PLAYER not in scheme.plan.outline.entries:
        raise Refusal(f"{homework} has no computer player. A tournament is for {' or '.join(RULES)}.")
    if out.resolve() == key:
        raise Refusal(f"--out names the page, such as {key.with_suffix('.html').name}. {key.name} is for the key.")

    def play(matches: Sequence[Match]) -> Iterator[tuple[Match, Played]]:
        for match, played in graders.do_all(scheme, playing, matches):
            if isinstance(played, Crash):
                crashes.append(played)
            else:
                yield match, played

    with Graders(core_count()) as graders:
        log.info("%s", graders.protections(scheme))
        teams = _teams(results, graders, scheme)
        if not (entered := {team: entry for team, entry in teams.items() if entry.program}):
            raise Refusal(f"No hand-in of {homework} has a {USUAL_PLAYER} to enter. Run `ruba collect` first.")
        season = Season(rules, list(entered.values()), f"{scheme.seed} {homework} {seed}")
        for _ in with_progress(season.run(play), ROUNDS, log, "Played round"):
            pass
    hidden = pseudonyms((team[0] for team in teams), results.work.people, scheme.seed)
    rows, names = rows_of(season), [*YARDSTICKS, *(hidden[team[0]] for team in entered)]
    write_whole(out, _page(homework, season, rows, names))
    write_whole(key, csv_text(_key(results, rows, names, teams)))
    students = [" and ".join(team) for team in entered]
    groups = {
        "Not entered": [" and ".join(team) for team in teams if team not in entered],
        "Forfeited games": [students[row.player - len(YARDSTICKS)] for row in rows if row.forfeits],
    }
    return [
        f"{counted(len(entered), 'player')} and the yardsticks played {len(season.games)} games. No grade was touched.",
        *(f"{words}, {len(own)}: {some(own)}" for words, own in groups.items() if own),
        *(f"Warning: the kit failed in {len(crashes)} matches, which are left out: {c.cause}" for c in crashes[:1]),
        f"Wrote {out}, to share, and {key.name}, which names the students and is for staff.",
    ]
