"""Search for conditions on one or two columns under which the model fails far more often."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices

QUANTILES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
FALSE_ALARM_RATE = 0.04
MIN_SLICE_ROWS = 10
# How many times the error rate of the remaining rows, and of all rows, a slice must have.
MIN_LIFT = 1.5
MIN_OVERALL_LIFT = 1.1
# A pair may keep at most this share of the rows of each of its conditions.
MAX_PAIR_SHARE = 0.75
MAX_VALUES = 1000
PAIRED_VALUES = 20
PAIRED_COLUMNS = 30
CANDIDATES = 100
ROUNDS = 3
MAX_SLICES = 12
DAY = 86_400
MIN_DATE_STEPS = 6
Counts = NDArray[np.float64]


@dataclass(frozen=True)
class Condition:
    """A `value` of None stands for an empty cell."""

    column: str
    op: str
    value: str | float | None


@dataclass(frozen=True)
class Column:
    """Each row's bin, and for each condition the bins that meet it.

    Only the first `to_pair` conditions are also tried in pairs.
    """

    bins: NDArray[np.int16]
    conditions: list[Condition]
    members: Flags
    to_pair: int

    def rows(self, condition: int) -> Flags:
        return np.asarray(self.members[condition].take(self.bins))


@dataclass(frozen=True)
class Slice:
    conditions: list[Condition]
    examples: int
    errors: int

    def as_rule(self) -> list[dict[str, Any]]:
        """The conditions as a category's rule stores them."""
        return [asdict(condition) for condition in self.conditions]


# For each condition of a slice: the index of its column, and its index in that column.
Parts = tuple[tuple[int, int], ...]


def numeric_column(name: str, values: Floats) -> Column | None:
    """Put thresholds at round numbers near the column's quantiles."""
    known = values[~np.isnan(values)]
    cuts = known[:0]
    if len(known) and known.min() < known.max():
        quantiles = np.quantile(known, QUANTILES, method="lower")
        spread = quantiles[-1] - quantiles[0] or np.ptp(known)
        cuts = np.unique(quantiles.round(2 - math.floor(math.log10(spread))))
        cuts = cuts[cuts > known.min()]
    paired = [(op, index + 1) for op in "<≥" for index in range(len(cuts))]
    return _ordered_column(name, values, cuts, [None, *cuts.tolist()], paired)


