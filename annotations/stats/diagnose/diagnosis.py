"""Split the error into bias, variance, data mismatch and dev overfitting, and find the problems."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from annotations.stats.error_rates import ErrorRate, error_rate
from annotations.stats.intervals import Estimate, difference

Gap = Literal["avoidable_bias", "variance", "data_mismatch", "dev_overfitting"]
TARGET_MARGIN = 0.01
MIN_SHARE_OF_LARGEST_GAP = 0.25
# Replaces the margin of dev's confidence interval when the size of dev is unknown.
DEFAULT_MARGIN = 0.01
EPSILON = 1e-12
ZERO = Estimate(0, 0, 0)


@dataclass(frozen=True)
class GapAnalysis:
    status: Literal["meets_target", "diagnosed", "undetermined"]
    gaps: dict[Gap, Estimate | None]
    problems: list[Gap]
    target: Annotated[float | None, "Null without one or a human level"]
    needs: Annotated[str | None, "The split that would tell, if undetermined"]
    passes_human: bool


def stated_error_rate(error: float, examples: int | None) -> ErrorRate:
    """Keep a typed-in rate exact, even if no whole number of errors would give it."""
    if (rate := error_rate(0, examples, error)) is None:
        return ErrorRate(Estimate(error, error, error), None)
    low, high = min(rate.estimate.low, error), max(rate.estimate.high, error)
    return ErrorRate(Estimate(error, low, high), rate.count)


def diagnose(
    rates: Mapping[str, ErrorRate],
    human_on_train: Estimate | None = None,
    human_on_dev: Estimate | None = None,
    target: float | None = None,
) -> GapAnalysis:
    """A gap is a problem if its interval lies above zero and it is a quarter of the largest gap.

    A single human level is used for both train and dev, and 0 if there is none. If there are two,
    their difference is subtracted from the gap between train-like and dev data.

    An error rate without a count has no confidence interval, so a gap that is computed from one
    must also be larger than the margin of dev's interval.
    """
    optimal = human_on_train or human_on_dev or ZERO
    optimal_on_dev = human_on_dev or human_on_train or ZERO
    harder = difference(human_on_dev, human_on_train) or ZERO
    train, train_dev, dev, test = (
        rates[name].estimate if name in rates else None
        for name in ("train", "train_dev", "dev", "test")
    )
    variance = difference(train_dev, train) or difference(difference(dev, train), harder)
    gaps: dict[Gap, Estimate | None] = {
        "avoidable_bias": difference(train, optimal),
        "variance": variance,
        "data_mismatch": difference(difference(dev, train_dev), harder),
        "dev_overfitting": difference(test, dev),
    }
    splits_of: dict[Gap, list[str]] = {
        "avoidable_bias": ["train"],
        "variance": ["train_dev" if train_dev else "dev", "train"],
        "data_mismatch": ["dev", "train_dev"],
        "dev_overfitting": ["test", "dev"],
    }
    humans = [level for level in (human_on_train, human_on_dev) if level]
    if target is None and humans:
        target = min(optimal_on_dev.value + TARGET_MARGIN, 1)
    passes = bool(humans and dev and dev.value < optimal_on_dev.value)
    if dev is None:
        return GapAnalysis("undetermined", gaps, [], target, "dev", passes)
    if target is not None and all(rate.value <= target + EPSILON for rate in (dev, test) if rate):
        return GapAnalysis("meets_target", gaps, [], target, None, passes)

    sizes = {name: gap.value for name, gap in gaps.items() if gap}
    # Without train, bias and variance count as one gap, so a small later gap is not the largest.
    combined = train_dev.value - optimal.value if train_dev else dev.value - optimal_on_dev.value
    largest = max(sizes.values() if train else [*sizes.values(), combined])
    clear = [
        name
        for name, gap in gaps.items()
        if gap and gap.low > EPSILON and gap.value >= MIN_SHARE_OF_LARGEST_GAP * largest - EPSILON
    ]
    margin = dev.value - dev.low if rates["dev"].count else DEFAULT_MARGIN

    def has_interval(gap: Gap) -> bool:
        splits = splits_of[gap]
        levels = [optimal] if gap == "avoidable_bias" else []
        if len(humans) == 2 and "dev" in splits and "test" not in splits:
            levels = humans
        counted = all(rates[split].count for split in splits)
        return counted and all(level.low < level.high for level in levels)

    if problems := [gap for gap in clear if has_interval(gap) or sizes[gap] >= margin - EPSILON]:
        return GapAnalysis("diagnosed", gaps, problems, target, None, passes)
    if train is None:
        needs = "train"
    elif clear:
        # These gaps lack only a count, or a narrower interval on dev.
        splits = splits_of[max(clear, key=sizes.__getitem__)]
        needs = next((split for split in splits if not rates[split].count), "dev")
    else:
        splits = splits_of[max(sizes, key=sizes.__getitem__)]
        needs = max(splits, key=lambda name: rates[name].estimate.high - rates[name].estimate.low)
    return GapAnalysis("undetermined", gaps, [], target, needs, passes)
