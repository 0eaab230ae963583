"""pickMove: asks the human for a card and its matches, again and again until the move is legal."""

import ast
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.core.calls import Stop
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import fault_failure, got_and_expected, shown
from rubaengine.core.results import Runner, Wrong
from rubamazzetto.cards import NAMES
from rubamazzetto.rules.game import SUMS, Move, Position, captures
from rubamazzetto.rules.homework import is_sum_move, shown_indexes, turn_arguments

from ..cards import card_exercise, left_alone, plain_symbols
from ..positions import is_backwards, keyed, laid_out, smaller_positions
from .replies import Exchange, Flaw, conversation
from .turns import (
    LONGEST,
    SIX_STASHES,
    WORKED_EXAMPLE,
    any_position,
    brute_force_steps,
    position_in,
    turn_picture,
    upside_down,
)

SIGNATURE = "(i, N, H, T, P)"


# ---- The cases
# Index 0 is the human's own 5, 1 is a stash topped by 2, and player 2 has none. The table is 3, 5, 4, 1.
TRAPS = laid_out([5, 8, 6], [3, 5, 4, 1], {0: (5, 2), 1: (2, 3)}, players=3, turn=0)
OTHER_SEAT = laid_out([4, 7], [3], {0: (4, 2), 1: (7, 2)})
FULL_HOUSE = laid_out([9, 10], [3, 6, 9, 7, 8, 5], SIX_STASHES, players=6, turn=0)


def dialogue_call(position: Position, *replies: str, backwards: bool = False) -> Call:
    """The budget allows for listing every legal move afresh at each reply."""
    steps = 20_000 + brute_force_steps(position) * len(replies) // 4
    return Call(keyed(turn_arguments(SUMS, position), backwards), replies=replies, steps=steps)


def _words(indexes: Sequence[int]) -> str:
    return " ".join(map(str, indexes))


def _as_human(position: Position) -> Position:
    return position._replace(turn=0, hands=position.hands[::-1])


def legal_dialogues(passed: Passed) -> list[Call]:
    scripts = [("0", "4"), ("2", ""), ("1", "3 4"), ("2", "1 5")]
    return [dialogue_call(WORKED_EXAMPLE, "0", "1 4"), *(dialogue_call(TRAPS, *script) for script in scripts)]


def bad_dialogues(passed: Passed) -> list[Call]:
    """One plain example of each thing to refuse. Each match would add up to 5 in code that lacks one test."""
    bad_matches = ["x", "3", "3 4", "4 3", "7", "0", "2", "4 2", "-3", "-1 5", "1 1 6"]
    return [
        *(dialogue_call(TRAPS, reply, "0", "4") for reply in ("x", "3", "-1")),
        *(dialogue_call(TRAPS, "0", reply, "4") for reply in bad_matches),
    ]


def _odd_legal_dialogues() -> list[Call]:
    scripts = [("1", "4 3"), ("1", "6 3 5"), (" 0 ", "4"), ("0", "  1   3 "), ("1", "  "), ("0", "")]
    return [
        *(dialogue_call(TRAPS, *script) for script in scripts),
        dialogue_call(laid_out([4], turn=0), "0", ""),
        dialogue_call(OTHER_SEAT, "1", "0 2"),
        dialogue_call(laid_out([4, 7], [3], {0: (4, 2)}), "0", "0"),
        dialogue_call(laid_out([4, 4], [2, 2, 4], turn=0), "1", "2 3"),
        dialogue_call(laid_out([6], [], {1: (2, 2), 3: (4, 1)}, players=4, turn=0), "0", "3 1", backwards=True),
        *(dialogue_call(FULL_HOUSE, *script) for script in (("1", "10 1"), ("0", "11 5"), ("0", "1 11 4"))),
        dialogue_call(FULL_HOUSE, "1", "5 4 3 2", backwards=True),
        dialogue_call(_as_human(LONGEST), "0", "2 3 4 5 6 7 8"),
        dialogue_call(laid_out([13], [12, 1], turn=0), "0", "2 3"),
    ]


