"""Whether a run's dev set can still be trusted: its size, its wear, and its likeness to test."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from annotations.errors import Refused
from annotations.models import Run, Split
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.compare.other_run import stored_comparison
from annotations.queries.findings import error_rates
from annotations.queries.projects import runs
from annotations.stats.compare.dev_size import dev_size
from annotations.stats.intervals import Count, proportion
from annotations.wording.charts import Chart, Point, Series, line_chart
from annotations.wording.numbers import percent, points


def describe_dev_set(run: Run, difference: float) -> dict[str, Any]:
    """`difference` is the one that the team would like to be able to detect."""
    if not 1e-6 <= difference <= 1:
        raise Refused("The difference to detect must lie between 0.0001 and 100 points.")
    dev, devs = runs.dev_of(run), list(runs.devs_of(run.project_id))
    history = [_sides(each) for each in devs]
    reveals = run.project.reveals.order_by("id").values_list(
        "run__name", "user__username", "created_at"
    )
    overfitting = history[devs.index(dev)]["overfitting"]
    return {
        "headline": _headline(dev, overfitting),
        "eyeball_fraction": run.project.eyeball_fraction,
        "overfitting": overfitting,
        "uneven_from_the_start": error_rates.has_overfitting_gap(devs[0]),
        "history": history,
        "size": _size(dev, devs[: devs.index(dev)], difference),
        **stored_analysis(AnalysisKey(run.project_id, Kind.DATA_CHECKS, [dev.id]), dict[str, Any]),
        "test_looks": [{"run": name, "username": who, "time": time} for name, who, time in reveals],
    }


def history_chart(history: list[dict[str, Any]]) -> Chart | None:
    shown = [each for each in history if each["blackbox"] and each["eyeball"]]
    series = [
        Series(
            side.capitalize(),
            colour,
            [
                Point(at, each[side]["value"], each[side]["low"], each[side]["high"], each["name"])
                for at, each in enumerate(shown)
            ],
        )
        for side, colour in (("eyeball", "blue"), ("blackbox", "labels"))
    ]
    return (
        line_chart(series, {at: each["name"] for at, each in enumerate(shown)}) if shown else None
    )


def _sides(dev: Split) -> dict[str, Any]:
    eyeball = Count(0, 0) if dev.errors_only else Count(dev.open_errors, dev.open_examples)
    figures = {
        "eyeball": proportion(eyeball),
        "blackbox": proportion(error_rates.blackbox_count(dev)),
        "overfitting": error_rates.overfitting(dev),
    }
    return {"run": dev.run_id, "name": dev.run.name} | {
        name: each and asdict(each) for name, each in figures.items()
    }


def _size(dev: Split, earlier: list[Split], difference: float) -> dict[str, Any] | None:
    rate = error_rates.error_rate(dev)
    if rate is None or rate.count is None:
        return None
    disagreement = against = None
    if earlier and not (dev.errors_only or earlier[-1].errors_only):
        with suppress(Refused):
            found = stored_comparison(earlier[-1], dev)["from"][str(dev.id)]
            disagreement = (found["fixed"] + found["broken"]) / found["examples"]
            against = earlier[-1].run.name if disagreement else None
    size = dev_size(rate.count.hits, rate.count.total, disagreement, difference)
    seen = None if dev.errors_only else dev.open_examples
    return asdict(size) | {
        "examples": rate.count.total,
        "eyeball": seen,
        "measured_against": against,
    }


def _headline(dev: Split, overfitting: dict[str, Any] | None) -> str:
    name, blackbox = dev.run.name, error_rates.blackbox_count(dev)
    if not blackbox.total:
        return "No part of dev is held back, so overfitting to it would not show"
    if overfitting is None:
        return f"“{name}” is the first run, so nobody can have tuned it on eyeball"
    if overfitting["alarm"]:
        return (
            f"“{name}” looks overfitted to eyeball: its error is {points(overfitting['gap'])} "
            f"points higher on blackbox, at {percent(blackbox.hits / blackbox.total)}"
        )
    return f"“{name}” shows no sign of overfitting to eyeball"
