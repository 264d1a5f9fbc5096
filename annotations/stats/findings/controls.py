"""Statistics that need controls: a random sample of the examples that the model got right."""

import numpy as np
from numpy.typing import NDArray

from annotations.stats.error_rates import ErrorRate
from annotations.stats.intervals import Count, Estimate

POSTERIOR_DRAWS = 4000
Rates = NDArray[np.float64]


def likely_gain(
    error: ErrorRate | None, errors: Count, controls: Count, seed: int
) -> Estimate | None:
    """The drop in error rate if a category failed no more often than the other examples.

    It is e − e(1−s) / (e(1−s) + (1−e)(1−c)), where s and c are the category's shares of the errors
    and of the controls. None if a rate is unknown, or if every example is in the category.
    """
    if error is None or not errors.total or not controls.total:
        return None
    gains = gain_from_rates(*_draw_rates(error, errors, controls, seed))
    return None if np.isnan(gains[0]) else _summarise(gains)


def gain_from_rates(e: Rates | float, s: Rates, c: Rates) -> Rates:
    """The formula of `likely_gain`, for arrays. NaN where every example is in the category."""
    with np.errstate(invalid="ignore"):
        return e - e * (1 - s) / (e * (1 - s) + (1 - e) * (1 - c))


def corrected_error_rate(
    error: ErrorRate | None, confirmed: Count, hidden: Count, seed: int
) -> Estimate | None:
    """The error rate if every label were right. None if a rate is unknown.

    It is e(1−f) + (1−e)h, where f of the errors were right after all and h of the controls wrong.
    """
    if error is None or not confirmed.total or not hidden.total:
        return None
    e, f, h = _draw_rates(error, confirmed, hidden, seed)
    return _summarise(e * (1 - f) + (1 - e) * h)


def _draw_rates(error: ErrorRate, first: Count, second: Count, seed: int) -> tuple[Rates, ...]:
    """For each rate, its observed value followed by draws from its Jeffreys posterior."""
    rng = np.random.default_rng(seed)

    def draw(count: Count) -> Rates:
        posterior = rng.beta(count.hits + 0.5, count.total - count.hits + 0.5, POSTERIOR_DRAWS)
        return np.concatenate([[count.hits / count.total], posterior])

    e = draw(error.count) if error.count else np.full(POSTERIOR_DRAWS + 1, error.estimate.value)
    return e, draw(first), draw(second)


def _summarise(values: Rates) -> Estimate:
    observed = float(values[0])
    low, high = np.quantile(values[1:], [0.025, 0.975])
    # An observed rate can be exactly 0 or 1, which no draw from its posterior reaches.
    return Estimate(observed, min(float(low), observed), max(float(high), observed))
