"""Changing a check after grading has begun."""

from nbgrader.api import Gradebook
from samples import cell_named, edited, model_notebook, notebook_with
from support import edit_source, exported, hand_in, run

HOLLOW = notebook_with("hw4", displayCard=edited("hw4", "displayCard", "♥", "♡"))
NEW_TEST = """### BEGIN HIDDEN TESTS
secret = (1, 'hearts')
assert displayCard(secret) == '1♥', 'Use a solid heart.'
### END HIDDEN TESTS"""


def add_and_remove(notebook):
    cell = cell_named(notebook, "play_hidden")
    cell["metadata"]["nbgrader"].update(grade_id="solid", points=2)
    cell["source"] = NEW_TEST


def test_a_new_test_cell_is_previewed_backed_up_and_applied(course):
    hand_in(course, "solid", "hw4", model_notebook("hw4"))
    hand_in(course, "hollow", "hw4", HOLLOW)
    run("nbgrader", "autograde", "hw4", cwd=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.find_grade("clarity", "hw4", "hw4", "hollow").manual_score = 3
        book.db.commit()
    edit_source(course, "hw4", add_and_remove)
    assert "ruba regrade hw4" in run("nbgrader", "autograde", "hw4", cwd=course, ok=False).text
    assert "Run `ruba regrade hw4`.\n    For 2" in run("ruba", "export", "hw4", cwd=course).stdout

    before = (course / "gradebook.db").read_bytes()
    preview = run("ruba", "regrade", "hw4", cwd=course).stdout
    assert "hollow: -0.5," in preview and "Use a solid heart." in preview and "solid: +1.5," in preview
    assert "play_hidden 0.5 -> 0, is gone" in preview and "Nothing was changed" in preview
    assert (course / "gradebook.db").read_bytes() == before

    run("ruba", "regrade", "hw4", "--yes", cwd=course)
    rows = exported(course, "hw4")
    assert [(rows[s]["raw_score"], rows[s]["max_score"]) for s in ("solid", "hollow")] == [
        ("23.5", "26.5"),
        ("24.5", "26.5"),
    ]
    with Gradebook(f"sqlite:///{next(course.glob('gradebook.db.*.backup'))}") as book:
        assert book.find_submission("hw4", "hollow").score == 25
    assert "(2 unchanged)" in run("nbgrader", "autograde", "hw4", cwd=course).text
    run("nbgrader", "generate_feedback", "hw4", "--student", "hollow", cwd=course)
    page = (course / "feedback" / "hollow" / "hw4" / "hw4.html").read_text(encoding="utf-8")
    assert "Use a solid heart." in page and "displayCard(secret)" not in page

    edit_source(course, "hw4", lambda notebook: notebook["cells"].remove(cell_named(notebook, "clarity")))
    assert "has manual marks" in run("ruba", "regrade", "hw4", "--yes", cwd=course, ok=False).stderr