def _odd_bad_dialogues() -> list[Call]:
    bad_cards = ["", "1.0", "0 1", "99", "-", "10"]
    bad_matches = ["4 x", "x 4", "4.0", "-", "4 7", "7 4", "2 4", "4 -1", "-1 4", "0 4", "4 0", "4 4", "99"]
    bad_matches += ["3 6 6", "6 3 6", "1 6 1", "1 01 6", "6 6 6 6 6", "1 3 3", "1 3 1"]  # a repeat, anywhere
    return [
        *(dialogue_call(TRAPS, reply, "0", "1 3") for reply in bad_cards),
        *(dialogue_call(TRAPS, "0", reply, "1 3") for reply in bad_matches),
        dialogue_call(TRAPS, "1", "5 5", "0 3", "3 0", ""),
        dialogue_call(TRAPS, "0", "3", "1", "5 6"),
        dialogue_call(TRAPS, "no", "7", "-2", "x", "3", "", "2", "a", "9", "3", "4", "0", "2", "3", "1", "6 4"),
        dialogue_call(laid_out([4], [4], turn=0), "1", "2", "0", "3", "2"),
        dialogue_call(laid_out([4], turn=0), "0", "1", "2", "x", ""),
        dialogue_call(OTHER_SEAT, "1", "1", "2 0"),
        dialogue_call(laid_out([4, 7, 9], [3, 9], turn=0), "2", "2", "3"),
        dialogue_call(laid_out([4], [1, 3], {4: (4, 2), 5: (4, 2)}, 6, 5), "0", "5", "3", "8", "-2", "4"),
        dialogue_call(FULL_HOUSE, "1", "11 11", "12", "0 8", "8 2"),
        dialogue_call(_as_human(LONGEST), "0", "2 3 4 5 6 7 2", "2 3 4 5 6 7", "8 7 6 5 4 3 2"),
    ]


def odd_dialogues(passed: Passed) -> list[Call]:
    if "legal" not in passed:
        # Only what needs no more than one card taken from the table.
        return [dialogue_call(TRAPS, " 0 ", "4"), dialogue_call(laid_out([9, 4], [3, 4], players=6, turn=0), "1", "7")]
    return _odd_legal_dialogues() + (_odd_bad_dialogues() if "refusals" in passed else [])


def any_dialogue(rng: Random) -> Call:
    """A few bad replies to each question, and then a legal move."""
    position = any_position(rng)
    position = position._replace(turn=rng.choice((0, 0, position.turn)))
    move = rng.choice([*captures(SUMS, position), Move(0)])
    good, end = shown_indexes(position, move), len(position.hands) + len(position.table)
    cards = ["", "two", "-1", str(len(position.hand)), "0.5"]
    matches = [rng.sample([*good, n], len(good) + 1) for n in (position.turn, -1, end, *good)]
    matches += [[rng.randrange(end)], [n - end for n in good], rng.choices(range(end), k=3)]
    wrong = [text for text in ("?", *map(_words, matches)) if not conversation(position, (str(move.card), text))[1]]
    rng.shuffle(good)
    replies = *rng.sample(cards, 2), str(move.card), *rng.sample(wrong, 3), _words(good)
    return dialogue_call(position, *replies, backwards=rng.random() < 0.5)


def _renumbered(reply: str, gone: int | None) -> str:
    return re.sub(r"(?<![-.\d])\d+", lambda m: str(int(m[0]) - (gone is not None and int(m[0]) > gone)), reply)


