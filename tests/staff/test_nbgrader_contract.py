"""What rubastaff.nbgrader_hooks relies on. If this fails after an upgrade of nbgrader, look there."""

import shutil

from nbgrader import api as tables
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from rubastaff.course.folder import OPTIONS, course_at
from rubastaff.course.source import Source
from samples import model_notebook, script_with
from stock import check, hand_in_all, solution, write_assignment
from support import exported, hand_in, run

FORMGRADERS_BUTTONS = """
from nbgrader.apps import NbGrader, NbGraderAPI
app = NbGrader()
app.load_config_file()
api = NbGraderAPI(config=app.config)
print(api.generate_assignment("hw5")["success"], api.autograde("hw5", "ada")["success"])
print(api.generate_feedback("hw5", "ada")["success"])
"""


def test_the_kit_reads_a_course_as_nbgrader_does(course):
    ours = course_at(course)
    theirs, usual = CourseDirectory(config=ours.config), CourseDirectory()
    assert {name: getattr(usual, name) for name in OPTIONS} | {"db_url": ""} == OPTIONS
    assert (theirs.db_url, theirs.format_path("submitted", "ann", "hw5")) == (
        ours.db_url,
        str(ours.folder("submitted", "hw5", "ann")),
    )
    solutions, tests, source = ClearSolutions(), ClearHiddenTests(), Source("", "", "")
    assert source.solution == (solutions.begin_solution_delimeter, solutions.end_solution_delimeter)
    assert source.hidden == (tests.begin_test_delimeter, tests.end_test_delimeter)


def test_the_tables_have_the_columns_that_the_kit_writes(course):
    written = {
        "student": "id first_name last_name lms_user_id email",
        "submitted_assignment": "id assignment_id student_id timestamp extension",
        "submitted_notebook": "id assignment_id notebook_id flagged late_submission_penalty",
        "grade": "id notebook_id cell_id auto_score manual_score extra_credit needs_manual_grade",
        "comment": "id notebook_id cell_id auto_comment manual_comment",
    }
    for name, columns in written.items():
        table = tables.Base.metadata.tables[name]
        needed = {column.name for column in table.c if not column.nullable and column.default is None}
        assert needed <= set(columns.split()) <= set(table.c.keys())
    assert "(head)" in run("python", "-m", "nbgrader.dbutil", "current", cwd=course).text


def test_formgraders_api_reaches_the_kit(course):
    hand_in(course, "ada", "hw5", script_with("hw5"), "mine.py")
    shutil.rmtree(course / "assignments" / "hw5")
    assert run("python", "-c", FORMGRADERS_BUTTONS, cwd=course).stdout.split() == ["True"] * 3
    # Stock nbgrader would write no checks, pass over a .py file, and make a page for an unmarked hand-in.
    assert (course / "assignments" / "hw5" / ".checks.json").is_file()
    assert exported(course, "hw5")["ada"]["raw_score"] == "22.0"
    assert not list(course.glob("feedback/*/*/*"))


def test_a_pattern_names_plain_assignments_too(course):
    write_assignment(course / "solutions" / "hw1", {"a.ipynb": [solution("a", "a = 1"), check("test", "assert a")]})
    run("nbgrader", "generate_assignment", "hw1", cwd=course)
    hand_in_all(course, course / "assignments" / "hw1", "ada", {"a": "a = 1"})
    hand_in(course, "ada", "hw5", model_notebook("hw5"))
    run("nbgrader", "autograde", "hw*", cwd=course)
    assert [exported(course, name)["ada"]["raw_score"] for name in ("hw1", "hw5")] == ["1.0", "22.0"]


def test_a_homework_with_checks_must_have_its_folders_name(course):
    shutil.copytree(course / "solutions" / "hw5", course / "solutions" / "hw1")
    assert "hw1.ipynb. Rename it." in run("ruba", "handout", "hw1", cwd=course, ok=False).text
