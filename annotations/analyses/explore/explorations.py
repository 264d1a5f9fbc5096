"""Find confusions and slices among a split's open examples. They are only suggestions."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from annotations.formats.inputs import features
from annotations.formats.inputs.identity import is_score_name
from annotations.formats.media.measures import MEASURES
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_floats
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.queries.explore.explorations import sliceable_inputs
from annotations.results.explorations import Exploration, LeftOut
from annotations.stats.explore import leaks, slices
from annotations.stats.explore.confusions import Confusions, confusions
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
    best = slices.find_slices(columns, np.asarray(rows["wrong"]))
    searched = [column.conditions[0].column for column in columns]
    return Exploration(confused, best, searched, left_out)


def _confusions(rows: pa.Table) -> Confusions:
    texts = pa.chunked_array([*rows["label"].chunks, *rows["prediction"].chunks])
    classes = features.categorical_feature("", texts)
    order = np.argsort(np.array(classes.levels, object))
    codes = np.argsort(order)[classes.codes]
    names = [storable(classes.levels[index]) for index in order]
    return confusions(codes[: len(rows)], codes[len(rows) :], names)


def _input_columns(dev: Split, rows: pa.Table) -> tuple[list[slices.Column], list[tuple[str, str]]]:
    """Return the input columns to search, and why each of the others is left out.

    Columns are read one at a time, so that a wide file is never whole in memory.
    """
    inputs, wrong = sliceable_inputs(dev), np.asarray(rows["wrong"])
    labels, predictions = parse_floats(rows["label"]), parse_floats(rows["prediction"])
    confidences = rows["confidence"].to_numpy()

    def reason_to_skip(name: str, derived: Sequence[features.Feature]) -> LeftOut | None:
        if not derived:
            return LeftOut.NO_VALUES
        first = derived[0]
        if isinstance(first, features.NumericFeature):
            numbers = first.values
        else:
            # A few distinct numbers are searched as values, but a threshold on them may leak.
            numbers = parse_floats(pa.array(first.levels))[first.codes]
            derived = [first, features.NumericFeature(name, numbers)]
        if leaks.is_residual(numbers, labels, predictions):
            return LeftOut.RESIDUAL
        if any(_leaks_result(each, wrong) for each in derived):
            return LeftOut.GIVES_AWAY
        if leaks.is_copy(numbers, confidences) or is_score_name(name):
            return LeftOut.SCORE
        return None

    columns: list[slices.Column] = []
    left_out: list[tuple[str, str]] = []
    for name in (name for name in dev.inputs if name != dev.media_column):
        if name not in inputs:
            left_out.append((name, LeftOut.BARRED))
            continue
        stored = tables.open_rows(dev.folder, [INPUT_PREFIX + name]).column(0)
        cells = features.clean_cells(stored, name in dev.typed_inputs)
        dates = features.date_feature(name, cells)
        derived = [dates] if dates else features.column_features(name, cells)
        if why := reason_to_skip(name, derived):
            left_out.append((name, why))
        else:
            columns += filter(None, map(_column, derived))
    return columns, left_out


def _leaks_result(feature: features.Feature, wrong: Flags) -> bool:
    # A date is never the model's output, but it may have been filled in only for errors.
    if isinstance(feature, features.DateFeature):
        return leaks.value_predicts_errors(np.isnan(feature.values).astype(np.int64), wrong)
    if isinstance(feature, features.NumericFeature):
        return leaks.threshold_predicts_errors(feature.values, wrong)
    return leaks.value_predicts_errors(feature.codes, wrong)


def _label_and_media_features(dev: Split, rows: pa.Table) -> Iterator[features.Feature]:
    """The label and the measures of the media, which cannot be the model's output."""
    if "label" not in dev.inputs and dev.task_kind.has_single_class:
        yield features.categorical_feature("label", rows["label"])
    elif "label" not in dev.inputs and dev.task_kind.has_residuals:
        yield from features.column_features("label", rows["label"])
    for name in MEASURES.get(dev.media_kind, ()):
        errors, correct = (
            np.asarray(tables.read_derived(tables.measures_key(dev.folder, kind))[name])
            for kind in tables.KINDS
        )
        positions = np.asarray(rows["position"]) + np.where(rows["wrong"], 0, len(errors))
        yield features.NumericFeature(name, np.concatenate([errors, correct])[positions])


def _column(feature: features.Feature) -> slices.Column | None:
    if isinstance(feature, features.DateFeature):
        return slices.date_column(feature.name, feature.values)
    if isinstance(feature, features.NumericFeature):
        return slices.numeric_column(feature.name, feature.values)
    return slices.value_column(feature.name, feature.codes, list(map(storable, feature.levels)))
