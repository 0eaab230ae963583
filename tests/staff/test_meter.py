"""A worker's quick way of running plain code must give just what the guard gives."""

import ast
import builtins
import sys
from contextlib import ExitStack, nullcontext
from random import Random
from textwrap import indent

import pytest
from rubacards.checks.hw5.turns import WORKED_EXAMPLE, search_call
from rubaengine.checking.examine import Answer
from rubaengine.checking.grading import grade_hand_in
from rubaengine.checking.opening import Answers, no_calls
from rubaengine.core.calls import Call
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubastaff.sandbox import client, metering
from samples import edited, samples, script_with
from support import OUTLINES
from sweeps import swept
from variations import checks_on


@pytest.fixture(scope="module")
def workers():
    with client.Workers() as running:
        yield running


def both_ways(workers, homework, entry, source):
    checks = checks_on(homework, entry)
    hand_in = find_answers(parse_document("work.py", script_with(homework, **{entry: source}).encode()), OUTLINES)
    quick = grade_hand_in(hand_in, checks, workers.open)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "metered", lambda program: None)
        assert quick.as_json() == grade_hand_in(hand_in, checks, workers.open).as_json()
    return quick


@pytest.mark.sweep
@pytest.mark.parametrize("sample", swept(Random(1).sample(samples(), 24), every=4), ids=lambda sample: sample.name)
def test_a_sample_gets_the_same_report(workers, sample):
    entry = OUTLINES[sample.homework].entries[sample.exercise]
    report = both_ways(workers, sample.homework, entry, sample.source)
    assert (report.score == report.max_score) == sample.right


@pytest.mark.parametrize(
    ("lines", "passes"),
    [
        ("for n in range(9_000): pass", True),
        ("for n in range(30_000): pass", False),
        ("[n for n in range(10**6)]", False),
        ("max(range(10**6), key=lambda n: n)", False),
        ("def down(n): return n and down(n - 1)\ndown(390)", True),
        ("def down():\n    try: down()\n    except: pass\ndown()", False),
        ("def down(): down()\nimport contextlib\nwith contextlib.suppress(RecursionError): down()", False),
        ("def down():\n    try: down()\n    finally: return\ndown()", False),
        ("while True:\n    try:\n        while True: pass\n    except: pass", False),
        ("import sys; sys.modules['rubamazzetto.cards'].card_names([c])", False),
        ("__import__('rubamazzetto').cards.card_names([c])", False),
        ("from rubamazzetto.cards import card_names; card_names([c])", False),
        ("import builtins; builtins.__import__('rubamazzetto').cards.card_names([c])", False),
        ("globals().get('__builtins__')['__import__']('rubamazzetto').cards.card_names([c])", False),
        ("globals().get('none', __import__('rubamazzetto')).cards.card_names([c])", False),
        ("raise ValueError('PermissionError')", False),
    ],
)
def test_limits_and_calls_into_the_kit_are_judged_by_the_guard(workers, lines, passes):
    source = edited("hw4", "displayCard", "symbols = ", lines.replace("\n", "\n    ") + "\n    symbols = ")
    report = both_ways(workers, "hw4", "displayCard", source)
    assert (report.score == report.max_score) == passes
    assert "PermissionError" not in lines or not report.flags


@pytest.mark.parametrize(
    ("source", "is_plain"),
    [
        ("old = globals().get('old', 1)", True),
        ("if 'old' not in globals(): old = 1", True),
        ("import builtins; old = builtins.input", True),
        ("old = globals().get('sys')", False),
        ("old = globals().get(name)", False),
        ("old = globals()", False),
        ("import builtins; old = builtins.eval", False),
        ("import builtins; old = builtins.print = 1", False),
        ("from builtins import vars as globals; old = globals().get('old')", False),
    ],
)
def test_only_code_that_cannot_reach_the_kit_is_metered(source, is_plain):
    text = script_with("hw4", displayCard=f"{source}\ndef displayCard(c):\n    return old")
    hand_in = find_answers(parse_document("work.py", text.encode()), OUTLINES)
    programs = []

    def opener(program):
        programs.append(program)
        return nullcontext(Answer(no_calls))

    with Answers(hand_in, checks_on("hw4", "displayCard"), opener).open("displayCard", as_it_stands=True):
        assert [bool(metering.metered(program)) for program in programs] == [is_plain]


WATCHED_HELPERS = {
    "error caught inside": "try: return helper(c, v - 1, j, M, L) + [(c, [v])]\nexcept KeyError: return L",
    "error caught outside": "if c: raise KeyError\nreturn L + [(c, M)]",
    "error that ends the call": "return [1 / (v - 1), helper(c, v - 1, j, M, L)]",
    "error that map swallows": "if v == 1: raise StopIteration\nreturn [*map(helper, [c], [v - 1], [j], [M], [L])]",
    "no return": "if v > 1:\n    helper(c, v - 1, j, M, L)\nL.append((c, [v]))",
    "bare return": "if v == 1: return\nreturn [helper(c, v - 1, j, M, L)]",
    "finally": "try: return L\nfinally: L.append((c, [v]))",
    "generator": "yield (c, M)",
    "match": "match v:\n    case 1: return L\nreturn helper(c, v - 1, j, M, L)",
    "a function of its own": "def down(n): return n and down(n - 1)\nreturn [down(v)]",
    "nested generators": "each = [1]\nfor _ in range(v): each = (n for n in each)\nreturn [*each]",
    "huge result": "return [0] * 30_000",
}


