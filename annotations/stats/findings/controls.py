"""Figures that need a control sample: a random sample of the examples that the model got right."""

import numpy as np
from numpy.typing import NDArray

from annotations.stats.error_rates import ErrorRate
from annotations.stats.intervals import Count, Estimate

DRAWS = 4000
Rates = NDArray[np.float64]


def gain(error: ErrorRate | None, errors: Count, controls: Count, seed: int) -> Estimate | None:
    """e − e(1−s) / (e(1−s) + (1−e)(1−c)), with s and c the category's share of each sample.

    It is the drop in error if the category failed no more often than the rest. None when a rate
    is missing, or no example lies outside the category.
    """
    if error is None or not errors.total or not controls.total:
        return None
    gains = gain_from_rates(*_draws(error, errors, controls, seed))
    return None if np.isnan(gains[0]) else _summarise(gains)


def gain_from_rates(e: Rates | float, s: Rates, c: Rates) -> Rates:
    """NaN where no example lies outside the category."""
    with np.errstate(invalid="ignore"):
        return e - e * (1 - s) / (e * (1 - s) + (1 - e) * (1 - c))


def corrected_error_rate(
    error: ErrorRate | None, confirmed: Count, hidden: Count, seed: int
) -> Estimate | None:
    """e(1−f) + (1−e)h: f of the errors were right after all, h of the controls were wrong."""
    if error is None or not confirmed.total or not hidden.total:
        return None
    e, f, h = _draws(error, confirmed, hidden, seed)
    return _summarise(e * (1 - f) + (1 - e) * h)


def _draws(error: ErrorRate, first: Count, second: Count, seed: int) -> tuple[Rates, Rates, Rates]:
    """Each rate as observed, at index 0, and then draws from its Jeffreys posterior."""
    rng = np.random.default_rng(seed)

    def draw(count: Count) -> Rates:
        posterior = rng.beta(count.hits + 0.5, count.total - count.hits + 0.5, DRAWS)
        return np.concatenate([[count.hits / count.total], posterior])

    e = draw(error.count) if error.count else np.full(DRAWS + 1, error.estimate.value)
    return e, draw(first), draw(second)


def _summarise(values: Rates) -> Estimate:
    value = float(values[0])
    low, high = np.quantile(values[1:], [0.025, 0.975])
    # A posterior never reaches 0 or 1, where an observed rate may lie.
    return Estimate(value, min(float(low), value), max(float(high), value))
