"""A session as the JSON that table.js draws. Hidden cards are never in it, except in the Python panel."""

from rubaengine.core.words import counted
from rubaengine.notebook.widget.still import Json

from ..cards import Card
from ..cards.pictures import card_view
from ..cards.trouble import name_of
from ..rules.game import Position, scores, winners
from ..rules.homework import shown_indexes, stash_dict
from .seats import RENUMBERED
from .session import HUMAN, Session, Turn


def position_text(position: Position) -> str:
    values = {
        "i": position.turn,
        "N": len(position.hands),
        "H": [list(hand) for hand in position.hands],
        "T": list(position.table),
        "P": stash_dict(position),
    }
    return "\n".join(f"{name} = {value!r}" for name, value in values.items())


def _result(session: Session) -> str:
    points, best = scores(session.position), winners(session.position)
    total = counted(max(points), "point")
    if len(best) > 1:
        return f"Game over. Players {' and '.join(map(str, best))} share the win, with {total} each."
    who = "You win" if session.setup.seats[best[0]] == HUMAN else f"Player {best[0]} wins"
    return f"Game over. {who}, with {total}."


def _status(session: Session) -> str:
    position = session.position
    if session.trouble:
        return "Paused."
    if position.over:
        return _result(session)
    if session.humans_turn:
        return "Your turn."
    return f"Player {position.turn}'s turn." if position.hand else "Dealing."


def _last_move(turn: Turn) -> Json | None:
    if not (turn.before and turn.move):
        return None
    return {
        "player": turn.before.turn,
        "card": card_view(turn.before.hand[turn.move.card]),
        "taken": [card_view(turn.before.table[place]) for place in turn.move.table],
        "victims": list(turn.move.stashes),
    }


def state_of(session: Session) -> Json:
    position, setup = session.position, session.setup

    def card(card: Card) -> Json:
        return card_view(card, session.texts.get(card, ""))

    seats = [
        {
            "name": setup.names[player] if setup.names else name_of(seat),
            "hand": [card(c) if seat == HUMAN or HUMAN not in setup.seats else None for c in hand],
            "top": card(stash[-1]) if stash else None,
            "size": len(stash),
            "points": points,
            "won": position.over and player in winners(position),
        }
        for player, (seat, hand, stash, points) in enumerate(
            zip(setup.seats, position.hands, position.stashes, scores(position), strict=True)
        )
    ]
    hint = session.suggestion
    return {
        "sums": setup.rules.sums,
        "K": setup.rules.values,
        "seed": setup.seed,
        "seats": seats,
        "table": [card(c) for c in position.table],
        "pile": len(position.pile),
        "turn": position.turn if position.hand else None,
        "turns": len(session.turns),
        "humansTurn": session.humans_turn and not session.trouble,
        "waiting": session.waiting,
        "over": position.over,
        "canUndo": bool(session.undo_point),
        "status": _status(session),
        "notice": session.notice,
        "hint": hint and {"card": hint.card, "indexes": shown_indexes(position, hint)},
        "last": _last_move(session.turns[-1]),
        "log": [{"lines": turn.lines, "printed": turn.printed} for turn in session.turns[1:]],
        "printed": session.printed_by_labels + session.printed,
        "renumbered": RENUMBERED if setup.rules.sums and callable(setup.seats[0]) else "",
        "asking": bool(setup.pickMove and session.humans_turn and not session.trouble),
        "trouble": session.trouble and session.trouble._asdict(),
        "python": position_text(position),
    }