@pytest.mark.parametrize("body", WATCHED_HELPERS.values(), ids=WATCHED_HELPERS)
@pytest.mark.parametrize("watch", [0, 50])
def test_a_nested_function_is_seen_as_the_guard_sees_it(workers, body, watch):
    source = f"""def getMove(i, N, H, T, P):
    def helper(c, v, j, M, L):
        if v == 0: raise KeyError
{indent(body, " " * 8)}
    for c in range(3):
        try: list(helper(c, c + 2, 0, [], []) or ())
        except KeyError: pass"""
    hand_in = find_answers(parse_document("work.py", script_with("hw5", getMove=source).encode()), OUTLINES)
    call = search_call(WORKED_EXAMPLE._replace(turn=1))._replace(watch=watch)

    def outcome(for_tracing):
        def opener(program):
            return workers.open_ready(client.ready(program, for_tracing))

        with Answers(hand_in, checks_on("hw5", "getMove"), opener).open("getMove") as answer:
            return next(answer.run([call]))

    assert outcome(for_tracing=True).inner_calls
    assert outcome(for_tracing=False) == outcome(for_tracing=True)


@pytest.mark.parametrize("pause", [0, 0.02], ids=["in one line", "in several lines"])
def test_every_hand_in_gets_fresh_arguments_and_its_results_in_order(workers, pause):
    source = f"""import time
def getMove(H, T, P):
    start = time.process_time()
    while time.process_time() < start + {pause}: sum(range(10**5))
    H.append(P)
    return len(T) / (P != 7)"""
    hand_in = find_answers(parse_document("work.py", script_with("hw4", getMove=source).encode()), OUTLINES)
    cards = [(1, "clubs")]
    calls = [Call({"H": cards, "T": cards, "P": n}, repeat=1 + n % 2) for n in range(9)]
    for _ in range(3):
        with Answers(hand_in, checks_on("hw4", "getMove"), workers.open).open("getMove", as_it_stands=True) as answer:
            outcomes = list(answer.run(calls))
        assert [each.args["T"] for each in outcomes] == [[(1, "clubs"), n] for n in range(9)]
        assert [each.fault.name if each.fault else each.result for each in outcomes] == [2] * 7 + [
            "ZeroDivisionError",
            2,
        ]


def test_what_earlier_calls_left_behind_is_there_when_the_guard_takes_over(workers):
    lines = "seen.append(c)\n    for n in range(9_000 * (len(seen) == 9)): pass\n    assert len(seen) != 10\n    "
    source = "seen = []\n" + edited("hw4", "displayCard", "symbols = ", lines + "symbols = ")
    assert (
        "AssertionError"
        in both_ways(workers, "hw4", "displayCard", source).as_json()["exercises"]["displayCard"]["feedback"]
    )


@pytest.mark.parametrize(
    "body",
    [
        "x = [\n  (a,\n   b)\n  for a in range(n)\n  for b in range(a)\n  if a\n  and b]",
        "x = sum(1 for a in range(n) if\n  all(b\n   for b in range(1, a)))",
        "a = 0\nwhile (a <\n  n):\n  a += 1\n  if a % 2:\n    continue\n"
        "  elif a:\n    x = max(a,\n     min(a,\n     1))\nelse:\n  x = 1",
        "for a in range(n):\n  try:\n    int('x')\n  except KeyError:\n    pass\n"
        "  except ValueError:\n    x = 1\n  finally:\n    x = 2",
        "def each():\n  for a in range(n):\n    yield a\n"
        "for b in each():\n  match b:\n    case 1: x = 1\n    case _:\n      x = 2",
    ],
)
def test_the_count_is_never_lower_than_the_lines_that_run(body, monkeypatch):
    tree, counted, traced = ast.parse("def f(n):\n " + body.replace("\n", "\n ")), [], []
    for name in (metering.TICK, metering.CALLED):
        monkeypatch.setattr(builtins, name, lambda lines: not counted.append(lines), raising=False)
    monkeypatch.setattr(builtins, metering.CAUGHT, bool, raising=False)
    plain, rewritten, before = {}, {}, sys.gettrace()
    with ExitStack() as undo:
        metering._Rewriter((), (), undo).visit(tree.body[0])
        exec(compile(tree, "", "exec"), rewritten)
    exec(compile(tree, "", "exec"), plain)
    rewritten["f"](30)
    sys.settrace(trace := lambda frame, event, arg: traced.append(event) or trace)
    plain["f"](30)
    sys.settrace(before)
    assert sum(counted) >= traced.count("line") > 30
