"""A course keeps its settings, its secrets, and each homework's answers until that homework is over."""

import json
import os
import shutil
import stat
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from authoring import rewrite
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import write_whole, zipped
from rubastaff.course.privacy import NOT_FOR_GIT, SECRETS
from samples import script_with
from support import ROOT, hand_in, ruba, run

ROSTER = 'Student,ID,SIS Login ID,Section,HW5 (1)\nPoints Possible,,,,25\n"Kovač, Ada",1,ada,A,\n'
THE_COURSES_OWN = {".gitignore", "nbgrader_config.py", "rubric.toml", "solutions", "assignments"}


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat(timespec="seconds")


def set_up(course, settings):
    (course / "ruba.toml").write_text(f'seed = "tests"\n{settings}\n')


@pytest.mark.parametrize("lose", [lambda path: path.rename(f"{path}.txt"), os.remove, lambda path: path.write_text("")])
def test_nothing_goes_on_without_the_settings(course, lose):
    work = hand_in(course, "ada", "hw5", script_with("hw5"), "hw5.py")
    lose(course / "ruba.toml")
    commands = "export hw5", "report", "regrade hw5", "mark hw5", "handout hw5", "site hw5", "gradescope hw5", "init ."
    for arguments in (*map(str.split, commands), ["grade", work]):
        with pytest.raises(Refusal, match=r"ruba.toml is (missing|empty)"):
            ruba(course, *arguments)
    assert not [*course.glob("*.zip"), *course.glob("*.html"), *course.glob("feedback")]


def test_nbgrader_refuses_too_until_the_instructor_asks_for_new_settings(course):
    hand_in(course, "ada", "hw5", script_with("hw5"), "hw5.py")
    (course / "ruba.toml").rename(course / "Ruba old.toml")
    for command in ("autograde hw5", "export"):
        assert "If it is Ruba old.toml" in run("nbgrader", *command.split(), cwd=course, ok=False).text
    assert not (course / "autograded").exists() and not (course / "grades.csv").exists()
    ruba(course, "init", ".", "--new-settings")
    assert json.loads(ruba(course, "grade", "submitted/ada/hw5/hw5.py", "--json"))["score"] == 22


def test_collect_stores_no_name_that_it_would_have_to_guess(course):
    (course / "roster.csv").write_bytes(ROSTER.encode("cp1250"))
    with pytest.raises(Refusal, match=r"'Kova\?' on line 3.*CSV UTF-8"):
        ruba(course, "collect", "hw5", "--roster", "roster.csv")
    assert b"Kova" not in (course / "gradebook.db").read_bytes()


@pytest.mark.parametrize(
    "settings",
    [
        f"[hw4]\ndue = {in_days(1)}",
        f"[hw4]\ndue = {in_days(-1)}\n[hw4.extensions]\nada = {in_days(1)}",
        f'[late]\npolicy = "per day"\n[hw4]\ndue = {in_days(-3)}',
    ],
    # The workers must collect the same names, and the settings hold the clock's time.
    ids=["not due", "an extension", "late work counts"],
)
def test_a_homework_waits_while_one_that_it_answers_can_earn_points(course, settings):
    set_up(course, settings)
    for command in ("handout hw5", "handout hw5 --single", "site hw5"):
        with pytest.raises(Refusal, match=r"hw5's given code answers .*deal.* in hw4.*--early"):
            ruba(course, *command.split())
    assert not [*course.glob("hw5.*"), *course.glob("site")]


@pytest.mark.parametrize(("days", "options"), [(-1, ()), (1, ("--early",))])
def test_it_goes_once_that_is_over_or_the_instructor_insists(course, days, options):
    set_up(course, f"[hw3]\ndue = {in_days(-9)}\n[hw4]\ndue = {in_days(days)}")
    assert "Warning" not in ruba(course, "handout", "hw5", *options)
    assert (course / "hw5.zip").is_file()


def test_a_term_in_its_usual_order_needs_no_insisting(course):
    for homework, days in (("hw3", (7, 14, 21)), ("hw4", (-1, 7, 14))):
        set_up(course, "\n".join(f"[hw{n}]\ndue = {in_days(left)}" for n, left in enumerate(days, 3)))
        ruba(course, "handout", homework)
        with pytest.raises(Refusal, match="--early"):
            ruba(course, "handout", "hw4" if homework == "hw3" else "hw5")


