"""Who gets what, and whether each page and command says so."""

import base64
import resource
import shutil
import subprocess
import zipfile
from itertools import product

from samples import cell_named, edited, model_notebook, notebook_with, script_with
from staff import Staff, text_of
from support import autograde, edit_source, environment, exported, hand_in, ruba, run, type_in

DUE = "[hw5]\npairs = true\ndue = 2027-02-20T00:00:00Z"
RIGHT, SLIP = model_notebook("hw5"), notebook_with("hw5", getMove=edited("hw5", "getMove", "j != i and ", ""))
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n a picture").decode()


def listed(staff, student):
    return next(row for row in staff.api.get_submissions(staff.homework) if row["student"] == student)


def test_a_week_on_the_exchange_by_the_real_commands(new_course):
    course = new_course()
    course = course.rename(course.with_name("cs1 [fall]"))
    staff = Staff(course, "hw5", DUE)
    assert staff.api.exchange_is_functional and staff.api.get_source_assignments() == {"hw3", "hw4", "hw5"}
    staff.submit("ann", SLIP)
    run("nbgrader", "collect", "hw5", cwd=course)
    hand_in(course, "canvas", "hw5", RIGHT)
    (course / "roster.csv").write_text("Name,Username\nAnn A,Ann\nBo B,bo\nC C,canvas\n")
    (course / "pairs.csv").write_text("ann,bo\n")
    assert (
        "1 pair" in run("ruba", "collect", "hw5", "--roster", "roster.csv", "--pairs", "pairs.csv", cwd=course).stdout
    )
    assert not listed(staff, "bo")["autograded"] and staff.autograde("bo")["success"] and staff.autograde()["success"]
    staff.mark("ann", "clarity", 2)
    staff.submit("ann", RIGHT, late=True)
    assert "A later upload was late" in run("nbgrader", "collect", "hw5", "--update", cwd=course).text
    run("nbgrader", "generate_feedback", "hw5", cwd=course)
    assert staff.scores() == {"ann": 20, "bo": 20, "canvas": 22}
    assert "Score: 20 of 25" in text_of(staff.page("bo")) and not staff.page("canvas").exists()
    staff.comment("bo", "clarity", "For Bo alone.")
    staff.comment("ann", "clarity", "For Ann alone.")
    assert "nothing through the exchange" in run("nbgrader", "release_feedback", "hw5", cwd=course).text
    assert [("For Ann" in page, "For Bo" in page) for page in staff.fetched("ann")] == [(True, False)] * 2
    assert not list(course.glob("[af]*/bo/hw5/submission_secret.txt"))


def test_partners_share_every_kind_of_mark_and_an_override_goes_with_its_answer(course):
    staff = Staff(course, "hw5", DUE)
    for student in ("ann", "bo"):
        hand_in(course, student, "hw5", SLIP)
    (course / "pairs.csv").write_text("ann,bo\n")
    staff.collect(pairs=course / "pairs.csv")
    staff.autograde()
    steps = [
        (("ann", "clarity", 3), 21),
        (("ann", "clarity", None), 18),
        (("bo", "helper_stashes", 1), 19),
        (("ann", "pickMove_legal", 0.5, "extra_credit"), 19.5),
        (("bo", "clarity", 2), 21.5),
    ]
    for mark, score in steps:
        staff.mark(*mark)
        staff.api.get_notebook_submission_indices("hw5", "hw5")  # as when the next hand-in is opened
        with staff.gradebook() as book:
            assert [book.find_submission("hw5", student).score for student in ("ann", "bo")] == [score, score]
        assert staff.scores() == {"ann": score, "bo": score}
    with staff.gradebook() as book:
        assert book.find_grade("clarity", "hw5", "hw5", "ann").auto_score is None

    for student in ("ann", "bo"):
        hand_in(course, student, "hw5", RIGHT)
    assert staff.scores() == {} and staff.exported()["ann"]["status"] == "not graded"
    staff.autograde()
    assert staff.scores() == {"ann": 24.5, "bo": 24.5}
    assert "override of helper_stashes (1) was given to an earlier answer" in staff.exported()["bo"]["flags"]
    log = run("ruba", "export", "hw5", cwd=course).stdout
    assert "given to an earlier upload" in log and "Wrote 0 feedback pages" in log
    staff.mark("ann", "clarity", 2)
    assert not listed(staff, "bo")["needs_manual_grade"]

    for student in ("ann", "bo"):
        hand_in(course, student, "hw5", SLIP)
    staff.autograde()
    assert staff.scores() == {"ann": 21.5, "bo": 21.5}


def test_a_corrected_pair_list_takes_the_grade_back(course):
    staff = Staff(course, "hw5", DUE)
    hand_in(course, "ann", "hw5", RIGHT)
    (course / "roster.csv").write_text("Name,Username\nAnn A,ann\nBo B,bo\nCy C,cy\n")
    for partner in ("bo", "cy"):
        (course / "pairs.csv").write_text(f"ann,{partner}\n")
        staff.collect(roster=course / "roster.csv", pairs=course / "pairs.csv")
        staff.autograde()
        staff.write_pages(automatic_only=True)
        assert staff.scores() == {"ann": 22, partner: 22} and staff.page(partner).exists()
    assert not staff.page("bo").exists()


