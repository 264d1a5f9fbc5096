"""One class for each example. The prediction is a class name, or comes from scores."""

import re

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.values.lists import are_lists, parse_vectors
from annotations.stats.metrics import CLASS_METRICS
from annotations.task_kinds.base import ClassNamer, LabelSource, ParsedLabels, TaskKind
from annotations.task_kinds.score_columns import (
    SCORE_COLUMN,
    are_scores,
    class_columns,
    multi_hot,
    numbers_in,
    threshold_for,
)
from annotations.task_kinds.spellings import match_classes

POSITIVE_NAMES = {"1", "1.0", "true", "yes", "y", "positive", "pos"}
# The predicted classes, their confidences, and how they were derived from scores, if they were.
Predicted = tuple[pa.Array, pa.Array | None, str]


class Classification(TaskKind):
    name = "classification"
    metrics = (*TaskKind.metrics, *CLASS_METRICS)
    has_classes = True
    has_single_class = True
    has_confusions = True
    has_class_probabilities = True

    def read(self, source: LabelSource) -> ParsedLabels:
        labels = source.labels
        if are_lists(labels) and (one_hot := multi_hot(labels)) is not None:
            labels, _, _ = _from_vectors(one_hot)
        predicted, confidences, origin = _predict(source, labels)
        labels, predicted, merged = match_classes(labels, predicted, self.case, source.table.place)
        explanation = origin and f"The prediction is {origin}."
        return ParsedLabels(labels, predicted, source.labelled, explanation, confidences, merged)

    def can_predict_from_scores(self, source: LabelSource) -> bool:
        # Inputs such as p_value and score_math look like scores too, but name no class.
        scored_classes = {*map(_simplify, class_columns(source.table))}
        return not scored_classes.isdisjoint(map(_simplify, source.labels.unique().to_pylist()))

    def parse_label(self, text: str, class_name: ClassNamer) -> str:
        return class_name(text)

    def implies_corrections(self, class_count: int) -> bool:
        return class_count == 2


def _predict(source: LabelSource, labels: pa.Array) -> Predicted:
    predictions, score_columns = source.predictions, class_columns(source.table)
    if are_lists(predictions) and (vectors := parse_vectors(predictions)) is not None:
        return _from_vectors(vectors)
    if not source.prediction_column and len(score_columns) > 1:
        return _from_score_columns(source, labels)
    if not source.prediction_column or source.thresholds or are_scores(predictions, labels):
        column = source.prediction_column or next(iter(score_columns.values()))
        return _from_threshold(source, column, labels)
    return predictions, None, ""


def _from_vectors(vectors: NDArray[np.float64]) -> Predicted:
    """Take the argmax of a list of scores in each cell, or of a one-hot label."""
    empty = np.isnan(vectors).all(axis=1)
    filled = np.nan_to_num(vectors, nan=-np.inf)
    classes = pa.array(filled.argmax(axis=1), mask=empty).cast(pa.string()).fill_null("")
    return (
        classes,
        pa.array(filled.max(axis=1), mask=empty),
        "the place of the highest score, from 0",
    )


def _from_score_columns(source: LabelSource, labels: pa.Array) -> Predicted:
    """Take the class whose column has the highest score."""
    columns = class_columns(source.table)
    # A header often has an underscore where its class has a space.
    known = labels.unique().to_pylist()
    spellings = {_simplify(label): label for label in known}
    classes = [name if name in known else spellings.get(_simplify(name), name) for name in columns]
    best, index = np.full(len(labels), -np.inf), np.zeros(len(labels), np.int32)
    for number, column in enumerate(columns.values(), 1):
        scores = numbers_in(source.table, column, source.labelled)
        higher = scores > best
        best[higher], index[higher] = scores[higher], number
    origin = f"the highest of {len(columns)} columns such as “{next(iter(columns.values()))}”"
    return pa.array(["", *classes]).take(index), pa.array(best, mask=index == 0), origin


def _from_threshold(source: LabelSource, column: str, labels: pa.Array) -> Predicted:
    """Choose between two classes by comparing one score with a threshold."""
    classes = sorted({name.strip() for name in labels.filter(source.labelled).unique().to_pylist()})
    if len(classes) != 2:
        raise Refused(
            f"The column “{column}” holds numbers, and the labels are not two classes. For a "
            "regression, set the tolerance option; otherwise, name the predicted class's column "
            "with the prediction option."
        )
    positive = _positive_class(classes, column, source.positive_class)
    [negative] = set(classes) - {positive}
    scores = numbers_in(source.table, column, source.labelled)
    are_probabilities = not ((scores < 0) | (scores > 1.001)).any()
    if not source.thresholds and not are_probabilities:
        raise Refused(
            f"The scores in “{column}” are not between 0 and 1. Set the threshold option."
        )
    threshold = threshold_for(positive, source.thresholds)
    high, missing = scores >= threshold, np.isnan(scores)
    confidences = pa.array(np.where(high, scores, 1 - scores).round(12), mask=missing)
    predicted = pa.array([negative, positive, ""]).take(np.where(missing, 2, high))
    origin = f"“{positive}” where “{column}” is {threshold:g} or more"
    return predicted, confidences if are_probabilities else None, origin


def _positive_class(classes: list[str], column: str, chosen: str | None) -> str:
    match = SCORE_COLUMN.fullmatch(column)
    wanted = chosen or (match[1] if match else "")
    candidates = [name for name in classes if name.casefold() == wanted.casefold()]
    if not candidates and not chosen:
        candidates = [name for name in classes if name.casefold() in POSITIVE_NAMES]
    if len(candidates) != 1:
        raise Refused(
            f"Does a high “{column}” mean “{classes[0]}” or “{classes[1]}”? Say which with the "
            "positive option."
        )
    return candidates[0]


def _simplify(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip().casefold()
