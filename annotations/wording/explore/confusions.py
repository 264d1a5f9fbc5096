"""Lay out the confusion matrix for its page."""

import math
from dataclasses import dataclass
from urllib.parse import urlencode

from annotations.stats.explore.confusions import Confusions

SHADES = 5


@dataclass(frozen=True)
class MatrixRow:
    """A cell is a predicted class, its count, its shade (0 for none) and its sheet filter."""

    label: str
    cells: list[tuple[str, int, int, str]]
    elsewhere: int


def matrix_rows(confusions: Confusions) -> list[MatrixRow]:
    """Only errors are shaded, since the diagonal's large counts would hide them."""
    classes, largest = confusions.classes, confusions.pairs[0].errors if confusions.pairs else 1
    rows = []
    for label, counts, rest in zip(classes, confusions.matrix, confusions.elsewhere, strict=True):
        cells = []
        for prediction, count in zip(classes, counts, strict=True):
            shade = 0 if prediction == label else math.ceil(SHADES * count / largest)
            query = urlencode({"scope": "all", "label": label, "prediction": prediction})
            cells.append((prediction, count, shade, query))
        rows.append(MatrixRow(label, cells, rest))
    return rows
