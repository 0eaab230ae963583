"""The table's session, the recursion tree, slow motion, riffles and plots, without a browser."""

import random
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from playing import click, defined, watched
from rubacards.checks.hw5.turns import CROWDED
from rubamazzetto import CardTable, RecursionTree, RiffleSteps, StepThrough, tournament
from rubamazzetto.cards import plots
from rubamazzetto.riffles.rounds import interleaved
from rubamazzetto.rules.game import SUMS
from rubamazzetto.rules.homework import turn_arguments
from samples import cell_named, edited, model_answers, model_notebook, samples

POSITION = (1, 2, [[(1, "clubs")], [(5, "hearts")]], [(2, "clubs"), (3, "spades")], {})


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return (0, [2])", "5♥ cannot take 2♣"),
        ("T.pop(); return (0, [])", "changed its argument T"),
        ("while True: pass", "never ends"),
        ("return input()", "called input()"),
        ("pass", "returned None"),
    ],
)
def test_the_table_pauses_on_faulty_code(body, words):
    state = watched(CardTable(defined(f"def getMove(i, N, H, T, P):\n    {body}"), position=POSITION))
    call = state["trouble"]["paste"].splitlines()[-1]
    assert words in state["trouble"]["summary"] and "getMove(i, N, H, T, P)" in call
    assert call.startswith("#") == (words == "never ends")
    assert len(state["table"]) == 2


def test_each_finished_exercise_can_be_plugged_in():
    hw4 = {name: defined(source) for name, source in model_answers("hw4").items()}
    state = watched(
        CardTable(
            seats=[hw4["getMove"]] * 3, deal=hw4["deal"], displayCard=defined("def displayCard(c): return f'<{c[0]}>'")
        )
    )
    assert state["over"] and not state["sums"] and "adds <" in str(state["log"])
    wrong = defined(edited("hw4", "deal", "range(3)", "range(2)"))
    assert "should hold [3, 3]" in CardTable(deal=wrong)._state["trouble"]["summary"]


def test_undo_hint_and_seed():
    table = CardTable(seed=5)
    start = table._state
    assert start["seats"][1]["hand"] == [None] * 3
    click(table, "play", **click(table, "hint")["hint"])
    assert watched(table)["python"] != start["python"]
    assert click(table, "undo")["python"] == start["python"] == CardTable(seed=5)._state["python"]


def test_undo_goes_back_through_a_new_game_to_the_one_before():
    table = CardTable(seed=5)
    start = table._state
    click(table, "play", card=0, indexes=[])
    old = watched(table)
    new = click(table, "new", rules="hw4", K=5, seed=9, seats=[0, 1, 1])
    click(table, "play", card=0, indexes=[])
    for expected in (new, old, start, start):
        state = click(table, "undo")
        assert [state[key] for key in ("python", "log", "sums")] == [expected[key] for key in ("python", "log", "sums")]


@pytest.mark.parametrize(("own", "other"), [("hw5", "hw4"), ("hw4", "hw5")])
def test_a_function_is_told_when_the_rules_are_not_its_own(own, other):
    getMove, rival = (defined(model_answers(homework)["getMove"]) for homework in (own, other))
    told = f"rules='{own}'. These rules are wrong"
    with pytest.raises(ValueError, match=told):
        CardTable(getMove, rules=other)
    with pytest.raises(ValueError, match=told):
        tournament([getMove, "greedy"], rules=other)
    with pytest.raises(ValueError, match=told):
        CardTable(seats=[rival, getMove])
    for position in (POSITION, ([(5, "clubs")], [], {})):
        assert not watched(CardTable(getMove, position=position))["trouble"]

    table = CardTable(rival, position=POSITION)
    rival.__globals__["getMove"] = getMove  # as when the other homework's cell is run in mid-game
    assert told in watched(table)["trouble"]["summary"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("D.append(777)", "1059, 777]"),
        ("D.pop()", "1057, 1058]"),
        ("D[30] = 777", "1029, 777, 1031"),
        ("D[20], D[40] = D[40], D[20]", "1019, 1040, 1021, …, 1039, 1020, 1041"),
        ("for n in range(50): D[-1] = n", "1058, 49]"),
    ],
)
def test_the_picture_of_slow_motion_shows_where_a_long_list_changed(change, expected):
    motion = StepThrough(defined(f"def change(D):\n    {change}"), list(range(1000, 1060)))
    last = [line for line in repr(motion).splitlines() if line.strip().startswith("D = [")][-1]
    assert expected in last and len(last) < 120


def test_an_hw4_counterexample_can_be_played():
    state = watched(
        CardTable(defined(model_answers("hw4")["getMove"]), position=([(5, "clubs")], [], {1: [(5, "hearts")]}))
    )
    assert "steals Player 1 stash 5♥" in str(state["log"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"players": 7}, "2 to 6 players, not 7"),
        ({"getMove": "clever"}, "'clever' is not a player"),
        ({"K": 0}, "values in a suit, from 2 to 20"),
        ({"rules": "hw3"}, "must be 'hw4' or 'hw5'"),
        ({"position": (1, 2)}, "A position is"),
    ],
)
def test_a_table_explains_bad_arguments(options, words):
    with pytest.raises(ValueError, match=words):
        CardTable(**options)


def tree_of(*edits):
    source = model_answers("hw5")["getMove"]
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    state = RecursionTree(defined(source))._state
    return [(node["edge"], node["mark"]) for node in state["nodes"]], "\n".join(state["findings"])


