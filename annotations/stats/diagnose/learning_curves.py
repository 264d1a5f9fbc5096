"""Fit the power law a·n^−b + c to dev error against training size, and extrapolate it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from annotations.stats.intervals import Z
from annotations.stats.metrics import Floats

Trend = Literal["rising", "flat"]
EXPONENTS = np.linspace(0.02, 2, 200)
RESAMPLES = 500
MIN_SIZES = 4
EXTRAPOLATION = 4
STEPS = 40
FLAT_CHANGE = 0.05


@dataclass(frozen=True)
class Fit:
    """The fit and its 95% band, from the third largest measured size to four times the largest.

    `floor` is c, or None if that is zero. `needed`, `soonest` and `latest` are the sizes at which
    the fit and the band's two edges meet the target, or None if they do not within `sizes`.
    """

    sizes: list[float]
    values: list[float]
    lows: list[float]
    highs: list[float]
    floor: float | None
    needed: Annotated[float | None, "The size that meets the target"]
    soonest: float | None
    latest: float | None


def averaged(sizes: Sequence[int], errors: Sequence[float | None]) -> tuple[Floats, Floats]:
    """Return the distinct sizes in rising order, and the mean error at each. NaN is left out."""
    known = ~np.isnan(values := np.asarray(errors, float))
    distinct, indices = np.unique(np.asarray(sizes, float)[known], return_inverse=True)
    return distinct, np.bincount(indices, values[known]) / np.bincount(indices)


def trend(sizes: Floats, errors: Floats, dev_size: int | None) -> Trend | None:
    """Say whether a curve rises or is flat. None if it still falls, or is too short to tell.

    It is flat if the error fell by under 5% of itself over the last fourfold growth of the data
    (or over a shorter curve that at least doubles). A rise must exceed both that 5% and the margin
    of dev's 95% confidence interval.
    """
    last = errors[-1]
    earlier = errors[max(np.searchsorted(sizes, sizes[-1] / EXTRAPOLATION, "right") - 1, 0)]
    small = FLAT_CHANGE * min(last, 1 - last)
    margin = Z * np.sqrt(last * (1 - last) / dev_size) if dev_size else 0
    if last - min(errors[0], earlier) > max(small, margin):
        return "rising"
    long_enough = len(sizes) >= MIN_SIZES and sizes[-1] >= 2 * sizes[0]
    return "flat" if long_enough and earlier - last <= small else None


def fit_curve(
    sizes: Floats, errors: Floats, dev_size: int | None, target: float | None, seed: int = 0
) -> Fit | None:
    """Fit by least squares with weights of n², as the largest sizes matter most for extrapolating.

    The band is a parametric bootstrap, with the noise of the residuals or of sampling dev,
    whichever is larger. None with under four sizes, since three parameters fit any three points.
    """
    if len(sizes) < MIN_SIZES:
        return None
    n = sizes / sizes.max()
    weights = n**2
    [a], [b], [c] = _least_squares(n, errors[None], weights)
    spread = (weights * (errors - (a * n**-b + c)) ** 2).sum() / (len(n) - 3)
    sampling = errors * (1 - errors) / dev_size if dev_size else 0
    noise = np.sqrt(np.maximum(spread / weights, sampling))
    resampled = errors + noise * np.random.default_rng(seed).normal(size=(RESAMPLES, len(n)))

    measured = np.geomspace(n[-MIN_SIZES + 1], 1, STEPS)[:-1]
    grid = np.concatenate([measured, np.geomspace(1, EXTRAPOLATION, STEPS)])
    values = np.clip(a * grid**-b + c, 0, 1)
    scales, powers, floors = (fitted[:, None] for fitted in _least_squares(n, resampled, weights))
    low, high = np.quantile(np.clip(scales * grid**-powers + floors, 0, 1), [0.025, 0.975], axis=0)
    low, high, grid = np.minimum(low, values), np.maximum(high, values), grid * sizes.max()

    def meets(curve: Floats) -> float | None:
        if target is None or curve[-1] > target:
            return None
        return float(grid[(curve <= target).argmax()])

    floor = float(c) if c > 0 else None
    needed = meets(values), meets(low), meets(high)
    return Fit(grid.tolist(), values.tolist(), low.tolist(), high.tolist(), floor, *needed)


def _least_squares(n: Floats, errors: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a ≥ 0, b and c ≥ 0 for each row of errors. Each b on a grid is a linear problem."""
    w, x = weights / weights.sum(), n ** -EXPONENTS[:, None]
    x_mean, y_mean = x @ w, (errors @ w)[:, None]
    centred = x - x_mean[:, None]
    a = np.maximum((errors * w) @ centred.T / (centred**2 @ w), 0)
    c = y_mean - a * x_mean
    cross, square = (errors * w) @ x.T, x**2 @ w
    a, c = np.where(c < 0, np.maximum(cross / square, 0), a), np.maximum(c, 0)
    loss = a**2 * square + c**2 + 2 * a * c * x_mean - 2 * a * cross - 2 * c * y_mean
    rows, best = np.arange(len(errors)), loss.argmin(axis=1)
    return a[rows, best], EXPONENTS[best], c[rows, best]