def smaller_dialogue(call: Call) -> Iterator[Call]:
    position = position_in(call)
    exchanges, _ = conversation(position, call.replies)
    tries = [(position, call.replies[:n] + call.replies[n + 1 :]) for n in range(len(call.replies))]
    tries.append((position, (*call.replies[:-1], "")))
    for smaller, index, card in smaller_positions(position):
        tries.append((smaller, tuple(_renumbered(e.reply, card if e.about_card else index) for e in exchanges)))
    flaws = {exchange.flaw(position) for exchange in exchanges if exchange.refusal}
    for smaller, replies in tries:
        used, move = conversation(smaller, replies)
        # A reply that is now bad for another reason would point at the wrong test.
        same = all(exchange.flaw(smaller) in flaws for exchange in used if exchange.refusal)
        if move and same and (smaller, replies) != (position, call.replies):
            yield dialogue_call(smaller, *replies[: len(used)], backwards=is_backwards(call.args))


def by_hand(rng: Random) -> list[Call]:
    a, b = rng.sample(range(1, 4), 2)
    position = laid_out([10, a + b], [6, b], {1: (a, 2)}, turn=0)
    bad = rng.choice(("1 2", "3 3", "0 3", "1 4", "1 x"))
    return [dialogue_call(position, "2", "1", bad, rng.choice(("1 3", "3 1"))), dialogue_call(position, "1", "1 3")]


# ---- What passes


class Kind(StrEnum):
    HAND = "hand"
    ASKED_AGAIN = "asked again"
    ACCEPTED = "accepted"


def _hand_is_shown(position: Position, printed: str) -> bool:
    text = plain_symbols(printed)
    return all(NAMES[card] in text or card[1] in text for card in position.hand)


def _is_move(result: object, move: tuple[int, list[int]]) -> bool:
    return is_sum_move(result) and (result[0], sorted(result[1])) == (move[0], sorted(move[1]))


def _wrong_dialogue(exchanges: Sequence[Exchange], move: tuple[int, list[int]], outcome: Outcome) -> Failure:
    asked, expected = len(outcome.prompts), f"({move[0]}, {move[1]})"
    if outcome.fault and outcome.fault.kind == Stop.INPUT:
        summary = "pickMove asked again after it had been given a legal move."
        hint = (
            "After a bad reply, ask that same question again, and judge the new reply afresh."
            if any(e.refusal for e in exchanges)
            else ""
        )
        return Failure(Kind.ASKED_AGAIN, summary, (("Expected", expected),), hint=hint)
    if outcome.fault:
        return fault_failure("pickMove", outcome.fault)
    facts = got_and_expected(shown(outcome.result), expected)
    refusable = [exchange for exchange in exchanges[:asked] if exchange.refusal]
    card = str(outcome.result[0]) if is_sum_move(outcome.result) else None
    bad = next((e for e in refusable if e.about_card and e.reply.strip() == card), None)
    if bad or (refusable and asked < len(exchanges)):
        bad = bad or refusable[-1]
        summary = f"pickMove should have refused the reply {bad.reply!r} and asked again. {bad.refusal}"
        return Failure(Kind.ACCEPTED, summary, facts[:1])
    if asked < len(exchanges):
        return Failure("asked too little", "pickMove must ask for a card, and then for its matches.", facts)
    return Failure(Wrong.RESULT, "pickMove did not return the move that was typed.", facts)


def _verdict(call: Call, outcome: Outcome) -> Failure | None:
    position = position_in(call)
    exchanges, move = conversation(position, call.replies)
    assert move, "every script ends in a legal move"
    if outcome.fault or len(outcome.prompts) < len(exchanges) or not _is_move(outcome.result, move):
        return _wrong_dialogue(exchanges, move, outcome)
    first = outcome.prompts[0]
    if not _hand_is_shown(
        position, outcome.printed.split(f"{first}{call.replies[0]}\n")[0] + first if first else outcome.printed
    ):
        summary = f"Before it asks, pickMove must show the hand of player i, who here is player {position.turn}."
        return Failure(Kind.HAND, summary, aside=True)
    return left_alone("pickMove", call, outcome)


