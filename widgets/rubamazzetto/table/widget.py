"""CardTable: turns clicks into a session's methods, and the session into a state to draw."""

from collections.abc import Sequence
from pathlib import Path
from random import SystemRandom
from typing import Any

from rubaengine.notebook.widget import Widget, bundled
from rubaengine.notebook.widget.still import Json, with_trouble
from rubaengine.running.signatures import Function

from ..cards import MOST_VALUES
from ..cards.pictures import CARD_FILES, picture_of
from ..cards.trouble import Seat, Trouble
from ..rules.game import MOST_PLAYERS, SUMS, Move
from ..rules.homework import read_position
from ..rules.pictures import position_rows
from .players import PLAYERS
from .seats import check_seats, distinct_names, rules_for
from .session import HUMAN, Session, Setup
from .view import state_of

SEEDS = 100_000


def _some_seed(seed: int | None) -> int:
    if seed is not None and type(seed) is not int:
        raise ValueError("seed must be a whole number.")
    return SystemRandom().randrange(SEEDS) if seed is None else seed


class CardTable(Widget):
    """A game of Ruba Mazzetto, played by clicking.

    getMove   the opponents: your own function, or "random", "greedy" or "expert"
    rules     "hw4" or "hw5"; by default those that your function was written for
    players   2 to 6
    seats     one entry for each player instead, such as ["human", getMove, "expert"]; leave out "human" to watch
    K         the number of values in each suit
    seed      the same seed gives the same deal
    position  start from (i, N, H, T, P), or from HW4's (H, T, P)
    pace      seconds before each computer move
    displayCard, deal, pickMove   your own functions, to be used by the table
    """

    _esm, _css = bundled(CARD_FILES, *map(Path(__file__).with_name, ("table_motion", "table_setup", "table")))

    def __init__(
        self,
        getMove: Seat = "greedy",
        *,
        rules: str | None = None,
        players: int = 2,
        seats: Sequence[Seat] | None = None,
        K: int = 10,
        seed: int | None = None,
        position: Sequence[Any] | None = None,
        pace: float = 1.0,
        displayCard: Function | None = None,
        deal: Function | None = None,
        pickMove: Function | None = None,
        _script: Sequence[Move | Trouble] | None = None,
        _names: Sequence[str] = (),
    ) -> None:
        default, start = read_position(position) if position is not None else (SUMS, None)
        count = len(start.hands) if start else players
        chosen = tuple(seats) if seats is not None else (HUMAN, *[getMove] * (count - 1))
        check_seats(chosen, also=[HUMAN])
        if HUMAN in chosen[1:]:
            raise ValueError("The human is always player 0.")
        if start and len(chosen) != count:
            raise ValueError(f"This position has {count} players, so seats needs {count} entries.")
        played_by = rules_for(rules, chosen, K, default)
        if pickMove and not played_by.sums:
            raise ValueError("Only HW5's pickMove can be plugged in, so it needs rules='hw5'.")
        script = None if _script is None else tuple(_script)
        setup = Setup(played_by, chosen, _some_seed(seed), displayCard, deal, pickMove, start, script, tuple(_names))
        self._session = Session(setup)
        self._earlier: list[Session] = []  # the games that New game put away
        self._choices: list[Seat] = list(dict.fromkeys([HUMAN, *PLAYERS, *filter(callable, (*chosen, getMove))]))
        self._pace, self._games, self._answers = float(pace), 0, 0
        super().__init__(_state=self._drawn())  # the browser may draw as soon as the widget exists

    def __repr__(self) -> str:
        return "CardTable (run this cell in JupyterLab to play)"

    def _still(self) -> tuple[str, str]:
        return with_trouble(self._state, *picture_of(position_rows(self._session.position._replace(turn=0))))

    def _on_click(self, message: Json) -> None:
        session = self._session
        try:
            match message:
                # Two views of one table both ask for the next move. Only the first is heard.
                case {"do": "step", "turns": turns} if turns == len(session.turns):
                    session.step()
                case {"do": "play", "card": card, "indexes": indexes}:
                    session.play(card, indexes)
                case {"do": "reply", "text": text}:
                    session.reply(text)
                case {"do": "undo"} if session.undo_point:
                    session.undo()
                case {"do": "undo" | "undo game"} if self._earlier:
                    self._session = self._earlier.pop()
                    self._games += 1
                case {"do": "hint" | "retry" as action}:
                    getattr(session, action)()
                case {"do": "new"}:
                    self._new_game(message)
        except ValueError as error:
            session.notice = str(error)
        finally:
            self._state = self._drawn()

    def _new_game(self, form: Json) -> None:
        old = self._session.setup
        seats = tuple(self._choices[choice] for choice in form["seats"])
        rules = rules_for(form["rules"], seats, form["K"])
        new = old._replace(rules=rules, seats=seats, seed=_some_seed(form["seed"]), start=None, script=None, names=())
        self._earlier.append(self._session)
        self._session = Session(new)
        self._games += 1

    def _drawn(self) -> Json:
        setup = self._session.setup
        self._answers += 1  # so that every click is answered, even one that changes nothing
        form = {
            "choices": distinct_names(self._choices),
            "seats": [self._choices.index(seat) for seat in setup.seats],
            # A student's function is written for one set of rules.
            "fixedRules": any(map(callable, (*self._choices, setup.pickMove))),
            "mostPlayers": MOST_PLAYERS,
            "mostValues": MOST_VALUES,
            "pace": self._pace,
        }
        own = {"form": form, "game": self._games, "answer": self._answers, "hasEarlierGame": bool(self._earlier)}
        return state_of(self._session) | own
