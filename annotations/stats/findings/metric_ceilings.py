"""A category's ceiling in a metric other than the error rate.

What the metric loses to errors is shared out among them. The sample then estimates which part of
that loss lies on the category's rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, product, proportion
from annotations.stats.metrics import Floats, Indices, Scored, Term, f1_weights


@dataclass(frozen=True)
class Pool:
    """A loss over all of a split's errors, and what each sample row adds to it."""

    total: float
    rows: list[float]


@dataclass(frozen=True)
class Losses:
    """Of one term. `rest` is what RMSE's mean square or a precision's hits are before any fix."""

    metric: str
    weight: float
    pools: list[Pool]
    rest: float = 0.0


def losses(terms: Sequence[Term], scored: Scored, sample: Indices) -> list[Losses]:
    """`sample` has the place of each sample row among the scored examples."""
    total_weight = sum(term.weight for term in terms)
    found = []
    for term in terms:
        per_example, rest = _shared_out(term, scored)
        pools = [
            Pool(float(each[scored.wrong].sum()), each[sample].tolist()) for each in per_example
        ]
        found.append(Losses(term.metric, term.weight / total_weight, pools, rest))
    return found


def ceiling(
    found: Sequence[Losses], ticked: Flags, checked: Flags, error: Estimate, dev_error: float
) -> Estimate | None:
    """How much better the metric would be with the ticked errors right; None if no checked row
    bears on it. It is scaled by `error` over `dev_error`, which also brings that uncertainty."""
    gains = np.zeros(3)
    for term in found:
        shares = [_share_of(pool, ticked, checked) for pool in term.pools]
        for at, part in enumerate(("value", "low", "high")):
            if None in shares:
                return None
            fixed = [
                getattr(u, part) * pool.total for u, pool in zip(shares, term.pools, strict=True)
            ]
            gains[at] += term.weight * _gain(term, fixed)
    value, low, high = gains.tolist()
    scale = Estimate(*(each / dev_error for each in (error.value, error.low, error.high)))
    return product(Estimate(value, max(low, value * 1e-9), high), scale)


def _shared_out(term: Term, scored: Scored) -> tuple[list[Floats], float]:
    examples = len(scored.wrong)
    match term.metric:
        case "error_rate":
            return [np.full(examples, 1 / examples)], 0
        case "weighted_error":
            return [scored.weights(term.of) / scored.weights(term.of).sum()], 0
        case "mae":
            return [scored.distances(1) / examples], 0
        case "rmse":
            return [scored.distances(2) / examples], float(scored.distances(2).mean())
    hits, extra, missed = (each[0] for each in scored.class_sums())
    classes = scored.classes
    if classes is None:
        return [], 0

    def spread(cells: Indices, per_class: Floats) -> Floats:
        rows, of = np.divmod(cells, len(per_class))
        return np.bincount(rows, per_class[of], examples).astype(np.float64)

    _, extra_cells, missed_cells = classes.outcomes
    if term.metric.endswith("f1"):
        # 1 − F1 is a class's mistakes over 2tp + fp + fn.
        each = f1_weights(term.metric, hits, extra, missed) / np.maximum(
            2 * hits + extra + missed, 1
        )
        return [spread(extra_cells, each) + spread(missed_cells, each)], 0
    place = classes.index_of(term.of)
    this_class = (np.arange(len(hits)) == place) * 1.0
    if term.metric == "recall":
        return [spread(missed_cells, this_class) / (hits + missed)[place]], 0
    return [spread(extra_cells, this_class), spread(missed_cells, this_class)], float(hits[place])


def _gain(term: Losses, fixed: list[float]) -> float:
    if term.metric == "rmse":
        return math.sqrt(term.rest) - math.sqrt(max(term.rest - fixed[0], 0))
    if term.metric != "precision":
        return fixed[0]
    extra = term.pools[0].total
    hits, left = term.rest + fixed[1], extra - fixed[0]
    return (hits / (hits + left) if hits + left else 1) - term.rest / (term.rest + extra)


def _share_of(pool: Pool, ticked: Flags, checked: Flags) -> Estimate | None:
    """A weighted share, with Wilson's interval at Kish's effective sample size."""
    if not pool.total:
        return Estimate(0, 0, 0)
    weights = np.array(pool.rows) * checked
    if not weights.any():
        return None
    value = float(weights[ticked].sum() / weights.sum())
    size = round(weights.sum() ** 2 / (weights**2).sum())
    bounds = proportion(Count(round(value * size), size))
    return bounds and Estimate(value, min(bounds.low, value), max(bounds.high, value))
