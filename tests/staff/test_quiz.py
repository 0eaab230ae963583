"""Every answer in a quiz's key is what the student's code really does."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from answers import notebook_of, whole_answers
from browsing import assert_page_accessible
from generated_class import MARKUP
from plain_runs import plain_answer
from rubastaff.authoring.plans import nearest_course
from rubastaff.extras.quiz.printing import python_of
from rubastaff.extras.quiz.sheets import Order, composing
from rubastaff.grader.process import Bench
from rubastaff.grader.scheme import scheme_of
from rubastaff.sandbox.client import Workers
from samples import edited, model_answers, notebook_with
from support import autograde, blank, hand_in, read_csv, run
from sweeps import IS_WHOLE, swept, swept_samples


@pytest.fixture(scope="module")
def confirmed(tmp_path_factory):
    """Makes the sheet for one file, and holds each answer against a plain run."""
    folder, benches = tmp_path_factory.mktemp("quiz"), {}

    def sheet_for(homework, source, failed=()):
        if homework not in benches:
            benches[homework] = Bench(scheme_of(nearest_course(folder), homework), workers, stack)
        Path(folder, "work.py").write_text(source, encoding="utf-8")
        sheet = composing(benches[homework], Order("s", folder, source, frozenset(failed)))
        for case in sheet.cases:
            for question in case.questions:
                answer = plain_answer(homework, source, python_of(case), case.call.replies, question)
                assert question.answer == answer, (source, python_of(case), question)
        return sheet

    with ExitStack() as stack:
        workers = stack.enter_context(Workers())
        yield sheet_for


@pytest.mark.sweep
def test_every_samples_answers_are_confirmed_by_a_plain_run(confirmed):
    kinds, samples = Counter(), swept_samples(every=15)
    for each in samples:
        needed = model_answers("hw4")["displayCard"] * (
            each.exercise == "showTable" and "def displayCard" not in each.source
        )
        sheet = confirmed(each.homework, f"{each.source}\n{needed}", [each.exercise] * (not each.right))
        kinds.update(question.kind for case in sheet.cases for question in case.questions)
    assert len(kinds) >= (10 if IS_WHOLE else 9) and kinds.total() > 2.1 * len(samples)


@pytest.mark.sweep
def test_whole_hand_ins_get_three_to_five_questions(confirmed):
    wholes = [("hw5", source) for source in swept(whole_answers("independent-[12]").values(), every=8)]
    wholes += [(homework, "\n\n".join(model_answers(homework).values())) for homework in ("hw3", "hw4", "hw5")]
    assert {confirmed(*whole).size for whole in wholes} <= {3, 4, 5}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if v == 0:", "if random.random() < 0.5:\n            L = L + []\n        if v == 0:"),
        ("if v == 0:", "if random.Random().randrange(2):\n            L = L + [1]\n        if v == 0:"),
        ("if v == 0:", "import time\n        if time.time() % 1e-3 < 5e-4:\n            return L\n        if v == 0:"),
        ("(i, N, H, T, P):", "(i, N, H, T, P, seen=[]):\n    seen.append(1)\n    count = len(seen)\n    count += 1"),
        ("if v == 0:", "while j == 1:\n            pass\n        if v == 0:"),
    ],
    ids=["chance", "own generator", "clock", "memory", "endless"],
)
def test_nothing_is_asked_that_another_run_would_answer_otherwise(confirmed, old, new):
    source = "import random\n" + edited("hw5", "getMove", old, new)
    sizes = [confirmed("hw5", source + "\n" * n).size for n in range(4)]
    assert all(sizes) if "seen" in new or "while" in new else not any(sizes)


def test_the_command_writes_sheets_and_a_separate_key(course, open_file):
    answers = whole_answers("independent-1")
    hand_in(course, "right", "hw5", notebook_of("right", f"# {MARKUP}\n{answers['a1']}"))
    faulty = edited("hw5", "getMove", "j != i and ", "")
    hand_in(course, "faulty", "hw5", notebook_with("hw5", getMove=faulty))
    hand_in(course, "blank", "hw5", blank("hw5"))
    hand_in(course, "broken", "hw5", "{")
    autograde(course, "hw5")
    log = run("ruba", "quiz", "hw5", "--out", "quiz", cwd=course).stdout
    assert "No sheet, and the key says why, for 2: blank, broken" in log
    assert sorted(path.stem for path in (course / "quiz" / "sheets").iterdir()) == ["faulty", "right"]
    key = read_csv(course / "quiz" / "key.csv")
    assert Counter(row["student"] for row in key) == {"faulty": 5, "right": 5}

    sheet = open_file(course / "quiz" / "sheets" / "right.html")
    text = sheet.inner_text("body")
    assert MARKUP in text and sheet.locator("img, script").count() == 0 and sheet.locator("li").count() == 5
    assert not [row for row in key if len(row["answer"]) > 8 and row["answer"] in text]
    assert open_file(course / "quiz" / "all-sheets.html").pdf(format="Letter").count(b"/Type /Page\n") == 2
    page = open_file(course / "quiz" / "key.html")
    assert page.locator("samp").all_inner_texts() == [row["answer"] for row in key]
    assert "The player can take their own stash" in page.inner_text("body")
    assert_page_accessible(page)
