"""A course that is the instructor's own, made as the manual says. Every route must follow it."""

import json
import shutil
import zipfile

import pytest
from authoring import MANUAL, add_cells, answer, cell, filled_in, prose_of, rewrite, unzipped
from kernels import kernel_in, newer_python
from rubaengine.checking.frozen import frozen_from
from rubastaff.authoring.plans import plan_of
from rubastaff.course.folder import course_at
from samples import cell_named, model_answers
from staff import text_of
from support import as_bytes, edit_source, hand_in, read_csv, ruba, run, run_stock

LONGEST, LONGEST_INPUTS, ROLL_CHECKS = MANUAL[:3]
SETTINGS = """seed = "tests"
timezone = "Europe/Rome"
title = "CS0: Beginnings"
help = "Ask at the *help desk*, or set x = True."
[late]
policy = "per day"
percent_per_day = 20
[hw3]
pairs = false
due = 2027-02-05 23:59:00
[hw6]
title = "Words and dice"
pairs = true
survey = "https://example.edu/survey"
"""
RIGHT = {
    "hw3": {**model_answers("hw3"), "total": "def total(numbers):\n    return sum(numbers)"}
    | {"double": "def double(n):\n    return n + n"},
    "hw6": {
        "longest": "def longest(words):\n    return max(words, key=len)",
        "roll": "import random\ndef roll(sides):\n    return random.randrange(sides) + 1",
    },
}
WRONG = {
    "hw3": {"total": "def total(numbers):\n    return sum(set(numbers))", "double": "def double(n):\n    return n * n"},
    "hw6": {"longest": "def longest(words):\n    return max(reversed(words), key=len)"},
}
# By exercise: all its points, those of the public checks, and what the wrong answer earns.
POINTS = {
    "hw3": {
        "createDeck": (4, 3, 4),
        "riffle": (10, 9, 10),
        "shuffle": (5, 4, 5),
        "total": (4, 3, 0),
        "double": (3, 2, 0),
    },
    "hw6": {"longest": (4, 3, 0), "roll": (4, 3, 4)},
}


def total_of(homework, column):
    return sum(points[column] for points in POINTS[homework].values())


def drop_entropy_and_change_points(notebook):
    notebook["cells"] = [each for each in notebook["cells"] if not each["id"].startswith("entropy")]
    cell_named(notebook, "riffle_once")["metadata"]["nbgrader"]["points"] = 5


@pytest.fixture(scope="module")
def own(new_course):
    course = new_course()
    edit_source(course, "hw3", drop_entropy_and_change_points)
    for homework, name in (("hw3", "total"), ("hw6", "longest"), ("hw6", "roll")):
        ruba(course, "new", homework, name)
    add_cells(
        course, "hw3",
        cell("data", "small = [1]\nsmall.append(3)"),
        cell("double", answer("double(n)", "return 2 * n"), solution=True),
        cell("double_small", "assert [double(n) for n in small] == [2, 6], 'Try 1 and 3.'", 2, locked=True),
        cell("cell-12ab", "### BEGIN HIDDEN TESTS\nassert double(4321) == 8642\n### END HIDDEN TESTS", 1, locked=True),
    )  # fmt: skip
    rewrite(course, "hw6", "longest", LONGEST)
    rewrite(course, "hw6", "roll", answer("roll(sides)", "return random.randint(1, sides)"))
    rewrite(course, "hw6", "setup", "import random\nfrom rubacheck.hw6 import check, checkFile")
    (course / "checks" / "hw6" / "longest.py").write_text(LONGEST_INPUTS)
    (course / "checks" / "hw6" / "roll.py").write_text(ROLL_CHECKS)
    (course / "ruba.toml").write_text(SETTINGS)
    return course


