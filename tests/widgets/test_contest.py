"""The tournament and the built-in players."""

from random import Random

import pytest
from playing import click, defined, watched
from rubamazzetto import tournament
from rubamazzetto.rules.game import SINGLES, SUMS, after, dealt, shuffled_game, why_illegal
from rubamazzetto.table.players import PLAYERS
from samples import edited
from sweeps import slow


def test_a_tournament_is_seeded_fair_and_replayable():
    result = tournament(["greedy", "random"], games=1000, seed=1)
    assert 0.54 < result.win_rate["greedy"] < 0.63 and sum(result.win_rate.values()) == pytest.approx(1)
    low, high = result.interval["greedy"]
    assert high - low == pytest.approx(0.061, abs=0.002)
    assert tournament(["greedy", "random"], games=1000, seed=1).winners == result.winners
    for game in (0, 1, 7):
        assert (
            tuple(seat["name"] for seat in watched(result.replay(game))["seats"] if seat["won"]) == result.winners[game]
        )
    assert [bar.get_width() for bar in result.plot().axes[0].patches] == list(result.win_rate.values())
    assert list(tournament(["greedy"] * 3, games=3).win_rate) == ["greedy", "greedy 2", "greedy 3"]


def test_a_replay_calls_each_player_what_the_tournament_did():
    result = tournament(["greedy", "greedy"], games=2, K=4)
    names = [[seat["name"] for seat in result.replay(game)._state["seats"]] for game in (0, 1)]
    assert names == [["greedy", "greedy 2"], ["greedy 2", "greedy"]]


def test_a_function_that_loops_is_run_in_two_games_and_forfeits_the_rest(monkeypatch):
    monkeypatch.setattr("rubamazzetto.table.seats.MOST_STEPS", 1000)
    looper = defined("calls = []\ndef myMove(i, N, H, T, P):\n    calls.append(i)\n    while True: pass")
    result = tournament([looper, "random"], games=50)
    assert len(looper.__globals__["calls"]) == 2
    assert result.win_rate == {"myMove": 0, "random": 1} and [each.game for each in result.forfeits] == list(range(50))
    assert "never ends" in repr(result) and "in games 0 and 1, so it was not run again" in repr(result)
    replay = result.replay(7)
    assert "not run again" in watched(replay)["trouble"]["summary"]
    click(replay, "retry")
    assert "never ends" in watched(replay)["trouble"]["summary"]


def test_a_students_function_is_never_player_0_and_sees_no_other_hand():
    spy = edited("hw5", "getMove", "    # Step 1", "    assert i and not any(H[:i] + H[i + 1:])\n    # Step 1")
    result = tournament([defined(spy), "greedy", "random"], games=30)
    assert not result.forfeits and 0.1 < result.win_rate["getMove"] < 0.7


def test_a_failing_function_forfeits_with_a_reason():
    result = tournament([defined("def myMove(i, N, H, T, P):\n    raise ValueError('<b>')"), "random"], games=4)
    assert result.win_rate == {"myMove": 0, "random": 1} and "ValueError: <b>" in result.forfeits[0].reason
    assert "&lt;b&gt;" in result._repr_html_() and "ValueError" in watched(result.replay(1))["trouble"]["summary"]


def test_a_forfeit_in_seat_0_says_how_the_seats_were_numbered():
    thief = defined("def myMove(i, N, H, T, P):\n    return (0, [i])")
    assert "in seat 0 is called as player 1" in tournament([thief, "random"], games=1).forfeits[0].reason


@pytest.mark.parametrize(("rules", "players", "values"), [(SUMS, 2, 10), (SUMS, 4, 7), (SINGLES, 2, 7)])
def test_hidden_cards_cannot_affect_the_expert(rules, players, values):
    rules, rng = rules._replace(values=values), Random(players)
    position = dealt(shuffled_game(rules, players, rng))
    while not position.over:
        if position.turn == 0:
            hidden = [card for cards in (position.pile, *position.hands[1:]) for card in cards]
            rng.shuffle(hidden)
            hands = (position.hand, *(tuple(hidden.pop() for _ in hand) for hand in position.hands[1:]))
            other = position._replace(hands=hands, pile=tuple(hidden))
            move = PLAYERS["expert"](rules, position, Random(1))
            assert move == PLAYERS["expert"](rules, other, Random(1)) and why_illegal(rules, position, move) is None
        position = after(rules, position, PLAYERS["greedy"](rules, position, rng))


@slow
def test_the_expert_beats_greedy():
    assert tournament(["expert", "greedy"], games=20, seed=1).win_rate["expert"] > 0.65
