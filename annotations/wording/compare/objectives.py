"""The names of metrics, thresholds and objectives."""

from collections.abc import Sequence

from annotations.results.objectives import Constraint, MetricInfo, ObjectiveSpec
from annotations.stats.metrics import METRICS, Term, higher_is_better, is_rate
from annotations.wording.numbers import MISSING, amount, listed

METRIC_NAMES = {name: metric.title for name, metric in METRICS.items()} | {"figure": "{}"}


def term_name(term: Term | Constraint) -> str:
    return METRIC_NAMES[term.metric].format(term.of)


def metric_name(terms: Sequence[Term]) -> str:
    if len(terms) == 1:
        return term_name(terms[0])
    equal_weights = len({term.weight for term in terms}) == 1
    parts = []
    for term in terms:
        is_flipped = higher_is_better(terms) and not higher_is_better([term])
        name = f"(1 − {term_name(term)})" if is_flipped else term_name(term)
        parts.append(name if equal_weights else f"{term.weight:g} × {name}")
    return f"mean of {listed(parts)}"


def describe_metric(objective: ObjectiveSpec) -> MetricInfo:
    terms = objective.optimise
    return MetricInfo(metric_name(terms), is_rate(terms), higher_is_better(terms))


def format_value(limit: Constraint, value: float | None) -> str:
    """Write a value in the unit of the constraint's metric."""
    if value is None:
        return MISSING
    return f"{amount(100 * value)}%" if limit.is_rate else amount(value)


def describe_threshold(limit: Constraint) -> str:
    return f"{limit.bound.replace('_', ' ')} {format_value(limit, limit.threshold)}"


def describe_missed_threshold(limit: Constraint, value: float) -> str | None:
    if limit.is_met_by(value):
        return None
    actual = format_value(limit, value)
    return f"Its {term_name(limit)} is {actual}, and must be {describe_threshold(limit)}."


def describe_objective(objective: ObjectiveSpec) -> str:
    limits = [f"{term_name(limit)} {describe_threshold(limit)}" for limit in objective.satisfice]
    return metric_name(objective.optimise) + (f", with {' and '.join(limits)}" if limits else "")
