"""Dev error against training size: a·n^−b + c, and where it is heading."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotations.stats.intervals import Z

Floats = NDArray[np.float64]
EXPONENTS = np.linspace(0.02, 2, 200)
DRAWS = 500
FEWEST_SIZES = 4
REACH = 4
STEPS = 40
FLAT_CHANGE = 0.05


@dataclass(frozen=True)
class Fit:
    """The fitted error and its 95% band at `sizes`, from the third largest measured to four
    times the largest.

    `floor` is None where it fits at zero. `needed` is the size at which the fit meets the target,
    and `soonest` and `latest` those at which the band's edges do; None if not within reach.
    """

    sizes: list[float]
    values: list[float]
    lows: list[float]
    highs: list[float]
    floor: float | None
    needed: float | None
    soonest: float | None
    latest: float | None


def averaged(sizes: ArrayLike, errors: ArrayLike) -> tuple[Floats, Floats]:
    """The mean error at each size that has one, by rising size. NaN is no error given."""
    known = ~np.isnan(values := np.asarray(errors, float))
    distinct, which = np.unique(np.asarray(sizes, float)[known], return_inverse=True)
    return distinct, np.bincount(which, values[known]) / np.bincount(which)


def trend(sizes: Floats, errors: Floats, dev_size: int | None) -> Literal["rising", "flat"] | None:
    """None for a curve that still falls, or is too short to call flat.

    It is flat if the error fell by under 5% of itself while the data last grew fourfold, or over
    the whole curve if that is shorter and at least doubles. It is rising only by more than that,
    and more than the 95% margin of an error measured on dev.
    """
    last = errors[-1]
    earlier = errors[max(np.searchsorted(sizes, sizes[-1] / REACH, "right") - 1, 0)]
    small = FLAT_CHANGE * min(last, 1 - last)
    margin = Z * np.sqrt(last * (1 - last) / dev_size) if dev_size else 0
    if last - min(errors[0], earlier) > max(small, margin):
        return "rising"
    long_enough = len(sizes) >= FEWEST_SIZES and sizes[-1] >= 2 * sizes[0]
    return "flat" if long_enough and earlier - last <= small else None


def fit_curve(
    sizes: Floats, errors: Floats, dev_size: int | None, target: float | None, seed: int = 0
) -> Fit | None:
    """Least squares with weights of n², as the largest sizes say most about larger ones still.

    The band refits 500 copies, with the noise of the residuals or of sampling dev, whichever is
    larger. None with under four sizes, which three parameters would fit whatever they were.
    """
    if len(sizes) < FEWEST_SIZES:
        return None
    n = sizes / sizes.max()
    weights = n**2
    [a], [b], [c] = _least_squares(n, errors[None], weights)
    spread = (weights * (errors - (a * n**-b + c)) ** 2).sum() / (len(n) - 3)
    sampling = errors * (1 - errors) / dev_size if dev_size else 0
    noise = np.sqrt(np.maximum(spread / weights, sampling))
    copies = errors + noise * np.random.default_rng(seed).normal(size=(DRAWS, len(n)))

    grid = np.concatenate(
        [np.geomspace(n[-FEWEST_SIZES + 1], 1, STEPS)[:-1], np.geomspace(1, REACH, STEPS)]
    )
    values = np.clip(a * grid**-b + c, 0, 1)
    scales, powers, floors = (each[:, None] for each in _least_squares(n, copies, weights))
    low, high = np.quantile(np.clip(scales * grid**-powers + floors, 0, 1), [0.025, 0.975], axis=0)
    low, high, grid = np.minimum(low, values), np.maximum(high, values), grid * sizes.max()

    def meets(curve: Floats) -> float | None:
        if target is None or curve[-1] > target:
            return None
        return float(grid[(curve <= target).argmax()])

    floor = float(c) if c > 0 else None
    return Fit(
        grid.tolist(),
        values.tolist(),
        low.tolist(),
        high.tolist(),
        floor,
        meets(values),
        meets(low),
        meets(high),
    )


def _least_squares(n: Floats, errors: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """a, b and c for each row of errors, with a and c at least 0. For a given b it is linear."""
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
