"""Which columns are distributed differently in two splits."""

from dataclasses import dataclass

import numpy as np

from annotations.stats.compare.dev_size import MIX_SIGNIFICANCE, mix
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices

BINS = 5
LISTED_VALUES = 4
SMALLEST_SHIFT = 0.05


@dataclass(frozen=True)
class Shift:
    """`values` has the codes whose shares differ most, with the share in each split."""

    shift: float
    values: list[tuple[int, float, float]]


def binned(values: Floats) -> tuple[Indices, Floats]:
    """Fifths: code i lies below cut i, and from the cut before it on. Missing values come last."""
    known = values[~np.isnan(values)]
    cuts = _cuts(known) if len(known) else known
    return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values, "right")), cuts


def _cuts(known: Floats) -> Floats:
    """A value that fills a whole fifth gets a bin to itself, or it would hide those above it."""
    distinct = np.unique(known)
    starts = np.quantile(known, np.arange(BINS) / BINS, method="lower")
    after_ties = np.searchsorted(distinct, starts[1:][starts[1:] == starts[:-1]], "right")
    cuts = np.union1d(starts, distinct[after_ties[after_ties < len(distinct)]])
    return cuts[1:]


def known_mainly_on_errors(known: Flags, wrong: Flags) -> bool:
    """Whether errors have a value over twice as often as correct examples do, as when only their
    images were imported. Those rows then stand for the errors, and not for the split."""
    return bool(wrong.any() and not wrong.all() and known[wrong].mean() > 2 * known[~wrong].mean())


def shift(one: Indices, other: Indices, tests: int) -> Shift | None:
    """From each split's codes. None unless they differ by five points, and beyond chance once
    that is corrected for the number of `tests` (Bonferroni)."""
    width = int(max(one.max(), other.max())) + 1
    counts = [np.bincount(codes, minlength=width) for codes in (one, other)]
    found = mix(*counts)
    if found is None or found.p_value * tests >= MIX_SIGNIFICANCE or found.shift < SMALLEST_SHIFT:
        return None
    first, second = (each / each.sum() for each in counts)
    largest = np.argsort(-np.abs(first - second), kind="stable")[:LISTED_VALUES]
    return Shift(
        found.shift,
        [
            (int(at), float(first[at]), float(second[at]))
            for at in largest
            if first[at] != second[at]
        ],
    )
