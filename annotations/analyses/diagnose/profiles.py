"""Compute a run's profile from its open examples: distribution shifts and framing checks."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.compare.data_checks import class_counts
from annotations.analyses.diagnose.shifts import find_shifts
from annotations.formats.inputs.features import input_cells
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_floats
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.results import diagnose as results
from annotations.stats.diagnose import framing
from annotations.stats.metrics import Classes
from annotations.store import tables
from annotations.task_kinds.multilabel import LABEL_COLUMN, UNKNOWN
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.task_kinds.spellings import class_namer

MAX_CLASSES = 2000


def profile_run(dev: Split) -> results.Profile:
    checks, kind = results.Framing(), dev.task_kind
    if dev.errors_only or not dev.open_examples:
        return results.Profile(None, checks)
    trains = dev.run.splits.filter(name__in=["train", "train_dev"], errors_only=False)
    train = trains.order_by("name").first()
    rows = tables.open_rows(dev.folder, ["label", "prediction", "confidence", "wrong"])
    labels, predictions, wrong = rows["label"], rows["prediction"], np.asarray(rows["wrong"])
    if len(rows["confidence"].drop_null().unique()) > 1:
        coverage = framing.error_against_coverage(rows["confidence"].to_numpy(), wrong)
        checks.neutral = results.Abstaining(ambiguous=None, coverage=coverage)
    if kind.has_residuals:
        checks.residuals = framing.residuals(parse_floats(labels), parse_floats(predictions), wrong)
    elif kind.has_classes:
        classes = kind.encode_classes(labels.combine_chunks(), predictions.combine_chunks())
        if 1 < len(classes.names) <= MAX_CLASSES:
            if kind.has_class_thresholds:
                checks.labels = _label_metrics(dev, classes)
            else:
                checks.imbalance = _imbalance(dev, classes, train)
    return results.Profile(find_shifts(train, dev) if train else None, checks)


def _imbalance(dev: Split, classes: Classes, train: Split | None) -> results.Imbalance:
    metrics = framing.class_metrics(classes)
    in_dev = {each.name: each.examples for each in metrics if each.examples}
    name_of = class_namer(classes.names, dev.task_kind.case)
    in_train = {name_of(name): n for name, n in class_counts(train).items()} if train else in_dev
    weights, counts = framing.balanced_weights(in_train), np.array([*in_dev.values()])
    storables = (replace(each, name=storable(each.name)) for each in metrics)
    return results.Imbalance(
        [results.WeightedClass(**vars(each), weight=weights.get(each.name)) for each in storables],
        imbalanced=framing.is_imbalanced(counts),
        majority=max(in_dev, key=in_dev.__getitem__),
        baseline=framing.majority_baseline(counts),
        weights_from=train.name if train else "eyeball",
    )


def _label_metrics(dev: Split, classes: Classes) -> list[results.LabelMetrics]:
    """A label with a score column gets its best threshold, from the rows where it is known."""
    scores, truths = (
        {match[1]: name for name in dev.inputs if (match := pattern.fullmatch(name))}
        for pattern in (SCORE_COLUMN, LABEL_COLUMN)
    )
    rows, class_codes = np.divmod(classes.true, len(classes.names))
    truths = {name: name for name in classes.names if name in dev.inputs} | truths
    columns = [by[name] for name in classes.names for by in (scores, truths) if name in by]
    stored = tables.open_rows(dev.folder, ["wrong", *(INPUT_PREFIX + name for name in columns)])
    labels = []
    for code, metrics in enumerate(framing.class_metrics(classes)):
        name, best = metrics.name, None
        if name in scores:
            values = parse_floats(stored[INPUT_PREFIX + scores[name]])
            truth = np.isin(np.arange(len(values)), rows[class_codes == code])
            known = ~np.isnan(values)
            if (column := truths.get(name)) is not None:
                cells = input_cells(stored, column, dev.typed_inputs)
                known &= ~np.asarray(pc.is_in(cells, pa.array(["", UNKNOWN])))
            best = framing.best_threshold(values[known], truth[known])
        fields = vars(replace(metrics, name=storable(name)))
        labels.append(results.LabelMetrics(**fields, threshold=best))
    return labels
