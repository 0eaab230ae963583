"""Marking from packets, as a marker meets it: a file on the disk, in Chromium."""

import base64
import json

import pytest
from answers import notebook_of, whole_answers
from browsing import assert_page_accessible
from generated_class import MARKUP
from marking import downloaded, press, write
from nbgrader.api import Gradebook
from samples import cell_named, header, model_answers, notebook_with, script_with
from support import autograde, exported, hand_in, ruba, run

ANSWERS = dict(list(whole_answers("independent-*").items())[::2][:19])
HOSTILE = f"</script></template>{MARKUP} `[x](y)`"
FITS = """() => [document.documentElement, ...document.querySelectorAll(".work, aside")].every(
    box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth)"""
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PLOT = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" width="560" height="320"/>').decode()


def who(page):
    return page.locator("option:checked").text_content().split()[1]


def in_formgrader(course, homework, student, cell="clarity"):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grade, comment = (find(cell, homework, homework, student) for find in (book.find_grade, book.find_comment))
        return grade.score, grade.needs_manual_grade, comment.comment, grade.notebook.flagged


def test_twenty_hand_ins_by_keyboard_with_a_reload(course, open_file):
    hostile = f"# {HOSTILE}\n{model_answers('hw5')['getMove']}\n{model_answers('hw5')['pickMove']}"
    for student, answers in {**ANSWERS, "zed": hostile}.items():
        hand_in(course, student, "hw5", notebook_of(student, answers))
    autograde(course, "hw5")
    before = exported(course, "hw5")
    assert "ana.html: 20 hand-ins" in run("ruba", "mark", "hw5", "--among", "ana", "--out", "out", cwd=course).stdout
    page, given = open_file(course / "out" / "ana.html"), {}
    for n in range(20):
        if n == 10:
            page.reload()
            assert page.inner_text("#progress").startswith("10 of 20 marked")
        given[student := who(page)] = n % 4
        assert page.evaluate(FITS), student
        press(page, str(n % 4), "a")
        if student == "zed":
            assert HOSTILE in page.inner_text(".work") and page.locator("img").count() == 0
            press(page, "ArrowDown")
            write(page, "c", "What is <this>?")
            write(page, "q", f"Is {MARKUP} allowed?")
            assert_page_accessible(page)
        press(page, "Enter")
    marks = downloaded(page, course)
    assert page.inner_text("#progress") == "20 of 20 marked. All downloaded."

    log = run("ruba", "mark", "hw5", "--import", marks.name, cwd=course).stdout
    assert "20 marks in 1 file: 20 taken." in log and "ana asks about zed" in log and "Everything is marked" in log
    after = exported(course, "hw5")
    assert {s: float(row["score"]) - float(before[s]["automatic_score"]) for s, row in after.items()} == given
    score, needs_look, comment, flagged = in_formgrader(course, "hw5", "zed")
    assert (score, needs_look, flagged) == (given["zed"], False, True) and "ana asks" in after["zed"]["flags"]
    assert comment.endswith(f"getMove, line 1:\n    # {HOSTILE}\nWhat is <this>?\n\nMarked by ana.")
    ruba(course, "report", "hw5")
    ruba(course, "export", "hw5")
    feedback = open_file(course / "feedback" / "zed" / "hw5" / "hw5.html")
    shown = feedback.inner_text(".comment")
    assert all(part in shown for part in (HOSTILE, "What is <this>?", "Choose names", "Marked by ana"))
    assert feedback.locator("img, script, .comment a").count() == 0 and "allowed?" not in feedback.content()
    report = open_file(course / "report-hw5.html")
    assert f"ana asks: Is {MARKUP} allowed?" in report.inner_text("body") and report.locator("img").count() == 0


def test_a_written_answer_with_its_pictures_takes_four_keys_and_no_name_shows(course, open_file):
    (course / "ruba.toml").write_text('seed = "a-secret-seed"')
    for student, name in (("jberg", "Jo Berg"), ("mlind", "Max Lind")):
        riffle = f"# By {name} ({student.upper()})\n{model_answers('hw3')['riffle']}"
        notebook = notebook_with("hw3", header=header(name, student), riffle=riffle)
        answer = cell_named(notebook, "riffles_answer")
        answer["source"] = (
            f"Seven, says {name}. ![a](attachment:a.png) ![b](plots/mine.png) ![c](https://example.org/c)"
        )
        answer["attachments"] = {"a.png": {"image/png": DOT}}
        plot = {"output_type": "display_data", "data": {"text/html": f'<img src="data:image/svg+xml;base64,{PLOT}">'}}
        cell_named(notebook, "experiment")["outputs"] = [plot]
        hand_in(course, student, "hw3", notebook)
        hand_in(course, student, "hw3", base64.b64decode(DOT) + b"\0", "mine.png")
    autograde(course, "hw3")
    ruba(course, "mark", "hw3", "--hide-names")
    text = (packet := course / "packets" / "staff.html").read_text(encoding="utf-8").casefold()
    assert not [word for word in ("berg", "lind", "a-secret-seed", "about seven") if word in text]
    page = open_file(packet)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [1, 1, 560]
    assert "Seven, says [name]. [picture] [picture] [a picture that was not" in page.inner_text(".written")
    assert page.evaluate(FITS) and "# By [name] ([name])\ndef riffle(" in page.inner_text(".work")
    press(page, "2", "1", "a", "Enter", "=", "3")
    ruba(course, "mark", "hw3", "--import", downloaded(page, course))
    cells = "riffles_answer", "clarity"
    marks = sorted([in_formgrader(course, "hw3", s, cell)[0] for cell in cells] for s in ("jberg", "mlind"))
    assert marks == [[2, 1], [3, 1]]


