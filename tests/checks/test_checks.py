"""What a fault costs, and what the checks say about it."""

import re
import textwrap

import pytest
from faults import FAULTS
from game_features import features
from rubacards.checks.hw4.standins import GameStandIns
from rubaengine.checking.naming import choosing
from rubaengine.checking.render import failure_html, failure_text, results_text
from rubaengine.core.calls import Call
from rubaengine.reading import statements as reader
from rubaengine.reading.document import Cell
from rubaengine.reading.needs import compiled
from rubaengine.reading.statements import statements
from rubaengine.running.run import run_call
from rubastaff.authoring.hidden import drawn_cases
from samples import edited, model_answers, model_notebook, notebook_with, samples, script_with
from support import FULL, HOMEWORKS, graded, lost, points
from sweeps import IS_WHOLE
from variations import graded_on, rewritten

MISTAKES = choosing.MISTAKES | {k: v for own in HOMEWORKS.values() for e in own.values() for k, v in e.mistakes.items()}
SAMPLES = {sample.name: sample for sample in samples()}


def only(homework, entry, source):
    """The report on one function of a file. To grade the model answers beside it would take most of the time."""
    return graded_on(script_with(homework, **{entry: source}), homework, entry)


def report_on(name):
    sample = SAMPLES[name]
    return only(sample.homework, HOMEWORKS[sample.homework][sample.exercise].entry, sample.source)


def first_failure(report):
    return next(result.failure for result in report.results if result.failure)


def test_every_mistake_has_a_sample_and_every_label_is_a_mistake():
    labels = {mistake for sample in samples() for mistake in sample.mistakes if not mistake.startswith("only-")}
    assert labels | {mistake for _, _, mistake in FAULTS} >= {*MISTAKES}
    assert labels <= {*MISTAKES, "helper-not-nested"}


@pytest.mark.parametrize(
    "name",
    [
        "from-zero",
        "prints-the-card",
        "bottom-card",
        "tops-up-once",
        "pops-the-top",
        "discard-stays",
        "appends-to-M",
        "hw4-discard",
        "no-try",
    ],
)
def test_a_fault_costs_only_its_own_exercise(name):
    homework, exercise, source = SAMPLES[name].homework, SAMPLES[name].exercise, SAMPLES[name].source
    assert lost(graded(script_with(homework, **{HOMEWORKS[homework][exercise].entry: source}), homework)) == {exercise}


def test_a_failure_is_shrunk_until_nothing_can_go():
    only_when_crowded = edited("hw5", "getMove", "if v == 0:", "if v == 0 and len(M) < 4:")
    failure = first_failure(graded(script_with("hw5", getMove=only_when_crowded)))
    assert [len(cards) for _, cards in failure.picture] == [0, 4, 1] and "N = 2\nH = [[], [" in failure.paste
    dialogue = dict(first_failure(report_on("negative-card")).facts)
    assert dialogue["Typed"] == "'-1', then '0', then '2'"


def test_most_cards_must_be_read_one_way_throughout():
    mixed = edited("hw5", "getMove", "cards + len(P[m])", "cards + (len(P[m]) if len(T) < 3 else 1)")
    assert lost(graded(script_with("hw5", getMove=mixed))) == {"getMove"}


@pytest.mark.parametrize(
    "line", ["D, rounds=5", "D, r=4", "D, r", "D, *, r=5", "r=5, D=None", "D, r=5.0", "D, r=5, *more"]
)
def test_another_signature_costs_only_its_own_point(line):
    source = edited("hw3", "riffle", "D, r=5", line).replace(
        "range(r)", "range(rounds)" if "rounds" in line else "range(r)"
    )
    report = only("hw3", "riffle", source)
    assert (report.score, report.max_score) == (6, 7)


def test_helper_and_get_move_earn_their_points_apart():
    model = model_answers("hw5")["getMove"]
    helper_only = model[: model.index("    # Step 3")] + "    raise NotImplementedError()"
    assert lost(graded(script_with("hw5", getMove=helper_only))) == {"getMove"}
    start, end = model.index("        if v == 0"), model.index("    # Step 1")
    for body in ("raise NotImplementedError()", "return L"):
        assert lost(graded(script_with("hw5", getMove=f"{model[:start]}        {body}\n{model[end:]}"))) == {"helper"}
    # A helper that finds nothing must not hide a step 4 that was never written.
    nothing = f"{model[:start]}        return L\n{model[end : model.index('    # Step 4')]}"
    assert lost(graded(script_with("hw5", getMove=nothing))) == {"helper", "getMove"}


