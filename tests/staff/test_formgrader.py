"""Formgrader itself, in a browser."""

from generated_class import MARKUP, work
from marking import marks_file
from playwright.sync_api import expect
from support import autograde, exported, hand_in, ruba


def test_a_hand_in_shows_the_partners_mark_and_a_question_that_the_flag_closes(lab):
    for student in ("s_01", "s_02"):
        hand_in(lab.root, student, "hw4", work(1, 2))
    (lab.root / "pairs.csv").write_text("s_01,s_02")
    ruba(lab.root, "collect", "hw4", "--pairs", "pairs.csv")
    autograde(lab.root, "hw4")
    ruba(lab.root, "mark", "hw4")
    ruba(lab.root, "mark", "hw4", "--import", marks_file(lab.root, "ana", {"s_01": 2}, question=f"Is {MARKUP} fine?"))

    page = lab.page("formgrader/gradebook/hw4/hw4")
    page.get_by_role("link", name="Submission #1").click()
    expect(page.locator("body")).to_contain_text(f"ana asks: Is {MARKUP} fine?")
    expect(page.locator("#clarity")).to_have_value("2")
    with page.expect_response(lambda response: response.url.endswith("/flag")):
        page.evaluate("formgrader.flag()")  # nbgrader binds its key only once MathJax has come over the network
    page.reload()
    expect(page.locator("body")).to_contain_text("Shares this work")
    expect(page.locator("body")).not_to_contain_text("ana asks")
    assert [(row["score"], row["flags"]) for row in exported(lab.root, "hw4").values()] == [("24.0", "")] * 2
