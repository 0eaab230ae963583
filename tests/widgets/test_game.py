"""The rules, and the given code that must follow them."""

import builtins
import random
from collections import Counter
from itertools import product
from random import Random

import pytest
from rubacards.checks.hw5.turns import WORKED_EXAMPLE
from rubacards.checks.positions import laid_out, random_position
from rubamazzetto.cards import fresh_deck
from rubamazzetto.rules.game import (
    SINGLES,
    SUMS,
    Move,
    after,
    captures,
    dealt,
    discards,
    scores,
    shuffled_game,
    why_illegal,
    winners,
)
from rubamazzetto.rules.homework import narration, read_move, table_lines, turn_arguments, written_move
from rubastaff.course.source import nbgrader_of
from samples import edited, model_notebook


def notebook_functions(homework):
    namespace = {}
    for cell in model_notebook(homework)["cells"]:
        if cell["cell_type"] == "code" and (own := nbgrader_of(cell)) and not own["grade"]:
            exec(cell["source"], namespace)
    return namespace


@pytest.fixture(scope="module")
def model_search():
    """The model getMove, made to return the list that its helper built."""
    namespace = {}
    exec(edited("hw5", "getMove", "    # Step 3", "    return L\n    # Step 3"), namespace)
    return lambda position: sorted(namespace["getMove"](**turn_arguments(SUMS, position)))


def reference(position):
    return sorted(written_move(SUMS, position, move) for move in captures(SUMS, position))


def test_reference_and_model_helper_agree_on_every_small_position(model_search):
    """Three players, any stash tops and up to three table cards of values 1 to 3, for every card up to 10."""
    tables = [table for size in range(4) for table in product((1, 2, 3), repeat=size)]
    for tops, table, turn in product(product(range(4), repeat=3), tables, (1, 2)):
        stashes = tuple(((9, "clubs"), (top, "clubs")) if top else () for top in tops)
        position = WORKED_EXAMPLE._replace(
            hands=(fresh_deck()[:10],) * 3, table=tuple((v, "hearts") for v in table), stashes=stashes, turn=turn
        )
        assert model_search(position) == reference(position)


def test_reference_and_model_helper_agree_on_seeded_positions(model_search):
    rng, moves = Random(1), 0
    for _ in range(10_000):
        position = random_position(rng, most_table=8)
        assert model_search(position) == reference(position)
        moves += len(reference(position))
    assert moves > 20_000


@pytest.mark.parametrize(("rules", "players", "values"), list(product((SINGLES, SUMS), range(2, 7), (2, 7, 10, 13))))
def test_no_card_is_ever_lost_or_copied(rules, players, values):
    rules = rules._replace(values=values)
    for seed in range(10):
        rng = Random(seed)
        position = dealt(shuffled_game(rules, players, rng))
        while not position.over:
            move = rng.choice(captures(rules, position) + discards(position))
            assert why_illegal(rules, position, move) is None
            assert read_move(rules, position, written_move(rules, position, move)) == move
            position = after(rules, position, move)
            everywhere = (position.pile, position.table, *position.hands, *position.stashes)
            assert Counter(card for cards in everywhere for card in cards) == Counter(fresh_deck(values))


def test_the_worked_example_replays_exactly():
    position, told, sizes = WORKED_EXAMPLE, [], []
    assert table_lines(position) == ["Stash: [Player 1] 7♠ (*3), [Player 2] 6♥ (*2)", "Table: [3] 10♦, [4] 3♦"]
    for written in ((0, [1, 4]), (0, [2]), (0, [])):
        move = read_move(SUMS, position, written)
        assert move.captures or not captures(SUMS, position)
        told += narration(position, move)
        position = after(SUMS, position, move)
        sizes.append([len(stash) for stash in position.stashes])
    assert sizes == [[5, 0, 2], [5, 3, 0], [5, 3, 0]]
    assert told == WORKED_NARRATION
    assert table_lines(position) == ["Stash: [Player 0] 10♣ (*5), [Player 1] 6♦ (*3)", "Table: [3] 10♦, [4] 1♦"]