@pytest.fixture(scope="module")
def handouts(own, tmp_path_factory):
    folder, logs = tmp_path_factory.mktemp("students"), ""
    for homework in POINTS:
        logs += ruba(own, "handout", homework)
        blank = unzipped(own, homework, folder) / f"{homework}.ipynb"
        hand_in(own, "right", homework, filled_in(blank, **RIGHT[homework]))
        hand_in(own, "wrong", homework, filled_in(blank, **RIGHT[homework] | WRONG[homework]))
        hand_in(own, "script", homework, "\n".join(["import random", *RIGHT[homework].values()]), "mine.py")
        hand_in(own, "blank", homework, blank.read_bytes())
    assert "entropy is gone from solutions/hw3/hw3.ipynb, but is still in" in logs
    assert "longest has your answer, but still the example's task" in logs and "total has your" not in logs
    assert "public cases, an answer must return the same result." in logs
    return folder


def test_students_are_told_this_courses_rules_and_points(own, handouts):
    hw3, hw6 = (prose_of(handouts / name / f"{name}.ipynb") for name in POINTS)
    for words in (
        "**Course:** CS0: Beginnings", "Friday 5 February 2027 at 23:59 (Europe/Rome)", "On your own.",
        "31 points: 26 from the checks, and 5 marked by hand", "loses 20% of its points for each day",
        "Ask at the *help desk*, or set x = True.", "`riffle` is worth **10 points**, 1 of them",
        "`double` is worth **3 points**, 1 of them", "HW3 is individual work, so leave these two empty",
    ):  # fmt: skip
        assert words in hw3
    everything = hw3 + (handouts / "hw3" / "README.md").read_text() + (handouts / "hw3" / "hw3.py").read_text()
    assert not [
        words for words in ("both upload", "not accepted", "survey", "`entropy` is worth") if words in everything
    ]
    assert hw6.startswith("# Words and dice") and "both upload" in hw6 and "<https://example.edu/survey>" in hw6
    assert "individual" not in hw6 and "card" not in hw6
    for name in POINTS:
        assert (own / "assignments" / name / f"{name}.ipynb").read_bytes() == (
            handouts / name / f"{name}.ipynb"
        ).read_bytes()


def test_nothing_hidden_is_in_a_handout(own, handouts):
    for homework, name in (("hw3", "total"), ("hw6", "longest")):
        files = [*(handouts / homework).rglob("*"), *(own / "assignments" / homework).iterdir()]
        text = "".join(path.read_text(encoding="utf-8") for path in files if path.is_file() and path.suffix != ".pyc")
        assert not [
            w
            for w in ("4321", "so_far = so_far", "len(word) > len(best)", "def inputs(", "randint(1, sides)")
            if w in text
        ]
        full = frozen_from(plan_of(course_at(own), homework, with_hidden=True).frozen[name])
        shipped = json.loads((handouts / homework / "rubacheck" / "plans" / f"{homework}.json").read_bytes())
        assert frozen_from(shipped["frozen"][name]) == full._replace(hidden=[])
        assert len(full.hidden) == 100 and not [case for case in full.hidden if case in full.public]


@pytest.mark.parametrize("homework", POINTS)
def test_a_students_own_checks(own, handouts, homework):
    """In a Python that has none of the kit but the handout."""
    folder, public, wrong = handouts / homework, total_of(homework, 1), next(iter(WRONG[homework]))
    notebook = json.loads((own / "submitted" / "right" / homework / f"{homework}.ipynb").read_bytes())
    (folder / "mine.ipynb").write_bytes(as_bytes(notebook))
    with kernel_in(folder, newer_python()) as kernel:
        kernel.open(notebook)
        shown = kernel.run("checkFile('mine.ipynb')")
        assert f": {public} of {public} points" in shown and "entropy" not in shown and "✗" not in shown
        assert "has no exercise called 'entropy'" in kernel.run("check('entropy')")
        assert "✗" not in kernel.run(f"check({wrong})") and not kernel.raised
        shown = kernel.run(f"{WRONG[homework][wrong]}\ncheck({wrong})")
        smallest = {
            "total": ("total([1, 1])", "total([-1, -1])"),
            "longest": ("longest(['hen', 'cat'])", "longest(['cat', 'hen'])"),
        }
        assert any(f"The call: {call}" in shown for call in smallest[wrong]), shown
        paste = "\n".join(line.strip() for line in shown.split("To repeat it:")[1].splitlines()[1:4])
        assert "did not return the right result" in kernel.run(paste)
        assert "do not hold the right result" in kernel.run(f"retry('{wrong}', {[999] if wrong == 'total' else ['x']})")
    plugin = "-p", "rubacheck.pytest_plugin"
    done = run(newer_python(), "-m", "pytest", *plugin, "--homework", f"{homework}.py", cwd=folder, ok=False)
    assert "passed" not in done.stdout.splitlines()[-1] and "entropy" not in done.stdout
    assert f": 0 of {public} points" in run(newer_python(), f"{homework}.py", cwd=folder).stdout


