"""The metrics that a project can optimise, and their confidence intervals.

Each metric is a function of sums over examples. So a grouped jackknife, which leaves out one group
of examples at a time, gives an interval for any metric and for any difference between two runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, proportion

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
JACKKNIFE_GROUPS = 50
MAX_CLASSES = 100_000


@dataclass(frozen=True)
class Metric:
    """`title` has a placeholder for the class or column, if the metric takes one."""

    title: str
    is_rate: bool = True
    why_undefined: str = "its task has no such metric"


NOT_NUMBERS = "not every label and prediction is a number"
METRICS = {
    "error_rate": Metric("error rate"),
    "macro_f1": Metric("macro F1"),
    "weighted_f1": Metric("weighted F1"),
    "precision": Metric("precision of “{}”"),
    "recall": Metric("recall of “{}”"),
    "weighted_error": Metric("error weighted by “{}”"),
    "mae": Metric("MAE", is_rate=False, why_undefined=NOT_NUMBERS),
    "rmse": Metric("RMSE", is_rate=False, why_undefined=NOT_NUMBERS),
}
# These come from `Classes` and should be high. Each of the others is a `Ratio` that should be low.
CLASS_METRICS = ("macro_f1", "weighted_f1", "precision", "recall")


class Undefined(ValueError):
    """The metric has no value on these examples. The message says why."""


@dataclass(frozen=True)
class Term:
    """A metric in a weighted mean. `of` is its class, or the column that weights the error."""

    metric: str
    of: str | None = None
    weight: float = 1.0


@dataclass(frozen=True)
class Ratio:
    """Each example's part in a metric of the form sum(numerators) / sum(denominators)."""

    numerators: Floats
    denominators: Floats

    @classmethod
    def mean(cls, values: Floats) -> "Ratio":
        return cls(values, np.ones(len(values)))


@dataclass(frozen=True)
class Classes:
    """The true and predicted classes of examples, each encoded as row × len(names) + class."""

    names: list[str]
    true: Indices
    predicted: Indices

    @cached_property
    def outcomes(self) -> tuple[Indices, Indices, Indices]:
        """The true positives, false positives and false negatives."""
        was_predicted = np.isin(self.true, self.predicted, assume_unique=True)
        is_true = np.isin(self.predicted, self.true, assume_unique=True)
        return self.true[was_predicted], self.predicted[~is_true], self.true[~was_predicted]

    def index_of(self, name: str | None) -> int:
        if name not in self.names:
            raise Undefined(f"no example has the class “{name}”")
        return self.names.index(name)


@dataclass(frozen=True)
class Scored:
    """One run's results on some examples. It may lack the parts that no metric needs."""

    wrong: Flags
    classes: Classes | None = None
    # The task kind's own metrics, by name.
    ratios: dict[str, Ratio] = field(default_factory=dict)
    # The input columns that can weight an error.
    columns: dict[str, Floats] = field(default_factory=dict)

    def ratio(self, term: Term) -> Ratio:
        """Return each example's part in a metric that is not one of `CLASS_METRICS`."""
        if term.metric == "error_rate":
            return Ratio.mean(self.wrong.astype(np.float64))
        if term.metric == "weighted_error":
            weights = self.columns.get(term.of or "")
            if weights is None or not (weights >= 0).all():
                raise Undefined(
                    f"“{term.of}” is not a column with a number of 0 or more in every row"
                )
            return Ratio(weights * self.wrong, weights)
        ratio = self.ratios.get(term.metric)
        if ratio is None or np.isnan(ratio.numerators).any():
            raise Undefined(METRICS[term.metric].why_undefined)
        return ratio

    def sums(self, values: Floats) -> Floats:
        """Return the sum over all examples, followed by the sum without each group in turn."""
        return _leave_one_out(np.bincount(self._groups, values, self._group_count))

    def class_sums(self) -> tuple[Floats, Floats, Floats]:
        """Return such sums of each class's true positives, false positives and false negatives."""
        if self.classes is None or not self.classes.names:
            raise Undefined("its task has no classes")
        if (width := len(self.classes.names)) > MAX_CLASSES:
            raise Undefined(f"it has over {MAX_CLASSES:,} classes")

        def count(cells: Indices) -> Floats:
            rows, classes = np.divmod(cells, width)
            bins = self._groups[rows] * width + classes
            counts = np.bincount(bins, minlength=self._group_count * width)
            return _leave_one_out(counts.reshape(-1, width))

        tp, fp, fn = map(count, self.classes.outcomes)
        return tp, fp, fn

    @property
    def _group_count(self) -> int:
        return min(len(self.wrong), JACKKNIFE_GROUPS)

    @cached_property
    def _groups(self) -> Indices:
        return np.random.default_rng(0).permutation(len(self.wrong)) % self._group_count


