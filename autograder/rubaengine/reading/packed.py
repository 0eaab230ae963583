"""The block in which a single notebook carries the checks. It is no part of a student's work."""

BEGIN, END = "### BEGIN PACKED CHECKS", "### END PACKED CHECKS"
TITLE = "# @title Set-up: run this cell first. You need not read it."  # all that shows while the cell is folded


def without_packed(source: str) -> str:
    """Every other line keeps its number."""
    start = source.find(BEGIN)
    end = source.find(END, start) if start >= 0 else -1
    if end < 0:
        return source
    return source[:start].replace(TITLE, "") + "\n" * source.count("\n", start, end) + source[end + len(END) :]