def test_grades_feedback_and_the_report(own, handouts):
    log = run("nbgrader", "autograde", "hw*", cwd=own).text
    assert log.count("No hand-in is flagged") == 2
    run("nbgrader", "export", cwd=own)
    for homework, points in POINTS.items():
        rows = {row["student_id"]: row for row in read_csv(own / "grades.csv") if row["assignment"] == homework}
        full, wrong = total_of(homework, 0), total_of(homework, 2)
        assert {s: float(row["automatic_score"]) for s, row in rows.items()} == {
            "right": full,
            "script": full,
            "wrong": wrong,
            "blank": 0,
        }
        assert rows["blank"]["status"] == "not started" and rows["right"]["notes"] == ""
        ruba(own, "report", homework.upper())
        report = text_of(own / f"report-{homework}.html")
        rates = report[report.index("Not started") : report.index("What to teach again")]
        assert rates.strip() == "Not started" + "".join(
            f"{n}{'75%301' if p[0] == p[2] else '50%211'}" for n, p in points.items()
        )
        ruba(own, "export", homework, "--automatic-only")
        page = text_of(own / "feedback" / "wrong" / homework / f"{homework}.html")
        assert "did not return the right result" in page and "4321" not in page and "is worth" not in page
    assert "Try 1 and 3." in text_of(own / "feedback" / "wrong" / "hw3" / "hw3.html")
    (own / "canvas.csv").write_text(
        "Student,ID,SIS Login ID,Section,Homework 6 (9)\nPoints Possible,,,,16\nA,1,wrong,1,\n"
    )
    run("ruba", "export", "hw6", "--gradebook", "canvas.csv", "--automatic-only", cwd=own)
    assert read_csv(own / "upload.csv")[1]["Homework 6 (9)"] == "8.00"


@pytest.mark.parametrize("homework", POINTS)
def test_one_file_pytest_and_gradescope(own, handouts, homework, tmp_path):
    file = shutil.copy(own / "submitted" / "wrong" / homework / f"{homework}.ipynb", tmp_path / "work.ipynb")
    report = json.loads(ruba(own, "grade", file, "--json"))
    scores = {name: (entry["max_score"], entry["score"]) for name, entry in report["exercises"].items()}
    assert report["stage"] == homework and scores == {name: points[::2] for name, points in POINTS[homework].items()}
    failed = {"hw3": 4, "hw6": 2}[homework]
    assert f"{failed} failed" in run("pytest", "--homework", file, "--hidden", cwd=own, ok=False).stdout
    assert f"{failed // 2} failed" in run("pytest", "--homework", file, cwd=own, ok=False).stdout

    ruba(own, "gradescope", homework)
    zipfile.ZipFile(own / f"gradescope-{homework}.zip").extractall(tmp_path / "source")
    (tmp_path / "source" / "python").write_text(str(newer_python()))
    shutil.copytree(own / "submitted" / "wrong" / homework, tmp_path / "submission")
    run("bash", tmp_path / "source" / "run_autograder")
    tests = json.loads((tmp_path / "results" / "results.json").read_bytes())["tests"]
    assert [sum(test[key] for test in tests) for key in ("max_score", "score")] == [
        total_of(homework, n) for n in (0, 2)
    ]
    assert sum(test["max_score"] for test in tests if test["visibility"] == "visible") == total_of(homework, 1)


