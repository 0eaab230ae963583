"""Planted copies come first, and honest work does not stand out. All of the answers are model-written."""

import re
import shutil

import pytest
from answers import notebook_of, whole_answers
from browsing import assert_page_accessible
from generated_class import MARKUP
from rubaengine.core.refusal import Refusal
from samples import edited, header, model_answers, notebook_with
from support import autograde, blank, hand_in, read_csv, ruba, run
from sweeps import swept

INDEPENDENT = whole_answers("independent-*")


@pytest.fixture(scope="module")
def honest(new_course):
    course = new_course()
    for student, answers in INDEPENDENT.items():
        hand_in(course, student, "hw5", notebook_of(student, answers))
    for student in ("blank1", "blank2"):
        hand_in(course, student, "hw5", blank("hw5"))
    return course


def pairs(course, homework="hw5"):
    rows = read_csv(course / f"similar-{homework}.csv")
    return [({row["student"], row["other"]}, row["stands out"] == "yes") for row in rows]


@pytest.fixture(scope="module")
def with_no_copy(honest):
    """What the command says, its page and its rows."""
    said = run("ruba", "similar", "hw5", cwd=honest).stdout
    return said, (honest / "similar-hw5.html").read_text(encoding="utf-8"), read_csv(honest / "similar-hw5.csv")


def test_with_no_copy_nothing_stands_out(with_no_copy):
    said, page, rows = with_no_copy
    assert len(INDEPENDENT) >= 40 and "Nothing stands out" in said and "Nothing stands out" in page
    assert [row["stands out"] for row in rows] == ["no"] * 50


def words_of(text):
    return " ".join(["", *re.findall(r"[^\W_]+", re.sub(r"'|%\w", "", text.casefold())), ""])


def test_a_search_of_the_hand_ins_bears_out_every_quote(with_no_copy):
    names = [set(re.findall(r"\w+", code)) for code in INDEPENDENT.values()]
    texts = [words_of(code) for code in INDEPENDENT.values()]
    evidence = " ".join(row["evidence"] for row in with_no_copy[2])
    claims = re.findall(r"The same (names|words)[^,.]*, [^:.]*?in (no|\d+) other hand-ins?: (.*?)”\.", evidence)
    assert len(claims) > 30
    for kind, others, quotes in claims:
        for quote in re.findall(r"“([^”]*)", quotes):
            found = sum(quote in own for own in names) if kind == "names" else sum(f" {quote} " in t for t in texts)
            assert found - 2 <= (0 if others == "no" else int(others)) and len(quote) > 3, quote


@pytest.mark.sweep
@pytest.mark.parametrize("batch", swept(["copies-1", "copies-2"], every=2))
def test_nine_of_ten_disguised_copies_are_among_the_first_twelve(honest, tmp_path, batch):
    course, copies = shutil.copytree(honest, tmp_path / "course"), whole_answers(batch)
    for student, answers in copies.items():
        hand_in(course, student, "hw5", notebook_of(student, answers))
    ruba(course, "similar", "hw5")
    planted = [{student, student.removeprefix("copy-of-")} for student in copies]
    assert len(planted) == 10 and sum(pair in planted for pair, _ in pairs(course)[:12]) >= 9
    assert all(pair in planted for pair, stands_out in pairs(course) if stands_out)


def test_an_earlier_term_is_compared_and_one_copied_function_is_enough(honest, tmp_path):
    (old := tmp_path / "spring").mkdir()
    mixed = INDEPENDENT["c8"].partition("def pickMove")[0] + model_answers("hw5")["pickMove"]
    (old / "=cmd.py").write_text(mixed, encoding="utf-8")
    for student in ("x", "y"):
        hand_in(tmp_path / "autumn", student, "hw5", notebook_of(student, whole_answers("copies-1")["copy-of-e2"]))
    ruba(honest, "similar", "hw5", "--also", old, "--also", tmp_path / "autumn")
    assert sorted(sorted(pair) for pair, is_high in pairs(honest) if is_high) == [
        ["'=cmd", "c8"],
        ["e2", "x"],
        ["e2", "y"],
    ]
    with pytest.raises(Refusal, match="holds no work on hw5"):
        ruba(honest, "similar", "hw5", "--also", honest / "assignments" / "hw3")


def test_the_same_two_bugs_stand_out_where_the_usual_answer_does_not(course, open_file):
    bugs = {
        "getMove": f"# {MARKUP}\n" + edited("hw5", "getMove", "j != i and ", ""),
        "pickMove": edited("hw5", "pickMove", "showHand(H[i])", "showHand(H[N])"),
    }
    for n in range(13):
        hand_in(course, f"s{n:02}", "hw5", notebook_with("hw5", **bugs if n < 3 else {}))
    autograde(course, "hw5")
    stored = (course / "gradebook.db").read_bytes()
    assert "3 pairs stand out" in ruba(course, "similar", "hw5")
    assert set().union(*(pair for pair, is_high in pairs(course) if is_high)) == {"s00", "s01", "s02"}
    assert (course / "gradebook.db").read_bytes() == stored
    page = open_file(course / "similar-hw5.html")
    text = page.inner_text("body")
    assert "wrong result in helper, on the same case, found in 1 other hand-in: The player can take" in text
    assert "wrong result in pickMove" in text
    assert "not a verdict" in text and MARKUP in text and page.locator("img, script").count() == 0
    assert page.locator(".sides").count() == 2 and page.locator(".marked").count() > 4
    assert_page_accessible(page)


def test_partners_are_no_pair_and_answers_keep_what_they_need(course):
    extra = "import itertools\nLAPS = 3\n\n\ndef laps():\n    return range(LAPS)\n\n\nscratch = 1\n"
    deal = extra + edited("hw4", "deal", "range(3)", "laps()")
    for student, partner in (("s_01", "s_02"), ("s_02", "s_01"), ("s_03", "")):
        cells = {"header": header("", student, "", partner), "deal": deal + "\n    # Mine." * (student == "s_02")}
        hand_in(course, student, "hw4", notebook_with("hw4", **cells))
    ruba(course, "similar", "hw4")
    assert [pair for pair, _ in pairs(course, "hw4")] == [{"s_01", "s_03"}, {"s_02", "s_03"}]
    autograde(course, "hw4")
    ruba(course, "export", "hw4", "--answers", "answers")
    text = (course / "answers" / "s_03.py").read_text(encoding="utf-8")
    assert text.startswith("import random\nimport itertools\nLAPS = 3\n") and "def laps" in text
    assert "scratch" not in text and "rubacheck" not in text and "def pickCard" not in text