def test_steps_indented_into_helper_are_named():
    start, rest = model_answers("hw5")["getMove"].split("    # Step 1")
    report = graded(script_with("hw5", getMove=start + textwrap.indent("    # Step 1" + rest, "    ")))
    assert [entry["mistake"] for entry in report.as_json()["exercises"].values()] == [
        "wrong-indent",
        "wrong-indent",
        None,
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0, [], L)\n", "0, [], L)\n        if L:\n            break\n"),
        ("if v == 0:", "P.setdefault(i, [(1, 'clubs')])\n        if v == 0:"),
    ],
    ids=["searches one card only", "helper changes P"],
)
def test_a_fault_between_helper_and_get_move_still_costs_once(old, new):
    assert lost(graded(script_with("hw5", getMove=edited("hw5", "getMove", old, new)))) == {"getMove"}


def test_students_text_stays_text():
    failure = first_failure(only("hw4", "showTable", "def showTable(N, T, P):\n    print('<script>\\x1b[2J')"))
    assert "<script>" not in failure_html(failure) and "&lt;script&gt;\\x1b[2J" in failure_html(failure)


def scored(homework, exercise, source, **more):
    """The exercise's results, by part."""
    entry = HOMEWORKS[homework][exercise].entry
    report = graded_on(notebook_with(homework, **{entry: source}, **more), homework, entry)
    return {result.part: result for result in report.by_exercise()[exercise]}


def failed(results):
    return [part for part, result in results.items() if result.failure]


SPLITS = "reply.split()", "(reply.split(' ') if reply else [])"
ALLOWS_REPEATS = "len(set(M)) < len(M)", "False"


@pytest.mark.parametrize(
    ("homework", "exercise", "edits"),
    [
        ("hw3", "createDeck", [("N + 1", "min(N, 10) + 1")]),
        ("hw3", "riffle", [("    cards = list(D)", "    if len(D) < 2:\n        return D\n    cards = list(D)")]),
        ("hw3", "shuffle", [("len(D) - 1", "min(len(D), 40) - 1")]),
        ("hw4", "showTable", [("range(N)", "range(min(N, 5))")]),
        ("hw4", "deal", [("range(N)", "range(min(N, 5))")]),
        ("hw4", "getMove", [("for p in P:", "for p in [p for p in P if p < 5]:")]),
        ("hw4", "play", [("list(range(N)) * 3", "list(range(min(N, 5))) * 3")]),
        ("hw4", "play", [("if len(H[i]) == 0:", "if False:")]),
        ("hw5", "helper", [("v < 0 or", "v < 0 or len(M) == 6 or")]),
        ("hw5", "helper", [("j in P", "j in P and j < 5")]),
        ("hw5", "getMove", [("len(P[m])", "min(len(P[m]), 10)")]),
        ("hw5", "pickMove", [("if p != i:", "if p != i and p < 5:")]),
        ("hw5", "pickMove", [SPLITS, ALLOWS_REPEATS]),
    ],
)
def test_a_fault_at_an_edge_is_caught_in_public_and_keeps_half(homework, exercise, edits):
    results = scored(homework, exercise, rewritten(homework, HOMEWORKS[homework][exercise].entry, *edits))
    assert failed(results)[-2:] == ["edges", "hidden"]
    assert 2 * sum(result.score for result in results.values()) >= sum(points(homework, exercise).values())


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("discards", "T.append(H[0].pop(c))", "H[0].pop(c)"),
        ("captures", "T.pop(m - N)", "T[m - N]"),
        ("steals", "P.pop(m)", "P[m]"),
        ("computer", "P.pop(p)", "P[p]"),
    ],
)
def test_a_fault_in_one_kind_of_move_costs_its_own_part(part, old, new):
    assert failed(scored("hw4", "play", edited("hw4", "play", old, new))) == [part, "hidden"]


def test_a_faulty_discard_hides_no_other_fault():
    for part, old, new in (("steals", "P.pop(m)", "P[m]"), ("computer", "P.pop(p)", "P[p]")):
        source = rewritten("hw4", "play", ("T.append(H[0].pop(c))", "H[0].pop(c)"), (old, new))
        assert failed(scored("hw4", "play", source)) == ["discards", part, "hidden"]


def test_two_faults_are_both_explained_and_one_only_once():
    text = results_text(list(scored("hw5", "pickMove", rewritten("hw5", "pickMove", SPLITS, ALLOWS_REPEATS)).values()))
    assert MISTAKES["repeat-accepted"].title in text and MISTAKES["spaces-refused"].title in text
    assert results_text(report_on("from-zero").by_exercise()["createDeck"]).count("To repeat it") == 1


@pytest.mark.sweep
def test_the_public_games_bring_up_every_situation():
    namespace = {"__name__": "__main__"}
    exec(model_answers("hw4")["play"], namespace)

    def seen(calls):
        return set().union(*(features(call, GameStandIns(call).perform("play", namespace["play"])) for call in calls))

    play = HOMEWORKS["hw4"]["play"]
    public = seen(play.parts[-1].cases(frozenset(part.name for part in play.parts)))
    assert seen(drawn_cases("rubacheck.hw4", play, 60 if IS_WHOLE else 10, "more")) <= public


