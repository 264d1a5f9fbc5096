"""The columns that a slice can be about, and which open examples meet its conditions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.inputs import features
from annotations.formats.inputs.long_texts import shortened
from annotations.formats.media.measures import MEASURES
from annotations.formats.values.dates import parse_date, parse_dates
from annotations.formats.values.numbers import parse_floats
from annotations.models import Split
from annotations.stats.explore.slices import DAY
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats
from annotations.store import tables

Conditions = Sequence[Mapping[str, Any]]
OPS = {"=": "=", "≠": "≠", "<": "<", "≥": "≥", "==": "=", "!=": "≠", ">=": "≥"}


def source_column(column: str, split: Split) -> str | None:
    """The input that a column comes from. It is "" for the label or a measure of the media."""
    for prefix in ("", features.LENGTH_PREFIX, features.WORDS_PREFIX):
        if column.startswith(prefix) and column.removeprefix(prefix) in split.inputs:
            return column.removeprefix(prefix)
    return "" if column == "label" or column in MEASURES.get(split.media_kind, ()) else None


def needs_measures(conditions: Conditions, split: Split) -> bool:
    """Whether a worker has yet to measure the split's media for them."""
    wanted = {each["column"] for each in conditions} - set(split.inputs)
    return not split.measured and not wanted.isdisjoint(MEASURES.get(split.media_kind, ()))


def can_evaluate(conditions: Conditions, split: Split) -> bool:
    known = all(source_column(each["column"], split) is not None for each in conditions)
    return known and not needs_measures(conditions, split)


def rows_matching(conditions: Conditions, split: Split, kind: str) -> Flags:
    """Whether each row of the split's sheet of that kind meets all the conditions."""
    return np.asarray(np.logical_and.reduce([_meets(each, split, kind) for each in conditions]))


def can_order(column: str, split: Split, as_dates: bool) -> bool:
    """Whether some open example has a number there, or a date."""
    if source_column(column, split) == "" and column != "label":
        return not as_dates
    return any(
        not np.isnan(_as_numbers(_cells(column, split, kind), as_dates)).all()
        for kind in tables.KINDS
    )


def _cells(column: str, split: Split, kind: str) -> pa.Array:
    rows, source = tables.sheet_table(split.folder, kind).table, source_column(column, split)
    if source:
        cells = features.input_cells(rows, source, split.typed_inputs)
        if source == column:
            return shortened(cells)
        return pa.array(features.length_feature(column.removesuffix(source), source, cells).values)
    if column == "label":
        return features.clean_cells(rows["label"])
    return tables.read_derived(tables.measures_key(split.folder, kind))[column]


def _as_numbers(cells: pa.Array, as_dates: bool) -> Floats:
    if pa.types.is_string(cells.type):
        return parse_dates(cells) if as_dates else parse_floats(cells)
    return np.full(len(cells), np.nan) if as_dates else np.asarray(cells)


def _meets(condition: Mapping[str, Any], split: Split, kind: str) -> Flags:
    column, op, value = (condition[part] for part in ("column", "op", "value"))
    cells, moment = _cells(column, split, kind), parse_date(value)
    numbers = _as_numbers(cells, as_dates=moment is not None)
    if op in "<≥":
        threshold = value if moment is None else moment
        return np.asarray(numbers < threshold if op == "<" else numbers >= threshold)
    if value is None:
        same = features.is_empty(cells) if pa.types.is_string(cells.type) else np.isnan(numbers)
    elif moment is not None and ":" not in value:
        same = numbers // DAY == moment // DAY
    else:
        # 1 and 1.0 are one value, whichever format a later run comes in.
        number = parse_floats(pa.array([str(value)]))[0] if moment is None else moment
        # Long cells have been shortened, so compare with the shortened value too.
        texts = pa.array([str(value)])
        equal = pc.is_in(cells.cast(pa.string()), pa.concat_arrays([texts, shortened(texts)]))
        same = np.asarray(equal) | (numbers == number)
    return np.asarray(same == (op == "="))
