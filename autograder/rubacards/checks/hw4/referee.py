"""Follows a game of HW4's play through the states that the stand-ins were handed."""

from collections.abc import Callable
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from rubaengine import Call, Failure, Outcome
from rubaengine.core.judging import fault_failure, got_and_expected, shown
from rubaengine.core.results import Fact
from rubamazzetto.cards import NAMES, card_names, fresh_deck
from rubamazzetto.rules.game import SINGLES, Move, Position, dealt, matched, next_player, played, scores, why_illegal
from rubamazzetto.rules.homework import narration, read_move, shown_move, stash_dict

from ..cards import same_cards, shown_cards
from .standins import CUT_SHORT


class Kind(StrEnum):
    """The fouls that a diagnosis tells apart."""

    HAND = "hand"
    TABLE = "table"
    STASHES = "stashes"
    REORDERED = "reordered"
    TURN = "turn"
    ASKED_AGAIN = "asked again"


class Deed(Enum):
    START = auto()
    DISCARD = auto()
    CAPTURE = auto()
    STEAL = auto()
    MISMATCH = auto()


class Foul(Exception):
    def __init__(self, kind: str, summary: str, *facts: Fact) -> None:
        self.failure = Failure(kind, summary, facts)


def _stashes_text(P: Any) -> str:
    if not isinstance(P, dict):
        return shown(P)
    return "\n".join(f"P[{shown(p)}]: {shown_cards(P[p])}" for p in sorted(P, key=repr)) or "no stashes"


def _only(P: dict[Any, Any], player: int) -> dict[int, Any]:
    return {player: P[player]} if player in P else {}


class Choice(NamedTuple):
    before: Position
    deed: Deed = Deed.START
    story: str = ""
    stashes: tuple[int, ...] = ()  # whose stashes it changed
    move: Move | None = None


