"""A split's error rate, and whether the model is overfitted to eyeball."""

from annotations.models import Split
from annotations.stats import error_rates
from annotations.stats.error_rates import ErrorRate, Overfitting
from annotations.stats.intervals import Count


def error_rate(split: Split) -> ErrorRate | None:
    return error_rates.error_rate(split.errors, split.examples, split.stated_error_rate)


def blackbox_count(split: Split) -> Count:
    if split.errors_only or split.examples is None:
        return Count(0, 0)
    return Count(split.errors - split.open_errors, split.examples - split.open_examples)


def overfitting(split: Split) -> Overfitting | None:
    """None for a project's first run: nobody can have tuned on eyeball before it."""
    earlier = Split.objects.filter(run__project=split.run.project_id, name="dev", id__lt=split.id)
    return _compare_parts(split) if split.name == "dev" and earlier.exists() else None


def is_overfitted(split: Split) -> bool:
    return bool((test := overfitting(split)) and test.alarm)


def has_overfitting_gap(split: Split) -> bool:
    """Whether blackbox error is clearly above eyeball error, even in a project's first run."""
    return bool((test := _compare_parts(split)) and test.alarm)


def _compare_parts(split: Split) -> Overfitting | None:
    eyeball = Count(split.open_errors, split.open_examples)
    return error_rates.overfitting(eyeball, blackbox_count(split))


def rate_for_ceilings(split: Split) -> ErrorRate | None:
    """The split's error rate, or that of blackbox alone if the model is overfitted to eyeball."""
    blackbox = blackbox_count(split)
    if is_overfitted(split):
        return error_rates.error_rate(blackbox.hits, blackbox.total)
    return error_rate(split)


def gap_between_best_runs(split: Split) -> float | None:
    devs = Split.objects.filter(run__project=split.run.project_id, name="dev")
    rates = [rate.estimate.value for dev in devs if (rate := error_rate(dev))]
    return error_rates.gap_between_best(rates) if split.name == "dev" else None
