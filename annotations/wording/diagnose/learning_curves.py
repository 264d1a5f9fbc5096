"""Say whether more training data would reach the target."""

from annotations.results.diagnose import CurvePoint, ReachesTarget
from annotations.stats.diagnose.learning_curves import MIN_SIZES, Fit, Trend
from annotations.wording.numbers import approximate_count, percent


def would_more_data_help(
    last: CurvePoint,
    fit: Fit | None,
    trend: Trend | None,
    target: float | None,
    blackbox_error: float | None,
) -> tuple[ReachesTarget, str]:
    """`blackbox_error` is given only for a run that is overfitted to eyeball."""
    goal = f"the target of {percent(target)}"
    if target is not None and last.dev_error <= target:
        if blackbox_error is None or blackbox_error <= target:
            return "already", f"Dev error already meets {goal}."
        return "unknown", (
            f"The curve ends within {goal}, but this run is overfitted to eyeball and has "
            f"{percent(blackbox_error)} error on blackbox. The curve may be too low as well."
        )
    never: ReachesTarget = "unknown" if target is None else "no"
    if trend == "rising":
        return never, "Dev error rises with more data. Are these errors, and not accuracies?"
    if trend == "flat" and not (fit and fit.needed):
        outlook = "lower it" if target is None else f"reach {goal}"
        return never, (
            f"It has levelled off near {percent(last.dev_error)} dev error, so more data alone "
            f"is unlikely to {outlook}."
        )
    if target is not None and (last.train_error or 0) > target and not (fit and fit.needed):
        why = f"Even train error is {percent(last.train_error)}."
        return "no", f"More data alone cannot reach {goal}. {why}"
    if fit is None:
        return "unknown", f"It takes {MIN_SIZES} training sizes to see where the curve is heading."
    return _forecast(fit, last.size, None if target is None else goal)


def _forecast(fit: Fit, largest: int, goal: str | None) -> tuple[ReachesTarget, str]:
    limit = approximate_count(fit.sizes[-1])
    furthest = f"{limit} examples, four times the most tried,"
    error = f"{percent(fit.values[-1])} ({percent(fit.lows[-1])} to {percent(fit.highs[-1])})"
    floor = f"It levels off near {percent(fit.floor)}." if fit.floor else "Its floor is unknown."
    if goal is None:
        return "unknown", f"With {furthest} the curve gives a dev error of {error}. {floor}"
    if fit.needed and fit.soonest:
        soonest = approximate_count(max(fit.soonest, largest))
        latest = approximate_count(fit.latest) if fit.latest else f"over {limit}"
        needed = approximate_count(max(fit.needed, largest))
        amount = f"about {needed} examples ({soonest} to {latest})"
        return "yes", f"More data should reach {goal}, at {amount}. {floor}"
    verb = "may not" if fit.soonest else "will not"
    answer = f"Even {furthest} {verb} reach {goal}. There the curve gives {error}. {floor}"
    return "maybe" if fit.soonest else "no", answer
