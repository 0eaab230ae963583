"""play: a whole game, in which the student carries out the human's moves and a computer player's steal."""

import re
from functools import partial
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, part
from rubaengine.checking.mistakes import first_true
from rubaengine.core.calls import Stop
from rubaengine.core.exercise import EDGES, Passed
from rubaengine.core.results import Runner
from rubamazzetto.cards import are_cards
from rubamazzetto.rules.game import MOST_PLAYERS
from rubamazzetto.rules.pictures import position_rows

from ..cards import card_exercise, same_cards, with_cards
from .referee import Deed, Kind, refereed
from .standins import CAPTURE, COMPUTER, DISCARD, ENDING, MOVES, STEAL, TYPED

SIGNATURE = "(N=2)"


# ---- The cases
# Players and seed. Between them they bring up every situation that tests/helpers/game_features.py tells apart.
VARIED_GAMES = ((2, 288), (3, 397), (4, 31), (5, 0), (6, 112), (6, 236), (6, 248))
MOVE_OF_PART = {"discards": DISCARD, "captures": CAPTURE, "steals": STEAL, "computer": COMPUTER}


def game_call(players: int, seed: int, scene: str) -> Call:
    """The blank replies are for a game that waits for Enter between turns."""
    return Call({"N": players}, replies=("",) * 300, seed=seed, steps=300_000, scene=scene)


def _scene(passed: Passed, *more: str) -> str:
    return " ".join(dict.fromkeys([*(move for name, move in MOVE_OF_PART.items() if name in passed), *more]))


def games(name: str, passed: Passed) -> list[Call]:
    """Games with one new kind of move, beside those that work. They stop before the last deal."""
    opening = [] if passed & {"discards", "captures"} or name == "captures" else [DISCARD]
    scene = _scene(passed, *opening, MOVE_OF_PART[name])
    # A human who may not discard is soon stuck, so it takes more games to see as many moves.
    calls = [game_call(2 + seed % 2, seed, scene) for seed in range(3 if DISCARD in scene.split() else 40)]
    # Among few players, a computer may only ever rob the human.
    return [*calls, game_call(4, 1, scene)] if name == "computer" else calls


def whole_games(passed: Passed) -> list[Call]:
    scene = _scene(passed, ENDING) if passed else f"{DISCARD} {ENDING}"
    crowded = [game_call(players, seed, scene) for players, seed in VARIED_GAMES]
    # A human who only discards ends with no stash.
    return [*crowded, *([game_call(3, 1, f"{DISCARD} {ENDING}")] if "discards" in passed else [])]


def any_game(rng: Random) -> Call:
    return game_call(rng.randint(2, MOST_PLAYERS), rng.randrange(10**6), " ".join([*MOVES, ENDING]))


# ---- What passes


def judge(call: Call, outcome: Outcome) -> Failure | None:
    referee, failure = refereed(call, outcome)
    failure = failure and failure._replace(progress=1 - 0.9 ** len(referee.choices))
    if failure is None or not referee.culprit.story:
        return failure
    facts = (("From there", referee.culprit.story), *failure.facts)
    return with_cards(failure._replace(facts=facts), position_rows(referee.culprit.before))


def ways_to_type(outcome: Outcome) -> list[str]:
    """A play that never called one of the pickers may be asking with input() itself."""
    return [] if {"pickCard", "pickMove"} <= {event[0] for event in outcome.events} else [TYPED]


# ---- The usual mistakes, and their hints


