"""The tables that the kit keeps beside nbgrader's. A change here needs a new FORMAT, and a step in migrations.py."""

from nbgrader import api
from sqlalchemy import Boolean, Column, Integer, MetaData, String, Table, Text

FORMAT = 3
OURS = MetaData()


def _names(*names: str, length: int = 128) -> list[Column[str]]:
    return [Column(name, String(length)) for name in names]


FORMATS = Table("ruba_format", OURS, Column("number", Integer, primary_key=True))
RESULTS = Table(
    "ruba_result",
    OURS,
    Column("submission_id", String(32), primary_key=True),
    Column("content", String(64), nullable=False),
    Column("checks", String(64), nullable=False),
    Column("status", String(32), nullable=False),
    Column("details", Text, nullable=False),  # the rest of an Entry, as JSON
)
# In these three, `record` is a Mark, a Shown and a Packed, as JSON.
MARKS = Table("ruba_given", OURS, *_names("assignment"), Column("place", Integer), Column("record", Text))
SHOWN = Table("ruba_shown", OURS, *_names("assignment", "student"), Column("record", Text))
PACKED = Table("ruba_packed", OURS, *_names("assignment", "item"), Column("record", Text))

ALIASES = Table("ruba_alias", OURS, Column("student_id", String(128), index=True), Column("alias", String(256)))
PAIRS = Table("ruba_pair", OURS, *_names("assignment", "one", "other"))
SECTIONS = Table("ruba_section", OURS, *_names("student_id"), Column("section", String(256)))
PARTICIPANTS = Table(
    "ruba_participant",
    OURS,
    *_names("assignment", "student_id", "number", "team", "local_time", length=256),
    Column("late", Boolean),
    Column("draft", Boolean),
)

# nbgrader's own:
STUDENTS, ASSIGNMENTS, SOURCES = (model.__table__ for model in (api.Student, api.Assignment, api.Notebook))
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
CELLS, GRADES, COMMENTS = (model.__table__ for model in (api.BaseCell, api.Grade, api.Comment))
HAND_INS = SUBMISSIONS.join(ASSIGNMENTS, ASSIGNMENTS.c.id == SUBMISSIONS.c.assignment_id)
