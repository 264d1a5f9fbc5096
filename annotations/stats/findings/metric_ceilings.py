"""A category's ceiling in a metric other than the error rate.

The metric's total loss is divided among the errors. The sample then estimates which share of that
loss lies on the category's rows.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, product, proportion
from annotations.stats.metrics import CLASS_METRICS, Floats, Indices, Scored, Term, f1_weights


@dataclass(frozen=True)
class Loss:
    """The `total` over all of a split's errors, and what each sample row adds to it."""

    total: float
    rows: list[float]


@dataclass(frozen=True)
class TermLosses:
    """The losses of one term of the objective.

    `pools` holds one loss, or for precision two: false positives and false negatives. `rest` is
    the mean squared error for RMSE, and the true positives for precision, before any fix.
    """

    metric: str
    weight: float
    pools: list[Loss]
    rest: float = 0.0


def losses(terms: Sequence[Term], scored: Scored, sample: Indices) -> list[TermLosses]:
    """`sample` has the index of each sample row among the scored examples."""
    total_weight = sum(term.weight for term in terms)
    by_term = []
    for term in terms:
        per_example, rest = _losses_per_example(term, scored)
        pools = [
            Loss(float(loss[scored.wrong].sum()), loss[sample].tolist()) for loss in per_example
        ]
        by_term.append(TermLosses(term.metric, term.weight / total_weight, pools, rest))
    return by_term


def ceiling(
    terms: Sequence[TermLosses], ticked: Flags, checked: Flags, error: Estimate, dev_error: float
) -> Estimate | None:
    """How much the metric would improve if the ticked errors were fixed.

    None if no checked row adds to a loss. The result is scaled by `error` / `dev_error`, which
    also adds the error rate's uncertainty.
    """
    gains = np.zeros(3)
    for term in terms:
        removed = []
        for loss in term.pools:
            if (share := _share_of_loss(loss, ticked, checked)) is None:
                return None
            removed.append([bound * loss.total for bound in astuple(share)])
        gains += [term.weight * _gain(term, amounts) for amounts in zip(*removed, strict=True)]
    value, low, high = gains.tolist()
    scale = Estimate(*(bound / dev_error for bound in astuple(error)))
    return product(Estimate(value, max(low, value * 1e-9), high), scale)


def _losses_per_example(term: Term, scored: Scored) -> tuple[list[Floats], float]:
    """An array for each of `TermLosses.pools`, and `TermLosses.rest`."""
    if term.metric not in CLASS_METRICS:
        ratio = scored.ratio(term)
        total = ratio.denominators.sum()
        mean = float(ratio.numerators.sum() / total)
        return [ratio.numerators / total], mean if term.metric == "rmse" else 0
    hits, extra, missed = (sums[0] for sums in scored.class_sums())
    classes = scored.classes
    if classes is None:
        return [], 0

    def per_example(cells: Indices, per_class: Floats) -> Floats:
        rows, class_indices = np.divmod(cells, len(per_class))
        return np.bincount(rows, per_class[class_indices], len(scored.wrong)).astype(np.float64)

    _, extra_cells, missed_cells = classes.outcomes
    if term.metric.endswith("f1"):
        # 1 − F1 is a class's mistakes over 2tp + fp + fn.
        weights = f1_weights(term.metric, hits, extra, missed)
        per_mistake = weights / np.maximum(2 * hits + extra + missed, 1)
        return [per_example(extra_cells, per_mistake) + per_example(missed_cells, per_mistake)], 0
    index = classes.index_of(term.of)
    this_class = (np.arange(len(hits)) == index) * 1.0
    false_negatives = per_example(missed_cells, this_class)
    if term.metric == "recall":
        return [false_negatives / (hits + missed)[index]], 0
    return [per_example(extra_cells, this_class), false_negatives], float(hits[index])


def _gain(term: TermLosses, removed: Sequence[float]) -> float:
    """How much the term improves if these amounts of its losses are removed."""
    if term.metric == "rmse":
        return math.sqrt(term.rest) - math.sqrt(max(term.rest - removed[0], 0))
    if term.metric != "precision":
        return removed[0]
    extra = term.pools[0].total
    hits, left = term.rest + removed[1], extra - removed[0]
    return (hits / (hits + left) if hits + left else 1) - term.rest / (term.rest + extra)


def _share_of_loss(loss: Loss, ticked: Flags, checked: Flags) -> Estimate | None:
    """A weighted share, with Wilson's interval at Kish's effective sample size."""
    if not loss.total:
        return Estimate(0, 0, 0)
    weights = np.array(loss.rows) * checked
    if not weights.any():
        return None
    value = float(weights[ticked].sum() / weights.sum())
    size = round(weights.sum() ** 2 / (weights**2).sum())
    bounds = proportion(Count(round(value * size), size))
    return bounds and Estimate(value, min(bounds.low, value), max(bounds.high, value))
