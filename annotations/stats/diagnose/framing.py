"""Checks on how the problem is framed: imbalance, a neutral class, thresholds and residuals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from annotations.stats.compare.dev_size import ClassMix, mix
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, proportion
from annotations.stats.metrics import Classes, Floats, Indices

IMBALANCE_RATIO = 3
# Stands for a mix that is known exactly.
COUNTLESS = 10**12
COVERAGES = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
RANGES = 5
FEWEST_RESIDUALS = 50
# Sarle's coefficient for a flat distribution. A normal one has 1/3.
FLAT = 5 / 9


@dataclass(frozen=True)
class ClassFigures:
    name: str
    examples: int
    missed: int
    extra: int
    precision: Estimate | None
    recall: Estimate | None
    f1: float | None


@dataclass(frozen=True)
class Coverage:
    """The model answers only at this confidence or more."""

    confidence: float
    coverage: float
    error_rate: Estimate | None


@dataclass(frozen=True)
class Threshold:
    """Saying yes from this score on makes the fewest errors."""

    score: float
    errors: int


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    examples: int
    mean_residual: float
    mae: float
    error_rate: Estimate | None


@dataclass(frozen=True)
class Residuals:
    ranges: list[Range]
    bimodality: float | None
    argues_for_buckets: bool
    edges: list[float]
    counts: list[int]


def per_class(classes: Classes) -> list[ClassFigures]:
    width = len(classes.names)
    counts = (np.bincount(cells % width, minlength=width).tolist() for cells in classes.outcomes)
    return [
        ClassFigures(
            name, hits + missed, missed, extra,
            proportion(Count(hits, hits + extra)), proportion(Count(hits, hits + missed)),
            2 * hits / (2 * hits + extra + missed),
        )
        for name, hits, extra, missed in zip(classes.names, *counts, strict=True)
    ]  # fmt: skip


def is_imbalanced(counts: Indices) -> bool:
    """The largest class has three times the smallest's examples, and not by the luck of the
    draw."""
    found = mix(counts, np.full(len(counts), COUNTLESS // max(len(counts), 1)))
    return bool(found and found.differs and counts.max() >= IMBALANCE_RATIO * counts.min())


def majority_baseline(counts: Indices) -> Estimate | None:
    """The error of always answering the commonest class."""
    return proportion(Count(int(counts.sum() - counts.max()), int(counts.sum())))


def balanced_weights(counts: Mapping[str, int]) -> dict[str, float]:
    """n / (classes × the class's n)."""
    total = sum(counts.values())
    return {name: total / (len(counts) * count) for name, count in counts.items()}


def completed_mix(given: Floats, examples: Indices) -> Floats | None:
    """Shares that sum to 1. Classes given as NaN divide the rest in the ratio of their examples."""
    rest = np.isnan(given) * examples
    shares = np.nan_to_num(given) + max(1 - np.nansum(given), 0) * rest / max(rest.sum(), 1)
    return shares / shares.sum() if shares.any() else None


def against_real_mix(
    examples: Indices, missed: Indices, shares: Floats
) -> tuple[ClassMix | None, float | None]:
    """Whether the classes' counts fit the stated shares, and the error rate under those shares."""
    found = mix(examples, (shares * COUNTLESS).astype(np.int64))
    if not examples[shares > 0].all():
        return found, None
    return found, float((shares * missed / np.maximum(examples, 1)).sum())


def error_against_coverage(confidences: Floats, wrong: Flags) -> list[Coverage]:
    """A row without a confidence is the first to be passed over."""
    known = np.nan_to_num(confidences, nan=np.nanmin(confidences))
    cuts = np.unique(np.quantile(known, 1 - np.array(COVERAGES), method="lower"))
    kept = [known >= cut for cut in cuts]
    return [
        Coverage(
            float(cut),
            float(rows.mean()),
            proportion(Count(int(wrong[rows].sum()), int(rows.sum()))),
        )
        for cut, rows in zip(cuts, kept, strict=True)
    ]


def best_threshold(scores: Floats, truth: Flags) -> Threshold | None:
    """Halfway between two neighbouring scores; None unless there are both yeses and noes."""
    values, which = np.unique(scores, return_inverse=True)
    if len(values) < 2 or truth.all() or not truth.any():
        return None
    yes, no = (np.bincount(which, each).cumsum() for each in (truth, ~truth))
    errors = (yes + no[-1] - no)[:-1]
    best = np.flatnonzero(errors == errors.min())
    at = best[len(best) // 2]
    return Threshold(float(values[at : at + 2].mean()), int(errors[at]))


def residuals(labels: Floats, predictions: Floats, wrong: Flags) -> Residuals | None:
    """By fifths of the target. Buckets are worth a try when the residuals have several peaks or
    lean far to one side: Sarle's (skewness² + 1)/kurtosis is then above that of a flat shape."""
    known = ~np.isnan(predictions - labels)
    labels, off, wrong = labels[known], (predictions - labels)[known], wrong[known]
    if len(off) < FEWEST_RESIDUALS:
        return None
    cuts = np.unique(np.quantile(labels, np.arange(1, RANGES) / RANGES, method="lower"))
    which = np.searchsorted(cuts, labels)
    ranges = [
        Range(
            float(labels[rows].min()), float(labels[rows].max()), int(rows.sum()),
            float(off[rows].mean()), float(np.abs(off[rows]).mean()),
            proportion(Count(int(wrong[rows].sum()), int(rows.sum()))),
        )
        for rows in (which == each for each in np.unique(which))
    ]  # fmt: skip
    # A few outliers would decide the shape, and squeeze the picture.
    low, high = np.quantile(off, [0.005, 0.995])
    body = off[(off >= low) & (off <= high)]
    counts, edges = np.histogram(body, min(40, len(body) // 10 + 5))
    bimodality = None
    if body.std() > 1e-9 * np.abs(labels).max():
        z = (body - body.mean()) / body.std()
        bimodality = float(((z**3).mean() ** 2 + 1) / (z**4).mean())
    return Residuals(ranges, bimodality, (bimodality or 0) > FLAT, edges.tolist(), counts.tolist())
