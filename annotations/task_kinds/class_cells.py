"""Stored labels and predictions as cells of a table of examples by classes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.values.lists import parse_list
from annotations.task_kinds.pairing import Integers


def class_cells(
    labels: pa.Array, predictions: pa.Array, task: str
) -> tuple[list[str], Integers, Integers]:
    """The class names, and the true and the predicted classes as row × len(names) + class."""
    sides = []
    for texts in (labels, predictions):
        encoded = texts.dictionary_encode()
        written = encoded.dictionary.to_pylist()
        sets = [
            sorted(set(parse_list(each))) if task == "multilabel" else [each] * bool(each)
            for each in written
        ]
        sides.append((sets, encoded.indices))
    names = sorted({name for sets, _ in sides for each in sets for name in each})
    place = {name: at for at, name in enumerate(names)}

    def cells(sets: list[list[str]], indices: pa.Array) -> Integers:
        coded = pa.array([[place[name] for name in each] for each in sets], pa.list_(pa.int64()))
        lists = coded.take(indices)
        rows = np.asarray(pc.list_parent_indices(lists))
        return np.asarray(rows * len(names) + np.asarray(lists.flatten()))

    return names, cells(*sides[0]), cells(*sides[1])