def judge(call: Call, outcome: Outcome) -> Failure | None:
    failure = _verdict(call, outcome)
    if failure is None:
        return None
    lines = outcome.printed.rstrip().splitlines()
    dialogue = "\n".join(line[:200] for line in lines[:30]) + ("\n... (cut short)" if len(lines) > 30 else "")
    typed = ("Typed", ", then ".join(map(repr, call.replies[: len(outcome.prompts)])) or "nothing")
    return failure._replace(printed=("Dialogue", dialogue or "nothing"), facts=(typed, *failure.facts))


# ---- The usual mistakes, and their hints
NOT_REFUSED = {
    Flaw.NOT_A_NUMBER: "non-number-accepted",
    Flaw.NEGATIVE: "negative-accepted",
    Flaw.TOO_LARGE: "too-large-accepted",
    Flaw.REPEAT: "repeat-accepted",
    Flaw.OWN_STASH: "own-stash",
    Flaw.NO_STASH: "missing-stash",
    Flaw.WRONG_SUM: "sum-unchecked",
}


def _carries_over(call: Call, outcome: Outcome) -> bool:
    """The move holds more indexes than the last reply does."""
    return is_sum_move(outcome.result) and len(outcome.result[1]) > len(call.replies[-1].split())


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    position = position_in(call)
    exchanges, _ = conversation(position, call.replies)

    def talk(position: Position, *replies: Any) -> Outcome:
        return next(run([dialogue_call(position, *replies)]))

    def takes(position: Position, *replies: str) -> bool:
        """Are these all the replies it needs?"""
        result = talk(position, *replies)
        return not result.fault and len(result.prompts) == len(replies)

    if failure.kind == Kind.HAND:
        return "hand-not-shown"
    if failure.kind == Wrong.RESULT:
        if re.search(r"'\d+'", repr(outcome.result)):
            return "text-as-number"
        shifted = talk(TRAPS, "0", "4").result == (0, [1])
        at_once = talk(TRAPS, "1", "").result
        return first_true(
            ("offset-forgotten", shifted),
            ("discard-form", outcome.result and not call.replies[-1].strip() and at_once != (1, [])),
            ("state-kept", len(call.replies) > 2 and at_once == (1, []) and _carries_over(call, outcome)),
        )
    legal = (("0", "4"), ("2", "1 5"), ("1", ""))
    on_table, with_stash, discard = (takes(TRAPS, *replies) for replies in legal)
    if not (on_table and with_stash and discard):
        # A number object instead of text shows whether the reply was compared without int().
        asked = [talk(TRAPS, reply).prompts for reply in ("0", 0)]
        wide = laid_out([5], [9, 9, 9, 5, 9], turn=0)
        return first_true(
            (
                "text-as-number",
                all(len(prompts) == 2 for prompts in asked) and asked[0][0] == asked[0][1] != asked[1][1],
            ),
            ("discard-refused", on_table and with_stash),
            ("bottom-card", on_table and discard and takes(upside_down(TRAPS), "2", "1 5")),
            ("offset-forgotten", discard and not on_table and takes(wide, "0", "3") and not takes(wide, "0", "4")),
        )
    bad = [exchange for exchange in exchanges[: len(outcome.prompts)] if exchange.refusal]
    if position.turn and takes(OTHER_SEAT, "1", "1") and not takes(OTHER_SEAT, "1", "0 2"):
        return "own-stash"
    if not bad:
        tidy = dialogue_call(position, *(" ".join(reply.split()) for reply in call.replies))
        return first_true(("spaces-refused", tidy != call and not judge(tidy, next(run([tidy])))))
    if failure.kind == Kind.ASKED_AGAIN or (
        failure.kind == Stop.ERROR and not exchanges[len(outcome.prompts) - 1].refusal
    ):
        again = talk(TRAPS, "0", "3").prompts
        if len(again) == 3 and again[2] == again[0] != again[1]:
            return "restarts-dialogue"
        if len(again) == 3 and again[2] == again[1] and not takes(TRAPS, "0", "3", "4"):
            return "state-kept"
        if not bad[-1].about_card:
            return None
    if len(bad) > 1 and bad[-1].about_card == bad[-2].about_card:
        return "if-not-while" if failure.kind in (Kind.ACCEPTED, Stop.ERROR) else None
    # A bad card that was let through shows in the next prompt, which is already the second question.
    moved_on = not bad[-1].about_card or failure.kind != Kind.ASKED_AGAIN or outcome.prompts[1] != outcome.prompts[0]
    return NOT_REFUSED[bad[-1].flaw(position)] if moved_on else None