@pytest.mark.parametrize(
    ("exercise", "old", "new", "words"),
    [
        ("shuffle", "D[i], D[j] = D[j], D[i]", "D[D[i]] = 0", "whole card stands where an index"),
        ("shuffle", "D[i], D[j] = D[j], D[i]", "D[i][0] = D[j][0]", "cannot be changed"),
        ("entropy", "return count", "return max([])", "list is empty here"),
        ("entropy", "    fresh =", "    from mytools import x\n    fresh =", "only the one file"),
    ],
)
def test_an_error_is_put_down_to_its_real_cause(exercise, old, new, words):
    assert words in first_failure(only("hw3", exercise, edited("hw3", exercise, old, new))).advice


def test_a_hint_is_true_or_absent():
    sorted_text = edited("hw4", "showTable", ".join(cards)", ".join(sorted(cards))")
    assert first_failure(only("hw4", "showTable", sorted_text)).mistake == "only-above-3-T"
    assert "!=" not in first_failure(report_on("absolute-shortfall")).advice


def test_a_variable_of_the_examples_is_named():
    failure = scored("hw4", "getMove", SAMPLES["steals-from-N"].source)["steals"].failure
    assert "no parameter or variable of its own called N" in failure_text(failure)


def test_a_wrong_def_line_is_shown_as_written():
    failure = scored("hw3", "shuffle", edited("hw3", "shuffle", "(D)", "(D=createDeck())"))["signature"].failure
    assert "def shuffle(D=createDeck()):" in failure_text(failure) and "spades" not in failure_text(failure)


def test_remarks_cost_nothing():
    by_length = scored("hw5", "getMove", edited("hw5", "getMove", "len(P[m])", "1"))
    assert not failed(by_length) and "notebook asks for more" in by_length["captures"].remarks[0]
    loud = scored("hw3", "riffle", edited("hw3", "riffle", "    return", "    print(cards)\n    return"))
    assert not failed(loud) and "riffle prints" in loud["once"].remarks[0]


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_damaged_given_functions_cost_nothing(homework):
    notebook = model_notebook(homework)
    for cell in notebook["cells"]:
        if cell["id"] in ("bits", "deck", "showHand", "pickers", "earlier"):
            cell["source"] = re.sub(r'(?m)^    """.*', "    return 1 / 0", cell["source"])
    assert graded(notebook).score == FULL[homework]


def test_bits_that_are_all_zero_do_not_make_doing_nothing_right():
    lazy = "def bits(n):\n    return [0] * n\ndef riffle(D, r=5):\n    bits(r * len(D))\n    return list(D)"
    assert failed(scored("hw3", "riffle", lazy)) == ["once", "rounds", "edges", "hidden"]


def test_no_message_names_the_insides_of_the_kit():
    for old, new in (
        ("bits(len(cards))", "bits()"),
        ("cut = ", "from rubamazzetto.cards import fresh_deck; fresh_deck()\n        cut = "),
    ):
        text = failure_text(first_failure(only("hw3", "riffle", edited("hw3", "riffle", old, new))))
        assert not re.search(r"Cast|standins|rubamazzetto\.", text.split("Where")[0]), text


def test_a_call_into_debians_packages_is_not_counted_as_the_students_loop():
    library = {"__name__": "slow"}
    exec(
        compile("def wait():\n  for n in range(10**5): pass", "/usr/lib/python3/dist-packages/slow.py", "exec"), library
    )
    assert run_call(eval("lambda: wait()", {"__name__": "__main__", "wait": library["wait"]}), Call({})).fault is None


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ('x = f"{", ".join(["a", "b"])}!"', "a, b!"),
        ("d = {'k': 5}\nx = f'{d['k']:>{d['k']}}' 'b'", "    5b"),
        ('x = f"{\'\\n\'.join(f"{{{n!r}}}" for n in "ab")}"  # it\'s', "{'a'}\n{'b'}"),
        ('x = f"{[\n  1,  # one\n  "2"]}"', "[1, '2']"),
        ("type Card = tuple[int, str]\ndef f[T](c: T): return c\nx = f(1)", 1),
        ("try:\n    int('a')\nexcept ValueError, KeyError:\n    x = 2", 2),
    ],
)
def test_the_syntax_of_newer_pythons_is_read(source, value):
    namespace = {}
    for statement in statements(Cell("code", source, ""), []):
        exec(compiled(statement).code, namespace)
    assert namespace["x"] == value


def test_unreadable_definitions_are_read_in_one_pass():
    reader._lines.cache_clear()
    assert graded("def helper(:\n" * 2000 + script_with("hw5"), "hw5").score == FULL["hw5"]
    assert reader._lines.cache_info().misses == 1


def test_a_list_that_is_put_inside_itself_is_a_failure_like_any_other():
    source = "def deal(N, D, T, H):\n    T.extend([T, T])"
    assert graded(source, "hw4").as_json()["exercises"]["deal"]["score"] == 1
