"""Model answers with several passages changed."""

from rubastaff.proof.samples import model_answers


def rewritten(homework, name, *edits):
    source = model_answers(homework)[name]
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    return source
