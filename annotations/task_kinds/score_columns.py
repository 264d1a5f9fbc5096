"""Read the columns of a file that hold scores or other numbers."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.lists import parse_vectors
from annotations.formats.values.numbers import parse_numbers

SCORE_COLUMN = re.compile(
    r"(?:p|prob|proba|probs|probability|probabilities|scores?|logits?)[_.: ](.+)", re.I
)
DEFAULT_THRESHOLD = 0.5


def class_columns(table: Table) -> dict[str, str]:
    """Find columns such as prob_cat, keyed by the class that each is for."""
    return {match[1]: name for name in table.names if (match := SCORE_COLUMN.fullmatch(name))}


def numbers_in(
    table: Table, column: str, rows: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """Read a column that must hold numbers. Empty cells, and cells outside `rows`, are NaN."""
    texts = table.column(column)
    numbers, unreadable = parse_numbers(texts if rows is None else pc.if_else(rows, texts, None))
    if unreadable is not None:
        raise Refused(
            f"“{texts[unreadable]}” on {table.place(unreadable)} (column “{column}”) is not a "
            "number."
        )
    return np.asarray(numbers, np.float64)


def are_scores(predictions: pa.Array, labels: pa.Array) -> bool:
    """Whether many of the predictions are fractions that no label equals."""
    distinct = predictions.unique()
    numbers = parse_numbers(distinct)[0].drop_null()
    others = numbers.filter(pc.invert(pc.is_in(numbers, parse_numbers(labels.unique())[0])))
    return bool((pc.sum(pc.not_equal(others, pc.floor(others))).as_py() or 0) > len(distinct) / 3)


def multi_hot(labels: pa.Array) -> NDArray[np.float64] | None:
    """Read lists such as [1, 0, 1] as a matrix. Returns None if the labels are anything else."""
    vectors = parse_vectors(labels)
    if vectors is None or not np.isin(vectors[~np.isnan(vectors)], (0, 1)).all():
        return None
    return vectors


def threshold_for(class_name: str, thresholds: Mapping[str, float]) -> float:
    return thresholds.get(class_name, thresholds.get("", DEFAULT_THRESHOLD))
