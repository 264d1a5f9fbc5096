"""Lay out a line chart, for a template to draw as SVG. It needs no script, so it also prints."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from annotations.wording.numbers import amount

WIDTH, HEIGHT = 720, 280
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 12, 30
MAX_X_LABELS = 9
LABEL_LENGTH = 14
# Pixels between the error bars of different series at the same x.
SERIES_OFFSET = 7


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    name: str = ""


@dataclass(frozen=True)
class Series:
    """The style "dots" draws intervals as error bars. "line" and "dashed" draw them as a band."""

    name: str
    colour: str
    points: Sequence[Point]
    style: str = "dots"


@dataclass(frozen=True)
class SvgSeries:
    name: str
    colour: str
    style: str
    line: str
    band: str
    whiskers: str
    dots: list[tuple[float, float, str]]


@dataclass(frozen=True)
class Chart:
    series: list[SvgSeries]
    x_labels: list[tuple[float, str]]
    y_labels: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = WIDTH - RIGHT


def line_chart(
    series: Sequence[Series], x_labels: Mapping[float, str], log_x: bool = False
) -> Chart:
    """Lay out the series in pixels. The y axis includes zero, and is in percent."""
    points = [point for line in series for point in line.points]
    ys = [0, *(y for p in points for y in (p.y, p.low, p.high) if y is not None)]
    ticks = round_ticks(min(ys), max(ys))
    scale: Callable[[float], float] = math.log if log_x else float
    first, last = (pick(scale(point.x) for point in points) for pick in (min, max))
    margin = 0.05 * (last - first) or 1

    def x_pixel(x: float) -> float:
        part = (scale(x) - first + margin) / (last - first + 2 * margin)
        return round(LEFT + part * (WIDTH - LEFT - RIGHT), 1)

    def y_pixel(y: float) -> float:
        return round(TOP + (ticks[-1] - y) / (ticks[-1] - ticks[0]) * (HEIGHT - TOP - BOTTOM), 1)

    def y_label(y: float) -> str:
        return f"{amount(100 * y)}%"

    def lay_out(index: int, line: Series) -> SvgSeries:
        intervals = [
            (p.x, p.low, p.high) for p in line.points if p.low is not None and p.high is not None
        ]
        dotted = line.style == "dots"
        shift = SERIES_OFFSET * (index - (len(series) - 1) / 2) if dotted and intervals else 0
        edge = [(x, high) for x, _, high in intervals] + [(x, low) for x, low, _ in intervals[::-1]]
        bars = (f"M{x_pixel(x) + shift} {y_pixel(lo)}V{y_pixel(hi)}" for x, lo, hi in intervals)
        return SvgSeries(
            line.name,
            line.colour,
            line.style,
            line=" ".join(f"{x_pixel(p.x) + shift},{y_pixel(p.y)}" for p in line.points),
            band="" if dotted else " ".join(f"{x_pixel(x)},{y_pixel(y)}" for x, y in edge),
            whiskers="".join(bars) if dotted else "",
            dots=[
                (x_pixel(p.x) + shift, y_pixel(p.y), f"{line.name}, {p.name}: {y_label(p.y)}")
                for p in line.points
                if dotted
            ],
        )

    labelled = list(x_labels.items())[:: -math.ceil(len(x_labels) / MAX_X_LABELS)]
    return Chart(
        [lay_out(index, line) for index, line in enumerate(series) if line.points],
        [
            (x_pixel(x), name if len(name) <= LABEL_LENGTH else f"…{name[1 - LABEL_LENGTH :]}")
            for x, name in labelled
        ],
        [(y_pixel(y), y_label(y)) for y in ticks],
    )


def round_ticks(low: float, high: float) -> list[float]:
    """Return up to about six axis ticks that cover `low` to `high`, at steps of 1, 2 or 5."""
    span = high - low or 0.01
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(round(high / step, 9)), first + 1) + 1)]
