"""Which classes are taken for which."""

from dataclasses import dataclass

import numpy as np

from annotations.stats.metrics import Floats, Indices

LISTED_PAIRS = 200
MATRIX_CLASSES = 20


@dataclass(frozen=True)
class Pair:
    label: int
    prediction: int
    errors: int
    share_of_errors: float
    share_of_label: float


@dataclass(frozen=True)
class Confusions:
    """`matrix` has a row and a column for each of the `classes` in the commonest pairs, so that it
    stays readable however many there are. `elsewhere` is each row's errors outside it."""

    pair_count: int
    pairs: list[Pair]
    classes: list[int]
    matrix: list[list[int]]
    elsewhere: list[int]
    share_shown: float | None


def confusions(labels: Indices, predictions: Indices, class_count: int) -> Confusions:
    cells, counts = np.unique(labels * class_count + predictions, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    (true, said), counts = np.divmod(cells[order], class_count), counts[order]
    wrong, examples = true != said, np.bincount(labels, minlength=class_count)
    total = int(counts[wrong].sum())
    top = np.column_stack([true, said, counts])[wrong][:LISTED_PAIRS].tolist()
    pairs = [Pair(a, b, count, count / total, count / int(examples[a])) for a, b, count in top]

    chosen: dict[int, None] = {}
    for pair in pairs:
        if len(grown := chosen | dict.fromkeys([pair.label, pair.prediction])) <= MATRIX_CLASSES:
            chosen = grown
    classes = list(range(class_count)) if class_count <= MATRIX_CLASSES else list(chosen)
    place = np.full(class_count, -1)
    place[classes] = np.arange(len(classes))
    shown = (place[true] >= 0) & (place[said] >= 0)
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    matrix[place[true[shown]], place[said[shown]]] = counts[shown]
    elsewhere = examples[classes] - matrix.sum(axis=1)
    share = int(counts[shown & wrong].sum()) / total if total else None
    return Confusions(int(wrong.sum()), pairs, classes, matrix.tolist(), elsewhere.tolist(), share)


def suspicion(confidences: Floats, scores: Floats | None, label_columns: Indices) -> Floats:
    """How strongly the model rejects each error's label: by how much its best score beats the
    label's (column −1: it has none), or without scores for each class, by its confidence."""
    if scores is None:
        return confidences
    own = np.take_along_axis(scores, label_columns[:, None], axis=1)[:, 0]
    return np.asarray(np.fmax.reduce(scores, axis=1) - np.where(label_columns < 0, 0, own))
