"""The metrics that a project can optimise. Each is a function of sums over examples, so leaving
out one group of examples at a time gives any of them, and any difference, an interval."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, proportion

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
GROUPS = 50
MOST_CLASSES = 100_000
CLASS_METRICS = ("macro_f1", "weighted_f1", "precision", "recall")
RESIDUAL_METRICS = ("mae", "rmse")
METRICS = ("error_rate", *CLASS_METRICS, "weighted_error", *RESIDUAL_METRICS)


class Undefined(ValueError):
    """The metric has no value on these examples. The message says why."""


@dataclass(frozen=True)
class Term:
    """`of` is the class of a precision or recall, or the column that weights the error."""

    metric: str
    of: str | None = None
    weight: float = 1.0


@dataclass(frozen=True)
class Classes:
    """Which example has which class, in truth and by the model, as row × len(names) + class."""

    names: list[str]
    true: Indices
    said: Indices

    @cached_property
    def outcomes(self) -> tuple[Indices, Indices, Indices]:
        """The true positives, false positives and false negatives."""
        found = np.isin(self.true, self.said, assume_unique=True)
        right = np.isin(self.said, self.true, assume_unique=True)
        return self.true[found], self.said[~right], self.true[~found]

    def place_of(self, name: str | None) -> int:
        if name not in self.names:
            raise Undefined(f"no example has the class “{name}”")
        return self.names.index(name)


@dataclass(frozen=True)
class Scored:
    """One run on some examples. Parts that the task lacks, or no term needs, are left out."""

    wrong: Flags
    classes: Classes | None = None
    residuals: Floats | None = None
    columns: dict[str, Floats] = field(default_factory=dict)

    @cached_property
    def group_count(self) -> int:
        return min(len(self.wrong), GROUPS)

    def sums(self, values: Floats | Flags) -> Floats:
        """Over all examples at index 0, and then without each group in turn."""
        return _leaving_out(np.bincount(self._groups, values, self.group_count))

    def class_sums(self) -> tuple[Floats, Floats, Floats]:
        """The same for true positives, false positives and false negatives, by class."""
        if self.classes is None:
            raise Undefined("its task has no classes")
        if (width := len(self.classes.names)) > MOST_CLASSES:
            raise Undefined(f"it has over {MOST_CLASSES:,} classes")

        def counted(cells: Indices) -> Floats:
            rows, classes = np.divmod(cells, width)
            flat = np.bincount(self._groups[rows] * width + classes, None, self.group_count * width)
            return _leaving_out(flat.reshape(-1, width))

        hits, extra, missed = map(counted, self.classes.outcomes)
        return hits, extra, missed

    def weights(self, column: str | None) -> Floats:
        found = self.columns.get(column or "")
        if found is None or not (found >= 0).all():
            raise Undefined(f"“{column}” is not a column with a number of 0 or more in every row")
        return found

    def distances(self, power: int) -> Floats:
        if self.residuals is None or np.isnan(self.residuals).any():
            raise Undefined("not every label and prediction is a number")
        return np.abs(self.residuals) ** power

    @cached_property
    def _groups(self) -> Indices:
        return np.random.default_rng(0).permutation(len(self.wrong)) % self.group_count


def higher_is_better(terms: Sequence[Term]) -> bool:
    return any(term.metric in CLASS_METRICS for term in terms)


def is_rate(terms: Sequence[Term]) -> bool:
    return terms[0].metric not in RESIDUAL_METRICS


def replicates(terms: Sequence[Term], scored: Scored) -> Floats:
    """The terms' weighted mean, and then the same without each group. Beside a metric that should
    be high, an error counts as 1 − error."""
    parts = []
    for term in terms:
        with np.errstate(invalid="ignore", divide="ignore"):
            values = _replicates(term, scored)
        if not np.isfinite(values[0]):
            raise Undefined("its denominator is zero")
        flipped = higher_is_better(terms) and not higher_is_better([term])
        parts.append(1 - values if flipped else values)
    return np.asarray(np.average(parts, axis=0, weights=[term.weight for term in terms]))


def score(terms: Sequence[Term], scored: Scored) -> Estimate:
    """With Wilson's interval for a plain proportion, and the jackknife's for the rest."""
    values = replicates(terms, scored)
    count = _as_count(terms[0], scored) if len(terms) == 1 else None
    if count and (exact := proportion(count)):
        return exact
    found = jackknife(values)
    return Estimate(
        found.value, max(found.low, 0), min(found.high, 1 if is_rate(terms) else found.high)
    )


def jackknife(values: Floats) -> Estimate:
    """The first value ± t × √((g−1)/g × Σ(θᵢ − mean)²), over the g others (Tukey 1958)."""
    from scipy.special import stdtrit

    value, others = float(values[0]), np.nan_to_num(values[1:], nan=0.0)
    spread = np.sqrt((len(others) - 1) * others.var())
    half_width = float(stdtrit(max(len(others) - 1, 1), 0.975) * spread)
    return Estimate(value, value - half_width, value + half_width)


def f1_weights(metric: str, hits: Floats, extra: Floats, missed: Floats) -> Floats:
    """Each class's part in the average: equal among those that occur, or by its examples."""
    weights = hits + missed if metric == "weighted_f1" else (hits + extra + missed > 0) * 1.0
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _replicates(term: Term, scored: Scored) -> Floats:
    examples = scored.sums(np.ones(len(scored.wrong)))
    match term.metric:
        case "error_rate":
            return scored.sums(scored.wrong) / examples
        case "weighted_error":
            weights = scored.weights(term.of)
            return scored.sums(weights * scored.wrong) / scored.sums(weights)
        case "mae":
            return scored.sums(scored.distances(1)) / examples
        case "rmse":
            return np.sqrt(np.maximum(scored.sums(scored.distances(2)), 0) / examples)
        case "precision" | "recall":
            hits, others = _hits_and_others(term, scored)
            return hits / (hits + others)
    hits, extra, missed = scored.class_sums()
    f1 = 2 * hits / np.maximum(2 * hits + extra + missed, 1)
    return np.asarray((f1 * f1_weights(term.metric, hits, extra, missed)).sum(axis=1))


def _hits_and_others(term: Term, scored: Scored) -> tuple[Floats, Floats]:
    hits, extra, missed = scored.class_sums()
    place = scored.classes.place_of(term.of) if scored.classes else 0
    return hits[:, place], (extra if term.metric == "precision" else missed)[:, place]


def _as_count(term: Term, scored: Scored) -> Count | None:
    if term.metric == "error_rate":
        return Count(int(scored.wrong.sum()), len(scored.wrong))
    if term.metric in ("precision", "recall"):
        hits, others = (int(each[0]) for each in _hits_and_others(term, scored))
        return Count(hits, hits + others)
    return None


def _leaving_out(by_group: NDArray[np.generic]) -> Floats:
    parts = by_group.astype(np.float64)
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])
