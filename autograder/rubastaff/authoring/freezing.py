"""Makes a simple exercise: the model answer is run on the instructor's inputs, and what it gives is kept."""

import ast
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, NoReturn

from rubaengine.checking.checks import Checks
from rubaengine.checking.comparing import Case, Job, alike
from rubaengine.checking.examine import Answer, obstacle
from rubaengine.checking.frozen import Frozen
from rubaengine.checking.lines import without_prompts_and_replies
from rubaengine.checking.opening import Answers, Opener
from rubaengine.checking.steps import step_outcomes
from rubaengine.core.calls import Fault, Outcome, Stop
from rubaengine.core.errors import what_happened, where
from rubaengine.core.exercise import HIDDEN, SIGNATURE
from rubaengine.core.judging import shown
from rubaengine.core.outline import Outline, Target
from rubaengine.core.plain import is_plain
from rubaengine.core.plan import CheckFiles
from rubaengine.core.refusal import Refusal
from rubaengine.core.syntax import written_signature
from rubaengine.reading.answers import HandIn, find_answers
from rubaengine.reading.document import parse_document

from ..course.source import Source
from .inputs import as_case, hidden_inputs, public_inputs, twice_over
from .wishes import Wishes

PROBES = 20  # cases on which the model answer is watched for writing files


def model_hand_in(source: Source, outline: Outline) -> HandIn:
    document = parse_document(f"{source.homework}.ipynb", source.text.encode())
    return find_answers(document, {outline.name: outline}, outline.name)


