"""Makes a simple exercise: the model answer is run on the instructor's inputs, and what it gives is kept."""

import ast
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from random import Random
from typing import NamedTuple, NoReturn

from rubaengine.checking.checks import Checks
from rubaengine.checking.comparing import Case, Job, alike, compared
from rubaengine.checking.examine import Answer, obstacle
from rubaengine.checking.frozen import Frozen
from rubaengine.checking.opening import Answers, Opener
from rubaengine.core.calls import Call, Fault, Outcome, Stop
from rubaengine.core.errors import what_happened, where
from rubaengine.core.exercise import HIDDEN, SIGNATURE
from rubaengine.core.judging import shown
from rubaengine.core.outline import Outline
from rubaengine.core.plain import is_plain
from rubaengine.core.plan import CheckFiles
from rubaengine.core.refusal import Refusal
from rubaengine.core.syntax import written_signature
from rubaengine.reading.answers import HandIn, find_answers
from rubaengine.reading.document import parse_document
from rubaengine.running.check_files import imported

from ..course.source import Source
from .inputs import Arguments, as_arguments, hidden_inputs, public_inputs


def model_hand_in(source: Source, outline: Outline) -> HandIn:
    document = parse_document(f"{source.homework}.ipynb", source.text.encode())
    return find_answers(document, {outline.name: outline}, outline.name)


class Wishes(NamedTuple):
    """What an instructor's file may hold, by these very names."""

    inputs: Callable[[Random], object] | None = None
    EXAMPLES: Sequence[object] = ()
    ANY_ORDER: bool = False
    STEPS: int = 1_000_000  # for one call: room for an answer that is right but slow


def wishes_in(files: CheckFiles, name: str) -> Wishes:
    known = {field.lower().replace("_", ""): field for field in Wishes._fields}
    file, label, code = imported(files, name), files.label(name), dict(files.sources)[name]
    # A name that the file itself uses is its own.
    for odd in (n for n in vars(file) if n not in Wishes._fields and len(re.findall(rf"\b{n}\b", code)) == 1):
        for meant in get_close_matches(odd.lower().replace("_", ""), known, 1, 0.75):
            raise Refusal(f"{label}: there is no setting called {odd}. Did you mean {known[meant]}?")
    wishes = Wishes(**{name: value for name, value in vars(file).items() if name in Wishes._fields})
    if not isinstance(wishes.EXAMPLES, list | tuple) or not (callable(wishes.inputs) or wishes.EXAMPLES):
        raise Refusal(f"{label} needs a function inputs(random), or a list EXAMPLES. docs/exercises.md shows both.")
    if type(wishes.STEPS) is not int or type(wishes.ANY_ORDER) is not bool:
        raise Refusal(f"{label}: STEPS must be a whole number, and ANY_ORDER must be True or False. Mend it.")
    return wishes


