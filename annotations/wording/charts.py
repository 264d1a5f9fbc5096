"""Lay out a line chart, for a template to draw as SVG. It needs no script, so it also prints."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from annotations.wording.numbers import amount

WIDTH, HEIGHT = 720, 280
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 12, 30
MOST_LABELS = 9
LABEL_LENGTH = 14
# Intervals of different series at one x stand this far apart.
SPREAD = 7


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    name: str = ""


@dataclass(frozen=True)
class Series:
    """`style` is dots, with whiskers for intervals; or a solid or dashed line, with a band."""

    name: str
    colour: str
    points: Sequence[Point]
    style: str = "dots"


@dataclass(frozen=True)
class Drawn:
    name: str
    colour: str
    style: str
    line: str
    band: str
    whiskers: str
    dots: list[tuple[float, float, str]]


@dataclass(frozen=True)
class Chart:
    series: list[Drawn]
    x_labels: list[tuple[float, str]]
    y_labels: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = WIDTH - RIGHT


def line_chart(
    series: Sequence[Series], x_labels: Mapping[float, str], log_x: bool = False
) -> Chart:
    """The y axis includes zero, and is in percent."""
    every = [point for each in series for point in each.points]
    ys = [0, *(y for p in every for y in (p.y, p.low, p.high) if y is not None)]
    ticks = round_ticks(min(ys), max(ys))
    stretch: Callable[[float], float] = math.log if log_x else float
    first, last = (pick(stretch(point.x) for point in every) for pick in (min, max))
    margin = 0.05 * (last - first) or 1

    def across(x: float) -> float:
        part = (stretch(x) - first + margin) / (last - first + 2 * margin)
        return round(LEFT + part * (WIDTH - LEFT - RIGHT), 1)

    def down(y: float) -> float:
        return round(TOP + (ticks[-1] - y) / (ticks[-1] - ticks[0]) * (HEIGHT - TOP - BOTTOM), 1)

    def written(y: float) -> str:
        return f"{amount(100 * y)}%"

    def drawn(place: int, each: Series) -> Drawn:
        ranged = [
            (p.x, p.low, p.high) for p in each.points if p.low is not None and p.high is not None
        ]
        dotted = each.style == "dots"
        shift = SPREAD * (place - (len(series) - 1) / 2) if dotted and ranged else 0
        edge = [(x, high) for x, _, high in ranged] + [(x, low) for x, low, _ in ranged[::-1]]
        return Drawn(
            each.name,
            each.colour,
            each.style,
            line=" ".join(f"{across(p.x) + shift},{down(p.y)}" for p in each.points),
            band="" if dotted else " ".join(f"{across(x)},{down(y)}" for x, y in edge),
            whiskers="".join(
                f"M{across(x) + shift} {down(low)}V{down(high)}"
                for x, low, high in ranged
                if dotted
            ),
            dots=[
                (across(p.x) + shift, down(p.y), f"{each.name}, {p.name}: {written(p.y)}")
                for p in each.points
                if dotted
            ],
        )

    labelled = list(x_labels.items())[:: -math.ceil(len(x_labels) / MOST_LABELS)]
    return Chart(
        [drawn(place, each) for place, each in enumerate(series) if each.points],
        [
            (across(x), name if len(name) <= LABEL_LENGTH else f"…{name[1 - LABEL_LENGTH :]}")
            for x, name in labelled
        ],
        [(down(y), written(y)) for y in ticks],
    )


def round_ticks(low: float, high: float) -> list[float]:
    """Up to about six, at steps of 1, 2 or 5, from at or below `low` to at or above `high`."""
    span = high - low or 0.01
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * each for each in (1, 2, 5, 10) if span / (power * each) <= 5)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(round(high / step, 9)), first + 1) + 1)]
