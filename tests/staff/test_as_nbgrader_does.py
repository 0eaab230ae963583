"""One course goes through stock nbgrader, and is then adopted and graded by the kit. The scores must not differ."""

import shutil
from importlib.resources import files

import pytest
from authoring import cell
from nbgrader.api import Gradebook
from stock import cell_scores, check, hand_in_all, hidden, solution, write_assignment
from support import exported, run, run_stock

CONFIG = """c = get_config()
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.release_directory = "for students"
c.IncludeHeaderFooter.header = "masters/header.ipynb"
"""
FIRST = [
    cell("given", "import helpers\nrate = 3", locked=True),
    cell("scratch", "log = []"),
    solution("double", "def double(x):", "    log.append(x)", "    return 2 * x"),
    check("state", "assert double(2) == 4\nassert log == [2]"),
    check("hidden", "assert double(1) == 2\n" + hidden("assert double(-5) == -10"), 2),
    check("partial", "sum(double(x) == 2 * x for x in (-1, 1, 2)) / 2", 1.5),
    check("true", "assert double(3) == 6\nFalse"),
    check("negative", "assert double(3) == 6\n-1"),
    check("stderr", "import sys\nif double(-1) != -2:\n    print('no', file=sys.stderr)"),
    check("magic", "%time result = double(rate)\nassert result == 6"),
    check("cell-magic", "%%capture\nassert double(-4) == -8"),
    solution("total", "def add(a, b):", "    return a + b", "def total(numbers):", "    return add(sum(numbers), 0)"),
    check(
        "deletes",
        "kept = add\ndel add\ntry:\n    total([1])\nexcept NameError:\n    pass\nelse:\n    assert False\n"
        "finally:\n    add = kept",
    ),
    check("rebinds", "sum = lambda numbers: 99\nassert total([1]) == 99\ndel sum"),
    check("files", "assert total(helpers.numbers('data/n.txt')) == 6"),
    check("autotest", "### AUTOTEST double(-7)\n### HASHED AUTOTEST total([4, 5])", 2),
    cell("essay", "### BEGIN SOLUTION\nBecause.\n### END SOLUTION", 2, "markdown", solution=True),
    cell("task", "Tidy your code.", kind="markdown", task=True, locked=True),
]
FIRST[-1]["metadata"]["nbgrader"]["points"] = 3
SECOND = [
    cell("imports", "%matplotlib inline\nimport pandas as pd\nimport matplotlib.pyplot as plt", locked=True),
    solution("frame", "frame = pd.read_csv('data/rain.csv')", "wettest = frame.mm.max()"),
    check("fresh", "assert 'double' not in dir()\nassert wettest == 7"),
    solution("plot", "axes = frame.plot()"),
    check("figure", "assert len(axes.lines) == 1"),
    solution("save", "open('out.txt', 'w').write('done')"),
    check("written", "assert open('out.txt').read() == 'done'"),
]
RIGHT = {each["id"]: each["source"] for each in FIRST + SECOND if each["metadata"].get("nbgrader", {}).get("solution")}
STUDENTS = {
    "right": RIGHT,
    "half": {
        "double": "def double(x):\n    log.append(x)\n    return 2 * abs(x)",
        "total": "def add(a, b):\n    return a + b\ndef total(numbers):\n    return sum(numbers)\n1 / 0",
        "frame": RIGHT["frame"],
    },
    "blank": {},
    "junk": dict.fromkeys(RIGHT, "def what(:\n  I give up")
    | dict.fromkeys(("state", "hidden", "partial", "fresh"), "pass")
    | {"given": "rate = 0"},
}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    course = tmp_path_factory.mktemp("stock")
    (course / "nbgrader_config.py").write_text(CONFIG)
    shutil.copy(files("nbgrader") / "docs/source/user_guide/autotests.yml", course)
    write_assignment(course / "masters", {"header.ipynb": [cell("who", "NAME = ''")]})
    helpers = "def numbers(path):\n    return [int(word) for word in open(path).read().split()]"
    beside = {"helpers.py": helpers, "data/n.txt": "1 2 3", "data/rain.csv": "day,mm\nMon,3\nTue,7\n"}
    write_assignment(course / "masters" / "ps 1", {"Part one.ipynb": FIRST, "plots.ipynb": SECOND, **beside})
    run_stock("generate_assignment", "ps 1", cwd=course)
    for student, sources in STUDENTS.items():
        hand_in_all(course, course / "for students" / "ps 1", student, sources)
    run_stock("autograde", "ps 1", cwd=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for name, score in (("essay", 1.5), ("task", 3)):
            grade = book.find_grade(name, "Part one", "ps 1", "right")
            grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()
    return course


def test_every_cell_gets_the_score_that_stock_nbgrader_gives(stock, tmp_path):
    course = shutil.copytree(stock, tmp_path / "course", ignore=shutil.ignore_patterns("gradebook.db", "autograded"))
    run("ruba", "init", course)
    run("nbgrader", "autograde", "ps 1", cwd=course)
    expected = cell_scores(stock, "ps 1")
    assert cell_scores(course, "ps 1") == expected
    totals = {student: sum(scores.values()) for student, scores in expected.items()}
    assert totals["right"] == 17.5 > totals["half"] > totals["blank"]
    assert "image/png" in (course / "autograded" / "right" / "ps 1" / "plots.ipynb").read_text()


def test_a_course_is_adopted_with_its_folders_grades_and_marks(stock, tmp_path):
    course, before = shutil.copytree(stock, tmp_path / "course"), cell_scores(stock, "ps 1", "score")
    run("ruba", "init", course)
    assert not (course / "solutions").exists() and (course / "nbgrader_config.py").read_text().startswith(CONFIG)
    assert float(exported(course, "ps 1")["right"]["score"]) == 22
    run("nbgrader", "autograde", "ps 1", "--force", cwd=course)
    assert cell_scores(course, "ps 1", "score") == before
    for command in (["mark", "ps 1"], ["report", "ps 1"], ["export", "ps 1"], ["show", "ps 1", "half"]):
        run("ruba", *command, cwd=course)
