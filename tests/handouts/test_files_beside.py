"""A notebook's pictures and data reach students by every route, or the command refuses."""

import base64
import json
import zipfile

import nbformat
import pytest
from authoring import add_cells, cell, filled_in
from rubaengine.core.refusal import Refusal
from support import as_bytes, ruba, run

PICTURE, WORDS = b"\x89PNG\r\n\x1a\n a picture", b"ox\r\nh\xe9n\r\n"


def with_lab(course, files, *texts, code=""):
    ruba(course, "new", "lab", "total")
    (course / "checks" / "lab" / "total.py").write_text('EXAMPLES = [{"numbers": [1, 2]}]')
    cells = [cell(f"text-{number}", text, kind="markdown") for number, text in enumerate(texts)]
    add_cells(course, "lab", *cells, cell("code", code))
    for name, content in files.items():
        path = course / "solutions" / "lab" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return course


def test_they_are_in_the_zip_and_in_assignments(course):
    files = {"my pictures/ox.png": PICTURE, "words.txt": WORDS, "data/a.csv": b"1", "tools.py": b"x = 1"}
    litter = {".DS_Store": b"x", "words.txt~": b"x", "notes.md": b"For markers"}
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('c.CourseDirectory.ignore.append("*.md")\n')
    texts = "![An ox](my%20pictures/ox.png)", "Read `words.txt`, and [the data](data/).", "[Help](https://example.edu)"
    ruba(with_lab(course, files | litter, *texts, code="def later():\n    import tools"), "handout", "lab")
    archive = zipfile.ZipFile(course / "lab.zip")
    for name, content in files.items():
        assert archive.read(f"lab/{name}") == (course / "assignments" / "lab" / name).read_bytes() == content
    assert not {f"lab/{name}" for name in litter} & set(archive.namelist())


def test_a_single_notebook_holds_its_pictures_and_is_graded_as_usual(course):
    texts = "![ox.png](ox.png)", '<img width="50" src="./ox.png">', "![An ox][1]\n\n[1]: ox.png", "`![](none.png)`"
    ruba(with_lab(course, {"ox.png": PICTURE}, *texts), "handout", "lab", "--single")
    nbformat.validate(notebook := nbformat.read(course / "lab.ipynb", 4))
    pictured = [each for each in notebook.cells if "attachments" in each]
    assert [each.id for each in pictured] == ["text-0", "text-1", "text-2"]
    for each in pictured:
        [(name, data)] = each.attachments.items()
        assert f"attachment:{name}" in each.source and base64.b64decode(data["image/png"]) == PICTURE
    work = filled_in(course / "lab.ipynb", total="def total(numbers):\n    return sum(numbers)")
    (course / "lab.ipynb").write_bytes(as_bytes(work))
    report = json.loads(ruba(course, "grade", "lab.ipynb", "--json"))
    assert (report["score"], report["notes"]) == (4, [])


@pytest.mark.parametrize(
    ("files", "text", "code", "words"),
    [
        ({}, "![](ox.png)", "", "needs ox.png"),
        ({"../ox.png": PICTURE}, "<img src=../ox.png>", "", r"needs \.\./ox.png"),
        ({"../words.txt": WORDS}, "", "PATH = '../words.txt'", r"needs \.\./words.txt"),
        ({"words.txt": WORDS}, "Read the file of words.", "", "words.txt is beside the notebook"),
        ({"more.py": b"### BEGIN SOLUTION"}, "See more.py.", "", "more.py.*BEGIN SOLUTION"),
    ],
)
def test_a_file_that_would_be_left_out_or_leak_stops_every_route(course, files, text, code, words):
    with_lab(course, files, text, code=code)
    for command in ("handout lab", "handout lab --single", "site lab"):
        with pytest.raises(Refusal, match=words):
            ruba(course, *command.split())
    assert not [*course.glob("lab.*"), *course.glob("site")]


def test_the_exchange_carries_a_picture_or_refuses(course, tmp_path):
    with (with_lab(course, {"ox.png": PICTURE}, "![](ox.png)") / "nbgrader_config.py").open("a") as config:
        config.write(f'c.CourseDirectory.course_id = "cs1"\nc.Exchange.root = "{tmp_path}"\n')
    run("nbgrader", "generate_assignment", "lab", cwd=course)
    run("nbgrader", "release_assignment", "lab", cwd=course)
    assert (tmp_path / "cs1" / "outbound" / "lab" / "ox.png").read_bytes() == PICTURE
    add_cells(course, "lab", cell("more", "![](../hen.png)", kind="markdown"))
    assert "needs ../hen.png" in run("nbgrader", "release_assignment", "lab", "--force", cwd=course, ok=False).text
