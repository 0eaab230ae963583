"""First drafts, which have several faults: one true step, and then another."""

import json
import re

import pytest
from answers import FOLDER
from drafts import drafts_in, write_course
from faults import FAULTS, checks_for, namespace_for
from rubaengine.checking.examine import first_unpassed
from rubaengine.checking.render import results_text
from rubaengine.notebook import hints
from rubaengine.notebook.live import answer_in
from samples import edited
from support import graded, ruba
from sweeps import slow, swept

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
DRAFTS = {each.name: each for path in sorted(FOLDER.glob("drafts-[12]*.txt")) for each in drafts_in(path)}


def failure_of(name, body):
    checks = checks_for(name)
    return first_unpassed(
        checks.outline, checks.exercises[name], answer_in(namespace_for(name, body), checks, name)
    ).failure


def second_hint(checks, name, namespace, capsys):
    hints._climbed.clear()
    for _ in range(2):
        capsys.readouterr()
        hints.hint_in(checks, checks.exercises[name], namespace)
    return capsys.readouterr().out


def first_line(hint):
    return int(re.search(r"(?m)^(\d+)  ", hint)[1])


@pytest.mark.parametrize(("name", "body", "mistake"), FAULTS, ids=[mistake for _, _, mistake in FAULTS])
def test_a_fault_is_named_in_any_exercise(name, body, mistake):
    failure = failure_of(name, body)
    assert failure.mistake == mistake and failure.title and failure.hint


@pytest.mark.parametrize(
    "harmless",
    ["if xs == 0:\n return []", "sorted(xs)", "for x in []:\n x = 1\n return xs", "ys = xs", "xs.copy", "n = +1"],
)
def test_a_slip_that_does_not_bear_on_the_failure_is_not_named(harmless):
    assert failure_of("rising", f"{harmless}\nreturn sorted(xs, reverse=True)").mistake == "order-reversed"


def test_the_case_shown_is_the_smallest_ordinary_one_and_empty_only_if_nothing_else_fails():
    first, second = failure_of("total", "return xs[0]").case.args["xs"]
    assert first != second
    assert failure_of("total", "return sum(xs) + 0 * xs[0]").case.args["xs"] == []


def test_a_pile_that_grows_is_not_shown_whole():
    source = edited("hw3", "riffle", "        cards = []\n", "")
    report = graded(source, "hw3").by_exercise()["riffle"]
    assert sum(bool(result.failure) for result in report) >= 2
    assert max(len(re.findall("[♠♥♣♦]", line)) for line in results_text(report).splitlines()) <= 52


def test_a_plan_that_is_not_enough_is_told_what_it_achieves(capsys):
    body = "a, b, c = (xs + [0, 0, 0])[:3]\nreturn a + b + c"
    hint = second_hint(checks_for("total"), "total", namespace_for("total", body), capsys)
    assert re.search(r"It gets \d+ of this check's \d+ cases right, such as xs = ", hint)
    assert "xs has more than 3 items" in hint and hints.NO_LINE in hint


def test_an_edit_that_squares_a_number_in_every_turn_does_not_hold_up_the_hint(capsys):
    body = "n = 3\nk = 1\nfor _ in range(60):\n n = n * k\nreturn sum(xs) + n + len(set(xs))"
    assert second_hint(checks_for("total"), "total", namespace_for("total", body), capsys).startswith("total: hint 2")


FOLLOWED = [
    "gives-up-at-once",
    "counter-not-reset",
    "removes-fails-while-looping",
    "swap-overwrites",
    "b-or-and-cuts-original",
    "b-wrong-top-no-done-loot-appended",
    "b-discards-card-and-record-not-raised",
    "zero-sold-stops-early-returns-stock",
    "row-not-reset-and-skips-last-column",
]


@pytest.mark.sweep
@pytest.mark.parametrize("name", swept(FOLLOWED, every=3))
def test_mending_only_the_line_that_is_pointed_at_leads_to_green(name, capsys):
    draft, mended = DRAFTS[name], []
    for _ in draft.faults:
        line = first_line(second_hint(draft.checks, draft.exercise, draft.namespace(mended), capsys))
        mended.append(draft.faults_at(line, mended)[0])
    assert "passes every check" in second_hint(draft.checks, draft.exercise, draft.namespace(mended), capsys)


@slow
def test_ruba_grade_gives_the_line_that_hint_gives_first(course, capsys):
    drafts = [DRAFTS[name] for name in ("gives-up-at-once", "copied-helper", "whole-tuples", "bubble-lost-swap")]
    write_course(drafts[0].path, course)
    (course / "work.py").write_text("".join(draft.source() for draft in drafts))
    told, above = json.loads(ruba(course, "grade", "work.py", "--stage", "own", "--json"))["exercises"], 0
    for draft in drafts:
        line = first_line(second_hint(draft.checks, draft.exercise, draft.namespace(), capsys))
        assert draft.faults_at(line) and told[draft.exercise]["line"] == above + line
        above += draft.source().count("\n")
