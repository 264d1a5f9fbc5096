"""How dev differs from train: in labels, input columns, and measures of texts, images and audio."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs import features
from annotations.formats.inputs.features import Feature, NumericFeature, input_cells
from annotations.formats.inputs.identity import shared_inputs
from annotations.formats.media.measures import MEASURES, measure
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.storable import storable
from annotations.importing.columns import guess_column
from annotations.models import Split
from annotations.queries.diagnose.pipelines import model_output_columns
from annotations.results.diagnose import ColumnShift, ComparedMedia, ShiftedValue, Shifts
from annotations.stats.diagnose import shifts
from annotations.store import media, tables
from annotations.task_kinds.scorer import Scorer
from annotations.wording.diagnose.shifts import bin_names

SAMPLED_ROWS = 20_000
SAMPLED_FILES = 1000
MIN_SPACES_IN_PROSE = 3
# A feature that has train's rows followed by dev's, and the number of train rows.
JoinedFeature = tuple[Feature, int]


def find_shifts(train: Split, dev: Split) -> Shifts:
    measures, compared_media = _media_measures(train, dev) if dev.media_kind else ([], None)
    compared = [*_columns(train, dev), *measures]
    tested = [_shift(feature, train_rows, len(compared)) for feature, train_rows in compared]
    shifted = sorted(filter(None, tested), key=lambda column: -column.shift)
    return Shifts(train.name, shifted, [feature.name for feature, _ in compared], compared_media)


def _sample(split: Split, columns: list[str]) -> pa.Table:
    size = split.open_examples
    return tables.open_sample(split.folder, size, SAMPLED_ROWS, 0, columns, whole=False)


def _columns(train: Split, dev: Split) -> list[JoinedFeature]:
    hidden = {dev.media_column, *model_output_columns(dev.run.project_id)}
    shared = shared_inputs(dev.inputs, train.inputs)
    inputs = [name for name in shared if name not in hidden and not guess_column([name], "id")]
    columns = ["label", *(INPUT_PREFIX + name for name in inputs)]
    in_train, in_dev = _sample(train, columns), _sample(dev, columns)
    scorer = Scorer(dev.task_kind, in_dev["label"])
    labels = pa.concat_arrays(scorer.align(in_train["label"], in_dev["label"]))
    if dev.task_kind.has_single_class:
        joined: list[Feature] = [features.categorical_feature("label", labels)]
    else:
        joined = features.column_features("label", labels)
    for name in inputs:
        train_cells = input_cells(in_train, name, train.typed_inputs)
        dev_cells = input_cells(in_dev, name, dev.typed_inputs)
        joined += _features(name, pa.concat_arrays([train_cells, dev_cells]))
    return [(feature, len(in_train)) for feature in joined]


def _features(name: str, texts: pa.Array) -> list[Feature]:
    """A categorical column that holds sentences is also compared by their length."""
    derived = features.column_features(name, texts)
    spaces = pc.mean(pc.count_substring(texts, " ")).as_py()
    is_categorical = derived and isinstance(derived[0], features.CategoricalFeature)
    if is_categorical and spaces >= MIN_SPACES_IN_PROSE:
        for prefix in (features.LENGTH_PREFIX, features.WORDS_PREFIX):
            derived.append(features.length_feature(prefix, name, texts))
    return derived


def _media_measures(train: Split, dev: Split) -> tuple[list[JoinedFeature], ComparedMedia]:
    kind, splits = dev.media_kind, (train, dev)
    samples = [_sample(split, ["wrong", "media_offset", "media_length"]) for split in splits]
    flags = ((_has_file(rows), np.asarray(rows["wrong"])) for rows in samples)
    errors_only = any(shifts.known_mainly_on_errors(known, wrong) for known, wrong in flags)
    in_train, in_dev = (
        _measure_files(split, rows.filter(rows["wrong"]) if errors_only else rows, kind)
        for split, rows in zip(splits, samples, strict=True)
    )
    compared = ComparedMedia(kind, len(in_train), len(in_dev), errors_only)
    if not (len(in_train) and len(in_dev)):
        return [], compared
    columns = zip(MEASURES[kind], np.concatenate([in_train, in_dev]).T, strict=True)
    return [(NumericFeature(name, values), len(in_train)) for name, values in columns], compared


def _has_file(rows: pa.Table) -> NDArray[np.bool_]:
    if "media_length" not in rows.column_names:
        return np.zeros(len(rows), bool)
    return np.asarray(rows["media_length"].fill_null(0)) > 0


def _measure_files(split: Split, rows: pa.Table, kind: str) -> NDArray[np.float64]:
    """Return a row of measures for each of a random sample of the files that can be read."""
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(_has_file(rows)))[:SAMPLED_FILES]
    contents = (
        media.original(split.folder, row["media_offset"], row["media_length"])
        for row in rows.take(np.sort(chosen)).to_pylist()
    )
    width = len(MEASURES[kind])
    values = np.array([measure(file, kind)[:width] for file in contents], float).reshape(-1, width)
    return np.asarray(values[~np.isnan(values).any(axis=1)])


def _shift(feature: Feature, train_rows: int, tests: int) -> ColumnShift | None:
    if isinstance(feature, NumericFeature):
        codes, cuts = shifts.binned(feature.values)
        names = bin_names(cuts.tolist())
    else:
        codes, names = feature.codes, feature.levels
    if (shift := shifts.shift(codes[:train_rows], codes[train_rows:], tests)) is None:
        return None
    values = [ShiftedValue(storable(names[code][:100]), *shares) for code, *shares in shift.values]
    return ColumnShift(feature.name, shift.shift, values)