class _Model(NamedTuple):
    """One model answer, ready to be called."""

    name: str
    source: Source
    hand_in: HandIn
    answer: Answer
    wishes: Wishes

    def refuse(self, arguments: Arguments, trouble: str, remedy: str) -> NoReturn:
        call = f"{self.name}({', '.join(shown(value, 300) for value in arguments.values())})"
        raise Refusal(f"{self.source.label}: the model answer fails on {call}. {trouble} {remedy}")

    def is_meant(self, fault: Fault) -> bool:
        """Did the notebook itself say `raise`?"""
        nodes = (n for s in self.hand_in.statements if s.node and s.cell.label == fault.file for n in ast.walk(s.node))
        raised = any(isinstance(node, ast.Raise) and node.lineno == fault.line for node in nodes)
        return raised and fault.kind == Stop.ERROR and fault.name != "NotImplementedError"

    def case(self, arguments: Arguments, outcome: Outcome) -> Case:
        file = CheckFiles(self.source.homework).label(self.name)
        if (fault := outcome.fault) and not self.is_meant(fault):
            place = f" ({where(fault)}: {fault.source})" if fault.line else ""
            meant = " If the error is meant, raise it yourself." if fault.kind == Stop.ERROR else ""
            more = f"raise STEPS in {file}." if fault.kind == Stop.STEPS else f"keep that input out of {file}.{meant}"
            self.refuse(arguments, f"{what_happened(self.name, fault).rstrip('.')}{place}.", f"Mend it, or {more}")
        if not is_plain((outcome.result, outcome.args)):
            trouble = f"It gives {shown(outcome.result, 100)}, which is too large or not plain data."
            self.refuse(arguments, trouble, "Return numbers, texts, lists, tuples, sets or dictionaries.")
        changed = {key: value for key, value in outcome.args.items() if not alike(value, arguments[key])}
        return Case(arguments, outcome.result, changed or None, outcome.printed, fault.name if fault else "")

    def cases(self, inputs: Sequence[Arguments]) -> list[Case]:
        calls = [Call(arguments, steps=self.wishes.STEPS) for arguments in inputs]
        cases = [self.case(*pair) for pair in zip(inputs, self.answer.run(calls), strict=True)]
        again = self.answer.run([call._replace(seed=1) for call in calls])
        for case, outcome in zip(cases, again, strict=True):
            if compared(self.name, Job(any_order=self.wishes.ANY_ORDER), case, outcome):
                trouble = "It gives another result each time, so there is no one right answer to keep."
                remedy = "Take out what is random or remembered, or write a judge, as docs/exercises.md shows."
                self.refuse(case.args, trouble, remedy)
        return cases


def _definition(source: Source, outline: Outline, name: str, answer: Answer) -> ast.FunctionDef:
    failure, label = obstacle(outline, name, answer), CheckFiles(source.homework).label(name)
    if answer.definition and not failure:
        return answer.definition
    cause = " ".join([failure.summary, *(" ".join(text.split()) for _, text in failure.facts)]) if failure else ""
    renamed = f"If you have renamed it, rename it in its test cells too, and rename {label}."
    remedy = "Mend it, and save." if answer.fault else f"Write it with def in an answer cell, and save. {renamed}"
    raise Refusal(f"{source.label} has no model answer to run for {name}. {cause} {remedy}")


def frozen(source: Source, checks: Checks, name: str, wishes: Wishes, seed: str | None, opener: Opener) -> Frozen:
    """With no `seed`, it has no hidden cases."""
    outline, label = checks.outline, CheckFiles(source.homework).label(name)
    hand_in = model_hand_in(source, outline)
    if outline.entries[name] != name:
        raise Refusal(f"{label}: {name} is inside {outline.entries[name]}, so it cannot be called. Move it out.")
    with Answers(hand_in, checks, opener).open(name) as answer:
        definition, model = _definition(source, outline, name, answer), _Model(name, source, hand_in, answer, wishes)

        def drawn(rng: Random) -> Arguments:
            assert wishes.inputs
            return as_arguments(wishes.inputs(rng), definition, f"inputs in {label}")

        inputs = [as_arguments(example, definition, f"EXAMPLES in {label}") for example in wishes.EXAMPLES]
        inputs += [each for each in public_inputs(drawn) if each not in inputs] if wishes.inputs else []
        public = model.cases(inputs)
        hidden = model.cases(hidden_inputs(drawn, seed, inputs)) if wishes.inputs and seed is not None else []
    if all(case == Case(case.args) for case in public):
        cause = f"the model answer of {name} returns, prints and changes nothing, so any answer would pass"
        raise Refusal(f"{source.label}: {cause}. Is its `return` missing?")
    parts = [p for cell in outline.tests for e, p in cell.parts if e == name and p not in ("", SIGNATURE, HIDDEN)]
    names = tuple(dict.fromkeys(parts or ["cases"]))
    return Frozen(name, written_signature(definition), names, wishes.ANY_ORDER, wishes.STEPS, public, hidden)
