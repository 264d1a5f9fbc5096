"""A run's learning curve: from its uploaded table, or else from runs that state a training size."""

from annotations.models import Run
from annotations.queries.findings import error_rates
from annotations.queries.projects.runs import find_dev
from annotations.results.diagnose import Curve, CurvePoint
from annotations.stats.diagnose.learning_curves import averaged, fit_curve, trend
from annotations.wording.diagnose.learning_curves import would_more_data_help


def learning_curve(run: Run, target: float | None) -> Curve | None:
    measured = [CurvePoint(**point) for point in run.curve] or _points_from_runs(run)
    all_sizes = [point.size for point in measured]
    if len(set(all_sizes)) < 2:
        return None
    sizes, errors = averaged(all_sizes, [point.dev_error for point in measured])
    train_sizes, train_errors = averaged(all_sizes, [point.train_error for point in measured])
    train_error_at = dict(zip(train_sizes.tolist(), train_errors.tolist(), strict=True))
    points = [
        CurvePoint(int(size), error, train_error_at.get(size))
        for size, error in zip(sizes.tolist(), errors.tolist(), strict=True)
    ]
    dev = find_dev(run)
    dev_size = dev.examples if dev else None
    fit, direction = fit_curve(sizes, errors, dev_size, target), trend(sizes, errors, dev_size)
    blackbox = dev and error_rates.is_overfitted(dev) and error_rates.rate_for_ceilings(dev)
    blackbox_error = blackbox.estimate.value if blackbox else None
    reaches, answer = would_more_data_help(points[-1], fit, direction, target, blackbox_error)
    return Curve("table" if run.curve else "runs", points, fit, reaches, answer)


def _points_from_runs(run: Run) -> list[CurvePoint]:
    """Only runs with the same `curve` number are used, which keeps different models apart."""
    if "train_size" not in run.figures:
        return []
    points = []
    for other in run.project.runs.prefetch_related("splits"):
        size, dev_error = other.figures.get("train_size", 0), _error(other, "dev")
        same_model = other.figures.get("curve") == run.figures.get("curve")
        if 1 <= size < 1e15 and dev_error is not None and same_model:
            points.append(CurvePoint(round(size), dev_error, _error(other, "train")))
    return points


def _error(run: Run, split_name: str) -> float | None:
    for split in run.splits.all():
        if split.name == split_name:
            return rate.estimate.value if (rate := error_rates.rate_for_ceilings(split)) else None
    return typed["error"] if (typed := run.typed_errors.get(split_name)) else None
