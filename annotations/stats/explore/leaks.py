"""Tell from its values that a column is the model's own result, whatever its name."""

import math

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices

# Of the errors, or of the correct examples if they are fewer.
MOST_MISSED = 0.05
# With fewer ways to place the errors among the rows, a column may match them by chance.
FEWEST_WAYS = 1e5
ROUNDING = 0.05


def cut_gives_away(values: Floats, wrong: Flags) -> bool:
    """Whether the errors are the rows on one side of a cut, with the empty cells on either."""
    empty = np.isnan(values)
    _, codes = np.unique(values[~empty], return_inverse=True)
    # Errors less correct examples, up to each cut.
    balance = np.where(wrong, 1, -1)
    below = np.append(0, np.bincount(codes, balance[~empty]).cumsum())
    best = max(below.max(), below[-1] - below.min()) + max(balance[empty].sum(), 0)
    return _nearly_all(int(wrong.sum() - best), wrong)


def value_gives_away(codes: Indices, wrong: Flags) -> bool:
    """Whether the errors are the rows with one value, or those without it."""
    missed = wrong.sum() - np.bincount(codes, np.where(wrong, 1, -1))
    return _nearly_all(int(min(missed.min(), len(wrong) - missed.max())), wrong)


def is_residual(values: Floats, labels: Floats, predictions: Floats) -> bool:
    """Prediction less label, either way round, or the size or square of that."""
    with np.errstate(all="ignore"):
        off = predictions - labels
        return any(is_copy(values, each) for each in (off, -off, np.abs(off), off**2))


def is_copy(values: Floats, of: Floats) -> bool:
    """But for rounding. The slack goes by how much `of` varies, not by how large it is."""
    both = np.isfinite(values) & np.isfinite(of)
    if both.sum() <= len(of) / 2:
        return False
    values, of = values[both], of[both]
    with np.errstate(all="ignore"):
        return bool(np.abs(values - of).sum() < ROUNDING * np.abs(of - np.median(of)).sum())


def _nearly_all(missed: int, wrong: Flags) -> bool:
    rows, errors = len(wrong), int(wrong.sum())
    ways = math.lgamma(rows + 1) - math.lgamma(errors + 1) - math.lgamma(rows - errors + 1)
    return ways >= math.log(FEWEST_WAYS) and missed <= MOST_MISSED * min(errors, rows - errors)
