"""From hand-ins to the sheets and their key."""

from collections.abc import Iterator, Mapping, Sequence
from logging import Logger
from pathlib import Path

from rubaengine.core.errors import assignments
from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ...course.files import csv_text, on_disk, write_whole
from ...grader.pool import Graders, core_count, with_progress
from ...grader.process import Crash
from ...grader.scheme import scheme_of
from ...pages.rendering import rendered
from ...policy.standing import Standing
from ...policy.waiting import some
from ...store.results import Results
from .sheets import Case, Order, Sheet, composing

STATIC = "page.css", "code.css", "quiz.css"
COLUMNS = "student", "number", "case", "typed", "question", "answer", "kind", "function", "line or call", "variable"


def _failed(own: Standing) -> frozenset[str] | None:
    if own.waiting or own.outdated or not own.entry:
        return None
    return frozenset(name for name, failure in own.entry.failures.items() if failure)


def python_of(case: Case) -> str:
    return "\n".join([*assignments(case.call), f"{case.entry}({', '.join(case.call.args)})"])


def _key(sheets: Mapping[str, Sheet]) -> Iterator[Sequence[object]]:
    yield COLUMNS
    for student, sheet in sheets.items():
        questions = ((case, question) for case in sheet.cases for question in case.questions)
        for number, (case, own) in enumerate(questions, 1):
            about = own.kind, own.function, own.number or "", own.name
            typed = repr(list(case.call.replies)) if case.call.replies else ""
            yield student, number, python_of(case), typed, own.text, own.answer, *about


def write_quiz(results: Results, seed: int, out: Path, log: Logger) -> list[str]:
    """Returns the lines of a summary."""
    homework, standings = results.now.homework, results.now.standings
    if not results.work.work:
        raise Refusal(f"There are no hand-ins of {homework}. Run `ruba collect` first.")
    scheme = scheme_of(results.course, homework)
    orders = [
        Order(student, work.upload.folder, f"{scheme.seed} {student} {seed}", _failed(standings[student]))
        for student, work in results.work.work.items()
    ]
    with Graders(min(core_count(), len(orders))) as graders:
        log.info("%s", graders.protections(scheme))
        made = dict(with_progress(graders.do_all(scheme, composing, orders), len(orders), log, "Traced"))
    sheets = {
        order.student: Sheet(why_not=f"The kit failed on it: {own.cause}")
        if isinstance(own := made[order], Crash)
        else own
        for order in sorted(orders, key=lambda order: results.sections.get(order.student, ""))
    }
    title, printed = f"{title_of(homework)}: your own code", {s: sheet for s, sheet in sheets.items() if sheet.cases}
    about = {"label": results.work.people.label, "sections": results.sections, "python_of": python_of}
    for student, sheet in sheets.items():
        path = out / "sheets" / on_disk(f"{student}.html")
        if sheet.cases:
            write_whole(path, rendered("quiz.html", title, STATIC, sheets={student: sheet}, **about))
        else:
            path.unlink(missing_ok=True)
    write_whole(out / "all-sheets.html", rendered("quiz.html", title, STATIC, sheets=printed, **about))
    write_whole(
        out / "key.html", rendered("key.html", f"{title_of(homework)} quiz: the key", STATIC, sheets=sheets, **about)
    )
    write_whole(out / "key.csv", csv_text(_key(printed)))
    groups = {
        "No sheet": [student for student in sheets if student not in printed],
        "Fewer than three questions": [student for student, sheet in printed.items() if sheet.why_not],
    }
    return [
        f"Wrote {counted(len(printed), 'sheet')} in {out / 'sheets'}. {out / 'all-sheets.html'} has them all.",
        *(f"{words}, and the key says why, for {len(own)}: {some(own)}" for words, own in groups.items() if own),
        f"Keep {out / 'key.html'} and key.csv from students.",
    ]
