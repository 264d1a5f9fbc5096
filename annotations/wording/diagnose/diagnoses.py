"""A diagnosis in plain sentences, and the remedies for each gap."""

from typing import Any

from annotations.wording.numbers import listed, percent, points

Figures = dict[str, Any]
GAPS = {
    "avoidable_bias": (
        "avoidable bias",
        "The model does not fit even the data that it trained on.",
    ),
    "variance": ("variance", "What it learned does not carry over to new examples like those."),
    "data_mismatch": (
        "data mismatch",
        "It does well on data like train, and dev is not like that.",
    ),
    "dev_overfitting": ("dev overfitting", "Choices made on dev do not hold on test."),
}
SPLIT_NAMES = {"train": "train", "train_dev": "train-dev", "dev": "dev", "test": "test"}
# Each remedy, and what it costs elsewhere.
REMEDIES = {
    "avoidable_bias": [
        ("Make the model larger", "Slower to train and run, and variance may rise."),
        (
            "Give it better features, guided by a sheet of train errors",
            "Each one must also exist in production, and variance may rise.",
        ),
        ("Regularise less", "Variance rises as bias falls."),
        (
            "Try another architecture",
            "The least predictable; it can move bias and variance either way.",
        ),
    ],
    "variance": [
        (
            "Add training data",
            "The surest, and it does not raise bias, but labels cost time and money.",
        ),
        ("Regularise more, or augment the data", "Bias rises as variance falls."),
        (
            "Stop training earlier",
            "Bias rises, and tuning the stopping point overfits the dev set.",
        ),
        ("Use fewer features", "It throws information away, so keep it for small training sets."),
        (
            "Start from a pretrained model, or train on related tasks too",
            "It needs such a model or such labels, and often a larger network.",
        ),
    ],
    "data_mismatch": [
        (
            "Find what differs, from the columns below and by tagging train-dev errors beside "
            "dev's",
            "Only time, so do it first.",
        ),
        ("Collect training data like dev", "Slow, and it must not overlap dev or test."),
        (
            "Give more weight to the training data that is like dev",
            "Less data counts, so variance may rise.",
        ),
        ("Synthesise data like dev", "The model may fit the few patterns that you generate from."),
        (
            "Drop sources whose labels mean something else",
            "Less data. Keep a source that is only different.",
        ),
    ],
    "dev_overfitting": [
        (
            "Get a fresh, larger dev set, from the same source as test",
            "New labels, and old runs must be scored again to be compared.",
        ),
    ],
}


def in_words(found: Figures) -> Figures:
    remedies = [
        {
            "gap": gap,
            "name": GAPS[gap][0],
            "means": GAPS[gap][1]
            + " More data will not help with this." * (gap == "avoidable_bias"),
            "remedies": [{"remedy": remedy, "cost": cost} for remedy, cost in REMEDIES[gap]],
        }
        for gap in sorted(found["problems"], key=lambda gap: -found["gaps"][gap]["value"])
    ]
    return {"headline": _headline(found, remedies), "notes": _notes(found), "remedies": remedies}


def _headline(found: Figures, remedies: list[Figures]) -> str:
    if found["status"] == "meets_target":
        return f"The model meets the target of {percent(found['target'])} error"
    if remedies:
        sized = [
            f"{each['name']} ({points(found['gaps'][each['gap']])} points)" for each in remedies
        ]
        return f"The problem{' is' if len(sized) == 1 else 's are'} {listed(sized)}"
    name = SPLIT_NAMES[found["needs"]]
    [needed] = (rung for rung in found["ladder"] if rung["split"] == found["needs"])
    if not needed["error_rate"]:
        return f"The cause cannot be told without the error on {name}"
    opening = "No" if found["target"] is None else "The model misses the target, but no"
    if not needed["examples"]:
        return f"{opening} gap is clear: give the number of examples in {name}"
    return f"{opening} gap is clear: {name} needs more examples"


def _notes(found: Figures) -> list[str]:
    optimal, gaps = found["optimal"], found["gaps"]
    has = {rung["split"] for rung in found["ladder"] if rung["error_rate"]}
    bias, crosses = gaps["avoidable_bias"], "data_mismatch" if "train_dev" in has else "variance"
    on_dev = found["optimal_on_dev"]
    basis = f"the level of “{on_dev['name']}” on dev" if on_dev else "the optimal error"
    notes = [
        found["eyeball_overfit"]
        and "The run is overfitted to eyeball, so its dev error here is that of blackbox alone.",
        f"The best human level, “{optimal['name']}”, stands in for the optimal error."
        if optimal
        else "With no human level, the optimal error is taken to be 0, which may overstate bias.",
        found["target"] is None and "No target is set.",
        found["target"] is not None
        and not found["target_is_stated"]
        and f"The target, {percent(found['target'])}, is {basis} plus one point.",
        found["passes_human"]
        and "The model has passed human level, so that no longer bounds the optimal error: there "
        "may be avoidable bias that does not show here. Expect slower progress, as people's labels "
        "and hunches help less. Look for the parts of the data where people still do better.",
        bias
        and bias["value"] < 0
        and not found["passes_human"]
        and "Train error is below the optimal, so the model overfits the training set.",
        {"train", "dev"} <= has
        and "train_dev" not in has
        and "Without train-dev, variance cannot be told from data mismatch"
        + (
            ", and these train and dev splits do differ."
            if found["shifts"] and found["shifts"]["results"]
            else " if train and dev come from different sources."
        ),
        found["optimal_on_dev"]
        and gaps[crosses]
        and f"The {GAPS[crosses][0]} is net of how much harder people find dev than train.",
        "data_mismatch" in found["problems"]
        and not found["optimal_on_dev"]
        and (
            "Dev may simply be harder. A human level on data like train, and one on dev, would "
            "tell."
        ),
        any(gaps[name] and gaps[name]["high"] < -0.02 for name in ("variance", "data_mismatch"))
        and (
            "Error falls further down the ladder, so the splits are not alike, or a figure is "
            "wrong."
        ),
    ]
    return [note for note in notes if note]
