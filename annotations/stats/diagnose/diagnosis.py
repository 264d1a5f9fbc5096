"""The ladder from the best possible error to test error, and which of its gaps are problems."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotations.stats.error_rates import ErrorRate
from annotations.stats.intervals import Estimate, difference

TARGET_MARGIN = 0.01
SMALLEST_PROBLEM = 0.25
# Stands in for the margin of dev's interval when the size of dev is unknown.
UNKNOWN_MARGIN = 0.01
SLACK = 1e-12
ZERO = Estimate(0, 0, 0)


@dataclass(frozen=True)
class Diagnosis:
    """`needs` names the split that would tell, when the status is undetermined."""

    status: str
    gaps: dict[str, Estimate | None]
    problems: list[str]
    target: float | None
    needs: str | None
    passes_human: bool


def diagnose(
    rates: Mapping[str, ErrorRate],
    human_on_train: Estimate | None = None,
    human_on_dev: Estimate | None = None,
    target: float | None = None,
) -> Diagnosis:
    """A gap is a problem if its interval lies above zero and it is a quarter of the largest.

    One human level stands for both distributions, and 0 for a missing one. Where the two differ,
    the gap that crosses from one to the other is net of that difference. With neither a target
    nor a human level, there is no target.

    An error given without a count has no interval, so a gap that rests on one must also be larger
    than the margin of dev's interval.
    """
    optimal, optimal_on_dev = (
        human_on_train or human_on_dev or ZERO,
        human_on_dev or human_on_train or ZERO,
    )
    harder = difference(human_on_dev, human_on_train) or ZERO
    train, train_dev, dev, test = (
        rates[name].estimate if name in rates else None
        for name in ("train", "train_dev", "dev", "test")
    )
    gaps = {
        "avoidable_bias": difference(train, optimal),
        "variance": difference(train_dev, train)
        if train_dev
        else difference(difference(dev, train), harder),
        "data_mismatch": difference(difference(dev, train_dev), harder),
        "dev_overfitting": difference(test, dev),
    }
    humans = [each for each in (human_on_train, human_on_dev) if each]
    if target is None and humans:
        target = min(optimal_on_dev.value + TARGET_MARGIN, 1)
    passes = bool(humans and dev and dev.value < optimal_on_dev.value)
    if dev is None:
        return Diagnosis("undetermined", gaps, [], target, "dev", passes)
    if target is not None and all(each.value <= target + SLACK for each in (dev, test) if each):
        return Diagnosis("meets_target", gaps, [], target, None, passes)

    sizes = {name: gap.value for name, gap in gaps.items() if gap}
    if train is None:
        # Bias and variance together, which a small gap further down must not outshine.
        sizes["unsplit"] = (train_dev or dev).value - (
            optimal if train_dev else optimal_on_dev
        ).value
    largest = max(sizes.values())
    clear = {
        name: gap.value
        for name, gap in gaps.items()
        if gap and gap.low > SLACK and gap.value >= SMALLEST_PROBLEM * largest - SLACK
    }
    margin = dev.value - dev.low if rates["dev"].count else UNKNOWN_MARGIN

    def is_counted(gap: str) -> bool:
        ends = _ends(gap, rates)
        levels = [optimal] if gap == "avoidable_bias" else []
        if len(humans) == 2 and "dev" in ends and "test" not in ends:
            levels = humans
        return all(rates[end].count for end in ends) and all(
            level.low < level.high for level in levels
        )

    problems = [name for name, size in clear.items() if is_counted(name) or size >= margin - SLACK]
    if problems:
        return Diagnosis("diagnosed", gaps, problems, target, None, passes)
    if train is None:
        needs = "train"
    elif clear:
        # These gaps lack only a count, or a narrower interval on dev.
        ends = _ends(max(clear, key=clear.__getitem__), rates)
        needs = next((end for end in ends if not rates[end].count), "dev")
    else:
        ends = _ends(max(sizes, key=sizes.__getitem__), rates)
        needs = max(ends, key=lambda end: rates[end].estimate.high - rates[end].estimate.low)
    return Diagnosis("undetermined", gaps, [], target, needs, passes)


def _ends(gap: str, rates: Mapping[str, ErrorRate]) -> list[str]:
    """The splits whose errors the gap is computed from."""
    return {
        "avoidable_bias": ["train"],
        "variance": ["train_dev" if "train_dev" in rates else "dev", "train"],
        "data_mismatch": ["dev", "train_dev"],
        "dev_overfitting": ["test", "dev"],
    }[gap]