WORKED_NARRATION = [
    "Player 0 plays 10♣ and...",
    "...takes 3♦ from table",
    "...steals Player 1 stash 7♠",
    "Player 1 plays 6♦ and...",
    "...steals Player 2 stash 6♥",
    "Player 2 adds 1♦ to table",
]


def test_the_notebook_plays_the_worked_example(monkeypatch, capsys):
    namespace, replies = notebook_functions("hw5"), iter(["0", "1 4"])
    example = turn_arguments(SUMS, WORKED_EXAMPLE)
    example["H"][2].pop()

    def deal(N, D, T, H):
        D.clear()
        T[:], H[:] = example["T"], example["H"]

    show_table = namespace["showTable"]
    namespace |= {"deal": deal, "showTable": lambda N, T, P: (P or P.update(example["P"]), show_table(N, T, P))}
    monkeypatch.setattr(builtins, "input", lambda prompt: print(prompt) or next(replies))
    with pytest.raises(StopIteration):
        namespace["play"](3)
    lines = capsys.readouterr().out.splitlines()
    assert lines[3:6] == [
        "Hand: [0] 10♣, [1] 10♠",
        "Play which card? ",
        "Select matching indices separated by spaces (blank to discard): ",
    ]
    assert lines[6:12] == WORKED_NARRATION


@pytest.mark.parametrize(("players", "values"), [(2, 10), (3, 10), (4, 10), (3, 4), (4, 13)])
def test_the_given_play_follows_the_game(players, values):
    """Indexes in any order, uneven deals, a second game, and a score for everyone."""
    namespace, rules = notebook_functions("hw5"), SUMS._replace(values=values)
    for seed in range(10):
        rng = Random(seed)
        start = shuffled_game(rules, players, rng)
        now = [dealt(start)]

        def getMove(i, N, H, T, P, now=now, rng=rng):
            assert (i, tuple(T), tuple(H[i])) == (now[0].turn, now[0].table, now[0].hand)
            move = rng.choice(captures(rules, now[0]) + discards(now[0]))
            c, M = written_move(rules, now[0], move)
            now[0] = after(rules, now[0], move)
            return c, rng.sample(M, len(M))

        namespace |= {"getMove": getMove, "shuffle": lambda D, start=start: list(start.pile)}
        assert namespace["play"](players, values) == dict(enumerate(scores(now[0])))
        assert now[0].over


def test_the_given_play_refuses_an_illegal_move_and_copes_without_captures():
    namespace = notebook_functions("hw5")
    namespace["getMove"] = lambda i, N, H, T, P: (0, [])
    assert namespace["play"](3) == {0: 0, 1: 0, 2: 0}
    namespace["getMove"] = lambda i, N, H, T, P: (0, [0])
    with pytest.raises(ValueError, match="own stash"):
        namespace["play"]()


@pytest.mark.parametrize("homework", ["hw4", "hw5"])
@pytest.mark.parametrize("ending", [EOFError, KeyboardInterrupt])
def test_a_text_game_can_be_ended(homework, ending, monkeypatch):
    def end(prompt):
        raise ending

    monkeypatch.setattr(builtins, "input", end)
    with pytest.raises(ending):
        notebook_functions(homework)["play"]()


def test_hw4_plays_a_whole_game_in_text(monkeypatch):
    rng = Random(0)
    random.seed(0)
    monkeypatch.setattr(builtins, "input", lambda prompt: rng.choice(["", "x", "-1", *"0123456"]))
    points = notebook_functions("hw4")["play"](3)
    assert points.keys() == {0, 1, 2} and 0 < sum(points.values()) <= 220


def test_the_last_table_cards_go_by_the_stage_and_ties_are_shared():
    position = laid_out([3], [3, 6], {0: (6, 1)})
    position = position._replace(hands=((), position.hand))
    assert scores(after(SUMS, position, Move(0, (0,)))) == [6, 12]
    assert winners(after(SINGLES, position, Move(0, (0,)))) == [0, 1]
    assert scores(after(SUMS, position, Move(0))) == [6, 0]