def date_column(name: str, seconds: Floats) -> Column | None:
    """Try every day as a threshold, to find when a fault began, or every hour or minute if the
    dates span only a few days. Only the thresholds at the quantiles are also tried in pairs."""
    known = seconds[~np.isnan(seconds)]
    step = next(
        each
        for each in (DAY, 3600, 60)
        if each == 60 or len(np.unique(known // each)) >= MIN_DATE_STEPS or not (known % each).any()
    )
    known = known // step * step
    starts, counts = np.unique(known, return_counts=True)
    # One bad day is a slice too.
    single_days = np.flatnonzero(counts >= MIN_SLICE_ROWS).tolist() if step == DAY else []
    if len(starts) > MAX_VALUES:
        shares = np.linspace(0, 1, MAX_VALUES, endpoint=False)
        starts, single_days = np.unique(np.quantile(known, shares, method="lower")), []
    quantiles = np.searchsorted(starts, np.quantile(known, QUANTILES, method="lower"), "right") - 1
    coarse = sorted(set(quantiles.tolist()) - {0})
    fine = sorted(set(range(1, len(starts))) - set(coarse))
    texts = np.datetime_as_string(starts.astype("datetime64[s]"), "D" if step == DAY else "m")
    labels = [each.replace("T", " ") for each in texts.tolist()]
    paired = [(op, index) for op in "<≥" for index in coarse]
    unpaired = [(op, index) for op in "<≥" for index in fine] + [("=", day) for day in single_days]
    return _ordered_column(name, seconds, starts[1:], labels, paired, unpaired)


def _ordered_column(
    name: str,
    values: Floats,
    cuts: Floats,
    starts: Sequence[str | float | None],
    paired: Sequence[tuple[str, int]],
    unpaired: Sequence[tuple[str, int]] = (),
) -> Column | None:
    """A condition is an operator and a bin, and `starts` has the value at which each bin begins.
    Empty cells have the last bin, which is on neither side of a cut."""
    empty, last = np.isnan(values), len(cuts) + 1
    bins = np.where(empty, last, np.searchsorted(cuts, values, "right"))
    if MIN_SLICE_ROWS <= empty.sum() < len(values):
        paired = [*paired, ("=", last)] + [("≠", last)] * bool(empty.mean() >= 0.1)
    if not (every := [*paired, *unpaired]):
        return None
    tests = {"<": np.less, "≥": np.greater_equal, "=": np.equal, "≠": np.not_equal}
    members = np.array([tests[op](np.arange(last + 1), index) for op, index in every])
    members[:, last] = [each == ("=", last) for each in every]
    conditions = [Condition(name, op, None if i == last else starts[i]) for op, i in every]
    return Column(bins.astype(np.int16), conditions, members, len(paired))


def value_column(name: str, codes: Indices, levels: Sequence[str]) -> Column | None:
    """Try = for each common value, and ≠ for each that has a tenth of the rows."""
    counts = np.bincount(codes, minlength=len(levels))
    by_count = np.argsort(-counts, kind="stable")[:MAX_VALUES]
    common = by_count[counts[by_count] >= MIN_SLICE_ROWS].tolist()
    if not common or len(levels) < 2:
        return None
    bin_of = np.full(len(levels), len(common), np.int16)
    bin_of[common] = np.arange(len(common))
    equal = np.eye(len(common), len(common) + 1, dtype=bool)
    large = sum(counts[index] >= len(codes) / 10 for index in common) if len(levels) > 2 else 0
    conditions = [
        Condition(name, op, levels[index])
        for op, some in (("≠", common[:large]), ("=", common))
        for index in some
    ]
    members = np.concatenate([~equal[:large], equal])
    return Column(bin_of[codes], conditions, members, min(len(members), large + PAIRED_VALUES))


def find_slices(columns: Sequence[Column], wrong: Flags) -> list[Slice]:
    """Return the slices, best first. Each passes Fisher's exact test, corrected for every condition
    or pair that could be tried (Bonferroni), so that noise yields any slice in under 4% of runs.

    A pair must also beat each of its two conditions, and a slice must hold among the rows outside
    better slices. That drops near-duplicates, and slices that are only a proxy for another.
    """
    if not columns or wrong.all() or not wrong.any():
        return []
    paired = sum(each.to_pair for each in columns) or 1
    singles = sum(len(each.conditions) for each in columns)
    limits = {1: FALSE_ALARM_RATE / 2 / singles, 2: FALSE_ALARM_RATE / paired**2}
    slices: dict[tuple[object, ...], Slice] = {}
    remaining = np.ones(len(wrong), bool)
    # A weaker cause may show only once the rows of stronger ones are set aside.
    for _ in range(ROUNDS):
        before = len(slices)
        rest = [replace(each, bins=each.bins[remaining]) for each in columns]
        # Rank by the evidence beyond what a search of that size would find in noise.
        ranked = sorted(
            _candidates(rest, wrong[remaining]),
            key=lambda each: -each[0] - math.log(limits[len(each[1])]),
        )
        for _, parts in ranked[:CANDIDATES]:
            conditions = [columns[column].conditions[index] for column, index in parts]
            # Another cut of the same column in the same direction is nothing new.
            kind = tuple(each if each.op == "=" else (each.column, each.op) for each in conditions)
            halves = [columns[column].rows(index) for column, index in parts]
            rows = np.logical_and.reduce(halves)
            if kind in slices or not _fails_more_often(rows, remaining, wrong, limits[len(parts)]):
                continue
            beats = (_beats_condition(rows, half, remaining, wrong, paired) for half in halves)
            if len(parts) == 1 or all(beats):
                slices[kind] = Slice(conditions, int(rows.sum()), int((rows & wrong).sum()))
                remaining &= ~rows
        if len(slices) == before:
            break
    min_error_rate = MIN_OVERALL_LIFT * wrong.mean()
    hard = [each for each in slices.values() if each.errors > min_error_rate * each.examples]
    return hard[:MAX_SLICES]


def _beats_condition(rows: Flags, half: Flags, remaining: Flags, wrong: Flags, tests: int) -> bool:
    """Whether a pair says more than one of its conditions: it leaves out a good part of that
    one's rows, which fail less often than its own, and no more often than the others."""
    return (
        int(np.count_nonzero(rows)) <= MAX_PAIR_SHARE * int(np.count_nonzero(half))
        and _fails_more_often(rows, half & remaining, wrong, FALSE_ALARM_RATE / tests)
        and not _fails_more_often(half, remaining & ~rows, wrong, FALSE_ALARM_RATE / tests)
    )


def _candidates(columns: Sequence[Column], wrong: Flags) -> Iterator[tuple[float, Parts]]:
    """The best conditions of each column, and the best of each pair of the likeliest columns."""
    errors, strength = np.flatnonzero(wrong), []

    def evidence(rows: Counts, failed: Counts) -> Counts:
        return _log_likelihood_ratio(rows, failed, len(wrong), len(errors))

    for column_index, column in enumerate(columns):
        width = column.members.shape[1]
        rows = np.bincount(column.bins, minlength=width) * 1.0
        failed = np.bincount(column.bins[errors], minlength=width) * 1.0
        scores = evidence(column.members @ rows, column.members @ failed)
        strength.append(scores.max())
        for index in np.argsort(-scores)[:MAX_SLICES]:
            if scores[index]:
                yield float(scores[index]), ((column_index, int(index)),)
        if column.conditions[0].op == "<":
            sides = column.members[: column.to_pair]
            both = sides[:, None] & sides[None]
            yield from _best_pair(evidence(both @ rows, both @ failed), column_index, column_index)

    for indices in combinations(sorted(np.argsort(strength)[-PAIRED_COLUMNS:].tolist()), 2):
        one, other = (columns[index] for index in indices)
        first, second = (each.members[: each.to_pair] * 1.0 for each in (one, other))
        shape = (first.shape[1], second.shape[1])
        cells = one.bins.astype(np.int64) * shape[1] + other.bins
        rows, failed = (
            first @ np.bincount(each, minlength=math.prod(shape)).reshape(shape) @ second.T
            for each in (cells, cells[errors])
        )
        yield from _best_pair(evidence(rows, failed), *indices)


def _best_pair(scores: Counts, one: int, other: int) -> Iterator[tuple[float, Parts]]:
    if not scores.size:
        return
    first, second = np.unravel_index(scores.argmax(), scores.shape)
    if scores[first, second] and (one != other or first != second):
        yield float(scores[first, second]), ((one, int(first)), (other, int(second)))


def _log_likelihood_ratio(rows: Counts, failed: Counts, examples: int, errors: int) -> Counts:
    """Test separate error rates inside and outside against one. 0 unless inside is far higher."""

    def log_likelihood(hits: Counts | int, total: Counts | int) -> Counts:
        parts = np.array([hits, total - hits], float)
        return np.asarray((parts * np.log(np.maximum(parts, 1) / np.maximum(total, 1))).sum(axis=0))

    outside = log_likelihood(errors - failed, examples - rows)
    ratio = log_likelihood(failed, rows) + outside - log_likelihood(errors, examples)
    far_higher = failed * (examples - rows) > MIN_LIFT * (errors - failed) * rows
    return np.where(far_higher & (rows >= MIN_SLICE_ROWS), ratio, 0)


def _fails_more_often(rows: Flags, among: Flags, wrong: Flags, limit: float) -> bool:
    """Whether these rows fail far more often than the rest of those `among`, at p below `limit`."""
    from scipy.special import gammaln

    inside = rows & among
    size, failed, total, errors = (
        int(np.count_nonzero(each)) for each in (inside, inside & wrong, among, among & wrong)
    )
    if failed * (total - size) <= MIN_LIFT * (errors - failed) * size:
        return False

    def log_choose(n: int, k: Indices | int) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    tail = np.arange(failed, min(size, errors) + 1)
    log_tables = log_choose(errors, tail) + log_choose(total - errors, size - tail)
    return bool(np.exp(log_tables - log_choose(total, size)).sum() < limit)
