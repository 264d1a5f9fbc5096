"""Find confusions and slices among a split's open examples. They are only suggestions."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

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
from annotations.formats.values.numbers import floats_of
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.queries.explore.explorations import sliceable_inputs
from annotations.results.explorations import Exploration, LeftOut
from annotations.stats.explore import leaks
from annotations.stats.explore.confusions import Confusions, confusions
from annotations.stats.explore.slices import (
    Column,
    date_column,
    find_slices,
    numeric_column,
    value_column,
)
from annotations.stats.findings.shares import Flags
from annotations.store import tables


def can_have_slices(dev: Split) -> bool:
    return bool(dev.open_examples) and not dev.errors_only


def explore(dev: Split) -> Exploration:
    """If the split can have slices, its media must have been measured."""
    if not dev.open_examples:
        return Exploration(None, [], [], [])
    rows = tables.open_rows(dev.folder, ["label", "prediction", "confidence", "wrong", "position"])
    confused = _confusions(rows) if dev.task_kind.has_confusions and dev.open_errors else None
    if not can_have_slices(dev):
        return Exploration(confused, [], [], [])
    columns, left_out = _input_columns(dev, rows)
    columns += filter(None, map(_column, _label_and_media_features(dev, rows)))
    slices = find_slices(columns, np.asarray(rows["wrong"]))
    searched = [column.conditions[0].column for column in columns]
    return Exploration(confused, slices, searched, left_out)


def _confusions(rows: pa.Table) -> Confusions:
    texts = pa.chunked_array([*rows["label"].chunks, *rows["prediction"].chunks])
    classes = categorical_feature("", texts)
    order = np.argsort(np.array(classes.levels, object))
    codes = np.argsort(order)[classes.codes]
    names = [storable(classes.levels[index]) for index in order]
    return confusions(codes[: len(rows)], codes[len(rows) :], names)


def _input_columns(dev: Split, rows: pa.Table) -> tuple[list[Column], list[tuple[str, str]]]:
    """Return the input columns to search, and why each of the others is left out.

    Columns are read one at a time, so that a wide file is never whole in memory.
    """
    inputs, wrong = sliceable_inputs(dev), np.asarray(rows["wrong"])
    labels, predictions = floats_of(rows["label"]), floats_of(rows["prediction"])
    confidences = rows["confidence"].to_numpy()

    def reason_to_skip(name: str, features: list[Feature]) -> LeftOut | None:
        if not features:
            return LeftOut.NO_VALUES
        first = features[0]
        if isinstance(first, Numbers):
            numbers = first.values
        else:
            # A few distinct numbers are searched as values, but a threshold on them may leak.
            numbers = floats_of(pa.array(first.levels))[first.codes]
            features = [first, Numbers(name, numbers)]
        if leaks.is_residual(numbers, labels, predictions):
            return LeftOut.RESIDUAL
        if any(_leaks_result(each, wrong) for each in features):
            return LeftOut.GIVES_AWAY
        if leaks.is_copy(numbers, confidences) or is_score_name(name):
            return LeftOut.SCORE
        return None

    columns: list[Column] = []
    left_out: list[tuple[str, str]] = []
    for name in (name for name in dev.inputs if name != dev.media_column):
        if name not in inputs:
            left_out.append((name, LeftOut.BARRED))
            continue
        stored = tables.open_rows(dev.folder, [INPUT_PREFIX + name]).column(0)
        cells = plain(stored, name in dev.typed_inputs)
        dates = date_feature(name, cells)
        features: list[Feature] = [dates] if dates else column_features(name, cells)
        if why := reason_to_skip(name, features):
            left_out.append((name, why))
        else:
            columns += filter(None, map(_column, features))
    return columns, left_out


def _leaks_result(feature: Feature, wrong: Flags) -> bool:
    # A date is never the model's output, but it may have been filled in only for errors.
    if isinstance(feature, Dates):
        return leaks.value_predicts_errors(np.isnan(feature.values).astype(np.int64), wrong)
    if isinstance(feature, Numbers):
        return leaks.threshold_predicts_errors(feature.values, wrong)
    return leaks.value_predicts_errors(feature.codes, wrong)


def _label_and_media_features(dev: Split, rows: pa.Table) -> Iterator[Feature]:
    """The label and the measures of the media, which cannot be the model's output."""
    if "label" not in dev.inputs and dev.task_kind.has_single_class:
        yield categorical_feature("label", rows["label"])
    elif "label" not in dev.inputs and dev.task_kind.has_residuals:
        yield from column_features("label", rows["label"])
    for name in MEASURES.get(dev.media_kind, ()):
        errors, correct = (
            np.asarray(tables.read_derived(tables.measures_key(dev.folder, kind))[name])
            for kind in tables.KINDS
        )
        positions = np.asarray(rows["position"]) + np.where(rows["wrong"], 0, len(errors))
        yield Numbers(name, np.concatenate([errors, correct])[positions])


def _column(feature: Feature) -> Column | None:
    if isinstance(feature, Dates):
        return date_column(feature.name, feature.values)
    if isinstance(feature, Numbers):
        return numeric_column(feature.name, feature.values)
    return value_column(feature.name, feature.codes, [storable(each) for each in feature.levels])
