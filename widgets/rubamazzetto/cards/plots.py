"""drawPlot: a small line chart as SVG, since a browser's Python has no matplotlib."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle
from math import ceil, floor, isfinite, log10
from numbers import Real

from rubaengine.core.words import printable
from rubaengine.notebook.screen import show
from rubaengine.running.guard import trusted

WIDTH, HEIGHT = 600, 380
LEFT, RIGHT, TOP, BOTTOM = 64, 580, 44, 324  # the edges of the axes
COLOURS = ("#1c5fb0", "#b45309", "#12603a", "#b91226", "#6b3fa0")
LEVEL = 'stroke="#555" stroke-dasharray="7 5"'
MOST_DOTS = 60

Curve = Sequence[float] | float


def ticks(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """Round numbers that span low to high."""
    rough = max((high - low) / most, least_step) or 1
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    first = floor(low / step)
    return [n * step for n in range(first, max(ceil(high / step), first + 1) + 1)]


def _text(x: float, y: float, words: str, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(printable(words))}</text>'


def _line(points: Sequence[tuple[float, float]], style: str) -> str:
    return f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" fill="none" {style}/>'


def _shapes(curves: Mapping[str, list[float]], levels: Mapping[str, float]) -> Iterator[str]:
    values = [0, *levels.values(), *(value for curve in curves.values() for value in curve)]
    xs = ticks(0, max(map(len, curves.values()), default=1) - 1, 15, least_step=1)
    ys = ticks(min(values), max(values), 8)

    def at(x: float, y: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * x / xs[-1], BOTTOM - (BOTTOM - TOP) * (y - ys[0]) / (ys[-1] - ys[0])

    for y in ys:
        yield _line([at(0, y), at(xs[-1], y)], 'stroke="#ddd"')
        yield _text(LEFT - 8, at(0, y)[1] + 5, f"{y:g}", 'text-anchor="end"')
    yield from (_text(at(x, 0)[0], BOTTOM + 20, f"{x:g}") for x in xs)
    yield _line([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], 'stroke="#555"')
    colours = dict(zip(curves, cycle(COLOURS)))
    lines = {name: [at(x, y) for x, y in enumerate(curve)] for name, curve in curves.items()}
    lines |= {name: [at(0, level), at(xs[-1], level)] for name, level in levels.items()}
    key = LEFT
    for name, points in lines.items():
        style = (f'stroke="{colours[name]}"' if name in curves else LEVEL) + ' stroke-width="2"'
        yield _line(points, style)
        if name in curves and len(points) <= MOST_DOTS:
            yield from (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colours[name]}"/>' for x, y in points)
        yield _line([(key, 20), (key + 31, 20)], style) + _text(key + 37, 25, name, "")
        key += 60 + 8 * len(name)


def _svg(curves: Mapping[str, list[float]], levels: Mapping[str, float], xlabel: str, ylabel: str) -> str:
    """On paper of its own, so that it reads the same in every theme."""
    middle = (TOP + BOTTOM) / 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}" '
        'font-family="system-ui, sans-serif" font-size="14" fill="#1b1b1b">'
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="6" fill="#fff"/>{"".join(_shapes(curves, levels))}'
        + _text((LEFT + RIGHT) / 2, HEIGHT - 12, xlabel)
        + _text(20, middle, ylabel, f'text-anchor="middle" transform="rotate(-90 20 {middle})"')
        + "</svg>"
    )


def _number(value: object) -> float:
    if not (isinstance(value, Real) and isfinite(value)):
        raise TypeError
    return float(value)


@trusted
def drawPlot(lines: Mapping[str, Curve], xlabel: str = "", ylabel: str = "") -> None:
    """Plot each list of numbers against 0, 1, 2 and so on. A single number is drawn as a dashed level."""
    try:
        levels = {str(name): _number(line) for name, line in lines.items() if isinstance(line, Real)}
        curves = {str(name): list(map(_number, line)) for name, line in lines.items() if not isinstance(line, Real)}  # type: ignore[arg-type]
    except (TypeError, AttributeError, OverflowError):
        print(f"drawPlot needs names and numbers, like {{'mine': [0, 2, 3]}}, but it was given {lines!r:.200}")
        return
    told = [f"{name}: {', '.join(f'{value:.3g}' for value in curve[:MOST_DOTS])}" for name, curve in curves.items()]
    told += [f"{name}: {level:.3g}" for name, level in levels.items()]
    text = printable("\n".join([f"A plot of {ylabel or 'y'} against {xlabel or 'x'}.", *told]))
    # As an image, because a notebook that is not trusted loses any SVG that stands in the page itself.
    source = "data:image/svg+xml;base64," + b64encode(_svg(curves, levels, str(xlabel), str(ylabel)).encode()).decode()
    show(text, f'<img src="{source}" alt="{escape(text)}" style="max-width:100%;height:auto">')
