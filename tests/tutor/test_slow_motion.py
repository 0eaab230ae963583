"""StepThrough's recording. tests/widgets/test_browser.py has its drawing."""

import builtins
import copy
import random
import re
import time
from textwrap import dedent

import pytest
from answers import namespace_with
from rubaengine.core.judging import shown
from rubaengine.core.plain import plain
from rubaengine.notebook.slow_motion import MOST_TEXT
from rubamazzetto import StepThrough
from samples import edited
from support import EXERCISES, HOMEWORKS
from sweeps import IS_WHOLE, swept_samples


def values_at(motion, step):
    state = motion._state
    return {name: state["values"][place]["text"] for name, place in state["steps"][step]["values"]}


def plainly(sample, entry, args, replies, monkeypatch):
    """What a call with no guard leaves its caller with."""
    args, replies = copy.deepcopy(args), iter(replies)
    monkeypatch.setattr(builtins, "input", lambda prompt="": next(replies))
    function = namespace_with(sample.homework, sample.source)[entry]
    random.seed(5)
    try:
        return {"returned": function(*args.values())} | args, None
    except (Exception, SystemExit) as error:
        return args, error


@pytest.mark.sweep
@pytest.mark.parametrize(("homework", "name"), EXERCISES)
def test_the_last_step_of_every_sample_agrees_with_a_plain_call(homework, name, monkeypatch, capsys):
    exercise, compared = HOMEWORKS[homework][name], 0
    call = exercise.parts[-1].cases(frozenset())[-1] if name == "deal" else exercise.first_case
    if exercise.entry == "getMove":
        call = HOMEWORKS[homework]["getMove"].parts[-1].cases(frozenset())[0]
    replies = ["0", ""] * 40 if name == "play" else call.replies
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setattr("os.system", lambda command: 0)
    own = [sample for sample in swept_samples(every=15) if (sample.homework, sample.exercise) == (homework, name)]
    for sample in own:
        namespace = namespace_with(homework, sample.source)
        motion = StepThrough(namespace[exercise.entry], *call.args.values(), typed=replies, seed=5)
        says = motion._state["steps"][-1]["says"]
        if re.search("so it was stopped|waits for a reply|belongs to the checks", says):
            continue  # a plain call would never end, or is not allowed
        expected, error = plainly(sample, exercise.entry, call.args, replies, monkeypatch)
        if not re.search(r"secrets|SystemRandom|urandom|Random\(\)|default_rng|np\.random", sample.source):
            assert values_at(motion, -1) == {key: shown(plain(value), MOST_TEXT) for key, value in expected.items()}, (
                sample.name
            )
        assert ("has finished" in says) == (error is None), sample.name
        compared += 1
    assert compared >= (0.8 if IS_WHOLE else 0.5) * len(own)


def defined(source):
    return namespace_with("hw4", dedent(source))


def test_an_endless_run_is_cut_off_with_a_word_and_a_long_one_still_ends():
    namespace = defined("def count(n):\n    k = 0\n    while k != n:\n        k += 1\n    return k")
    for n, words in ((-1, "never ends"), (5000, "It returned 5000.")):
        *steps, last = StepThrough(namespace["count"], n)._state["steps"]
        assert len(steps) == 2000 and last["says"].startswith("Only the first 2,000 steps") and words in last["says"]


def test_it_knows_which_names_share_a_list_and_leaves_the_callers_alone():
    source = """
    def move(H, T):
        hand = H[1]
        T = T + [hand.pop()]
        return T
    """
    H, T = [[], [(7, "hearts")]], []
    motion = StepThrough(defined(source)["move"], H, T)
    first, _, third, *_ = motion._state["steps"]
    assert ["T", "the caller's T"] in first["shared"] and ["T", "the caller's T"] not in third["shared"]
    assert ["H[1]", "hand"] in third["shared"]
    assert values_at(motion, -1) == {"returned": "[(7, 'hearts')]", "H": "[[], []]", "T": "[]"} and H[1]


def test_an_error_that_is_caught_is_a_step():
    says = [step["says"] for step in StepThrough(defined("")["deal"], 2, [(1, "clubs")], [], [[], []])._state["steps"]]
    assert "Line" in says[-5] and "raises IndexError: pop from empty list" in says[-5] and "has finished" in says[-1]


@pytest.mark.parametrize(
    ("homework", "name", "old", "new"),
    [
        ("hw3", "riffle", "== 0", "== 1"),
        ("hw3", "shuffle", "randint(0, i)", "randint(0, i - 1)"),
        ("hw4", "play", "T[m - N][0]", "T[m][0]"),
        ("hw5", "helper", "j != i and ", ""),
        ("hw5", "pickMove", "0 <= c", "-9 <= c"),
    ],
)
def test_a_failed_check_offers_it_on_its_own_case(homework, name, old, new, capsys):
    entry = HOMEWORKS[homework][name].entry
    namespace = namespace_with(homework, edited(homework, entry, old, new))
    with pytest.raises(AssertionError):
        exec(f"check({name!r})", namespace)
    before, offer = capsys.readouterr().out.partition("To repeat it:\n")[2].split("      # In slow motion: ")[:2]
    exec(dedent(before), namespace)
    motion = eval(offer.partition("\n")[0], namespace)
    assert motion._state["frames"][0]["call"].startswith(f"{entry}(") and len(motion._state["steps"]) > 5
    if name == "play":
        assert "IndexError" in motion._state["steps"][-1]["says"]


@pytest.mark.parametrize("arguments", [(7,), (len, 1, 2, 3), (lambda a, b: 0, 1)])
def test_misuse_is_explained(arguments):
    with pytest.raises(ValueError, match="arguments"):
        StepThrough(*arguments)
