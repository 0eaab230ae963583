"""A comment is shown as it was typed, but for a few marks that code is unlikely to hold by chance."""

import re
from html import escape

from rubaengine.core.words import printable

# Markdown would turn a*b*c into "abc", and __init__ into "init". A packet's preview runs this same pattern, so it
# holds only what Python and JavaScript read alike. Each group has its tag below.
MARKUP = re.compile(
    r"(?<![^\n])```[^\n`]*\n([\s\S]*?)\n```(?![^\n])\n?"
    r"|(?<![^\n])((?: {4}[^\n]*\n?)+)"
    r"|`([^`\n]+)`"
    r"|(?<!\S)\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*(?![^\s.,;:!?])"
    r"|(?<!\S)\*([^\s*](?:[^*\n]*[^\s*])?)\*(?![^\s.,;:!?])"
    r"|\[([^\[\]\n]+)\]\((https?://[^\s()]+)\)"
)
TAGS = ("pre", "pre", "code", "strong", "em")


def _element(found: re.Match[str]) -> str:
    if found[7]:
        return f'<a href="{escape(found[7])}" rel="noreferrer">{escape(found[6])}</a>'
    number = found.lastindex or 1
    text = re.sub(r"(?m)^ {4}", "", found[2]).rstrip("\n") if number == 2 else found[number]
    return f"<{TAGS[number - 1]}>{escape(text)}</{TAGS[number - 1]}>"


def comment_html(comment: str) -> str:
    """It holds no HTML of the writer's, and nothing that would be fetched."""
    text, parts, done = printable(comment), [], 0
    for found in MARKUP.finditer(text):
        parts += [escape(text[done : found.start()]), _element(found)]
        done = found.end()
    return "".join([*parts, escape(text[done:])])
