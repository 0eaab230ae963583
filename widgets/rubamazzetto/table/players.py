"""The built-in players. A player is a function of the rules, a position and a source of chance."""

from collections.abc import Callable
from random import Random

from ..rules.game import Move, Position, Rules, captures, discards, gain
from .expert import expert_player

Player = Callable[[Rules, Position, Random], Move]


def random_player(rules: Rules, position: Position, rng: Random) -> Move:
    """Any capture; failing that, any discard."""
    return rng.choice(captures(rules, position) or discards(position))


def greedy_player(rules: Rules, position: Position, rng: Random) -> Move:
    """HW5's rule: the capture that gains the most cards."""
    moves = captures(rules, position)
    if not moves:
        return Move(rng.randrange(len(position.hand)))
    return max(moves, key=lambda move: gain(position, move))


PLAYERS: dict[str, Player] = {"random": random_player, "greedy": greedy_player, "expert": expert_player}
