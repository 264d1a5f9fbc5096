"""Whether a run's dev set can be trusted: its size, overfitting, and how it compares with test."""

from contextlib import suppress

from annotations.errors import Refused
from annotations.models import Run, Split
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.compare.other_run import stored_comparison
from annotations.queries.findings import error_rates
from annotations.queries.projects import runs
from annotations.results import dev_sets
from annotations.results.dev_sets import DataChecks, RunErrorRates, SizeCheck, TestLook
from annotations.stats.compare.dev_size import dev_size
from annotations.stats.intervals import Count, proportion
from annotations.wording.compare.dev_sets import overfitting_headline


def describe_dev_set(run: Run, difference: float) -> dev_sets.DevSetReport:
    """`difference` is the difference in error rate that the team would like to detect."""
    if not 1e-6 <= difference <= 1:
        raise Refused("The difference to detect must lie between 0.0001 and 100 points.")
    dev, devs = runs.dev_of(run), list(runs.devs_of(run.project_id))
    index = devs.index(dev)
    history = list(map(_error_rates, devs))
    size = _size_check(dev, devs[index - 1] if index else None, difference)
    checks = stored_analysis(AnalysisKey(run.project_id, Kind.DATA_CHECKS, [dev.id]), DataChecks)
    looks = run.project.reveals.values_list("run__name", "user__username", "created_at")
    return dev_sets.DevSetReport(
        class_mix=checks.class_mix,
        overlap=checks.overlap,
        headline=overfitting_headline(history[index]),
        eyeball_fraction=run.project.eyeball_fraction,
        overfitting=history[index].overfitting,
        uneven_from_the_start=error_rates.has_overfitting_gap(devs[0]),
        history=history,
        size=size,
        test_looks=[TestLook(*look) for look in looks.order_by("id")],
    )


def _error_rates(dev: Split) -> RunErrorRates:
    eyeball = None if dev.errors_only else proportion(Count(dev.open_errors, dev.open_examples))
    blackbox = proportion(error_rates.blackbox_count(dev))
    return RunErrorRates(dev.run_id, dev.run.name, eyeball, blackbox, error_rates.overfitting(dev))


def _size_check(dev: Split, previous: Split | None, difference: float) -> SizeCheck | None:
    """How often runs disagree is measured against the previous run, if the two can be compared."""
    rate = error_rates.error_rate(dev)
    if rate is None or rate.count is None:
        return None
    disagreement = measured_against = None
    if previous and not (dev.errors_only or previous.errors_only):
        with suppress(Refused):
            counts = stored_comparison(previous, dev).by_base[dev.id]
            if counts.examples and (disagreements := counts.fixed + counts.broken):
                disagreement, measured_against = disagreements / counts.examples, previous.run.name
    return SizeCheck(
        **vars(dev_size(rate.count.hits, rate.count.total, disagreement, difference)),
        examples=rate.count.total,
        eyeball=None if dev.errors_only else dev.open_examples,
        measured_against=measured_against,
    )
