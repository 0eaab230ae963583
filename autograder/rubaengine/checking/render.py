"""Results as plain text and as HTML. Whatever a student wrote is escaped."""

from collections.abc import Sequence
from html import escape
from textwrap import indent

from ..core.exercise import OWN_TEST
from ..core.pictures import row_text, rows_html
from ..core.results import Fact, Failure, PartResult, State, told_once
from ..core.words import printable

MARKS = {State.PASSED: "✓", State.FAILED: "✗", State.NOT_STARTED: "○"}
COLOURS = {State.PASSED: "#2e9e4f", State.FAILED: "#e0453a", State.NOT_STARTED: "#8a8a8a"}
ADVICE = "#2f8fff"
_PRE = "margin:0;padding:0;border:0;background-color:transparent;white-space:pre-wrap;word-break:normal;font-size:13px"


def heading(result: PartResult) -> str:
    return f"{MARKS[result.state]} {result.exercise}, {result.title}: {result.state}"


def _facts(failure: Failure) -> list[Fact]:
    return [*filter(None, [failure.printed]), *failure.facts]


def failure_text(failure: Failure) -> str:
    entries = [*((row[0], row_text(row)) for row in failure.picture), *_facts(failure)]
    entries += [(label, text) for label, text in (("Look at", failure.advice), ("To repeat it", failure.paste)) if text]
    lines = [f"{label}:\n{indent(text, '    ')}" if "\n" in text else f"{label}: {text}" for label, text in entries]
    return printable("\n".join([failure.summary, *lines]))


def results_text(results: Sequence[PartResult]) -> str:
    """Every part's verdict, and the failures worth showing in full."""
    lines = []
    for result in told_once(results):
        lines.append(heading(result))
        lines += [indent(failure_text(result.failure), "  ")] if result.failure else []
        lines += [f"  Note: {printable(remark)}" for remark in result.remarks]
    return "\n".join(lines)


def safe(text: str) -> str:
    """Escaped for HTML, in an element that MathJax leaves alone."""
    return f'<span class="tex2jax_ignore mathjax_ignore">{escape(printable(text))}</span>'


def _labelled(label: str, html: str) -> str:
    return (
        '<div style="display:flex;align-items:baseline;margin:5px 0">'
        f'<div style="width:110px;min-width:110px">{escape(label)}</div><div style="overflow-x:auto">{html}</div></div>'
    )


def failure_html(failure: Failure) -> str:
    def code(text: str) -> str:
        return f'<pre style="{_PRE}">{escape(printable(text))}</pre>'

    parts = [f'<div style="margin:4px 0 8px">{safe(failure.summary)}</div>', rows_html(failure.picture)]
    parts += [_labelled(label, code(text)) for label, text in _facts(failure)]
    if failure.advice:
        parts.append(_labelled("Look at", f"<strong>{safe(failure.advice)}</strong>"))
    if failure.paste:
        parts.append(_labelled("To repeat it", code(failure.paste)))
    return "".join(parts)


def _bordered(colour: str, html: str) -> str:
    return f'<div style="border-left:4px solid {colour};padding:4px 12px;margin:3px 0;text-align:left">{html}</div>'


def panel(state: State, html: str) -> str:
    return _bordered(COLOURS[state], html)


def advice(heading: str, paragraphs: Sequence[str], code: str = "", state: State | None = None) -> tuple[str, str]:
    """As text and as HTML. With no state, it is neither a pass nor a failure."""
    heading = f"{MARKS[state]} {heading}" if state else heading
    html = "".join(f'<div style="margin:4px 0">{safe(paragraph)}</div>' for paragraph in paragraphs)
    if code:
        html += f'<pre style="{_PRE}">{escape(printable(code))}</pre>'
    text = printable("\n".join(filter(None, [heading, *paragraphs, code])))
    return text, _bordered(COLOURS[state] if state else ADVICE, f"<strong>{safe(heading)}</strong>{html}")


def results_html(results: Sequence[PartResult]) -> str:
    def one(result: PartResult) -> str:
        details = failure_html(result.failure) if result.failure else ""
        remarks = "".join(f"<div>Note: {safe(remark)}</div>" for remark in result.remarks)
        return panel(result.state, f"<strong>{escape(heading(result))}</strong>{details}{remarks}")

    return "".join(map(one, told_once(results)))


def overall(results: Sequence[PartResult]) -> State:
    states = {result.state for result in results}
    return states.pop() if len(states) == 1 else State.FAILED


def overview_html(results: Sequence[PartResult]) -> str:
    """A line for each exercise, naming the part to look at next."""
    lines = []
    for name in dict.fromkeys(result.exercise for result in results):
        own = [result for result in results if result.exercise == name]
        state = overall(own)
        text = f"<strong>{MARKS[state]} {escape(name)}</strong>: {state}"
        if state == State.FAILED and (first := next(result for result in own if result.failure)).failure:
            see = "" if first.part == OWN_TEST else f' See <code>check("{name}", "{first.part}")</code>'
            text += f". {safe(first.failure.summary)}{see}"
        lines.append(panel(state, text))
    return "".join(lines)
