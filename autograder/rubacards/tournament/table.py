"""The final standings, as rows for the page and for the staff's key."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .matches import Forfeit, Game
from .ratings import Rating
from .schedule import YARDSTICKS, Season


class Row(NamedTuple):
    player: int
    rating: Rating | None
    games: list[Game]
    forfeits: list[Forfeit]
    is_retired: bool

    @property
    def is_yardstick(self) -> bool:
        return self.player < len(YARDSTICKS)

    @property
    def won(self) -> float:
        return sum(game.score(self.player) for game in self.games)

    @property
    def to_replay(self) -> dict[str, Game]:
        """Its last win and its last loss, played to the end if there is such a one."""
        latest = sorted(self.games, key=lambda game: not game.forfeit)[::-1]
        found = {
            label: next((game for game in latest if game.score(self.player) == score), None)
            for label, score in (("a win", 1), ("a loss", 0))
        }
        return {label: game for label, game in found.items() if game}


def rows_of(season: Season) -> Sequence[Row]:
    """Best first."""
    ratings, games = season.ratings(), defaultdict(list)
    for game in season.games:
        for player in season.unrated.intersection(game.seats) or game.seats:
            games[player].append(game)
    rows = [
        Row(
            player,
            ratings.get(player),
            games[player],
            [game.forfeit for game in games[player] if game.forfeit and game.seats[game.forfeit.seat] == player],
            player in season.retired,
        )
        for player in range(len(season.sides))
    ]
    return sorted(rows, key=lambda row: (not row.rating, -row.rating.value if row.rating else 0))