def test_formgrader_says_what_is_late_damaged_or_doubtful(course):
    staff = Staff(course, "hw5", 'timezone = "America/Chicago"\n' + DUE)
    (course / "roster.csv").write_text("Name,Username\nJo Berg,JBerg\n")
    staff.collect(roster=course / "roster.csv")
    for student, stamp in (("jberg", "2027-02-19 21:00:00.0 CST"), ("words", "just in time")):
        hand_in(course, student, "hw5", RIGHT).with_name("timestamp.txt").write_text(stamp)
    hand_in(course, "broken", "hw5", "{")
    result = staff.autograde("broken")
    assert not result["success"] and "cut off or damaged" in result["error"] and len(result["log"].splitlines()) < 9
    staff.autograde()
    staff.mark("JBerg", "clarity", 3)
    assert staff.api.generate_feedback("hw5", "JBerg")["success"] and "Score: 0 of 25" in text_of(staff.page("JBerg"))
    assert staff.scores() == {"JBerg": 0, "broken": 0, "words": 22}
    assert "(late, not accepted)" in listed(staff, "JBerg")["display_timestamp"]
    assert {s["id"]: s["score"] for s in staff.api.get_students()} == staff.scores()
    words = staff.exported()["words"]
    assert "'just in time', which is no time" in words["flags"] and words["automatic_score"] == ""


def test_stale_grades_are_held_back_and_a_failed_backup_changes_nothing(course):
    hand_in(course, "ann", "hw5", RIGHT)
    autograde(course, "hw5")
    type_in(course, "hw5", "ann", "clarity", 3)
    edit_source(course, "hw5", lambda nb: nb["cells"][0].update(source="# A typo in the lesson, mended"))
    assert "Wrote 1 feedback" in ruba(course, "export", "hw5")
    edit_source(course, "hw5", lambda nb: cell_named(nb, "helper_table").update(source='check("helper", "stashes")'))
    warning = "The checks have changed since grading"
    assert [exported(course, "hw5")["ann"][column] for column in ("score", "held_back")] == ["", "checks changed"]
    assert warning in ruba(course, "export", "hw5", "--automatic-only") and not list(course.glob("feedback/*/*"))
    assert warning in run("ruba", "report", "hw5", cwd=course).text and warning in text_of(course / "report-hw5.html")
    done = subprocess.run(
        ["ruba", "regrade", "hw5", "--yes"], cwd=course, env=environment(), capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )  # fmt: skip
    assert "cannot be written" in done.stderr and "Traceback" not in done.stderr and not list(course.glob("*.backup*"))


def test_feedback_holds_all_that_the_student_wrote(course):
    test = "assert createDeck(1)[0][0] == 1\ndef pickMove(): pass\npickMove()"

    def change(notebook):
        cell = cell_named(notebook, "entropy_hidden")
        cell["metadata"]["nbgrader"]["grade_id"], cell["source"] = "cell-b9bb0a1c", test

    edit_source(course, "hw3", change)
    run("ruba", "regrade", "hw3", "--yes", cwd=course)
    staff = Staff(course, "hw3")
    extra = "def place(card):\n    return createDeck().index(card)"
    pictured = notebook_with("hw3", **{"hw3-45": extra}, riffles_answer="Seven ![plot](attachment:a.png)")
    cell_named(pictured, "riffles_answer")["attachments"] = {"a.png": {"image/png": PNG, "image/svg+xml": "<svg>"}}
    change(pictured)
    hand_in(course, "pictured", "hw3", pictured)
    written = "# Written answer (the question is in the notebook):\n# About seven,\n# by the plot.\n"
    hand_in(course, "script", "hw3", f"{script_with('hw3')}\n\n{extra}\n\n{written}", "hw3.py")
    staff.autograde()
    staff.comment("script", "clarity", "**Good** names, but `x`. <script>")
    for student, cell in product(("pictured", "script"), ("clarity", "riffles_answer")):
        staff.mark(student, cell, 1)
    staff.write_pages()
    pages = {student: staff.page(student).read_text(encoding="utf-8") for student in ("pictured", "script")}
    assert all("def place(card):" in page and "cell-b9bb" not in page for page in pages.values())
    assert f'<img src="data:image/png;base64,{PNG}"' in pages["pictured"] and "<svg" not in pages["pictured"]
    assert "left-over" not in pages["pictured"] and "createDeck, the course&#x27;s own test" in pages["pictured"]
    assert "About seven,\nby the plot." in pages["script"] and "YOUR ANSWER" not in pages["script"]
    assert "<strong>Good</strong> names, but <code>x</code>. &lt;script&gt;" in pages["script"]


def test_a_picture_in_the_model_answer_is_not_handed_out(course):
    def paste(notebook):
        for name, data in (("riffles_answer", PNG), ("hw3-00", "kept")):
            cell = cell_named(notebook, name)
            cell.update(source=[*cell["source"], "![x](attachment:a.png)"], attachments={"a.png": {"image/png": data}})

    edit_source(course, "hw3", paste)
    run("ruba", "handout", "hw3", cwd=course)
    run("nbgrader", "generate_assignment", "hw3", "--force", cwd=course)
    for text in (
        zipfile.ZipFile(course / "hw3.zip").read("hw3/hw3.ipynb"),
        (course / "assignments/hw3/hw3.ipynb").read_bytes(),
    ):
        assert PNG.encode() not in text and b'"kept"' in text


def test_a_worker_that_cannot_start_is_not_put_down_to_the_disk(course, monkeypatch):
    staff = Staff(course, "hw5")
    hand_in(course, "ann", "hw5", RIGHT)
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    error = staff.autograde()["error"]
    assert "cannot start" in error and "RUBA_WORKERS=spawn" in error and "Traceback" not in error
