"""Distribution shift: whether a column's values differ between two splits."""

from dataclasses import dataclass

import numpy as np

from annotations.stats.compare.dev_size import MIX_SIGNIFICANCE, mix
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices

BINS = 5
LISTED_VALUES = 4
MIN_SHIFT = 0.05


@dataclass(frozen=True)
class Shift:
    """`values` has the codes whose shares differ most, with the share in each split."""

    shift: float
    values: list[tuple[int, float, float]]


def binned(values: Floats) -> tuple[Indices, Floats]:
    """Return each value's quintile and the cuts between them. Missing values get the last code."""
    known = values[~np.isnan(values)]
    cuts = _cuts(known) if len(known) else known
    return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values, "right")), cuts


def _cuts(known: Floats) -> Floats:
    """A value that fills a whole quintile gets its own bin, or it would hide the values above."""
    distinct = np.unique(known)
    starts = np.quantile(known, np.arange(BINS) / BINS, method="lower")
    after_ties = np.searchsorted(distinct, starts[1:][starts[1:] == starts[:-1]], "right")
    cuts = np.union1d(starts, distinct[after_ties[after_ties < len(distinct)]])
    return cuts[1:]


def known_mainly_on_errors(known: Flags, wrong: Flags) -> bool:
    """Whether errors have a value over twice as often as correct examples do, as when only their
    images were imported. The rows that have one then do not represent the split."""
    return bool(wrong.any() and not wrong.all() and known[wrong].mean() > 2 * known[~wrong].mean())


def shift(one: Indices, other: Indices, tests: int) -> Shift | None:
    """Compare two splits' value codes. None unless they differ by five points or more, and
    significantly after a Bonferroni correction for the number of `tests`."""
    width = int(max(one.max(), other.max())) + 1
    counts = [np.bincount(codes, minlength=width) for codes in (one, other)]
    test = mix(*counts)
    if test is None or test.p_value * tests >= MIX_SIGNIFICANCE or test.shift < MIN_SHIFT:
        return None
    first, second = (count / count.sum() for count in counts)
    largest = np.argsort(-np.abs(first - second), kind="stable")[:LISTED_VALUES]
    shares = [(code, float(first[code]), float(second[code])) for code in largest.tolist()]
    return Shift(test.shift, [(code, a, b) for code, a, b in shares if a != b])
