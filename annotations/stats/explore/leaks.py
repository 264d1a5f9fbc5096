"""Detect target leakage: a column whose values show that it is the model's own result."""

import math

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices

# As a share of the errors, or of the correct examples if they are fewer.
MAX_MISSED_SHARE = 0.05
# With fewer ways to place the errors among the rows, a column may match them by chance.
MIN_COMBINATIONS = 1e5
COPY_TOLERANCE = 0.05


def threshold_predicts_errors(values: Floats, wrong: Flags) -> bool:
    """Whether the errors are the rows on one side of a threshold, with empty cells on either."""
    empty = np.isnan(values)
    _, codes = np.unique(values[~empty], return_inverse=True)
    # Errors minus correct examples, up to each threshold.
    balance = np.where(wrong, 1, -1)
    below = np.append(0, np.bincount(codes, balance[~empty]).cumsum())
    best = max(below.max(), below[-1] - below.min()) + max(balance[empty].sum(), 0)
    return _is_nearly_exact(int(wrong.sum() - best), wrong)


def value_predicts_errors(codes: Indices, wrong: Flags) -> bool:
    """Whether the errors are the rows with one value, or those without it."""
    missed = wrong.sum() - np.bincount(codes, np.where(wrong, 1, -1))
    return _is_nearly_exact(int(min(missed.min(), len(wrong) - missed.max())), wrong)


def is_residual(values: Floats, labels: Floats, predictions: Floats) -> bool:
    """Whether the values are prediction minus label, negated, absolute or squared."""
    with np.errstate(all="ignore"):
        residuals = predictions - labels
        forms = (residuals, -residuals, np.abs(residuals), residuals**2)
        return any(is_copy(values, form) for form in forms)


def is_copy(values: Floats, original: Floats) -> bool:
    """Whether they are equal but for rounding. The tolerance scales with the original's spread."""
    both = np.isfinite(values) & np.isfinite(original)
    if both.sum() <= len(original) / 2:
        return False
    values, original = values[both], original[both]
    with np.errstate(all="ignore"):
        spread = np.abs(original - np.median(original)).sum()
        return bool(np.abs(values - original).sum() < COPY_TOLERANCE * spread)


def _is_nearly_exact(missed: int, wrong: Flags) -> bool:
    rows, errors = len(wrong), int(wrong.sum())
    log_ways = math.lgamma(rows + 1) - math.lgamma(errors + 1) - math.lgamma(rows - errors + 1)
    max_missed = MAX_MISSED_SHARE * min(errors, rows - errors)
    return log_ways >= math.log(MIN_COMBINATIONS) and missed <= max_missed
