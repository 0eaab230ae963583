"""The class's players meet each other, and one that misbehaves harms only itself."""

import json
import re
from random import Random

import pytest
from browsing import assert_page_accessible
from generated_class import MARKUP
from rubacards.tournament.entries import Entry
from rubacards.tournament.matches import Game, Played
from rubacards.tournament.schedule import Season
from rubaengine.core.refusal import Refusal
from rubamazzetto.rules.game import SUMS
from samples import edited, model_answers, notebook_with, script_with
from support import blank, hand_in, read_csv, ruba, run


def player(*lines):
    body = "".join(f"\n    {line}" for line in (*lines, "return getMove(i, N, H, T, P)"))
    return f"{script_with('hw5')}\nseen = []\ndef myMove(i, N, H, T, P):{body}\n"


FAIR = {
    "notebook": notebook_with("hw5"),
    "discards": player("return (0, [])"),
    # It forfeits if it sees another hand, or if one process meets more than one seat's three deals.
    "peeks": player("seen.append(1)", "assert i != 0 and not H[0] and len(seen) <= 3 * 18"),
}
FOUL = {
    "loops": player("while True: pass"),
    "stalls": player("sum(range(10**12))"),
    "crashes": player(f"raise ValueError({MARKUP!r})"),
    "exits": player("import os; os._exit(1)"),
    "lies": player("return (0, list(range(N + len(T))))"),
    "changes": player("T.append(H[i][0])"),
    "borrows": player("from rubamazzetto import expert, game", "expert.expert_player(game.SUMS, None, None)"),
    "reads": player("open('/etc/passwd')"),
    "unfinished": script_with("hw5", getMove=edited("hw5", "getMove", "if v == 0:", "if v == nothing:")),
}


@pytest.fixture(scope="module")
def held(new_course):
    course = new_course()
    for student, content in (FAIR | FOUL | {"blank": blank("hw5"), "typo": player("if")}).items():
        hand_in(course, f"st_{student}", "hw5", content, "hw5.py" if isinstance(content, str) else None)
    run("ruba", "tournament", "hw5", cwd=course)
    return course, {row["student"][3:] or row["player"]: row for row in read_csv(course / "tournament-hw5.csv")}


def test_the_key_is_best_first_and_a_foul_costs_only_its_own_games(held):
    _, rows = held
    rated = [name for name, row in rows.items() if row["rating"]]
    assert set(rated) == {*FAIR, "expert", "greedy", "random"} and rated[-1] == "discards"
    assert rated.index("expert") < rated.index("greedy") < rated.index("random")
    assert [int(rows[name]["rating"]) for name in rated] == sorted(
        (int(rows[n]["rating"]) for n in rated), reverse=True
    )
    assert {rows[name]["forfeits"] for name in rated} == {"0"}
    assert {(rows[name]["games"], rows[name]["forfeits"]) for name in FOUL} == {("6", "6")}
    assert [rows[name]["entry"] for name in ("notebook", "peeks")] == ["getMove", "myMove"]
    assert "not started" in rows["blank"]["note"] and "cannot read myMove" in rows["typo"]["note"]
    assert "NameError" in rows["unfinished"]["note"] and "belongs to the checks" in rows["borrows"]["note"]


def test_the_page_has_no_name_and_no_code_and_replays_games(held, open_file):
    course, rows = held
    text = (course / "tournament-hw5.html").read_text(encoding="utf-8")
    assert not [word for word in ("st_", "getMove", "myMove", "onerror", "NameError", "tests") if word in text]
    page = open_file(course / "tournament-hw5.html")
    assert "too slow" in page.locator("tr", has_text=rows["loops"]["player"]).inner_text()
    page.locator("tr", has_text=rows["notebook"]["player"]).get_by_role("button", name="a win").click()
    assert page.locator(".middle .playing-card").count() == 4 and page.inner_text("#told").startswith("Move 1 of")
    assert_page_accessible(page)
    for _ in range(40):
        page.keyboard.press("ArrowRight")
    assert f"{rows['notebook']['player']} wins. The score is" in page.inner_text("#told")
    games = json.loads(page.text_content("#data"))["games"]
    finished = [game["frames"][-1][0] for game in games if "forfeits" not in game["ending"]]
    assert {sum(seat[3] for seat in seats) for seats in finished} == {220}


def season_of(strengths, seed):
    """With games decided by chance, as the ratings' own model says."""

    def play(matches):
        for match in matches:
            rng, (one, other) = Random(match.seed), (strengths[n] for n in match.players)
            wins = (rng.random() < 1 / (1 + 10 ** ((other - one) / 400)) for _ in range(2 * match.deals))
            yield match, Played([Game(match.players, 0, (), [int(not won)], None) for won in wins], (0, 0))

    season = Season(SUMS, [Entry()] * (len(strengths) - 3), str(seed))
    list(season.run(play))
    return season


def test_ratings_cover_the_truth_and_the_work_grows_as_the_class_does():
    rng = Random(1)
    strengths = [1000, 932, 1325, 1300, *(rng.gauss(1000, 60) for _ in range(299))]
    small, large = season_of(strengths[:103], 1), season_of(strengths, 1)
    ratings = large.ratings()
    assert sum(abs(rating.value - strengths[n]) <= rating.margin for n, rating in ratings.items()) >= 0.93 * len(
        ratings
    )
    assert max(range(3, len(strengths)), key=lambda n: ratings[n].value) == 3
    assert len(large.games) < 3 * len(small.games)
    assert season_of(strengths[:103], 1).games == small.games != season_of(strengths[:103], 2).games


def test_a_homework_with_no_player_is_refused(course):
    hand_in(course, "a", "hw3", "\n".join(model_answers("hw3").values()), "hw3.py")
    with pytest.raises(Refusal, match=re.escape("hw3 has no computer player")):
        ruba(course, "tournament", "hw3")
    with pytest.raises(Refusal, match="No hand-in of hw5"):
        ruba(course, "tournament", "hw5")
