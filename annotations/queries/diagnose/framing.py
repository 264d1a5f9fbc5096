"""Whether the problem is framed well. Each check is None unless the data calls for it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from annotations.models import Split
from annotations.stats.diagnose.framing import against_real_mix, completed_mix
from annotations.task_kinds.spellings import class_namer
from annotations.wording.charts import Chart, Point, Series, line_chart, round_ticks
from annotations.wording.numbers import amount, share

Figures = dict[str, Any]


def framing_of(dev: Split, profile: Figures, report: Figures | None) -> Figures:
    classes = profile["classes"]
    ambiguous = report and report["mislabels"]["ambiguous"]
    neutral = {"ambiguous": ambiguous, "coverage": profile["coverage"]}
    imbalance = None
    if classes and dev.task == "classification":
        real = _real_mix(dev, classes["results"])
        imbalance = classes | {"real_mix": real} if classes["imbalanced"] or real else None
    return {
        "imbalance": imbalance,
        "neutral": neutral if profile["coverage"] or (ambiguous and ambiguous["value"]) else None,
        "labels": classes["results"] if classes and dev.task == "multilabel" else None,
        "residuals": profile["residuals"],
    }


def _real_mix(dev: Split, classes: list[Figures]) -> Figures | None:
    if not (mix := dev.run.project.class_mix):
        return None
    by_name = {each["name"]: each for each in classes}
    name_of = class_namer(list(by_name), dev.rule["case"])
    stated = {name_of(name): value for name, value in mix.items()}
    names = list(by_name | stated)
    examples, missed = (
        np.array([by_name.get(n, {}).get(key, 0) for n in names]) for key in ("examples", "missed")
    )
    shares = completed_mix(np.array([stated.get(name, np.nan) for name in names]), examples)
    if shares is None:
        return None
    found, error = against_real_mix(examples, missed, shares)
    return {
        "resampled": bool(found and found.differs),
        "mix": found and asdict(found),
        "error_rate": error,
        "unseen": [name for name in stated if name not in by_name],
    }


def coverage_chart(points: list[Figures]) -> Chart:
    curve = [
        Point(
            each["coverage"],
            rate["value"],
            rate["low"],
            rate["high"],
            f"from {amount(each['confidence'])}",
        )
        for each in points
        if (rate := each["error_rate"])
    ]
    least = min(point.x for point in curve)
    ticks = [tick for tick in round_ticks(least, 1) if tick >= least - 0.02]
    return line_chart(
        [Series("Error on those answered", "blue", curve)], {x: share(round(x, 9)) for x in ticks}
    )


def residual_chart(residuals: Figures) -> Chart:
    edges, total = residuals["edges"], sum(residuals["counts"])
    steps = [
        Point(x, count / total)
        for at, count in enumerate(residuals["counts"])
        for x in edges[at : at + 2]
    ]
    ticks = [tick for tick in round_ticks(edges[0], edges[-1]) if edges[0] <= tick <= edges[-1]]
    filled = [Point(each.x, each.y, 0, each.y) for each in steps]
    return line_chart(
        [Series("Share of examples", "blue", filled, "line")], {x: amount(x) for x in ticks}
    )
