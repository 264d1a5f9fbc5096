"""Checks on how the problem is framed: class imbalance, abstaining, thresholds and residuals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotations.stats.compare.dev_size import ClassMix, mix
from annotations.stats.findings.shares import Flags, count_of
from annotations.stats.intervals import Count, Estimate, proportion
from annotations.stats.metrics import Classes, Floats, Indices

IMBALANCE_RATIO = 3
# A sample size so large that shares of it have no sampling error.
EXACT_COUNT = 10**12
COVERAGES = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
LABEL_RANGES = 5
MIN_RESIDUALS = 50
# Sarle's bimodality coefficient for a uniform distribution. A normal one has 1/3.
UNIFORM_BIMODALITY = 5 / 9


@dataclass(frozen=True)
class ClassMetrics:
    name: str
    examples: int
    missed: int
    extra: int
    precision: Estimate | None
    recall: Estimate | None
    f1: float


@dataclass(frozen=True)
class RealMix:
    resampled: bool
    mix: ClassMix | None
    error_rate: float | None
    unseen: list[str]


@dataclass(frozen=True)
class Coverage:
    """The result if the model answers only at this confidence or more."""

    confidence: float
    coverage: float
    error_rate: Estimate | None


@dataclass(frozen=True)
class Threshold:
    score: float
    errors: int


@dataclass(frozen=True)
class LabelRange:
    low: float
    high: float
    examples: int
    mean_residual: float
    mae: float
    error_rate: Estimate | None


@dataclass(frozen=True)
class Residuals:
    ranges: list[LabelRange]
    bimodality: float | None
    argues_for_buckets: bool
    edges: list[float]
    counts: list[int]


def class_metrics(classes: Classes) -> list[ClassMetrics]:
    width = len(classes.names)
    counts = (np.bincount(cells % width, minlength=width).tolist() for cells in classes.outcomes)
    return [
        ClassMetrics(
            name, hits + missed, missed, extra,
            proportion(Count(hits, hits + extra)), proportion(Count(hits, hits + missed)),
            2 * hits / (2 * hits + extra + missed),
        )
        for name, hits, extra, missed in zip(classes.names, *counts, strict=True)
    ]  # fmt: skip


def is_imbalanced(counts: Indices) -> bool:
    """Whether the largest class is at least three times the smallest, and not by chance."""
    test = mix(counts, np.full(len(counts), EXACT_COUNT // max(len(counts), 1)))
    return bool(test and test.differs and counts.max() >= IMBALANCE_RATIO * counts.min())


def majority_baseline(counts: Indices) -> Estimate | None:
    """Return the error rate of always predicting the most common class."""
    return proportion(Count(int(counts.sum() - counts.max()), int(counts.sum())))


def balanced_weights(counts: Mapping[str, int]) -> dict[str, float]:
    """Weight each class by total examples / (number of classes × its examples)."""
    total = sum(counts.values())
    return {name: total / (len(counts) * count) for name, count in counts.items()}


def compare_with_real_mix(
    classes: Sequence[ClassMetrics], real_shares: Mapping[str, float]
) -> RealMix | None:
    """Test the classes' counts against their shares in real use, and reweight the error rate.

    Classes without a share divide the rest in the ratio of their examples. None if all get zero.
    """
    counts = {metrics.name: (metrics.examples, metrics.missed) for metrics in classes}
    unseen = [name for name in real_shares if name not in counts]
    counts |= dict.fromkeys(unseen, (0, 0))
    examples, missed = np.array(list(counts.values())).T
    given = np.array([real_shares.get(name, np.nan) for name in counts])
    rest = np.isnan(given) * examples
    shares = np.nan_to_num(given) + max(1 - np.nansum(given), 0) * rest / max(rest.sum(), 1)
    if not shares.any():
        return None
    shares /= shares.sum()
    test = mix(examples, (shares * EXACT_COUNT).astype(np.int64))
    error = float((shares * missed / np.maximum(examples, 1)).sum())
    error_is_known = examples[shares > 0].all()
    return RealMix(bool(test and test.differs), test, error if error_is_known else None, unseen)


def error_against_coverage(confidences: Floats, wrong: Flags) -> list[Coverage]:
    """Return the error rate as the model abstains more. A missing confidence counts as lowest."""
    known = np.nan_to_num(confidences, nan=np.nanmin(confidences))
    cuts = np.unique(np.quantile(known, 1 - np.array(COVERAGES), method="lower"))
    kept = {cut: known >= cut for cut in cuts.tolist()}
    return [
        Coverage(cut, float(rows.mean()), proportion(count_of(wrong[rows])))
        for cut, rows in kept.items()
    ]


def best_threshold(scores: Floats, truth: Flags) -> Threshold | None:
    """Find the threshold with the fewest errors. None without both positives and negatives."""
    values, indices = np.unique(scores, return_inverse=True)
    if len(values) < 2 or truth.all() or not truth.any():
        return None
    positives, negatives = (np.bincount(indices, rows).cumsum() for rows in (truth, ~truth))
    errors = (positives + negatives[-1] - negatives)[:-1]
    tied = np.flatnonzero(errors == errors.min())
    best = tied[len(tied) // 2]
    return Threshold(float(values[best : best + 2].mean()), int(errors[best]))


def residuals(labels: Floats, predictions: Floats, wrong: Flags) -> Residuals | None:
    """Summarise the residuals by quintile of the label. Predicting buckets is worth a try if they
    are multimodal or very skewed, as measured by Sarle's (skewness² + 1) / kurtosis."""
    known = ~np.isnan(predictions - labels)
    labels, errors, wrong = labels[known], (predictions - labels)[known], wrong[known]
    if len(errors) < MIN_RESIDUALS:
        return None
    cuts = np.unique(np.quantile(labels, np.arange(1, LABEL_RANGES) / LABEL_RANGES, method="lower"))
    indices = np.searchsorted(cuts, labels)
    ranges = [
        LabelRange(
            float(labels[rows].min()), float(labels[rows].max()), int(rows.sum()),
            float(errors[rows].mean()), float(np.abs(errors[rows]).mean()),
            proportion(count_of(wrong[rows])),
        )
        for rows in (indices == index for index in np.unique(indices))
    ]  # fmt: skip
    # A few outliers would decide the shape, and squeeze the histogram.
    low, high = np.quantile(errors, [0.005, 0.995])
    trimmed = errors[(errors >= low) & (errors <= high)]
    counts, edges = np.histogram(trimmed, min(40, len(trimmed) // 10 + 5))
    bimodality = None
    if trimmed.std() > 1e-9 * np.abs(labels).max():
        z = (trimmed - trimmed.mean()) / trimmed.std()
        bimodality = float(((z**3).mean() ** 2 + 1) / (z**4).mean())
    try_buckets = (bimodality or 0) > UNIFORM_BIMODALITY
    return Residuals(ranges, bimodality, try_buckets, edges.tolist(), counts.tolist())
