"""displayCard: a card's value and suit symbol, as text."""

from random import Random

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import got_and_expected, shown
from rubaengine.core.results import Runner
from rubamazzetto.cards import NAMES, SUITS, SYMBOLS, fresh_deck

from ..cards import card_exercise, plain_symbols

SIGNATURE = "(c)"


# ---- The cases


def cards(passed: Passed) -> list[Call]:
    return [Call({"c": (value, suit)}) for value in (7, 2, 5) for suit in SUITS]


def odd_cards(passed: Passed) -> list[Call]:
    return [Call({"c": (value, suit)}) for value in (10, 1, 3, 4, 6, 8, 9) for suit in SUITS]


def any_card(rng: Random) -> Call:
    return Call({"c": rng.choice(fresh_deck())})


# ---- What passes


def judge(call: Call, outcome: Outcome) -> Failure | None:
    expected = NAMES[call.args["c"]]
    if isinstance(outcome.result, str) and plain_symbols(outcome.result) == expected:
        return None
    facts = got_and_expected(shown(outcome.result), repr(expected))
    return Failure("wrong", "displayCard did not return the right text.", facts, values=(outcome.result, expected))


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    (value, suit), outcome = finding.call.args["c"], finding.outcome
    text = repr(outcome.result)
    return first_true(
        ("prints-not-returns", outcome.result is None and str(value) in outcome.printed),
        ("card-text", not outcome.fault and str(value) in text and (SYMBOLS[suit] in text or suit in text)),
        (
            "wrong-symbol",
            isinstance(outcome.result, str) and any(f"{value}{s}" == outcome.result for s in SYMBOLS.values()),
        ),
    )


MISTAKES = {
    "wrong-symbol": Mistake(
        "The value is right, but the symbol is another suit's.",
        "Follow this card's suit through your code: which test lets it through?",
    ),
    "card-text": Mistake("The text has the wrong form.", "It is the value and then the symbol, with nothing else."),
}

GUIDES = {
    "text": Guide(
        "c has two parts: c[0] is the value, and c[1] is the suit's name. First return just the symbol, by "
        "looking that name up in symbols.",
        "Build one f-string with two pairs of braces and nothing between them: the value, and then the symbol "
        "that you looked up. Return it.",
    ),
}

EXERCISE = card_exercise(
    name="displayCard",
    signature=SIGNATURE,
    parts=(part("text", "value and symbol", cards), edges(odd_cards)),
    draw=any_card,
    draws=10,
    judge=judge,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
