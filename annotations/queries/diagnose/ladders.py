"""A run's errors from human level down to test, with the verdict on their gaps."""

from dataclasses import asdict
from typing import Any

from annotations.importing.options import SPLITS
from annotations.models import Run
from annotations.queries.diagnose.trials import measured_levels
from annotations.queries.findings import error_rates
from annotations.stats.diagnose.diagnosis import diagnose
from annotations.stats.error_rates import ErrorRate, error_rate
from annotations.stats.intervals import Estimate

FEWEST_EXAMPLES = 30


def ladder_of(run: Run) -> dict[str, Any]:
    project, imported = run.project, {split.name: split for split in run.splits.all()}
    rates: dict[str, ErrorRate] = {}
    rungs = []
    for name in SPLITS:
        hidden = name == "test" and name in imported and not hasattr(run, "reveal")
        rate = (
            error_rates.rate_for_ceilings(imported[name])
            if name in imported
            else stated(run.typed_errors.get(name))
        )
        if rate and not hidden:
            rates[name] = rate
        source = (
            "hidden" if hidden else "imported" if name in imported else "typed" if rate else None
        )
        rungs.append({"split": name, "source": source} | _described(rates.get(name)))

    levels = [
        {
            "name": each["name"],
            "on": each["on"],
            "measured": "seen" in each,
            "trial": each.get("trial"),
            "seen": each.get("seen", 0),
            "too_few": 0 < (each["examples"] or 0) < FEWEST_EXAMPLES,
        }
        | _described(stated(each))
        for each in [*project.human_levels, *measured_levels(project.id)]
    ]
    best = {on: _best(levels, on) for on in ("train", "dev")}
    on_train, on_dev = (each and Estimate(**each["error_rate"]) for each in best.values())
    overfitting = error_rates.overfitting(imported["dev"]) if "dev" in imported else None
    return asdict(diagnose(rates, on_train or None, on_dev or None, project.target)) | {
        "target_is_stated": project.target is not None,
        "ladder": rungs,
        "human_levels": levels,
        "optimal": best["train"] or best["dev"],
        "optimal_on_dev": best["dev"] if best["train"] else None,
        "eyeball_overfit": overfitting and overfitting.alarm,
    }


def stated(typed: dict[str, Any] | None) -> ErrorRate | None:
    """As typed, even where no whole number of its examples gives that rate."""
    rate = typed and error_rate(0, typed["examples"], typed["error"])
    if not typed or not rate:
        return None
    value, rounded = typed["error"], rate.estimate
    return ErrorRate(Estimate(value, min(rounded.low, value), max(rounded.high, value)), rate.count)


def _described(rate: ErrorRate | None) -> dict[str, Any]:
    return {
        "error_rate": rate and asdict(rate.estimate),
        "examples": rate and rate.count and rate.count.total,
    }


def _best(levels: list[dict[str, Any]], on: str) -> dict[str, Any] | None:
    here = [each for each in levels if each["on"] == on and not each["too_few"]]
    return min(here, key=lambda each: each["error_rate"]["value"], default=None)