class _Model(NamedTuple):
    """One model answer, ready to be called."""

    frozen: Frozen  # as yet without cases
    source: Source
    hand_in: HandIn
    answer: Answer

    def refuse(self, case: Case, trouble: str, remedy: str) -> NoReturn:
        name, values = self.frozen.name, [*case.args.values(), *filter(None, (case.typed, case.files))]
        call = f"{name}({', '.join(shown(value, 300) for value in values)})"
        raise Refusal(f"{self.source.label}: the model answer fails on {call}. {trouble} {remedy}")

    def is_meant(self, fault: Fault) -> bool:
        """Did the notebook itself say `raise`?"""
        nodes = (n for s in self.hand_in.statements if s.node and s.cell.label == fault.file for n in ast.walk(s.node))
        raised = any(isinstance(node, ast.Raise) and node.lineno == fault.line for node in nodes)
        return raised and fault.kind == Stop.ERROR and fault.name != "NotImplementedError"

    def raises(self, case: Case, fault: Fault | None) -> str:
        """The exception that an answer is to raise, if any."""
        name, target = self.frozen.name, self.frozen.asked.target
        if fault is None or (target == Target.SCRIPT and fault.kind == Stop.EXIT):
            return ""
        if not self.is_meant(fault):
            file = CheckFiles(self.source.homework).label(name)
            place = f" ({where(fault)}: {fault.source})" if fault.line else ""
            meant = " If the error is meant, raise it yourself." if fault.kind == Stop.ERROR else ""
            more = {Stop.STEPS: f"raise STEPS in {file}.", Stop.INPUT: f"give more typed replies in {file}."}
            remedy = f"Mend it, or {more.get(fault.kind, f'keep that input out of {file}.{meant}')}"
            self.refuse(case, f"{what_happened(name, fault).rstrip('.')}{place}.", remedy)
        return fault.name

    def filled(self, case: Case, outcome: Outcome) -> Case:
        case = case._replace(raises=self.raises(case, outcome.fault), written=outcome.files or None)
        if self.frozen.asked.target == Target.CLASS:  # an object among its values is known by its class alone
            return case._replace(
                result=[(o.result, o.printed, self.raises(case, o.fault)) for o in step_outcomes(outcome)]
            )
        if not is_plain((outcome.result, outcome.args, outcome.files)):
            trouble = f"It gives {shown(outcome.result, 100)}, or writes a file, that is too large or not plain data."
            self.refuse(case, trouble, "Give numbers, texts, lists, tuples, sets, dictionaries, arrays or frames.")
        changed = {key: value for key, value in outcome.args.items() if not alike(value, case.args[key])}
        printed, _ = without_prompts_and_replies(outcome, case.typed)
        return case._replace(result=outcome.result, changed=changed or None, printed=printed)

    def cases(self, inputs: Sequence[Case]) -> list[Case]:
        calls = [*map(self.frozen.call, inputs)]
        cases = [self.filled(*pair) for pair in zip(inputs, self.answer.run(calls), strict=True)]
        again, judge = (
            self.answer.run([call._replace(seed=1) for call in calls]),
            self.frozen._replace(public=cases).judge(),
        )
        for case, outcome in zip(cases, again, strict=True):
            if judge(case, outcome):
                trouble = "It gives another result each time, so there is no one right answer to keep."
                remedy = "Take out what is random or remembered, or write a judge, as docs/exercises.md shows."
                self.refuse(case, trouble, remedy)
        return cases

    def with_folders(self, inputs: Sequence[Case]) -> "_Model":
        """Each call gets a folder of its own only if files are brought or written, since that is slow."""
        own = self._replace(frozen=self.frozen._replace(beside=self.source.for_students))
        probes = [own.frozen.call(case) for case in inputs[:: 1 + len(inputs) // PROBES]]
        is_needed = any(case.files for case in inputs) or any(each.files for each in list(own.answer.run(probes)))
        return own if is_needed else self


def _definition(source: Source, outline: Outline, name: str, answer: Answer) -> ast.FunctionDef | None:
    """None for a class."""
    failure, label = obstacle(outline, name, answer), CheckFiles(source.homework).label(name)
    if (answer.definition or outline.target(name) == Target.CLASS) and not failure:
        return answer.definition
    cause = " ".join([failure.summary, *(" ".join(text.split()) for _, text in failure.facts)]) if failure else ""
    renamed = f"If you have renamed it, rename it in its test cells too, and rename {label}."
    remedy = "Mend it, and save." if answer.fault else f"Write it in an answer cell, and save. {renamed}"
    raise Refusal(f"{source.label} has no model answer to run for {name}. {cause} {remedy}")


def frozen(source: Source, checks: Checks, name: str, wishes: Wishes, seed: str | None, opener: Opener) -> Frozen:
    """With no `seed`, it has no hidden cases."""
    outline, label = checks.outline, CheckFiles(source.homework).label(name)
    hand_in, target = model_hand_in(source, outline), outline.target(name)
    if outline.entries[name] != name:
        raise Refusal(f"{label}: {name} is inside {outline.entries[name]}, so it cannot be called. Move it out.")
    if odd := sorted(set(wishes.MAY_CHANGE).difference(outline.functions.get(name, "").split())):
        raise Refusal(f"{label}: MAY_CHANGE names {odd[0]}, which {name} is not given. Mend it.")
    parts = [p for cell in outline.tests for e, p in cell.parts if e == name and p not in ("", SIGNATURE, HIDDEN)]
    asked = Job(any_order=wishes.ANY_ORDER, tolerance=wishes.TOLERANCE, may_change=wishes.MAY_CHANGE, target=target)
    with Answers(hand_in, checks, opener).open(name) as answer:
        definition = _definition(source, outline, name, answer)
        signature, names = written_signature(definition) if definition else "", tuple(dict.fromkeys(parts or ["cases"]))
        empty = Frozen(name, signature, names, asked, wishes.STEPS, [], [], wishes.FORBIDDEN, wishes.ANY_NAMES)

        def drawn(rng: Random) -> Case:
            assert wishes.inputs
            return as_case(wishes.inputs(rng), target, definition, f"inputs in {label}")

        inputs = [as_case(example, target, definition, f"EXAMPLES in {label}") for example in wishes.EXAMPLES]
        inputs += [each for each in public_inputs(drawn) if each not in inputs] if wishes.inputs else []
        inputs += twice_over(inputs) if target == Target.CLASS else []
        model = _Model(empty, source, hand_in, answer).with_folders(inputs)
        public = model.cases(inputs)
        hidden = model.cases(hidden_inputs(drawn, seed, inputs)) if wishes.inputs and seed is not None else []
    if public == inputs:
        cause = f"the model answer of {name} returns, prints and changes nothing, so any answer would pass"
        raise Refusal(f"{source.label}: {cause}. Is its `return` missing?")
    return model.frozen._replace(public=public, hidden=hidden)
