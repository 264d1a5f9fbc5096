"""How dev differs from train: in labels, input columns, and measures of texts, images and audio."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.features import (
    LENGTH,
    WORDS,
    Feature,
    Numbers,
    Values,
    categorical_feature,
    column_features,
    measured,
    plain,
)
from annotations.formats.inputs.identity import shared_inputs
from annotations.formats.media.measures import MEASURES, measure
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.storable import storable
from annotations.importing.columns import guess_column
from annotations.models import Split
from annotations.queries.diagnose.pipelines import model_output_columns
from annotations.stats.diagnose import shifts
from annotations.store import media, tables
from annotations.task_kinds.scorer import Scorer
from annotations.wording.numbers import amount

SAMPLED_ROWS = 20_000
SAMPLED_FILES = 1000
FEWEST_SPACES_IN_PROSE = 3
# A feature of train's rows followed by dev's, and how many of its rows are train's.
Joined = tuple[Feature, int]


def find_shifts(train: Split, dev: Split) -> dict[str, Any]:
    measures, compared = _media_measures(train, dev) if dev.media_kind else ([], None)
    features = [*_columns(train, dev), *measures]
    found = [_shift(feature, train_rows, len(features)) for feature, train_rows in features]
    return {
        "of": train.name,
        "results": sorted(filter(None, found), key=lambda each: -each["shift"]),
        "compared": [feature.name for feature, _ in features],
        "media": compared,
    }


def _sample(split: Split, columns: list[str]) -> pa.Table:
    return tables.open_sample(
        split.folder, split.open_examples, SAMPLED_ROWS, 0, columns, whole=False
    )


def _columns(train: Split, dev: Split) -> list[Joined]:
    hidden = {dev.media_column, *model_output_columns(dev.run.project_id)}
    inputs = [
        name
        for name in shared_inputs(dev.inputs, train.inputs)
        if name not in hidden and not guess_column([name], "id")
    ]
    columns = ["label", *(INPUT_PREFIX + name for name in inputs)]
    before, after = _sample(train, columns), _sample(dev, columns)

    def joined(name: str) -> pa.Array:
        sides = ((before, train), (after, dev))
        return pa.concat_arrays(
            [plain(rows[INPUT_PREFIX + name], name in split.typed_inputs) for rows, split in sides]
        )

    labels = pa.concat_arrays(
        Scorer(dev.task_kind, after["label"]).align(before["label"], after["label"])
    )
    features = (
        [categorical_feature("label", labels)]
        if dev.task_kind.has_single_class
        else column_features("label", labels)
    )
    features += [feature for name in inputs for feature in _features(name, joined(name))]
    return [(feature, len(before)) for feature in features]


def _features(name: str, texts: pa.Array) -> list[Feature]:
    """Sentences are also compared by length when so few are distinct that they count as values."""
    found = column_features(name, texts)
    spaces = pc.mean(pc.count_substring(texts, " ")).as_py()
    if found and isinstance(found[0], Values) and spaces >= FEWEST_SPACES_IN_PROSE:
        found += [measured(prefix, name, texts) for prefix in (LENGTH, WORDS)]
    return found


def _media_measures(train: Split, dev: Split) -> tuple[list[Joined], dict[str, Any]]:
    """The measures, and how many files of each split they come from."""
    kind, splits = dev.media_kind, (train, dev)
    samples = [_sample(split, ["wrong", "media_offset", "media_length"]) for split in splits]
    errors_only = any(
        shifts.known_mainly_on_errors(_has_file(rows), np.asarray(rows["wrong"]))
        for rows in samples
    )
    before, after = (
        _measure_files(split, rows.filter(rows["wrong"]) if errors_only else rows, kind)
        for split, rows in zip(splits, samples, strict=True)
    )
    compared = {"kind": kind, "train": len(before), "dev": len(after), "errors_only": errors_only}
    if not (len(before) and len(after)):
        return [], compared
    columns = zip(MEASURES[kind], np.concatenate([before, after]).T, strict=True)
    return [(Numbers(name, values), len(before)) for name, values in columns], compared


def _has_file(rows: pa.Table) -> NDArray[np.bool_]:
    if "media_length" not in rows.column_names:
        return np.zeros(len(rows), bool)
    return np.asarray(rows["media_length"].fill_null(0)) > 0


def _measure_files(split: Split, rows: pa.Table, kind: str) -> NDArray[np.float64]:
    """Files by measures, for a random sample of the files. Unreadable ones are left out."""
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(_has_file(rows)))[:SAMPLED_FILES]
    contents = (
        media.original(split.folder, row["media_offset"], row["media_length"])
        for row in rows.take(np.sort(chosen)).to_pylist()
    )
    width = len(MEASURES[kind])
    values = np.array([measure(each, kind)[:width] for each in contents], float).reshape(-1, width)
    return np.asarray(values[~np.isnan(values).any(axis=1)])


def _shift(feature: Feature, first_rows: int, tests: int) -> dict[str, Any] | None:
    if isinstance(feature, Numbers):
        codes, cuts = shifts.binned(feature.values)
        edges = [amount(float(cut)) for cut in cuts] or ["∞"]
        between = [f"{low} to under {high}" for low, high in pairwise(edges)]
        levels = [
            f"under {edges[0]}",
            *between,
            *([f"{edges[-1]} or more"] if len(cuts) else []),
            "",
        ]
    else:
        codes, levels = feature.codes, feature.levels
    found = shifts.shift(codes[:first_rows], codes[first_rows:], tests)
    if found is None:
        return None
    values = [
        {"value": storable(levels[code][:100]), "train": before, "dev": after}
        for code, before, after in found.values
    ]
    return {"column": feature.name, "shift": found.shift, "values": values}
