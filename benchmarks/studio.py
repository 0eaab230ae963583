"""The table's response, the tournament's speed and the expert's strength: `make benchmark-studio`."""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import median

from lab import running_lab
from rubamazzetto import tournament
from rubamazzetto.rules.game import Move, Position, Rules
from rubamazzetto.table.players import PLAYERS
from rubamazzetto.table.standings import wilson_interval

# From a click to the end of the first frame that shows its effect.
CLICK_TO_PAINT = """async ([target, wait]) => {
    const table = document.querySelector('.rm-table'), start = performance.now();
    const changed = new Promise(done => new MutationObserver(done).observe(table, {attributeFilter: ['data-turns']}));
    table.querySelector(target).click();
    if (wait) await changed;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def table() -> None:
    with tempfile.TemporaryDirectory() as scratch, running_lab(Path(scratch), Path(scratch)) as lab:
        page = lab.run("from rubamazzetto import CardTable\nCardTable(seed=1, pace=0.4)")
        times: dict[str, list[float]] = {"selection": [], "move": []}
        while (
            page.wait_for_selector(".rm-table:not([data-mode=computer])")
            and not page.locator("[data-mode=over]").count()
        ):
            page.wait_for_timeout(300)
            times["selection"].append(page.evaluate(CLICK_TO_PAINT, ['[data-key="hand 0"]', False]))
            times["move"].append(page.evaluate(CLICK_TO_PAINT, [".rm-primary", True]))
    for name, own in times.items():
        print(f"a {name} paints in {median(own):.0f} ms (median of {len(own)}), at worst {max(own):.0f} ms")


def simple_games() -> None:
    start = time.perf_counter()
    rate = tournament(["greedy", "random"], games=1000, seed=1).win_rate["greedy"]
    print(f"1000 games of greedy against random: {time.perf_counter() - start:.2f} s; greedy wins {rate:.1%}")


def expert_half(seed: int) -> tuple[float, list[float]]:
    expert, times = PLAYERS["expert"], []

    def timed(rules: Rules, position: Position, rng: Random) -> Move:
        start = time.perf_counter()
        move = expert(rules, position, rng)
        times.append(time.perf_counter() - start)
        return move

    PLAYERS["expert"] = timed
    return tournament(["expert", "greedy"], games=500, seed=seed).win_rate["expert"], times


def expert() -> None:
    with ProcessPoolExecutor(2) as pool:
        halves = list(pool.map(expert_half, (1, 2)))
    rate, times = sum(rate for rate, _ in halves) / 2, [each for _, own in halves for each in own]
    low, high = wilson_interval(rate, 1000)
    print(f"expert wins {rate:.1%} ({low:.1%} to {high:.1%}) of 1000 games")
    print(f"at {1000 * sum(times) / len(times):.0f} ms a move")


if __name__ == "__main__":
    for benchmark in (table, simple_games, expert):
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            benchmark()
