"""A diagnosis in plain sentences, and the remedies for each gap."""

from annotations.results.diagnose import Ladder, Remedies, Remedy, Shifts
from annotations.stats.diagnose.diagnosis import Gap
from annotations.wording.numbers import listed, percent, points

SPLIT_NAMES = {"train": "train", "train_dev": "train-dev", "dev": "dev", "test": "test"}
MEANINGS: dict[Gap, str] = {
    "avoidable_bias": "The model does not fit even the data that it trained on. "
    "More data will not help with this.",
    "variance": "What it learned does not carry over to new examples like those.",
    "data_mismatch": "It does well on data like train, and dev is not like that.",
    "dev_overfitting": "Choices made on dev do not hold on test.",
}
# For each gap, the remedies and what each costs.
REMEDIES: dict[Gap, dict[str, str]] = {
    "avoidable_bias": {
        "Make the model larger": "Slower to train and run, and variance may rise.",
        "Give it better features, guided by a sheet of train errors": (
            "Each one must also exist in production, and variance may rise."
        ),
        "Regularise less": "Variance rises as bias falls.",
        "Try another architecture": (
            "The least predictable; it can move bias and variance either way."
        ),
    },
    "variance": {
        "Add training data": (
            "The surest, and it does not raise bias, but labels cost time and money."
        ),
        "Regularise more, or augment the data": "Bias rises as variance falls.",
        "Stop training earlier": "Bias rises, and tuning the stopping point overfits the dev set.",
        "Use fewer features": "It throws information away, so keep it for small training sets.",
        "Start from a pretrained model, or train on related tasks too": (
            "It needs such a model or such labels, and often a larger network."
        ),
    },
    "data_mismatch": {
        "Find what differs, from the columns below and by tagging train-dev errors beside dev's": (
            "Only time, so do it first."
        ),
        "Collect training data like dev": "Slow, and it must not overlap dev or test.",
        "Give more weight to the training data that is like dev": (
            "Less data counts, so variance may rise."
        ),
        "Synthesise data like dev": "The model may fit the few patterns that you generate from.",
        "Drop sources whose labels mean something else": (
            "Less data. Keep a source that is only different."
        ),
    },
    "dev_overfitting": {
        "Get a fresh, larger dev set, from the same source as test": (
            "New labels, and old runs must be scored again to be compared."
        ),
    },
}


def gap_name(gap: Gap) -> str:
    return gap.replace("_", " ")


def remedies(ladder: Ladder) -> list[Remedies]:
    return [
        Remedies(gap, gap_name(gap), MEANINGS[gap], [Remedy(*r) for r in REMEDIES[gap].items()])
        for gap, _ in _largest_problems_first(ladder)
    ]


def headline(ladder: Ladder) -> str:
    if ladder.status == "meets_target":
        return f"The model meets the target of {percent(ladder.target)} error"
    if problems := _largest_problems_first(ladder):
        sized = [f"{gap_name(gap)} ({points(size)} points)" for gap, size in problems]
        return f"The problem{' is' if len(sized) == 1 else 's are'} {listed(sized)}"
    [needed] = (rung for rung in ladder.ladder if rung.split == ladder.needs)
    name = SPLIT_NAMES[needed.split]
    if not needed.error_rate:
        return f"The cause cannot be told without the error on {name}"
    opening = "No" if ladder.target is None else "The model misses the target, but no"
    if not needed.examples:
        return f"{opening} gap is clear: give the number of examples in {name}"
    return f"{opening} gap is clear: {name} needs more examples"


def notes(ladder: Ladder, shifts: Shifts | None) -> list[str]:
    """Return the caveats that apply to this diagnosis."""
    optimal, on_dev, gaps = ladder.optimal, ladder.optimal_on_dev, ladder.gaps
    known = {rung.split for rung in ladder.ladder if rung.error_rate}
    above_dev: Gap = "data_mismatch" if "train_dev" in known else "variance"
    target_source = f"the level of “{on_dev.name}” on dev" if on_dev else "the optimal error"
    sentences = [
        ladder.eyeball_overfit
        and "The run is overfitted to eyeball, so its dev error here is that of blackbox alone.",
        f"The best human level, “{optimal.name}”, stands in for the optimal error."
        if optimal
        else "With no human level, the optimal error is taken to be 0, which may overstate bias.",
        ladder.target is None and "No target is set.",
        ladder.target is not None
        and not ladder.target_is_stated
        and f"The target, {percent(ladder.target)}, is {target_source} plus one point.",
        ladder.passes_human
        and "The model has passed human level, so that no longer bounds the optimal error: there "
        "may be avoidable bias that does not show here. Expect slower progress, as people's labels "
        "and hunches help less. Look for the parts of the data where people still do better.",
        (bias := gaps["avoidable_bias"])
        and bias.value < 0
        and not ladder.passes_human
        and "Train error is below the optimal, so the model overfits the training set.",
        {"train", "dev"} <= known
        and "train_dev" not in known
        and "Without train-dev, variance cannot be told from data mismatch"
        + (
            ", and these train and dev splits do differ."
            if shifts and shifts.results
            else " if train and dev come from different sources."
        ),
        on_dev
        and gaps[above_dev]
        and f"The {gap_name(above_dev)} is net of how much harder people find dev than train.",
        "data_mismatch" in ladder.problems
        and not on_dev
        and "Dev may simply be harder. A human level on data like train, and one on dev, would "
        "tell.",
        any(gap and gap.high < -0.02 for gap in (gaps["variance"], gaps["data_mismatch"]))
        and "Error falls further down the ladder, so the splits are not alike, or a figure is "
        "wrong.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def _largest_problems_first(ladder: Ladder) -> list[tuple[Gap, float]]:
    sizes = [(name, gap.value) for name in ladder.problems if (gap := ladder.gaps[name])]
    return sorted(sizes, key=lambda problem: -problem[1])
