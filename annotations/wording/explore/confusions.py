"""Lay out the confusion matrix for its page."""

import math
from collections.abc import Iterator
from urllib.parse import urlencode

from annotations.stats.explore.confusions import Confusions

SHADES = 5
# A predicted class, its count, its shade (0 for none), and the sheet's filter for those rows.
Cell = tuple[str, int, int, str]


def matrix_rows(confusions: Confusions) -> Iterator[tuple[str, list[Cell], int]]:
    """Yield each label, its cells, and its errors outside the matrix. Only errors are shaded."""
    classes, largest = confusions.classes, confusions.pairs[0].errors if confusions.pairs else 1
    for label, counts, rest in zip(classes, confusions.matrix, confusions.elsewhere, strict=True):
        cells = []
        for prediction, count in zip(classes, counts, strict=True):
            shade = 0 if prediction == label else math.ceil(SHADES * count / largest)
            query = urlencode({"scope": "all", "label": label, "prediction": prediction})
            cells.append((prediction, count, shade, query))
        yield label, cells, rest