def test_stock_nbgrader_and_the_exchange_have_the_courses_checks_too(own, handouts, tmp_path):
    course = shutil.copytree(own, tmp_path / "course", ignore=shutil.ignore_patterns("autograded", "assignments"))
    shutil.rmtree(course / "submitted" / "script")
    run("nbgrader", "generate_assignment", "hw6", cwd=course)
    assert prose_of(course / "assignments" / "hw6" / "hw6.ipynb") == prose_of(handouts / "hw6" / "hw6.ipynb")
    fetched = shutil.copytree(course / "assignments" / "hw6", tmp_path / "fetched")
    script = f"from rubacheck.hw6 import *\n{RIGHT['hw6']['longest']}\ncheck('longest')"
    assert run("python", "-c", script, cwd=fetched).stdout.count("passed") == 2

    config = course / "nbgrader_config.py"
    config.write_text(config.read_text().replace("install(c)", "pass"))
    run_stock("autograde", "hw6", "--student", "wrong", "--force", cwd=course)
    run("nbgrader", "export", "--assignment", "hw6", "--student", "wrong", cwd=course)
    assert [float(row["score"]) for row in read_csv(course / "grades.csv")] == [total_of("hw6", 2)]


def test_the_proof_shows_what_the_cases_miss_and_new_cases_make_grades_stale(own, handouts, tmp_path):
    course = shutil.copytree(own, tmp_path / "course")
    run("nbgrader", "autograde", "hw6", cwd=course)
    tie = "hw6 longest: if len(word) > len(best): => if len(word) >= len(best):\n    keeps its points."
    assert tie not in ruba(course, "prove", "hw6")
    (course / "checks" / "hw6" / "longest.py").write_text('EXAMPLES = [{"words": ["a", "ox"]}]', encoding="utf-16")
    assert tie in ruba(course, "prove", "hw6")
    assert "`ruba regrade hw6`. For 4" in ruba(course, "report", "hw6")
    assert "wrong: +4" in ruba(course, "regrade", "hw6")


def test_a_handout_is_refused_when_the_model_answer_fails(course):
    rewrite(course, "hw4", "displayCard", answer("displayCard(c)", "return str(c[0])"))
    before = (course / "assignments" / "hw4" / "hw4.ipynb").read_bytes()
    message = run("ruba", "handout", "hw4", cwd=course, ok=False).stderr
    assert "the model answers earn 20 of 22" in message and "Came back: '7'" in message and "Expected: '7♠'" in message
    assert not (course / "hw4.zip").exists() and (course / "assignments" / "hw4" / "hw4.ipynb").read_bytes() == before


def test_a_course_of_format_1_is_handed_out_and_offered_the_newer_notebooks(old_course):
    (old_course / "ruba.toml").write_text("[hw3]\npairs = false")
    ruba(old_course, "handout", "hw3")
    assert "25 points" in prose_of(old_course / "assignments" / "hw3" / "hw3.ipynb")

    edit_source(old_course, "hw5", lambda notebook: notebook["cells"][0].update(source="# Mine"))
    before = {path: path.read_bytes() for path in old_course.glob("solutions/*/*")}
    offer = ruba(old_course, "update")
    assert "hw3 is as the kit made it" in offer and "hw4 has hand-ins" in offer and "hw5 has your edits" in offer
    assert not (old_course / "updates").exists()
    ruba(old_course, "update", "--yes")
    assert [path.name for path, content in before.items() if path.read_bytes() != content] == ["hw3.ipynb"]
    assert (old_course / "updates" / "hw3-before.ipynb").read_bytes() == before[old_course / "solutions/hw3/hw3.ipynb"]
    rewrite(old_course, "hw3", "hw3-00", "# Mine")
    (old_course / "updates" / "hw5.ipynb").write_text("my merge")
    assert "hw3 is up to date, and has your edits" in ruba(old_course, "update", "--yes")
    assert (old_course / "updates" / "hw5.ipynb").read_text() == "my merge"
    ruba(old_course, "handout", "hw3")
    told = prose_of(old_course / "assignments" / "hw3" / "hw3.ipynb")
    assert "both upload" not in told and told.count("Upload `hw3.ipynb`") == 1
