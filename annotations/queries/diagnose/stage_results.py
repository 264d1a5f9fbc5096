"""Check and score the column that has a pipeline's final result when one stage is perfect."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.features import input_cells, is_empty
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_floats
from annotations.formats.values.storable import storable
from annotations.formats.values.yes_no import NO, YES
from annotations.models import Split
from annotations.store import tables
from annotations.task_kinds.scorer import Scorer

CHECKED_ROWS = 2000
SHOWN_VALUES = 3


def right_if_perfect(name: str, table: tables.SheetTable, split: Split) -> NDArray[np.float64]:
    """Return 1 where the result is right, 0 where it is wrong, and NaN where there is none."""
    positions = np.arange(len(table.table))
    if name not in split.inputs or stage_column_problem(name, split):
        return np.full(len(positions), np.nan)
    rows = table.take(positions, ["label", "prediction", INPUT_PREFIX + name])
    results = input_cells(rows, name, split.typed_inputs)
    if split.task_kind.stated:
        return np.where(_is_one_of(results, [*YES, *NO]), _is_one_of(results, [*YES]), np.nan)
    scorer = Scorer(split.task_kind, _labels_and_predictions(rows))
    aligned, labels = scorer.align(results, rows["label"])
    return np.where(pc.equal(results, ""), np.nan, ~split.task_kind.find_errors(labels, aligned))


def stage_column_problem(name: str, split: Split) -> str | None:
    """Return a refusal's message if the column holds something other than results, such as boxes.
    Scoring it would make every result wrong, and so blame the last stage for every error."""
    if name not in split.inputs:
        return None
    columns = ["label", "prediction", INPUT_PREFIX + name]
    batches = [
        batch[:CHECKED_ROWS]
        for kind in tables.KINDS
        for batch in islice(tables.batches(split.folder, kind, columns), 1)
    ]
    if not batches:
        return None
    rows = pa.concat_tables(batches)
    cells = input_cells(rows, name, split.typed_inputs)
    cells = cells.filter(~is_empty(cells))
    if not len(cells):
        return None
    values = cells.unique()
    valid, expected = _valid_results(values, rows, split)
    invalid = values.filter(~valid)
    # Free text can be anything, so there a single match is enough.
    if split.task_kind.has_free_text and not split.task_kind.stated:
        fits = valid.any()
    else:
        fits = valid.mean() >= 0.5 or pc.mean(pc.is_in(cells, invalid)).as_py() <= 0.5
    if fits:
        return None
    shown = ", ".join(f"“{storable(text[:60])}”" for text in invalid[:SHOWN_VALUES].to_pylist())
    return (
        f"The column “{name}” of the run “{split.run.name}” holds values such as {shown}. "
        f"“Result if it is perfect” needs the pipeline's final result, which here is {expected}."
    )


def _valid_results(values: pa.Array, rows: pa.Table, split: Split) -> tuple[NDArray[np.bool_], str]:
    """Return which values could be a final result, and a description of one for the message."""
    if split.task_kind.stated:
        return _is_one_of(values, [*YES, *NO]), "yes or no, for whether it is right"
    if split.task_kind.has_residuals:
        return ~np.isnan(parse_floats(values)), "a number"
    answers = _labels_and_predictions(rows)
    scorer = Scorer(split.task_kind, answers)
    expected = f"a prediction such as “{storable(rows['label'][0].as_py()[:60])}”"
    if split.task_kind.has_classes:
        return np.array([not scorer.new_classes(value) for value in values.to_pylist()]), expected
    return np.asarray(pc.is_in(*scorer.align(values, answers))), expected


def _labels_and_predictions(rows: pa.Table) -> pa.ChunkedArray:
    return pa.chunked_array([*rows["label"].chunks, *rows["prediction"].chunks], pa.string())


def _is_one_of(texts: pa.Array, words: list[str]) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array(words)))
