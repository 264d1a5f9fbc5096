"""Predictions from numbers: the most probable class, or one score against a threshold."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.numbers import parse_numbers
from annotations.importing.options import ImportOptions

PER_CLASS = re.compile(
    r"(?:p|prob|proba|probs|probability|probabilities|scores?|logits?)[_.: ](.+)", re.I
)
POSITIVE_NAMES = {"1", "1.0", "true", "yes", "y", "positive", "pos"}
DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Predicted:
    classes: pa.Array
    confidences: pa.Array | None
    how: str


def class_columns(table: Table) -> dict[str, str]:
    """Columns such as prob_cat, by the class that each is for."""
    return {match[1]: name for name in table.names if (match := PER_CLASS.fullmatch(name))}


def are_for_these_classes(columns: dict[str, str], labels: pa.Array) -> bool:
    """Inputs such as p_value and score_math look like scores too, but name no class."""
    return bool({*map(_plain, columns)} & {*map(_plain, labels.unique().to_pylist())})


def numbers_in(
    table: Table, column: str, rows: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """NaN where a cell is empty, or is not among `rows`."""
    texts = table.column(column)
    numbers, unreadable = parse_numbers(texts if rows is None else pc.if_else(rows, texts, None))
    if unreadable is not None:
        raise Refused(
            f"“{texts[unreadable]}” on {table.place(unreadable)} (column “{column}”) is not a "
            "number."
        )
    return np.asarray(numbers, np.float64)


def are_scores(predictions: pa.Array, labels: pa.Array) -> bool:
    """Whether the predictions are mostly fractions that no label equals."""
    distinct = predictions.unique()
    numbers = parse_numbers(distinct)[0].drop_null()
    strange = numbers.filter(pc.invert(pc.is_in(numbers, parse_numbers(labels.unique())[0])))
    return bool((pc.sum(pc.not_equal(strange, pc.floor(strange))).as_py() or 0) > len(distinct) / 3)


def most_probable(
    table: Table, columns: dict[str, str], labels: pa.Array, rows: NDArray[np.bool_]
) -> Predicted:
    # A header often has an underscore where its class has a space.
    known = labels.unique().to_pylist()
    spelled = {_plain(label): label for label in known}
    classes = [name if name in known else spelled.get(_plain(name), name) for name in columns]
    best, index = np.full(table.rows, -np.inf), np.zeros(table.rows, np.int32)
    for number, column in enumerate(columns.values(), 1):
        values = numbers_in(table, column, rows)
        higher = values > best
        best[higher], index[higher] = values[higher], number
    how = f"the highest of {len(columns)} columns such as “{next(iter(columns.values()))}”"
    return Predicted(pa.array(["", *classes]).take(index), pa.array(best, mask=index == 0), how)


def highest_place(vectors: NDArray[np.float64]) -> Predicted:
    """From a list of scores in each cell, or a one-hot label. Classes count from 0."""
    empty = np.isnan(vectors).all(axis=1)
    filled = np.nan_to_num(vectors, nan=-np.inf)
    places = pa.array(filled.argmax(axis=1), mask=empty).cast(pa.string()).fill_null("")
    return Predicted(
        places, pa.array(filled.max(axis=1), mask=empty), "the place of the highest score, from 0"
    )


def thresholded(
    table: Table, column: str, labels: pa.Array, rows: NDArray[np.bool_], options: ImportOptions
) -> Predicted:
    classes = sorted({name.strip() for name in labels.filter(rows).unique().to_pylist()})
    if len(classes) != 2:
        raise Refused(
            f"The column “{column}” holds numbers, and the labels are not two classes. For a "
            "regression, set the tolerance option; otherwise, name the predicted class's column "
            "with the prediction option."
        )
    named = PER_CLASS.fullmatch(column)
    wanted = options.positive or (named[1] if named else "")
    positive = [each for each in classes if each.casefold() == wanted.casefold()]
    if not positive and not options.positive:
        positive = [each for each in classes if each.casefold() in POSITIVE_NAMES]
    if len(positive) != 1:
        raise Refused(
            f"Does a high “{column}” mean “{classes[0]}” or “{classes[1]}”? Say which with the "
            "positive option."
        )
    scores = numbers_in(table, column, rows)
    probabilities = not ((scores < 0) | (scores > 1.001)).any()
    if options.threshold is None and not probabilities:
        raise Refused(
            f"The scores in “{column}” are not between 0 and 1. Set the threshold option."
        )
    threshold = threshold_for(positive[0], options)
    [negative] = set(classes) - set(positive)
    high, missing = scores >= threshold, np.isnan(scores)
    predicted = pa.array([negative, positive[0], ""]).take(np.where(missing, 2, high))
    confidences = (
        pa.array(np.where(high, scores, 1 - scores).round(12), mask=missing)
        if probabilities
        else None
    )
    return Predicted(
        predicted, confidences, f"“{positive[0]}” where “{column}” is {threshold:g} or more"
    )


def threshold_for(name: str, options: ImportOptions) -> float:
    given = options.threshold or {}
    return given.get(name, given.get("", DEFAULT_THRESHOLD))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip().casefold()
