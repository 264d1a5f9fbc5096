"""The bars in the table of categories, which show what the table is ranked by."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotations.stats.intervals import Estimate

# The width of the track in findings/ranking_bar.html.
TRACK_WIDTH = 1000


@dataclass(frozen=True)
class Bar:
    """Positions on the track: of the bar, of its confidence interval, and of zero."""

    start: int
    width: int
    low: int
    high: int
    zero: int
    may_be_zero: bool


def bars(estimates: Sequence[Estimate | None]) -> list[Bar | None]:
    """A bar for each estimate, all on the same scale."""
    known = [estimate for estimate in estimates if estimate]
    right = max([0, *(estimate.high for estimate in known)])
    # A gain can be negative, and far more so than any is positive. Such a bar is cut off.
    left = max(min([0, *(estimate.low for estimate in known)]), -right or -1)

    def x(value: float) -> int:
        return round(TRACK_WIDTH * (max(value, left) - left) / (right - left or 1))

    def bar(estimate: Estimate) -> Bar:
        start, width = x(min(estimate.value, 0)), abs(x(estimate.value) - x(0))
        return Bar(start, width, x(estimate.low), x(estimate.high), x(0), estimate.low <= 0)

    return [bar(estimate) if estimate else None for estimate in estimates]