def higher_is_better(terms: Sequence[Term]) -> bool:
    return any(term.metric in CLASS_METRICS for term in terms)


def is_rate(terms: Sequence[Term]) -> bool:
    return METRICS[terms[0].metric].is_rate


def replicates(terms: Sequence[Term], scored: Scored) -> Floats:
    """Return the terms' weighted mean, followed by the mean without each group in turn.

    In a mean with a metric that should be high, an error rate counts as 1 − error.
    """
    parts = []
    for term in terms:
        with np.errstate(invalid="ignore", divide="ignore"):
            values = _term_replicates(term, scored)
        if not np.isfinite(values[0]):
            raise Undefined("its denominator is zero")
        flipped = higher_is_better(terms) and not higher_is_better([term])
        parts.append(1 - values if flipped else values)
    return np.asarray(np.average(parts, axis=0, weights=[term.weight for term in terms]))


def score(terms: Sequence[Term], scored: Scored) -> Estimate:
    """Estimate the terms' mean, with Wilson's interval for a proportion or else the jackknife's."""
    values = replicates(terms, scored)
    count = _as_count(terms[0], scored) if len(terms) == 1 else None
    if count and (wilson := proportion(count)):
        return wilson
    estimate = jackknife(values)
    high = min(estimate.high, 1) if is_rate(terms) else estimate.high
    return Estimate(estimate.value, max(estimate.low, 0), high)


def jackknife(values: Floats) -> Estimate:
    """Return the first value ± t × √((g−1)/g × Σ(θᵢ − mean)²), over the g others (Tukey 1958)."""
    from scipy.special import stdtrit

    value, others = float(values[0]), np.nan_to_num(values[1:], nan=0.0)
    standard_error = np.sqrt((len(others) - 1) * others.var())
    half_width = float(stdtrit(max(len(others) - 1, 1), 0.975) * standard_error)
    return Estimate(value, value - half_width, value + half_width)


def f1_weights(metric: str, tp: Floats, fp: Floats, fn: Floats) -> Floats:
    """Return each class's weight in mean F1: its support, or equal among the classes that occur."""
    weights = tp + fn if metric == "weighted_f1" else (tp + fp + fn > 0) * 1.0
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _term_replicates(term: Term, scored: Scored) -> Floats:
    if term.metric not in CLASS_METRICS:
        ratio = scored.ratio(term)
        values = scored.sums(ratio.numerators) / scored.sums(ratio.denominators)
        return np.sqrt(np.maximum(values, 0)) if term.metric == "rmse" else values
    if term.metric in ("precision", "recall"):
        hits, mistakes = _hits_and_mistakes(term, scored)
        return hits / (hits + mistakes)
    tp, fp, fn = scored.class_sums()
    f1 = 2 * tp / np.maximum(2 * tp + fp + fn, 1)
    return np.asarray((f1 * f1_weights(term.metric, tp, fp, fn)).sum(axis=1))


def _hits_and_mistakes(term: Term, scored: Scored) -> tuple[Floats, Floats]:
    tp, fp, fn = scored.class_sums()
    index = scored.classes.index_of(term.of) if scored.classes else 0
    return tp[:, index], (fp if term.metric == "precision" else fn)[:, index]


def _as_count(term: Term, scored: Scored) -> Count | None:
    if term.metric == "error_rate":
        return Count(int(scored.wrong.sum()), len(scored.wrong))
    if term.metric in ("precision", "recall"):
        hits, mistakes = (int(sums[0]) for sums in _hits_and_mistakes(term, scored))
        return Count(hits, hits + mistakes)
    return None


def _leave_one_out(by_group: NDArray[np.generic]) -> Floats:
    parts = by_group.astype(np.float64)
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])