class Referee:
    """Keeps the true position. Orders that the rules leave open are taken from the student's lists."""

    def __init__(self, players: int) -> None:
        self.now = Position(((),) * players, (), ((),) * players, pile=fresh_deck())
        self.choices = [Choice(self.now)]
        self.blamed: Choice | None = None  # a fault may only show some moves after the one that caused it
        self.chosen: int | None = None  # the card that pickCard gave, until pickMove follows
        self.compared: tuple[Any, Any] = None, None  # the latest of the student's states, and the true one

    @property
    def culprit(self) -> Choice:
        return self.blamed or self.choices[-1]

    def _blame(self, guilty: Callable[[Choice], object]) -> None:
        self.blamed = next(filter(guilty, reversed(self.choices[1:])), None)

    def deal(self, reply: None, N: Any, D: Any, T: Any, H: Any) -> None:
        self._settle()
        if len(self.now.hands) != N or not (isinstance(H, list) and len(H) == N):
            raise Foul(
                "arguments", f"deal must be given the number of players and a list of {len(self.now.hands)} hands."
            )
        if any(self.now.hands):
            raise Foul(Kind.TURN, f"play called deal when it was player {self.now.turn}'s turn.")
        for player, hand in enumerate(H):
            self._see_hand(player, hand)
        self._compare(Kind.TABLE, "The table", T, self.now.table)
        self._compare("pile", "The draw pile", D, self.now.pile)
        if tuple(D) == fresh_deck():
            raise Foul("unshuffled", "play dealt from a deck that it had not shuffled.")
        self.now = dealt(self.now._replace(table=tuple(T), pile=tuple(D)))

    def showTable(self, reply: None, N: Any, T: Any, P: Any) -> None:
        # A move may be shown between choosing it and carrying it out.
        before = self.choices[-1].before
        if not (same_cards(T, before.table) and self._same_stashes(P, stash_dict(before))):
            self._see(N, T, P, stash_dict(self.now))

    def pickCard(self, reply: int | None, L: Any) -> None:
        self._settle()
        self._unmoved("Player 0's hand", L, self.now.hand)
        self._take_turn("pickCard", L, human=True)
        self.chosen = reply

    def pickMove(self, reply: int | None, i: Any, N: Any, T: Any, P: Any) -> None:
        if self.chosen is None:
            self._take_turn("pickMove", list(self.now.hand), human=True)
            if len(self.now.hand) > 1:
                raise Foul("asking", "play asked for a match without first asking which card to play.")
        if i != 0:
            raise Foul("arguments", f"pickMove's i is the human's player number, 0, but play passed {shown(i)}.")
        stashes = stash_dict(self.now)
        if isinstance(P, dict) and 0 not in P:
            stashes.pop(0, None)  # the picker has no use for the human's own stash
        self._see(N, T, P, stashes)
        move = shown_move(self.now, self.chosen or 0, [] if reply is None else [reply])
        self.chosen = None
        if why_illegal(SINGLES, self.now, move):
            card, target = self.now.hand[move.card], matched(self.now, move)[0]
            story = (
                f"Player 0 picks {NAMES[card]} and index {reply}, which is {NAMES[target]}. "
                "They do not match, so nothing should change and play should ask for both again."
            )
            self.choices.append(Choice(self.now, Deed.MISMATCH, story, (0, *move.stashes), move))
        else:
            self._make(move)

    def getMove(self, reply: Any, H: Any, T: Any, P: Any) -> None:
        self._settle()
        self._compare(Kind.TABLE, "The table", T, self.now.table)
        if (
            self.choices[-1].deed == Deed.MISMATCH
            and isinstance(P, dict)
            and not same_cards(P.get(0, []), self.now.stashes[0])
        ):
            self._see(len(self.now.hands), T, {0: P.get(0)}, {0: list(self.now.stashes[0])})
        self._take_turn("getMove", H, human=False)
        opponents = {player: stash for player, stash in stash_dict(self.now).items() if player != self.now.turn}
        self._see(len(self.now.hands), T, P, opponents)
        move = read_move(SINGLES, self.now, reply)
        assert isinstance(move, Move)
        self._make(move)

    def finish(self, result: Any) -> None:
        self._settle()
        if not self.now.over:
            raise Foul("early", "play returned before the game was over.", ("Came back", shown(result)))
        points = dict(enumerate(scores(self.now)))
        if not isinstance(result, dict) or dict.fromkeys(points, 0) | result != points:
            stashes = ("Final stashes", _stashes_text(stash_dict(self.now)))
            raise Foul(
                "score", "play returned the wrong scores.", *got_and_expected(shown(result), str(points)), stashes
            )

    def _settle(self) -> None:
        """With nothing to match, play need not ask for a match."""
        if self.chosen is not None and not self.now.table and not any(self.now.stashes[1:]):
            self._make(Move(self.chosen))
        self.chosen = None

    def _take_turn(self, name: str, hand: Any, human: bool) -> None:
        player = self.now.turn
        if not any(self.now.hands):
            left = ("It passed the hand", shown_cards(hand))
            self.compared = hand, ()
            raise Foul(Kind.HAND, f"play called {name} when every hand should be empty.", left)
        if human != (player == 0):
            raise Foul(
                Kind.ASKED_AGAIN if human else Kind.TURN, f"play called {name} when it was player {player}'s turn."
            )
        self._see_hand(player, hand)
        self.now = self.now._replace(hands=(*self.now.hands[:player], tuple(hand), *self.now.hands[player + 1 :]))

    def _see_hand(self, player: int, hand: Any) -> None:
        if not same_cards(hand, self.now.hands[player]):
            self._blame(lambda choice: choice.before.turn == player)
        self._compare(Kind.HAND, f"Player {player}'s hand", hand, self.now.hands[player])

    def _see(self, N: Any, T: Any, P: Any, stashes: dict[int, Any]) -> None:
        if len(self.now.hands) != N:
            raise Foul("arguments", f"N is the number of players, but play passed {shown(N)}.")
        self._compare(Kind.TABLE, "The table", T, self.now.table)
        self._unmoved("The table", T, self.now.table)
        self.compared = P, stashes
        if not self._same_stashes(P, stashes):
            seen = P if isinstance(P, dict) else {}
            wrong = {p for p in range(N) if not self._same_stashes(_only(seen, p), _only(stashes, p))}
            self._blame(lambda choice: wrong & set(choice.stashes))
            facts = ("Yours", _stashes_text(P)), ("Expected", _stashes_text(stashes))
            raise Foul(Kind.STASHES, "The stashes are wrong afterwards. A stash's top card is its last.", *facts)
        self.now = self.now._replace(table=tuple(T))

    def _unmoved(self, what: str, got: Any, before: Any) -> None:
        """After a mismatch the human is asked again, and each index must still mean the same card."""
        if self.choices[-1].deed == Deed.MISMATCH and same_cards(got, before) and tuple(got) != before:
            facts = ("Yours", card_names(got)), ("Expected", card_names(before))
            raise Foul(Kind.REORDERED, f"{what} is in another order afterwards.", *facts)

    def _make(self, move: Move) -> None:
        deed = Deed.STEAL if move.stashes else Deed.CAPTURE if move.table else Deed.DISCARD
        stashes = (self.now.turn, *move.stashes) if move.captures else ()
        self.choices.append(Choice(self.now, deed, "\n".join(narration(self.now, move)), stashes, move))
        self.now = played(self.now, move)
        self.now = self.now._replace(turn=next_player(self.now) or 0)

    def _compare(self, kind: str, what: str, got: Any, expected: Any) -> None:
        self.compared = got, expected
        if not same_cards(got, expected):
            raise Foul(
                kind, f"{what} is wrong afterwards.", ("Yours", shown_cards(got)), ("Expected", card_names(expected))
            )

    @staticmethod
    def _same_stashes(P: Any, expected: dict[int, Any]) -> bool:
        return (
            isinstance(P, dict)
            and P.keys() == expected.keys()
            and all(same_cards(P[p], stash) and P[p][-1] == stash[-1] for p, stash in expected.items())
        )


def refereed(call: Call, outcome: Outcome) -> tuple[Referee, Failure | None]:
    """The referee where the game first went wrong, and what was wrong."""
    referee = Referee(call.args["N"])
    try:
        for name, arguments, reply in outcome.events:
            if name == CUT_SHORT:
                return referee, None
            getattr(referee, name)(reply, **arguments)
        if outcome.fault:
            return referee, fault_failure("play", outcome.fault)
        referee.finish(outcome.result)
    except Foul as foul:
        return referee, foul.failure
    return referee, None