def test_the_exchange_waits_too_and_by_nbgraders_own_due_date(course, tmp_path):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(f'c.CourseDirectory.course_id = "cs1"\nc.Exchange.root = "{tmp_path}"\n')
    run("nbgrader", "db", "assignment", "add", "hw4", f"--duedate={in_days(1)}", cwd=course)
    insist = "--ExchangeReleaseAssignment.early=True"
    assert insist in run("nbgrader", "release_assignment", "hw5", cwd=course, ok=False).text
    assert not list(tmp_path.rglob("*.ipynb"))
    run("nbgrader", "release_assignment", "hw5", insist, cwd=course)
    assert [path.name for path in tmp_path.rglob("*.ipynb")] == ["hw5.ipynb"]


def test_a_handout_is_the_courses_or_is_refused(course):
    rewrite(course, "hw3", "hw3-00", "# Our own words")
    for command in ("handout", "site"):
        with pytest.raises(Refusal, match="in no course folder"):
            ruba(course.parent, command, "hw3")
    assert list(course.parent.iterdir()) == [course]
    (course / "week 1").mkdir()
    ruba(course / "week 1", "handout", "hw3")
    assert b"Our own words" in zipfile.ZipFile(course / "week 1" / "hw3.zip").read("hw3/hw3.ipynb")


def open_to_others(folder):
    """What another user of the machine can read, by its first name in the folder."""

    def has_file_to_read(path):
        is_open = path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH | stat.S_IXGRP | stat.S_IXOTH)
        return is_open and (any(map(has_file_to_read, path.iterdir())) if path.is_dir() else path.stat().st_size)

    return {path.name for path in folder.iterdir() if has_file_to_read(path)}


def taken_by_git(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    return {path.partition("/")[0] for path in run("git", "ls-files", cwd=folder).stdout.splitlines()}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_a_week_leaves_nothing_private_to_other_users_or_to_git(tmp_path, usual_umask):
    ruba(tmp_path, "init", ".")
    (tmp_path / "from canvas").mkdir()
    (tmp_path / "from canvas" / "roster.csv").write_text(ROSTER, encoding="utf-8")
    (tmp_path / "from canvas" / "all.zip").write_bytes(zipped({"kovacada_1_2_hw5.py": script_with("hw5")}))
    ruba(tmp_path, "collect", "hw5", "from canvas/all.zip", "--roster", "from canvas/roster.csv")
    run("nbgrader", "autograde", "hw5", cwd=tmp_path)
    for command in ("mark hw5", "export hw5", "report", "report hw5 --out week[1]/class.html", "gradescope hw5"):
        ruba(tmp_path, *command.split())
    ruba(tmp_path, "handout", "hw5", "--single")
    assert open_to_others(tmp_path) == THE_COURSES_OWN - {"solutions"} | {"hw5.ipynb"}
    assert taken_by_git(tmp_path) == THE_COURSES_OWN | {"hw5.ipynb"}


def test_the_first_command_closes_a_course_of_an_earlier_release(usual_umask, old_course):
    (old_course / ".gitignore").write_text("mine")
    student = next((old_course / "submitted").iterdir()).name
    for name, content in (("all.zip", zipped({"a.py": ""})), ("out/up.csv", ROSTER), (f"code/{student}.py", "x = 1")):
        write_whole(old_course / name, content)
    assert {"ruba.toml", "gradebook.db", "submitted", "upload.csv"} <= open_to_others(old_course)
    ruba(old_course, "report", "hw4")
    assert open_to_others(old_course) <= THE_COURSES_OWN - {"solutions"}
    assert taken_by_git(old_course) <= THE_COURSES_OWN
    ignored = (old_course / ".gitignore").read_text()
    assert ignored.startswith("mine\n") and f"{student}.py" not in ignored


def test_a_course_that_is_shared_with_a_group_stays_open_to_it(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.groupshared = True\n")
    (course / "ruba.toml").chmod(0o664)
    ruba(course, "init", ".")
    assert stat.S_IMODE((course / "ruba.toml").stat().st_mode) == 0o660


def test_using_the_checkout_as_a_course_adds_nothing_to_its_gitignore():
    lines = (ROOT / ".gitignore").read_text().splitlines()
    assert not [name for name in (*SECRETS, *NOT_FOR_GIT, "submitted", "feedback") if f"/{name}" not in lines]