def test_the_tree_shows_what_a_faulty_helper_did():
    nodes, findings = tree_of(("return L + [(c, M)]", "return L + [(c, M), (c, M)]"))
    assert ("take 3♦", "again") in nodes and "Returned more than once" in findings and "every legal" not in findings
    nodes, findings = tree_of(("v - T[j - N][0]", "v"))
    assert ("take 2♣, with v unchanged", "") in nodes and "Never reached" in findings
    nodes, findings = tree_of(
        ("return L + [(c, M)]", "return L.append((c, M))"), ("L = helper(c, v -", "helper(c, v -")
    )
    assert ("take 3♦", "found") in nodes and ("take 5♠", "found") in nodes
    nodes, findings = tree_of(
        ("return L + [(c, M)]", "return L.append((c, M))"),
        ("L = helper(c, v -", "helper(c, v -"),
        ("return helper", "helper"),
    )
    assert ("take 3♦", "found") in nodes and "helper returned None" in findings and "every legal" not in findings


def test_the_tree_accuses_no_right_helper():
    for sample in samples():
        if sample.right and sample.exercise == "helper":
            namespace = {"__name__": "__main__", "random": random}
            exec(f"{cell_named(model_notebook('hw5'), 'earlier')['source']}\n{sample.source}", namespace)
            state = RecursionTree(namespace["getMove"])._state
            assert state["findings"] == ["helper found every legal capture: 2 of 2."], sample.name
            assert not {node["mark"] for node in state["nodes"]} & {"illegal", "again"}, sample.name


@pytest.mark.parametrize(("old", "new", "cut"), [("coins.pop(0)", "coins.pop()", 4), ("// 2", "// 2 + 1", 5)])
def test_a_riffle_is_drawn_with_its_own_bits_and_cut(old, new, cut):
    state = RiffleSteps(defined(edited("hw3", "riffle", old, new)), cards=9, rounds=3, seed=1)._state
    assert state["cut"] == cut
    for before, bits, drawn in zip(state["orders"][:-1], state["bits"], state["orders"][1:], strict=True):
        assert interleaved(before, bits, cut) == (drawn, len(bits))


def test_a_riffle_that_starts_each_round_afresh_is_not_drawn_as_mixed():
    restarts = defined(edited("hw3", "riffle", "        cut =", "        cards = list(D)\n        cut ="))
    state = RiffleSteps(restarts, cards=16, rounds=5, seed=1)._state
    assert state["bits"] == [] and [n for n in state["orders"][5] if n < 8] == list(range(8))


def test_the_table_has_a_state_from_its_first_message_and_shows_what_labels_print(monkeypatch):
    sent = []
    monkeypatch.setattr(CardTable, "open", lambda table: sent.append(table._state))
    CardTable(displayCard=defined("def displayCard(c):\n    print('got', c)\n    return 'x'"))
    assert sent[0]["form"]["pace"] == 1 and "got (1, 'clubs')" in sent[0]["printed"]


def test_the_tree_copes_with_endless_and_large_searches():
    endless = RecursionTree(
        defined(edited("hw5", "getMove", "return helper(c, v, j + 1", "return helper(c, v, j"))
    )._state
    assert len(endless["nodes"]) == 40 and "base case" in endless["trouble"]["summary"]
    large = RecursionTree(defined(edited("hw5", "getMove", "v < 0 or ", "")), *turn_arguments(SUMS, CROWDED).values())
    assert len(large._state["nodes"]) == 1000 and "found every legal capture" in repr(large)
    dropped = RecursionTree(defined(edited("hw5", "getMove", "L = helper(c, v - T", "helper(c, v - T")))
    assert "Found, but lost on the way back: (0, [2, 3])" in repr(dropped)


def test_a_riffle_is_shown_by_the_students_own_code():
    own = RiffleSteps(defined(model_answers("hw3")["riffle"]), rounds=3, seed=1)._state
    assert own["orders"] == RiffleSteps(rounds=3, seed=1)._state["orders"] and own["orders"][0] != own["orders"][3]
    assert "same cards" in RiffleSteps(lambda D, r: D[1:])._state["trouble"]["summary"]


@pytest.mark.parametrize(
    "lines", [{"a": [0, 2.5, 1]}, {"<b>": [-3e9, 1e9], "level": 7}, {"flat": [0]}, {"none": []}, {}]
)
def test_a_plot_is_sound_svg_with_every_point_inside_its_axes(lines, monkeypatch):
    monkeypatch.setattr(plots, "show", lambda text, html: shown.append(html))
    shown = []
    plots.drawPlot(lines, "x & y", "<script>")
    svg = ElementTree.fromstring(b64decode(re.search(r"base64,([^\"]*)", shown[0])[1]))
    dots = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in svg.findall("{*}circle")]
    assert len(dots) == sum(len(line) for line in lines.values() if isinstance(line, list))
    assert all(plots.LEFT <= x <= plots.RIGHT and plots.TOP <= y <= plots.BOTTOM for x, y in dots)
    assert {*lines, "x & y", "<script>"} <= set(svg.itertext()) and "<script>" not in shown[0]


@pytest.mark.parametrize("lines", [[1, 2], {"a": [1, None]}, {"a": "text"}, {"a": [float("nan")]}, {"a": 10**400}])
def test_a_plot_of_what_is_no_numbers_says_so(lines, capsys):
    plots.drawPlot(lines)
    assert capsys.readouterr().out.startswith("drawPlot needs names and numbers")
