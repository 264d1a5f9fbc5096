"""Find confusions and slices among a split's open examples: suggestions, never tags."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from annotations.analyses.explore.media_measures import measure_media
from annotations.formats.inputs.features import (
    Dates,
    Feature,
    Numbers,
    categorical_feature,
    column_features,
    date_feature,
    plain,
)
from annotations.formats.inputs.identity import is_score_name
from annotations.formats.media.measures import MEASURES
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.queries.explore.explorations import LeftOut, sliceable_inputs
from annotations.stats.explore import leaks
from annotations.stats.explore.confusions import confusions
from annotations.stats.explore.slices import (
    Column,
    date_column,
    find_slices,
    numeric_column,
    value_column,
)
from annotations.stats.findings.shares import Flags
from annotations.store import tables
from annotations.task_kinds.rejudging import floats_of


def explore(dev: Split) -> dict[str, Any]:
    found: dict[str, Any] = {"confusions": None, "slices": [], "searched": [], "left_out": []}
    if not dev.open_examples:
        return found
    rows = tables.open_rows(dev.folder, ["label", "prediction", "confidence", "wrong", "position"])
    if dev.task == "classification" and dev.open_errors:
        both = categorical_feature(
            "", pa.chunked_array([*rows["label"].chunks, *rows["prediction"].chunks])
        )
        order = np.argsort(np.array(both.levels, object))
        codes = np.argsort(order)[both.codes]
        counted = asdict(confusions(codes[: len(rows)], codes[len(rows) :], len(order)))
        names = [storable(both.levels[at]) for at in order]
        for pair in counted["pairs"]:
            pair |= {side: names[pair[side]] for side in ("label", "prediction")}
        found["confusions"] = counted | {
            "classes": [names[at] for at in counted["classes"]],
            "class_count": len(names),
        }
    if not dev.errors_only:
        columns, left_out = _input_columns(dev, rows)
        columns += filter(None, map(_column, _own_features(dev, rows)))
        found["slices"] = [asdict(each) for each in find_slices(columns, np.asarray(rows["wrong"]))]
        found["searched"] = [each.conditions[0].column for each in columns]
        found["left_out"] = left_out
    return found


def _input_columns(dev: Split, rows: pa.Table) -> tuple[list[Column], list[tuple[str, LeftOut]]]:
    """Those to search, and why the others are not. One at a time, so that a wide file is never
    in memory."""
    inputs, wrong = sliceable_inputs(dev), np.asarray(rows["wrong"])
    labels, predictions = floats_of(rows["label"]), floats_of(rows["prediction"])
    confidences = rows["confidence"].to_numpy()

    def fault(name: str, features: list[Feature]) -> LeftOut | None:
        if not features:
            return LeftOut.NO_VALUES
        first = features[0]
        if isinstance(first, Numbers):
            numbers = first.values
        else:
            # A few distinct numbers are searched as values, but a cut may still give them away.
            numbers = floats_of(pa.array(first.levels))[first.codes]
            features = [first, Numbers(name, numbers)]
        if leaks.is_residual(numbers, labels, predictions):
            return LeftOut.RESIDUAL
        if any(_gives_away(each, wrong) for each in features):
            return LeftOut.GIVES_AWAY
        if leaks.is_copy(numbers, confidences) or is_score_name(name):
            return LeftOut.SCORE
        return None

    columns: list[Column] = []
    left_out = []
    for name in dev.inputs:
        if name not in inputs:
            left_out += [(name, LeftOut.BARRED)] * (name != dev.media_column)
            continue
        stored = tables.open_rows(dev.folder, [INPUT_PREFIX + name]).column(0)
        cells = plain(stored, name in dev.typed_inputs)
        dates = date_feature(name, cells)
        features: list[Feature] = [dates] if dates else column_features(name, cells)
        if why := fault(name, features):
            left_out.append((name, why))
        else:
            columns += filter(None, map(_column, features))
    return columns, left_out


def _gives_away(feature: Feature, wrong: Flags) -> bool:
    # No model's result is a date, though a date may have been written on the errors alone.
    if isinstance(feature, Dates):
        return leaks.value_gives_away(np.isnan(feature.values).astype(np.int64), wrong)
    if isinstance(feature, Numbers):
        return leaks.cut_gives_away(feature.values, wrong)
    return leaks.value_gives_away(feature.codes, wrong)


def _own_features(dev: Split, rows: pa.Table) -> Iterator[Feature]:
    """The label and the measures of the media, which cannot be the model's result."""
    if "label" not in dev.inputs and dev.task == "classification":
        yield categorical_feature("label", rows["label"])
    elif "label" not in dev.inputs and dev.task == "regression":
        yield from column_features("label", rows["label"])
    measure_media(dev)
    for name in MEASURES.get(dev.media_kind, ()):
        errors, correct = (
            np.asarray(tables.read_derived(tables.measures_key(dev.folder, kind))[name])
            for kind in tables.KINDS
        )
        places = np.asarray(rows["position"]) + np.where(rows["wrong"], 0, len(errors))
        yield Numbers(name, np.concatenate([errors, correct])[places])


def _column(feature: Feature) -> Column | None:
    if isinstance(feature, Dates):
        return date_column(feature.name, feature.values)
    if isinstance(feature, Numbers):
        return numeric_column(feature.name, feature.values)
    return value_column(feature.name, feature.codes, [storable(each) for each in feature.levels])
