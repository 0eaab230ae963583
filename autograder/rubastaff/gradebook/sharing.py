"""What partners share: a mark, an override, extra credit or a comment given to either shows for both.

A copy stands in nbgrader's own column, so every page of nbgrader shows it. Each result notes which of its values
are copies, so that a copy follows its original, and a value given to the student themself is never replaced.
"""

from collections import defaultdict
from typing import Any

from sqlalchemy import Table, select, update
from sqlalchemy.engine import Connection

from .results import COMMENTS, GRADES, NO_RESPONSE, Entry

SHARED = ((GRADES, "manual_score"), (GRADES, "extra_credit"), (COMMENTS, "manual_comment"))
Copies = dict[str, Any]  # the copied values, by column and cell
Rows = dict[str, dict[str, Any]]  # by notebook and cell


def _rows(db: Connection, table: Table, cells: list[str]) -> Rows:
    rows: Rows = defaultdict(dict)
    for row in db.execute(select(table).where(table.c.cell_id.in_(cells))).mappings():
        rows[row["notebook_id"]][row["cell_id"]] = row
    return rows


def drop_old_copies(db: Connection, notebook: str, by_hand: set[str]) -> None:
    """Format 1 kept a partner's marks and comments in the automatic columns."""
    for table, column, own in ((GRADES, "auto_score", 0), (COMMENTS, "auto_comment", NO_RESPONSE)):
        copied = update(table).where(
            table.c.notebook_id == notebook, table.c.cell_id.in_(by_hand), table.c[column] != own
        )
        unmarked = {"needs_manual_grade": GRADES.c.manual_score.is_(None)} if table is GRADES else {}
        db.execute(copied.values({column: None, **unmarked}))


def share(
    db: Connection, cells: list[str], notebooks: dict[str, str], entries: dict[str, Entry], partners: dict[str, str]
) -> dict[str, Copies]:
    """Returns each partner's copies. When a pair parts, each keeps what they have as their own."""
    tables = {table: _rows(db, table, cells) for table in (GRADES, COMMENTS)} if partners else {}
    copies: dict[str, Copies] = {student: {} for student in partners}

    def own_value(student: str, row: Any, column: str) -> Any:
        review = entries[student].review
        noted = entries[student].details.get("copies", {}) if review["partner"] == partners[student] else {}
        return None if row[column] == noted.get(f"{column} {row['cell_id']}") else row[column]

    for student, partner in partners.items():
        for table, column in SHARED:
            for cell, row in tables[table][notebooks[student]].items():
                theirs = tables[table][notebooks[partner]].get(cell)
                if theirs is None or own_value(student, row, column) is not None:
                    continue
                values = {column: own_value(partner, theirs, column)}
                if values[column] is not None:
                    copies[student][f"{column} {cell}"] = values[column]
                    if column == "manual_score":  # a second look at either settles it for both
                        settled = row[column] == values[column] and not row["needs_manual_grade"]
                        values["needs_manual_grade"] = theirs["needs_manual_grade"] and not settled
                        if settled and theirs["needs_manual_grade"]:
                            db.execute(update(table).filter_by(id=theirs["id"]), {"needs_manual_grade": False})
                elif column == "manual_score" and row[column] is not None:
                    values["needs_manual_grade"] = row["auto_score"] is None
                if any(row[name] != value for name, value in values.items()):
                    db.execute(update(table).filter_by(id=row["id"]), values)
    return copies
