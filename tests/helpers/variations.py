"""Model answers with several passages changed, and the grading of just the one that was."""

from rubaengine.checking.grading import grade_hand_in
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from samples import model_answers
from support import CHECKS, OUTLINES, as_bytes


def rewritten(homework, name, *edits):
    source = model_answers(homework)[name]
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    return source


def checks_on(homework, entry):
    checks = CHECKS[homework]
    return checks._replace(cells=tuple(c for c in checks.cells if checks.outline.entries[c.parts[0][0]] == entry))


def graded_on(content, homework, entry):
    hand_in = find_answers(parse_document("work.py", as_bytes(content)), OUTLINES, homework)
    return grade_hand_in(hand_in, checks_on(homework, entry))