MISTAKES = {
    "missing-stash": Mistake(
        "The index of a player with no stash is not refused.",
        "Is there a test for `m in P`? If it fails, is the whole reply then asked for again?",
    ),
    "non-number-accepted": Mistake(
        "A reply that is not a number is not refused.", "What does int() do with it, and what should happen then?"
    ),
    "negative-accepted": Mistake(
        "This reply has a negative index, and is not refused.",
        "Python counts those from the end, so each index needs a test.",
    ),
    "too-large-accepted": Mistake(
        "An index that is too large is not refused.", "What is the last valid one, and do you test before you use it?"
    ),
    "repeat-accepted": Mistake(
        "This reply names an index twice, and is not refused.",
        "How can you tell that a list has a repeat, wherever it stands?",
    ),
    "sum-unchecked": Mistake("A wrong total is not refused.", "Must the values add up to exactly the card's?"),
    "discard-refused": Mistake("A blank reply is refused.", "It is a discard, and always legal."),
    "spaces-refused": Mistake("Extra spaces spoil a good reply.", "How do split() and split(' ') differ?"),
    "restarts-dialogue": Mistake(
        "After a bad match it asks for the card again.", "Each question needs a loop of its own."
    ),
    "state-kept": Mistake(
        "A refused reply spoils the good one after it.", "Is the total, or the list, started afresh for each reply?"
    ),
    "hand-not-shown": Mistake(
        "The player cannot see their cards.", "Which given function prints a hand, and whose should it be?"
    ),
}


def _may_ask_again(entry: ast.FunctionDef) -> bool:
    """It has a while loop, or leaves one of its two questions to a function, which may be itself."""
    called = [node.func for node in ast.walk(entry) if isinstance(node, ast.Call)]
    questions = sum(isinstance(each, ast.Name) and each.id == "input" for each in called)
    recurses = any(isinstance(each, ast.Name) and each.id == entry.name for each in called)
    return questions != 2 or recurses or any(isinstance(node, ast.While) for node in ast.walk(entry))


GUIDES = {
    "legal": Guide(
        "Trust the player for now. Show the hand, ask the two questions once each, turn the replies into numbers,"
        " and return the move. That passes the check called legal.",
        "Show this player's hand. Ask for a card, and make the reply a number. Ask for the matches, split the reply "
        "into words, and make a list of their numbers, which is empty for a blank reply. Return the two as a pair. "
        "Refuse bad replies when the check called legal passes.",
    ),
    "refusals": Guide(
        "Good replies work. Start with the first question: which replies to it are no index into the hand?",
        "Put each question in a while True loop of its own, which only a good reply leaves. For the second: "
        "turn the words into numbers, as in toNumbers; refuse a repeat, as in hasRepeat; refuse any index that is"
        " neither a table card nor an opponent's stash; and last, unless the reply is blank, add up the values "
        "and compare them with the card's.",
        is_begun=_may_ask_again,
    ),
}

EXERCISE = card_exercise(
    name="pickMove",
    signature=SIGNATURE,
    prints=True,
    parts=(
        part("legal", "legal replies", legal_dialogues),
        part("refusals", "bad replies", bad_dialogues),
        edges(odd_dialogues),
    ),
    draw=any_dialogue,
    by_hand=by_hand,
    draws=14,
    smaller=smaller_dialogue,
    judge=judge,
    judges_faults=True,
    picture=turn_picture,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
