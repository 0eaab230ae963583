"""A game in progress at the table. It knows nothing of widgets: each method is one thing a click can do."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rubaengine.core.calls import Call, Stop
from rubaengine.core.words import counted
from rubaengine.running.signatures import Function

from ..cards import NAMES, Card
from ..cards.trouble import MOST_STEPS, Seat, Trouble, guarded
from ..rules.game import Move, Position, Rules, dealt, next_player, passed_on, played, shuffled_game, why_illegal
from ..rules.homework import narration, shown_move, turn_arguments
from .players import PLAYERS
from .plugs import card_texts, dealt_by, latest
from .seats import ask, move_from, wrong_rules

HUMAN = "human"
MOST_PRINTED = 2000


class Setup(NamedTuple):
    rules: Rules
    seats: tuple[Seat, ...]
    seed: int
    displayCard: Function | None = None
    deal: Function | None = None
    pickMove: Function | None = None
    start: Position | None = None
    script: tuple[Move | Trouble, ...] | None = None  # a tournament's game, to be shown again
    names: tuple[str, ...] = ()  # that the seats had in that tournament


class Turn(NamedTuple):
    """The game after one move or one deal."""

    position: Position
    lines: tuple[str, ...]
    printed: str = ""
    before: Position | None = None
    move: Move | None = None


class Session:
    # These last until the next click.
    trouble: Trouble | None
    notice: str  # why the human's move was refused
    printed: str  # by a call that has not ended in a move
    replies: tuple[str, ...]  # typed to pickMove so far
    suggestion: Move | None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        start = setup.start or shuffled_game(setup.rules, len(setup.seats), Random(setup.seed))
        self.turns = [Turn(start, ())]
        self.texts: dict[Card, str] = {}  # by the student's displayCard
        self.printed_by_labels = ""
        self.retry()

    @property
    def position(self) -> Position:
        return self.turns[-1].position

    @property
    def humans_turn(self) -> bool:
        return bool(self.position.hand) and self.setup.seats[self.position.turn] == HUMAN

    @property
    def waiting(self) -> bool:
        """Is a deal or a computer's move next?"""
        return not (self.position.over or self.humans_turn or self.trouble)

    @property
    def undo_point(self) -> int:
        """The latest move to take back: the human's last or, with no human, anyone's. 0 if there is none."""
        seats = self.setup.seats
        movers = [(n, turn.before.turn) for n, turn in enumerate(self.turns) if turn.before and turn.move]
        return max((n for n, mover in movers if HUMAN not in seats or seats[mover] == HUMAN), default=0)

    def retry(self) -> None:
        """Go on from the same position, with the student's functions as they are now."""
        self._clear()
        if self.setup.displayCard:
            now = self.position
            cards = [card for cards in (now.pile, now.table, *now.hands, *now.stashes) for card in cards]
            texts, printed = card_texts(latest(self.setup.displayCard), sorted(cards))
            self.printed_by_labels = printed[:MOST_PRINTED]
            self.texts, self.trouble = ({}, texts) if isinstance(texts, Trouble) else (texts, None)
        if len(self.turns) == 1 and not any(self.position.hands):
            self.step()
        self._converse()

    def step(self) -> None:
        """Make the next deal, or the next computer player's move."""
        if not self.waiting:
            return
        self._clear()
        if not any(self.position.hands):
            self._deal()
            return
        seat, number = self.setup.seats[self.position.turn], sum(turn.move is not None for turn in self.turns)
        script, seed = self.setup.script, self.setup.seed * 1000 + number
        if script and number < len(script):
            self._make(script[number])
            if self.trouble:  # from here Retry plays on with the function itself
                self.setup = self.setup._replace(script=script[:number])
        elif isinstance(seat, str):
            self._make(PLAYERS[seat](self.setup.rules, self.position, Random(seed)))
        else:
            self._ask(seat, seed)

    def play(self, card: int, indexes: Sequence[int]) -> None:
        """The human's move, in shown indexes."""
        if not self.humans_turn or self.trouble:
            return
        self._clear()
        if self.setup.pickMove:
            self.replies = (str(card), " ".join(map(str, indexes)))
            self._converse()
            return
        move = shown_move(self.position, card, indexes)
        if problem := why_illegal(self.setup.rules, self.position, move):
            self.notice = problem
        else:
            self._make(move)

    def reply(self, text: str) -> None:
        """One more line typed to the student's pickMove."""
        self.replies += (text,)
        self._converse()

    def hint(self) -> None:
        if self.humans_turn:
            self.notice = ""
            self.suggestion = PLAYERS["expert"](self.setup.rules, self.position, Random(self.setup.seed))

    def undo(self) -> None:
        if self.undo_point:
            del self.turns[self.undo_point :]
            self.retry()

    def name(self, card: Card) -> str:
        return self.texts.get(card, NAMES[card])

    def _clear(self) -> None:
        self.trouble, self.notice, self.printed, self.replies, self.suggestion = None, "", "", (), None

    def _ask(self, seat: Function, seed: int) -> None:
        # An old version that was seated against the new one stays itself.
        function = seat if latest(seat) in self.setup.seats else latest(seat)
        if problem := wrong_rules(function, self.setup.rules):
            self._make(Trouble(problem))
        else:
            self._make(*ask(function, self.setup.rules, self.position, seed, hide=self.setup.script is not None))

    def _converse(self) -> None:
        """A blocked cell never sees a click, so pickMove is run again from the top with all the replies so far."""
        if not (self.setup.pickMove and self.humans_turn) or self.trouble:
            return
        function, rules = latest(self.setup.pickMove), self.setup.rules
        call = Call(turn_arguments(rules, self.position), self.replies, self.setup.seed, MOST_STEPS)
        outcome = guarded(function, call)
        if outcome.fault and outcome.fault.kind == Stop.INPUT:
            self.printed = outcome.printed
        else:
            self._make(move_from(function, rules, self.position, call, outcome), outcome.printed)

    def _deal(self) -> None:
        before, printed = self.position, ""
        after: Position | Trouble = dealt(before)
        if self.setup.deal:
            after, printed = dealt_by(latest(self.setup.deal), before)
        if isinstance(after, Trouble):
            self.trouble, self.printed = after, printed
            return
        line = f"New deal, leaving {counted(len(after.pile), 'card')} in the pile"
        self.turns.append(Turn(after, (line,), printed[:MOST_PRINTED], before))
        self._converse()

    def _make(self, move: Move | Trouble, printed: str = "") -> None:
        if isinstance(move, Trouble):
            self.trouble, self.printed = move, printed
            return
        self._clear()
        before = self.position
        after, lines = played(before, move), narration(before, move, self.name)
        if next_player(after) is not None or not after.pile:  # a new deal is a step of its own
            left, after = after.table, passed_on(self.setup.rules, after)
            if left and not after.table:
                lines.append(f"Player {after.last_taker} captured last, and gets the {counted(len(left), 'card')} left")
        self.turns.append(Turn(after, tuple(lines), printed[:MOST_PRINTED], before, move))
        self._converse()
