"""Who meets whom. Each entry has a fixed number of matches, and ever fewer leaders have more."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from random import Random

from rubamazzetto.rules.game import Rules

from .entries import Entry
from .matches import Foul, Game, Match, Played
from .ratings import Rating, ratings_from

YARDSTICKS = ("greedy", "random", "expert")  # the first players; the entries follow
GREEDY, RANDOM, EXPERT = range(3)
DEALS = 3  # in a match
# The yardsticks meet greedy often enough to settle their order. The expert is slow, but also far ahead.
YARDSTICK_MATCHES = {EXPERT: (8, 1), RANDOM: (10, 50)}  # how many matches, of how many deals
STAGES = (3, 3, 5, 6)  # rounds; after each stage the best third goes on
ROUNDS = 2 + sum(STAGES)  # with the first against greedy, and the best two against the expert
LEAST_FIELD = 8
MOST_SLOW_MATCHES, MOST_SECONDS = 2, 30  # after either, an entry is given no more matches

Play = Callable[[Sequence[Match]], Iterable[tuple[Match, Played]]]


class Season:
    def __init__(self, rules: Rules, entries: Sequence[Entry], seed: str) -> None:
        self.rules, self.seed = rules, seed
        self.sides: list[Entry | str] = [*YARDSTICKS, *entries]
        self.games: list[Game] = []
        self.unrated: set[int] = set()  # those that forfeited every game of their first match
        self.retired: set[int] = set()
        self._slow, self._seconds = Counter[int](), [0.0] * len(self.sides)

    def _match(self, label: object, one: int, other: int, deals: int = DEALS) -> Match:
        return Match(self.rules, (one, other), (self.sides[one], self.sides[other]), deals, f"{self.seed} {label}")

    def _hold(self, matches: Sequence[Match], play: Play) -> None:
        for match, played in sorted(play(matches), key=lambda pair: (pair[0].seed, pair[0].players)):
            self.games += played.games
            self._slow.update(
                {g.seats[g.forfeit.seat] for g in played.games if g.forfeit and g.forfeit.foul == Foul.SLOW}
            )
            for player, seconds in zip(match.players, played.seconds, strict=True):
                self._seconds[player] += seconds
                if self._slow[player] >= MOST_SLOW_MATCHES or self._seconds[player] > MOST_SECONDS:
                    self.retired.add(player)

    def _drawn(self, label: object, field: Iterable[int]) -> list[tuple[int, int]]:
        """An odd one out meets greedy."""
        drawn = sorted(set(field) - self.retired)
        Random(f"{self.seed} {label}").shuffle(drawn)
        return list(zip_longest(drawn[::2], drawn[1::2], fillvalue=GREEDY))

    def run(self, play: Play) -> Iterator[None]:
        """Yields after each round."""
        entries = range(len(YARDSTICKS), len(self.sides))
        first = [
            self._match((player, n), player, GREEDY, deals)
            for player, (count, deals) in YARDSTICK_MATCHES.items()
            for n in range(count)
        ]
        # One that cannot finish a game against greedy is kept away from the others.
        self._hold([*first, *(self._match(("first", n), n, GREEDY) for n in entries)], play)
        self.unrated = set(entries) - {max(game.seats) for game in self.games if not game.forfeit}
        field = [RANDOM, *(player for player in entries if player not in self.unrated)]
        yield
        for stage, rounds in enumerate(STAGES):
            for number in range(rounds):
                # Leaders who met only each other would keep the luck that brought them there.
                apart = stage and number == 0
                pairs = [(n, GREEDY) for n in field] if apart else self._drawn((stage, number), field)
                self._hold([self._match((stage, number, *pair), *pair) for pair in pairs], play)
                yield
            ratings = self.ratings()
            best = sorted(set(field) - {RANDOM} - self.retired, key=lambda n: (-ratings[n].value, n))
            field = best[: max(LEAST_FIELD, len(best) // 3)]
        self._hold([self._match(("last", n), player, EXPERT, 1) for n, player in enumerate(field[:2])], play)
        yield

    def ratings(self) -> dict[int, Rating]:
        return ratings_from([game for game in self.games if self.unrated.isdisjoint(game.seats)], GREEDY, [EXPERT])
