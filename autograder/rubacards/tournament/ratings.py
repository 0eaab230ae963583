"""Ratings on the Elo scale, fitted to all games at once by the Bradley-Terry model."""

from collections.abc import Collection, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from rubamazzetto.table.standings import Z

from .matches import Game

ANCHOR_RATING = 1000
POINTS = 400 / log(10)  # of rating, for one unit of log-odds
# How far from the anchor a player is expected to be, before any game. Most students' play much as it does, and
# without that belief the luckiest of 600 would look like a genius.
SPREAD, WIDE_SPREAD = 120 / POINTS, 400 / POINTS
MOST_ROUNDS, CLOSE_ENOUGH = 50, 1e-6


class Rating(NamedTuple):
    value: float
    margin: float  # either way, at 95% confidence


def ratings_from(games: Sequence[Game], anchor: int, unlike: Collection[int]) -> dict[int, Rating]:
    """`unlike` are the players who are not expected to be like the anchor."""
    players = sorted({player for game in games for player in game.seats} - {anchor})
    places = {player: n for n, player in enumerate([anchor, *players])}
    one, other = (np.array([places[game.seats[seat]] for game in games], dtype=int) for seat in (0, 1))
    scores = np.array([game.score(game.seats[0]) for game in games])
    belief = np.array([1 / (WIDE_SPREAD if player in unlike else SPREAD) ** 2 for player in places])
    strength = np.zeros(len(places))
    for _ in range(MOST_ROUNDS):  # Newton's method
        chance = 1 / (1 + np.exp(strength[other] - strength[one]))
        slope, curve, weight = -belief * strength, np.diag(belief), chance * (1 - chance)
        for own, theirs, surprise in ((one, other, scores - chance), (other, one, chance - scores)):
            np.add.at(slope, own, surprise)
            np.add.at(curve, (own, own), weight)
            np.add.at(curve, (own, theirs), -weight)
        step = np.linalg.solve(curve[1:, 1:], slope[1:])
        strength[1:] += step.clip(-1, 1)
        if np.abs(step).max(initial=0) < CLOSE_ENOUGH:
            break
    errors = [0, *np.sqrt(np.linalg.inv(curve[1:, 1:]).diagonal())]
    return {
        player: Rating(ANCHOR_RATING + POINTS * float(strength[n]), Z * POINTS * float(errors[n]))
        for player, n in places.items()
    }