@pytest.fixture(scope="module")
def long_packet(new_course):
    course, play = new_course(), model_answers("hw4")["play"]
    for student in "ac":
        hand_in(course, student, "hw4", notebook_with("hw4", header=header("", student)))
    hand_in(course, "b", "hw4", notebook_with("hw4", play=play + "\n    unused = 1" * 400))
    hand_in(course, "d", "hw4", b"%PDF")
    autograde(course, "hw4")
    ruba(course, "mark", "hw4")
    return course / "packets" / "staff.html"


def test_the_same_code_stands_together_and_takes_one_key(long_packet, open_file, tmp_path):
    page = open_file(long_packet)
    assert [text.split()[1] for text in page.locator("option").all_text_contents()] == ["a", "c", "b", "d"]
    assert page.evaluate(FITS) and "2 hand-ins in a row" in page.inner_text(".about")
    press(page, "3", "Backspace", "2", "ArrowUp", "f", "Enter", "=", "n")
    assert who(page) == "b" and "unused is given a value" in page.inner_text(".work")
    press(page, "ArrowUp")
    assert page.locator(".picked").bounding_box()["y"] < 800  # one that is too long scrolls
    press(page, "Enter")
    assert "Not graded: wrong type" in page.inner_text(".label")
    first, second = json.loads(downloaded(page, tmp_path).read_bytes())["marks"]
    assert first["scores"] == second["scores"] == {"clarity": 2} and first["lines"] == second["lines"] != []


def test_the_mouse_works_and_a_browser_that_keeps_nothing_says_so(long_packet, open_file, tmp_path):
    page = open_file(long_packet)
    page.evaluate("Storage.prototype.setItem = () => { throw new Error() }; 0")
    page.get_by_role("button", name="It takes effort").click()
    press(page, "Enter")
    assert who(page) == "c" and page.is_visible("#unsaved")
    page.fill("#marker", "Zoë W")
    press(page, "Enter")
    marks = json.loads(downloaded(page, tmp_path).read_bytes())
    assert (marks["marker"], [mark["scores"] for mark in marks["marks"]]) == ("Zoë W", [{"clarity": 1}])


def test_no_key_loses_anything_and_any_can_be_undone(long_packet, open_file, tmp_path):
    def marks():
        return [
            (each["scores"], each["comments"]) for each in json.loads(downloaded(page, tmp_path).read_bytes())["marks"]
        ]

    page = open_file(long_packet)
    press(page, "Enter", "2")
    write(page, "c", "Mine.")
    before = marks()
    press(page, "=")  # the one before is not marked
    assert marks() == before
    press(page, "ArrowLeft", "0", "a")
    write(page, "c", "Theirs.")
    press(page, "Enter", "=")
    assert marks()[1][0] == {"clarity": 0} and marks()[1][1]["clarity"][-1] == "Mine.\nTheirs."
    press(page, "Backspace", "Enter", "Control+z", "Control+z")
    assert who(page) == "c" and marks()[1:] == before


def test_a_marker_who_names_themself_later_is_one_marker_and_sees_what_the_student_will(course, open_file):
    hand_in(course, "ann", "hw4", script_with("hw4"), "hw4.py")
    autograde(course, "hw4")
    ruba(course, "mark", "hw4", "--among", "monday")
    page = open_file(course / "packets" / "monday.html")
    press(page, "1", "c")
    page.keyboard.type("**Good**: a*b*c, `<b>` and __init__.")
    preview = page.inner_html("#preview")
    press(page, "Enter")
    page.locator(".line", has_text="def deal(").click()
    write(page, "c", "This line.")
    ruba(course, "mark", "hw4", "--import", downloaded(page, course))
    page.fill("#marker", "Ana")
    press(page, "Enter", "2")
    assert "Clash" not in ruba(course, "mark", "hw4", "--import", downloaded(page, course))
    score, _, comment, _ = in_formgrader(course, "hw4", "ann")
    assert (score, comment.count("Good"), comment.count("Marked by"), comment[-4:]) == (2, 1, 1, "Ana.")

    ruba(course, "export", "hw4")
    feedback = open_file(course / "feedback" / "ann" / "hw4" / "hw4.html")
    assert preview == "<strong>Good</strong>: a*b*c, <code>&lt;b&gt;</code> and __init__."
    assert preview in feedback.inner_html(".comment")
    numbers, code = feedback.locator(".with-numbers", has_text="def deal(").locator("pre").all_inner_texts()
    assert code.startswith("def deal(") and f"deal, line {numbers.split()[0]}:" in comment and numbers[:2] != "1\n"


def test_a_packet_can_be_used_on_a_phone(long_packet, open_file):
    page = open_file(long_packet)
    page.set_viewport_size({"width": 375, "height": 667})
    page.get_by_role("button", name="It takes effort").click()
    page.get_by_role("button", name="Your own words").click()
    page.keyboard.type("Tapped.")
    page.get_by_role("button", name="Done", exact=True).click()
    page.get_by_role("button", name="Next hand-in").click()
    assert page.inner_text("#progress").startswith("1 of 3") and page.locator(".work").bounding_box()["width"] > 350
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
