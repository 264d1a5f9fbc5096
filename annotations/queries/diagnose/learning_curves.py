"""A run's learning curve: from its table, or else from the runs that state their training size."""

from dataclasses import asdict
from typing import Any

from annotations.models import Run
from annotations.queries.diagnose.ladders import stated
from annotations.queries.findings import error_rates
from annotations.queries.projects import runs
from annotations.stats.diagnose.learning_curves import FEWEST_SIZES, averaged, fit_curve, trend
from annotations.wording.charts import Chart, Point, Series, line_chart
from annotations.wording.numbers import count, percent, rounded


def curve_of(run: Run, target: float | None) -> dict[str, Any] | None:
    points = run.curve or _from_runs(run)
    if len({point["size"] for point in points}) < 2:
        return None
    sizes = [point["size"] for point in points]
    means = {
        name: averaged(sizes, [point[name] for point in points])
        for name in ("dev_error", "train_error")
    }
    dev = runs.find_dev(run)
    dev_size = dev.examples if dev else None
    fit = fit_curve(*means["dev_error"], dev_size, target)
    trained = dict(zip(*(each.tolist() for each in means["train_error"]), strict=True))
    found = {
        "source": "table" if run.curve else "runs",
        "points": [
            {"size": int(size), "dev_error": error, "train_error": trained.get(size)}
            for size, error in zip(*(each.tolist() for each in means["dev_error"]), strict=True)
        ],
        "fit": fit and asdict(fit),
    }
    overfitted = dev and error_rates.is_overfitted(dev) and error_rates.rate_for_ceilings(dev)
    blackbox_error = overfitted.estimate.value if overfitted else None
    reaches, answer = _answer(found, target, trend(*means["dev_error"], dev_size), blackbox_error)
    return found | {"reaches": reaches, "answer": answer}


def curve_chart(curve: dict[str, Any], target: float | None) -> Chart:
    points, fit = curve["points"], curve["fit"]
    series = [
        Series(
            name,
            colour,
            [Point(p["size"], p[key], name=count(p["size"])) for p in points if p[key] is not None],
        )
        for name, key, colour in (("Dev", "dev_error", "blue"), ("Train", "train_error", "green"))
    ]
    sizes = [point["size"] for point in points]
    if fit:
        band = list(map(Point, fit["sizes"], fit["values"], fit["lows"], fit["highs"]))
        series.insert(0, Series("Fitted, with its 95% band", "blue", band, "dashed"))
        sizes.append(round(fit["sizes"][-1]))
    if target is not None:
        ends = [Point(size, target) for size in (sizes[0], sizes[-1])]
        series.append(Series("Target", "red", ends, "line"))
    return line_chart(series, {size: count(size) for size in sizes}, log_x=True)


def _from_runs(run: Run) -> list[dict[str, Any]]:
    """A figure named `curve` keeps the runs of different models apart."""
    if "train_size" not in run.figures:
        return []
    points = []
    for each in run.project.runs.prefetch_related("splits"):
        rates = {name: stated(each.typed_errors.get(name)) for name in ("dev", "train")}
        rates |= {
            split.name: error_rates.rate_for_ceilings(split)
            for split in each.splits.all()
            if split.name in rates
        }
        size = each.figures.get("train_size", 0)
        if (
            1 <= size < 1e15
            and rates["dev"]
            and each.figures.get("curve") == run.figures.get("curve")
        ):
            errors = {f"{name}_error": rate and rate.estimate.value for name, rate in rates.items()}
            points.append({"size": round(size)} | errors)
    return points


def _answer(
    curve: dict[str, Any], target: float | None, direction: str | None, blackbox_error: float | None
) -> tuple[str, str]:
    """Whether more data reaches the target, as a word and as sentences.

    `blackbox_error` is given only for a run that is overfitted to eyeball.
    """
    last, fit, goal = curve["points"][-1], curve["fit"], f"the target of {percent(target)}"
    if target is not None and last["dev_error"] <= target:
        if blackbox_error is None or blackbox_error <= target:
            return "already", f"Dev error already meets {goal}."
        return "unknown", (
            f"The curve ends within {goal}, but this run is overfitted to eyeball and has "
            f"{percent(blackbox_error)} error on blackbox. The curve may be too low as well."
        )
    never = "unknown" if target is None else "no"
    if direction == "rising":
        return never, "Dev error rises with more data. Are these errors, and not accuracies?"
    if direction == "flat" and not (fit and fit["needed"]):
        outlook = "lower it" if target is None else f"reach {goal}"
        return never, (
            f"It has levelled off near {percent(last['dev_error'])} dev error, so more data alone "
            f"is unlikely to {outlook}."
        )
    if target is not None and (last["train_error"] or 0) > target and not (fit and fit["needed"]):
        why = f"Even train error is {percent(last['train_error'])}."
        return "no", f"More data alone cannot reach {goal}. {why}"
    if fit is None:
        return (
            "unknown",
            f"It takes {FEWEST_SIZES} training sizes to see where the curve is heading.",
        )
    return _forecast(fit, last["size"], target)


def _forecast(fit: dict[str, Any], largest: int, target: float | None) -> tuple[str, str]:
    goal = f"the target of {percent(target)}"
    furthest = f"{rounded(fit['sizes'][-1])} examples, four times the most tried,"
    expected = (
        f"{percent(fit['values'][-1])} ({percent(fit['lows'][-1])} to {percent(fit['highs'][-1])})"
    )
    floor = (
        f"It levels off near {percent(fit['floor'])}." if fit["floor"] else "Its floor is unknown."
    )
    if target is None:
        return "unknown", f"With {furthest} the curve gives a dev error of {expected}. {floor}"
    if fit["needed"]:
        soonest, needed = (rounded(max(fit[name], largest)) for name in ("soonest", "needed"))
        latest = rounded(fit["latest"]) if fit["latest"] else f"over {rounded(fit['sizes'][-1])}"
        amount = f"about {needed} examples ({soonest} to {latest})"
        return "yes", f"More data should reach {goal}, at {amount}. {floor}"
    reaches, verb = ("maybe", "may not") if fit["soonest"] else ("no", "will not")
    return (
        reaches,
        f"Even {furthest} {verb} reach {goal}. There the curve gives {expected}. {floor}",
    )