def _stash_mistake(got: Any, expected: dict[int, Any], before: dict[int, Any], mover: int) -> str | None:
    if not isinstance(got, dict) or not all(isinstance(stash, list) for stash in got.values()):
        return None
    own, wanted = got.get(mover, []), expected.get(mover, [])
    if not are_cards(own):
        return first_true(("append-not-extend", any(isinstance(item, list) for item in own)))
    lacking = set(wanted) - set(own)
    elsewhere = any(card in stash for stash in got.values() for card in lacking)
    victims = got.keys() - expected.keys()
    holder = next((p for p in got if lacking and all(card in got[p] for card in lacking)), None)
    return first_true(
        ("victim-keeps-stash", not lacking and victims),
        ("wrong-top-card", wanted and same_cards(own, wanted) and own[-1] != wanted[-1]),
        ("stash-overwritten", lacking and lacking == set(before.get(mover, ()))),
        ("card-vanishes", lacking and not elsewhere),
        ("wrong-player", holder is not None and wanted[-1] in lacking),
        ("wrong-victim", holder in victims),
    )


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    referee, _ = refereed(call, outcome)
    before, (got, expected) = referee.culprit.before, referee.compared
    if failure.kind == Stop.ERROR and outcome.fault:
        uses_shown_index = outcome.fault.name == "IndexError" and re.search(
            r"T(\[|\.pop\()m[\])]", outcome.fault.source
        )
        return "offset-forgotten" if uses_shown_index else None
    if referee.culprit.deed == Deed.START:
        return first_true(
            ("shared-list", failure.kind in (Kind.STASHES, Kind.TABLE, Kind.HAND) and got and not expected)
        )
    if referee.culprit.deed == Deed.MISMATCH:
        return first_true(
            ("mismatch-accepted", failure.kind in (Kind.HAND, Kind.TABLE, Kind.STASHES, Kind.REORDERED)),
            ("mismatch-ends-turn", failure.kind == Kind.TURN),
        )
    if failure.kind == Kind.STASHES:
        return _stash_mistake(got, expected, dict(enumerate(before.stashes)), before.turn)
    if failure.kind == Kind.ASKED_AGAIN:
        return first_true(("turn-not-ended", before.turn == 0))
    if failure.kind in (Kind.HAND, Kind.TABLE) and are_cards(got):
        extra = set(got) - set(expected)
        return first_true(
            ("card-stays-in-hand", failure.kind == Kind.HAND and len(extra) == 1 and set(expected) < set(got)),
            (
                "card-stays-on-table",
                failure.kind == Kind.TABLE and referee.culprit.deed == Deed.CAPTURE and same_cards(got, before.table),
            ),
            (
                "card-vanishes",
                failure.kind == Kind.TABLE and referee.culprit.deed == Deed.DISCARD and same_cards(got, before.table),
            ),
        )
    return None


MISTAKES = {
    "wrong-victim": Mistake("The stash that was matched stays with its owner.", "How do you work out whose it is?"),
    "wrong-player": Mistake(
        "The cards went to another player's stash.", "Whose turn is it, and so which key of P gets them?"
    ),
    "card-vanishes": Mistake(
        "Cards that belong on the stash or the table are missing.",
        "Are they moved in every case? The human's card is H[0][c]: `card` holds only a computer's.",
    ),
    "card-stays-in-hand": Mistake("The card that was played is still in the hand.", "What takes it out?"),
    "card-stays-on-table": Mistake("The captured card is still on the table.", "What takes it off?"),
    "victim-keeps-stash": Mistake("The robbed player still has a key in P.", "What removes it?"),
    "wrong-top-card": Mistake("The wrong card is on top.", "Which should be added last?"),
    "stash-overwritten": Mistake(
        "The player's earlier cards are gone.", "Are you adding to their stash, or replacing it?"
    ),
    "mismatch-accepted": Mistake(
        "Something changed although the values differ.",
        "Do you compare them before you touch the hand, the table or P?",
    ),
    "mismatch-ends-turn": Mistake("After a mismatch the turn passed on.", "When should done become True?"),
    "turn-not-ended": Mistake(
        "The human was asked again after a legal move.",
        "Is done set to True? Do you compare values, not whole cards, and is the human's card H[0][c]?",
    ),
}

GUIDES = {
    "discards": Guide(
        "Do step 1 only. The card at index c of the human's hand has to leave that hand, and arrive on the table.",
        "Pop the card from H[0], and append it to T. Then tell the while loop that this turn is done. Delete step"
        " 1's raise line, and leave the other three for now.",
    ),
    "captures": Guide(
        "Step 2. First find the two values to compare: that of the human's card, and that of the table card which"
        " was shown as m.",
        "If they are equal, do what the computer's capture does further down: make sure that player 0 has a "
        "stash, move the table card to it, and then move the played card from the hand to it. Only then is the "
        "turn done. If they differ, just print a message.",
    ),
    "steals": Guide(
        "Step 3 is step 2 again, with a stash in place of a table card. Which card of P[m] must the human's card "
        "match?",
        "If the values are equal, make sure that player 0 has a stash. Pop the key m from P, and extend player "
        "0's stash with what comes out. Move the played card from the hand to its top, and end the turn. If they "
        "differ, just print a message.",
    ),
    "computer": Guide(
        "Step 4. First work out whose stash it is: getMove gave you len(T) + p, and you need p.",
        "Make sure that player i has a stash. Pop player p's stash from P, and extend player i's with it. Then "
        "put card on top. It has already left the hand, and the values are known to match.",
    ),
}

EXERCISE = card_exercise(
    name="play",
    signature=SIGNATURE,
    prints=True,
    returns=False,
    parts=(
        part("discards", "the human discards", partial(games, "discards")),
        part("captures", "the human captures", partial(games, "captures")),
        part("steals", "the human steals", partial(games, "steals")),
        part("computer", "computer players steal too", partial(games, "computer")),
        part(EDGES, "whole games, for up to six", whole_games),
    ),
    draw=any_game,
    draws=5,
    judge=judge,
    judges_faults=True,
    more_ways=ways_to_type,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
