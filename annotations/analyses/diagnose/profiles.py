"""What a diagnosis needs from a run's open examples: how train differs, and the framing checks."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.compare.data_checks import class_counts
from annotations.analyses.diagnose.shifts import find_shifts
from annotations.formats.inputs.features import plain
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import floats_of
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.stats.diagnose import framing
from annotations.stats.metrics import Classes
from annotations.store import tables
from annotations.task_kinds.multilabel import LABEL_COLUMN, UNKNOWN
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.task_kinds.spellings import class_namer

MOST_CLASSES = 2000


def profile_run(dev: Split) -> dict[str, Any]:
    found: dict[str, Any] = dict.fromkeys(["shifts", "classes", "coverage", "residuals"])
    if dev.errors_only or not dev.open_examples:
        return found
    trains = dev.run.splits.filter(name__in=["train", "train_dev"], errors_only=False)
    train = trains.order_by("name").first()
    rows = tables.open_rows(dev.folder, ["label", "prediction", "confidence", "wrong"])
    wrong = np.asarray(rows["wrong"])
    if train:
        found["shifts"] = find_shifts(train, dev)
    if len(rows["confidence"].drop_null().unique()) > 1:
        curve = framing.error_against_coverage(rows["confidence"].to_numpy(), wrong)
        found["coverage"] = [asdict(point) for point in curve]
    if dev.task_kind.has_residuals:
        residuals = framing.residuals(
            floats_of(rows["label"]), floats_of(rows["prediction"]), wrong
        )
        found["residuals"] = residuals and asdict(residuals)
    elif dev.task_kind.has_classes:
        found["classes"] = _classes(dev, rows, train)
    return found


def _classes(dev: Split, rows: pa.Table, train: Split | None) -> dict[str, Any] | None:
    classes = dev.task_kind.encode_classes(
        rows["label"].combine_chunks(), rows["prediction"].combine_chunks()
    )
    if not 1 < len(classes.names) <= MOST_CLASSES:
        return None
    figures = framing.per_class(classes)
    lines = [asdict(each) | {"name": storable(each.name)} for each in figures]
    if dev.task_kind.has_class_thresholds:
        return {
            "results": [
                line | more for line, more in zip(lines, _thresholds(dev, classes), strict=True)
            ]
        }
    seen = {each.name: each.examples for each in figures if each.examples}
    name_of = class_namer(classes.names, dev.rule["case"])
    trained = (
        {name_of(name): count for name, count in class_counts(train).items()} if train else seen
    )
    weights, counts = framing.balanced_weights(trained), np.array([*seen.values()])
    baseline = framing.majority_baseline(counts)
    return {
        "results": [line | {"weight": weights.get(line["name"])} for line in lines],
        "imbalanced": framing.is_imbalanced(counts),
        "majority": max(seen, key=seen.__getitem__),
        "baseline": baseline and asdict(baseline),
        "weights_from": train.name if train else "eyeball",
    }


def _thresholds(dev: Split, classes: Classes) -> list[dict[str, Any]]:
    """For each label that has a column of scores. Rows where the label is unknown are left out."""
    scores, truths = (
        {match[1]: name for name in dev.inputs if (match := pattern.fullmatch(name))}
        for pattern in (SCORE_COLUMN, LABEL_COLUMN)
    )
    rows, of = np.divmod(classes.true, len(classes.names))
    truths = {name: name for name in classes.names if name in dev.inputs} | truths
    wanted = [each[name] for name in classes.names for each in (scores, truths) if name in each]
    stored = tables.open_rows(dev.folder, ["wrong", *(INPUT_PREFIX + name for name in wanted)])
    found = []
    for place, name in enumerate(classes.names):
        best = None
        if name in scores:
            values = floats_of(stored[INPUT_PREFIX + scores[name]])
            truth, known = np.isin(np.arange(len(values)), rows[of == place]), ~np.isnan(values)
            if name in truths:
                marks = plain(stored[INPUT_PREFIX + truths[name]], truths[name] in dev.typed_inputs)
                known &= ~np.asarray(pc.is_in(marks, pa.array(["", UNKNOWN])))
            best = framing.best_threshold(values[known], truth[known])
        found.append({"threshold": best and asdict(best)})
    return found
