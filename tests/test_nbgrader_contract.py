"""What rubastaff.nbgrader_hooks relies on. If this fails after an upgrade of nbgrader, look there."""

import inspect
import shutil

from nbgrader.apps import api, autogradeapp, generatefeedbackapp
from rubastaff.samples import model_notebook, script_with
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


def test_formgraders_api_reaches_the_kit(course):
    hand_in(course, "ada", "hw5", script_with("hw5"), "mine.py")
    assert run("python", "-c", FORMGRADERS_BUTTON, cwd=course).stdout.startswith("True")
    assert exported(course, "hw5")["ada"]["score"] == "22.0"


def test_other_assignments_are_left_to_stock_nbgrader(course):
    shutil.copytree(course / "solutions" / "hw5", course / "solutions" / "hw1")
    hand_in(course, "ada", "hw1", model_notebook("hw5"), "hw5.ipynb")
    run("nbgrader", "generate_assignment", "hw1", cwd=course)
    hand_in(course, "ada", "hw5", model_notebook("hw5"))
    assert "Sanitizing" in run("nbgrader", "autograde", "hw*", cwd=course).text
    assert exported(course, "hw1")["ada"]["score"] == exported(course, "hw5")["ada"]["score"] == "22.0"
