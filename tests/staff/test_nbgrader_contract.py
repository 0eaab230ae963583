"""What rubastaff.nbgrader_hooks relies on. If this fails after an upgrade of nbgrader, look there."""

import inspect
import shutil

from nbgrader import api as tables
from nbgrader.apps import api, autogradeapp, generateassignmentapp, generatefeedbackapp
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from rubastaff.course.folder import OPTIONS, course_at
from rubastaff.course.source import Source
from samples import model_notebook, script_with
from support import exported, hand_in, run

FORMGRADERS_BUTTON = """
from nbgrader.apps import NbGrader, NbGraderAPI
app = NbGrader()
app.load_config_file()
result = NbGraderAPI(config=app.config).autograde("hw5", "ada")
print(result["success"], result["log"])
"""


def test_both_callers_look_the_converter_up_by_its_module_level_name():
    for caller in (autogradeapp.AutogradeApp.start, api.NbGraderAPI.autograde):
        assert "Autograde(coursedir=self.coursedir, parent=self)" in inspect.getsource(caller)
    for caller in (generatefeedbackapp.GenerateFeedbackApp.start, api.NbGraderAPI.generate_feedback):
        assert "GenerateFeedback(coursedir=self.coursedir, parent=self)" in inspect.getsource(caller)


def test_generate_assignment_is_looked_up_likewise():
    for caller in (generateassignmentapp.GenerateAssignmentApp.start, api.NbGraderAPI.generate_assignment):
        assert "GenerateAssignment(coursedir=self.coursedir, parent=self)" in inspect.getsource(caller)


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
    assert run("python", "-c", FORMGRADERS_BUTTON, cwd=course).stdout.startswith("True")
    assert exported(course, "hw5")["ada"]["raw_score"] == "22.0"


def test_other_assignments_are_left_to_stock_nbgrader(course):
    shutil.copytree(course / "solutions" / "hw5", course / "solutions" / "hw1")
    hand_in(course, "ada", "hw1", model_notebook("hw5"), "hw5.ipynb")
    run("nbgrader", "generate_assignment", "hw1", cwd=course)
    hand_in(course, "ada", "hw5", model_notebook("hw5"))
    assert "Sanitizing" in run("nbgrader", "autograde", "hw*", cwd=course).text
    assert exported(course, "hw1")["ada"]["raw_score"] == exported(course, "hw5")["ada"]["raw_score"] == "22.0"
