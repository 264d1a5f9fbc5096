"""Error rates, and the test of whether a model is overfitted to eyeball."""

from dataclasses import dataclass

from annotations.stats.intervals import Count, Estimate, difference, proportion


@dataclass(frozen=True)
class ErrorRate:
    """`count` is None when the user stated the rate and no size."""

    estimate: Estimate
    count: Count | None


@dataclass(frozen=True)
class Overfitting:
    """`gap` is blackbox error minus eyeball error. `detectable` is the smallest gap that alarms."""

    alarm: bool
    gap: Estimate
    detectable: float


def error_rate(errors: int, examples: int | None, stated: float | None = None) -> ErrorRate | None:
    """errors/examples, or the rate that the user stated for a file of errors only.

    A stated rate gets an interval only if the size is stated too. None with neither.
    """
    if examples is None:
        return None if stated is None else ErrorRate(Estimate(stated, stated, stated), None)
    count = Count(errors if stated is None else round(stated * examples), examples)
    estimate = proportion(count)
    return None if estimate is None else ErrorRate(estimate, count)


def overfitting(eyeball: Count, blackbox: Count) -> Overfitting | None:
    """The alarm is on if Newcombe's interval for the gap is above zero. None if a part is empty."""
    gap = difference(proportion(blackbox), proportion(eyeball))
    return None if gap is None else Overfitting(gap.low > 0, gap, gap.value - gap.low)


def gap_between_best(rates: list[float]) -> float | None:
    """The second lowest error rate minus the lowest; None with fewer than two."""
    best = sorted(rates)[:2]
    return best[1] - best[0] if len(best) == 2 else None
