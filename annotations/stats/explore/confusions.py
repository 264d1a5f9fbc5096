"""The confusion matrix, and a score for labels that are likely to be wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from annotations.stats.metrics import Floats, Indices

MAX_PAIRS = 200
MAX_MATRIX_CLASSES = 20


@dataclass(frozen=True)
class ConfusedPair:
    label: str
    prediction: str
    errors: int
    share_of_errors: float
    share_of_label: float


@dataclass(frozen=True)
class Confusions:
    """The matrix has only the classes of the most common pairs, so that it stays readable."""

    pair_count: int
    pairs: Annotated[list[ConfusedPair], "The commonest 200"]
    classes: list[str]
    matrix: Annotated[list[list[int]], "Labels by predictions, of `classes`"]
    elsewhere: Annotated[list[int], "Each row's errors outside the matrix"]
    share_shown: float | None
    class_count: int


def confusions(labels: Indices, predictions: Indices, names: Sequence[str]) -> Confusions:
    """`labels` and `predictions` are indices into the class `names`."""
    class_count = len(names)
    cells, counts = np.unique(labels * class_count + predictions, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    (true, predicted), counts = np.divmod(cells[order], class_count), counts[order]
    wrong, examples = true != predicted, np.bincount(labels, minlength=class_count)
    errors = int(counts[wrong].sum())
    pairs, chosen = [], dict[int, None]()
    for a, b, count in np.column_stack([true, predicted, counts])[wrong][:MAX_PAIRS].tolist():
        share_of_label = count / int(examples[a])
        pairs.append(ConfusedPair(names[a], names[b], count, count / errors, share_of_label))
        if len(grown := chosen | dict.fromkeys([a, b])) <= MAX_MATRIX_CLASSES:
            chosen = grown
    classes = list(range(class_count) if class_count <= MAX_MATRIX_CLASSES else chosen)
    row_of = np.full(class_count, -1)
    row_of[classes] = np.arange(len(classes))
    shown = (row_of[true] >= 0) & (row_of[predicted] >= 0)
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    matrix[row_of[true[shown]], row_of[predicted[shown]]] = counts[shown]
    return Confusions(
        pair_count=int(wrong.sum()),
        pairs=pairs,
        classes=[names[index] for index in classes],
        matrix=matrix.tolist(),
        elsewhere=(examples[classes] - matrix.sum(axis=1)).tolist(),
        share_shown=int(counts[shown & wrong].sum()) / errors if errors else None,
        class_count=class_count,
    )


def label_margins(scores: Floats, label_columns: Indices) -> Floats:
    """Each row's best class score minus its label's, which is 0 if its column is −1."""
    label_scores = np.take_along_axis(scores, label_columns[:, None], axis=1)[:, 0]
    return np.asarray(np.fmax.reduce(scores, axis=1) - np.where(label_columns < 0, 0, label_scores))
