"""The result of a tournament."""

from collections.abc import Sequence
from html import escape
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from rubaengine.core.words import counted

from ..cards.trouble import Seat, Trouble
from ..rules.game import Move, Rules
from ..rules.homework import homework_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .widget import CardTable

Z = 1.96  # for 95% confidence


class Game(NamedTuple):
    seats: tuple[Seat, ...]
    names: tuple[str, ...]  # by seat
    deal: int
    script: tuple[Move | Trouble, ...]  # its moves and then, if a function was not run at all, why
    winners: tuple[str, ...]


class Forfeit(NamedTuple):
    game: int
    player: str
    reason: str


def wilson_interval(rate: float, games: int) -> tuple[float, float]:
    centre, spread = rate + Z**2 / (2 * games), Z * sqrt(rate * (1 - rate) / games + Z**2 / (4 * games**2))
    scale = 1 + Z**2 / games
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


class Standings:
    """`win_rate` and `interval` are by player's name. `winners[n]` names who won game n."""

    def __init__(
        self, names: Sequence[str], rules: Rules, games: Sequence[Game], forfeits: list[Forfeit], notes: Sequence[str]
    ) -> None:
        self._rules, self._games, self._notes = rules, games, notes
        self.forfeits = forfeits
        self.winners = [game.winners for game in games]
        self.win_rate = {name: sum(1 / len(won) for won in self.winners if name in won) / len(games) for name in names}
        self.interval = {name: wilson_interval(rate, len(games)) for name, rate in self.win_rate.items()}

    def replay(self, game: int = 0) -> "CardTable":
        """Show one game at the card table. Games are numbered from 0."""
        from .widget import CardTable

        if game not in range(len(self._games)):
            raise ValueError(f"The games are numbered 0 to {len(self._games) - 1}.")
        seats, names, deal, script, _ = self._games[game]
        rules = homework_of(self._rules)
        return CardTable(seats=seats, rules=rules, K=self._rules.values, seed=deal, _script=script, _names=names)

    def plot(self) -> "Figure | Standings":
        """The win rates as a matplotlib figure, to change or save. Without matplotlib, the result draws itself."""
        try:
            from .figure import ShownFigure
        except ImportError:
            return self

        figure = ShownFigure((6, 1 + 0.5 * len(self.win_rate)), layout="tight")
        axes, rates = figure.subplots(), self.win_rate
        errors = [[abs(self.interval[name][end] - rate) for name, rate in rates.items()] for end in (0, 1)]
        axes.barh(list(rates), list(rates.values()), xerr=errors, capsize=4, color="#2e9e4f")
        axes.axvline(1 / len(rates), linestyle="--", color="gray")
        axes.set(xlim=(0, 1), xlabel=f"share of {counted(len(self._games), 'game')} won, with 95% confidence interval")
        axes.invert_yaxis()
        return figure

    def _figures(self, name: str) -> str:
        low, high = self.interval[name]
        return f"{self.win_rate[name]:.1%} ({low:.1%} to {high:.1%})"

    def _remarks(self) -> list[str]:
        remarks = [f"Share of {counted(len(self._games), 'game')} won, with its 95% confidence interval."]
        for name in self.win_rate:
            if own := [forfeit for forfeit in self.forfeits if forfeit.player == name]:
                first = f"First in game {own[0].game}, which .replay({own[0].game}) shows: {own[0].reason}"
                remarks.append(f"{name} forfeited {counted(len(own), 'game')}. {first}")
        return [*remarks, *self._notes]

    def __repr__(self) -> str:
        return "\n".join([*(f"{name}: {self._figures(name)}" for name in self.win_rate), *self._remarks()])

    def _repr_html_(self) -> str:
        def span(left: float, right: float, style: str) -> str:
            return f'<div style="position:absolute;left:{left:.1%};width:{right - left:.1%};{style}"></div>'

        even, label = 1 / len(self.win_rate), 3 + max(map(len, self.win_rate))
        rows = (
            '<div style="display:flex;flex-wrap:wrap;align-items:center;margin:6px 0">'
            f'<strong style="width:{label}ch;max-width:100%;overflow-wrap:anywhere">{escape(name)}</strong>'
            '<div style="position:relative;width:340px;max-width:100%;height:24px;'
            'margin-right:10px;background-color:#8883">'
            + span(0, rate, "height:24px;background-color:#2e9e4f")
            + span(even, even, "height:24px;border-left:1px dashed")
            + span(*self.interval[name], "top:10px;border-top:4px solid")
            + f"</div>{self._figures(name)}</div>"
            for name, rate in self.win_rate.items()
        )
        remarks = "".join(
            f'<p class="tex2jax_ignore mathjax_ignore">{escape(remark)}</p>' for remark in self._remarks()
        )
        return "".join(rows) + remarks
