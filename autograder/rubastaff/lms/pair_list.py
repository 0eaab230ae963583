"""The instructor's list of pairs: a line for each pair, or a line for each student with their group's name."""

import re
from collections import defaultdict
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ..policy.people import People, id_key
from .roster import columns_in
from .sheet import Sheet, heading_key, read_sheet

Rows = list[tuple[int, list[str]]]
_HEADING = re.compile(r"student|partner|member|pair|group|team|name|login|user|first|second|email|id|^[ab12]$")
_GROUP = re.compile(r"(pair|group|team)(name|number|no|id)?")


def _split(text: str, people: People) -> list[str]:
    """Two students in one cell: with a sign or "and" between them, or only a space."""
    if len(halves := re.split(r"\s*[&+/]\s*|\s+(?:and|-|–)\s+", text)) > 1 and any(map(people.matches, halves)):
        return halves
    words = text.split()
    cuts = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(1, min(len(words), 8)))
    return next((two for two in cuts if all(map(people.matches, two))), halves if len(halves) == 2 else words)


def _heading_and_rows(sheet: Sheet, people: People) -> tuple[list[str], Rows]:
    rows = [
        (line, _split(cells[0], people) if not any(cells[1:]) and not people.matches(cells[0]) else cells)
        for line, cells in sheet.rows
        if not cells[0].startswith(("#", "```"))
    ]
    first = next((n for n, (_, cells) in enumerate(rows) if any(map(people.matches, cells))), None)
    if first is None:
        raise Refusal(f"{sheet.path} names nobody on the roster. Give two logins, ids or full names on each line.")
    # Above the first known student may stand a title and headings, but also a pair of strangers.
    for n in reversed(range(first)):
        if sum(bool(_HEADING.search(heading_key(cell))) for cell in rows[n][1]) > 1:
            return rows[n][1], [row for row in rows[n + 1 :] if row[1] != rows[n][1]]
    return [], [row for n, row in enumerate(rows) if n >= first or sum(map(bool, row[1])) == 2]


def _groups(sheet: Sheet, people: People) -> Rows:
    heading, rows = _heading_and_rows(sheet, people)
    keys, own = list(map(heading_key, heading)), columns_in(heading)
    label = next((n for n, key in enumerate(keys) if _GROUP.fullmatch(key)), None)
    who = next((own[field] for field in ("id", "login", "number", "email", "name") if field in own), None)
    if label is not None and who is not None and not any("partner" in key for key in keys):
        groups = defaultdict(list)
        for line, cells in rows:
            if len(cells) > max(who, label) and cells[label]:
                groups[id_key(" ".join(cells[label].split()))].append((line, cells[who]))
        return [(members[0][0], [name for _, name in members]) for members in groups.values()]
    # Beside two columns of students, a column with none is a remark or a pair's number.
    named = {n for _, cells in rows for n, cell in enumerate(cells) if n != label and people.matches(cell)}
    return [
        (line, [cell for n, cell in enumerate(cells) if cell and (n in named or (len(named) < 2 and n != label))])
        for line, cells in rows
    ]


def read_pairs(path: Path, people: People) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs, and what the instructor should know about how they were read."""
    sheet = read_sheet(path)
    pairs: dict[str, tuple[int, tuple[str, ...]]] = {}
    for line, names in _groups(sheet, people):
        for name in names:
            if not people.find(name):
                cause = "could be several students" if people.matches(name) else "is not on the roster"
                raise Refusal(f"{path}, line {line}: {name!r} {cause}. Use their login or id.")
        pair = tuple(sorted({people.matches(name)[0].id for name in names}))
        if len(pair) > 2:
            raise Refusal(f"{path}, line {line}, has {len(pair)} students in one pair. Give two at most.")
        for student in pair:
            if pairs.setdefault(student, (line, pair))[1] != pair:
                raise Refusal(f"{path}: {student} is on lines {pairs[student][0]} and {line}. Keep one of them.")
    found = sorted({(pair[0], pair[1]) for _, pair in pairs.values() if len(pair) == 2})
    if not found:
        raise Refusal(f"{path} holds no pair. Give two logins, ids or full names on each line.")
    alone = [f"{student} (line {line})" for student, (line, pair) in pairs.items() if len(pair) == 1]
    first = min(line for line, _ in pairs.values())
    passed_over = [
        f"Line {line} was taken for a heading: {' '.join(cells)[:80]}" for line, cells in sheet.rows if line < first
    ]
    remarks = [f"{path} holds {counted(len(found), 'pair')}.", *passed_over[:5], *sheet.remarks]
    return found, remarks + ([f"Listed without a partner: {', '.join(alone)}"] if alone else [])
