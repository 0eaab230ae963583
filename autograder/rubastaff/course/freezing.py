"""Makes a simple exercise: the model answer is run on the instructor's inputs, and what it gives is kept."""

import ast
from collections.abc import Sequence
from random import Random
from types import ModuleType
from typing import NoReturn

from rubacheck.plan import file_label
from rubaengine.calls.explain import what_happened, where
from rubaengine.calls.plain import is_plain
from rubaengine.calls.records import Call, Fault, Outcome, Stop
from rubaengine.checks import Checks
from rubaengine.definitions import written_signature
from rubaengine.examine import Answer, obstacle
from rubaengine.exercise import HIDDEN, SIGNATURE
from rubaengine.frozen import Case, Frozen, alike, compared
from rubaengine.judging import shown
from rubaengine.opening import Answers, Opener
from rubaengine.outline import Outline
from rubaengine.reader.answers import HandIn, find_answers
from rubaengine.reader.document import parse_document
from rubaengine.refusal import Refusal

from .inputs import Arguments, as_arguments, hidden_inputs, public_inputs
from .source import Source

STEPS = 1_000_000  # for one call: room for an answer that is right but slow
OWN_JUDGE = "or write a judge, as docs/exercises.md shows."


def model_hand_in(source: Source, outline: Outline) -> HandIn:
    document = parse_document(f"{source.homework}.ipynb", source.text.encode())
    return find_answers(document, {outline.name: outline}, outline.name)


class _Model:
    """One model answer, ready to be called."""

    def __init__(
        self, source: Source, answer: Answer, definition: ast.FunctionDef, any_order: bool, steps: int
    ) -> None:
        self.source, self.answer, self.definition, self.any_order, self.steps = (
            source,
            answer,
            definition,
            any_order,
            steps,
        )
        self.name = definition.name

    def refuse(self, arguments: Arguments, trouble: str, remedy: str) -> NoReturn:
        call = f"{self.name}({', '.join(shown(value, 300) for value in arguments.values())})"
        raise Refusal(f"{self.source.label}: the model answer fails on {call}. {trouble} {remedy}")

    def is_meant(self, fault: Fault) -> bool:
        """Did the model answer itself say `raise`?"""
        lines = {node.lineno for node in ast.walk(self.definition) if isinstance(node, ast.Raise)}
        own = fault.kind == Stop.ERROR and fault.function == self.name and fault.line in lines
        return own and fault.name != "NotImplementedError"

    def case(self, arguments: Arguments, outcome: Outcome) -> Case:
        file = file_label(self.source.homework, self.name)
        if (fault := outcome.fault) and not self.is_meant(fault):
            place = f" ({where(fault)}: {fault.source})" if fault.line else ""
            more = f"or raise STEPS in {file}." if fault.kind == Stop.STEPS else f"or keep that input out of {file}."
            self.refuse(arguments, f"{what_happened(self.name, fault).rstrip('.')}{place}.", f"Mend it, {more}")
        if not is_plain((outcome.result, outcome.args)):
            trouble = f"It gives {shown(outcome.result, 100)}, which is too large or not plain data."
            self.refuse(arguments, trouble, "Return numbers, texts, lists, tuples, sets or dictionaries.")
        changed = {key: value for key, value in outcome.args.items() if not alike(value, arguments[key])}
        return Case(arguments, outcome.result, changed or None, outcome.printed, fault.name if fault else "")

    def cases(self, inputs: Sequence[Arguments]) -> list[Case]:
        calls = [Call(arguments, steps=self.steps) for arguments in inputs]
        cases = [self.case(*pair) for pair in zip(inputs, self.answer.run(calls), strict=True)]
        again = self.answer.run([call._replace(seed=1) for call in calls])
        for case, outcome in zip(cases, again, strict=True):
            if compared(self.name, case, outcome, self.any_order, prints=True, returns=True):
                trouble = "It gives another result each time, so there is no one right answer to keep."
                self.refuse(case.args, trouble, f"Take out what is random or remembered, {OWN_JUDGE}")
        return cases


def frozen(source: Source, checks: Checks, name: str, file: ModuleType, seed: str | None, opener: Opener) -> Frozen:
    """With no `seed`, it has no hidden cases."""
    outline, label = checks.outline, file_label(source.homework, name)
    examples, make = getattr(file, "EXAMPLES", []), getattr(file, "inputs", None)
    any_order, steps = bool(getattr(file, "ANY_ORDER", False)), getattr(file, "STEPS", STEPS)
    if not isinstance(examples, list | tuple) or not (callable(make) or examples) or type(steps) is not int:
        wanted = "a function inputs(random), or a list EXAMPLES, and STEPS must be a whole number"
        raise Refusal(f"{label} needs {wanted}. docs/exercises.md has an example.")
    if outline.entries[name] != name:
        raise Refusal(f"{label}: {name} is inside {outline.entries[name]}, so it cannot be called. Move it out.")
    with Answers(model_hand_in(source, outline), checks, opener).open(name) as answer:
        if (failure := obstacle(outline, name, answer)) or not (definition := answer.definition):
            cause = (
                " ".join([failure.summary, *(" ".join(text.split()) for _, text in failure.facts)]) if failure else ""
            )
            raise Refusal(f"{source.label} has no model answer to run for {name}. {cause} Write it with def, and save.")

        def drawn(rng: Random) -> Arguments:
            assert make
            return as_arguments(make(rng), definition, f"inputs in {label}")

        inputs = [as_arguments(example, definition, f"EXAMPLES in {label}") for example in examples]
        inputs += [each for each in public_inputs(drawn) if each not in inputs] if make else []
        model = _Model(source, answer, definition, any_order, steps)
        public = model.cases(inputs)
        hidden = model.cases(hidden_inputs(drawn, seed, inputs)) if make and seed is not None else []
    parts = [p for cell in outline.tests for e, p in cell.parts if e == name and p not in ("", SIGNATURE, HIDDEN)]
    return Frozen(
        name, written_signature(definition), tuple(dict.fromkeys(parts or ["cases"])), any_order, steps, public, hidden
    )
