"""A game as frames for the page to draw. The page knows no rule."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rubamazzetto.cards import NAMES, Card, fresh_deck
from rubamazzetto.cards.pictures import INK
from rubamazzetto.rules.game import Move, Position, Rules, after, matched, scores
from rubamazzetto.table.contest import opening

from .matches import Game

# A page holds thousands of frames, so a card is one character.
_LETTERS = {card: chr(ord("0") + n) for n, card in enumerate(fresh_deck())}
CARDS = {letter: (NAMES[card], INK[card[1]]) for card, letter in _LETTERS.items()}


def _written(cards: Iterable[Card]) -> str:
    return "".join(map(_LETTERS.__getitem__, cards))


def _frame(position: Position, move: Move | None) -> list[Any]:
    """In the order in which tournament.js unpacks it."""
    seats = zip(position.hands, position.stashes, scores(position), strict=True)
    return [
        [[_written(hand), _written(stash[-1:]), len(stash), points] for hand, stash, points in seats],
        _written(position.table),
        len(position.pile),
        position.turn,
        _written([position.hand[move.card], *matched(position, move)] if move else []),
    ]


def _frames(rules: Rules, game: Game) -> Iterator[list[Any]]:
    position = opening(rules, 2, game.deal)
    for move in game.moves:
        yield _frame(position, move)
        position = after(rules, position, move)
    yield _frame(position, None)


def replay(rules: Rules, game: Game, names: Sequence[str]) -> dict[str, Any]:
    seated = [names[player] for player in game.seats]
    ending = f"{seated[game.winners[0]]} wins." if len(game.winners) == 1 else "It is a draw."
    if game.forfeit:
        ending = f"{seated[game.forfeit.seat]} forfeits: {game.forfeit.foul}."
    return {"names": seated, "ending": ending, "frames": list(_frames(rules, game))}
