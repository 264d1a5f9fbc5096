"""Score one file's predictions against another file's labels, by that file's idea of an error."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.values.lists import label_set, parse_list
from annotations.formats.values.numbers import parse_numbers
from annotations.task_kinds.classes import class_namer
from annotations.task_kinds.tasks import Flags, plain_texts, texts_differ, within_tolerance

Texts: TypeAlias = pa.Array | pa.ChunkedArray
Rule = Mapping[str, Any]


def respelled(
    old: Texts, new: Texts, known: Texts, task: str, rule: Rule
) -> tuple[pa.Array, pa.Array]:
    """Both, written so that they are equal where they mean the same.

    `known` is the labels of the new one's file, since each file spells its classes its own way.
    """
    old, new = whole(old), whole(new)
    if task == "regression":
        old, new = (numbers_of(each).cast(pa.string()).fill_null("") for each in (old, new))
        return old, new
    if task == "text":
        return plain_texts(old, rule["case"]), plain_texts(new, rule["case"])
    names = known.unique().to_pylist()
    if task == "multilabel":
        names = [name for each in names for name in parse_list(each)]
    name_of = class_namer(names, rule["case"])

    def spell(text: str) -> str:
        return label_set(map(name_of, parse_list(text))) if task == "multilabel" else name_of(text)

    encoded = old.dictionary_encode()
    spellings = [text and spell(text) for text in encoded.dictionary.to_pylist()]
    return pa.array(spellings, pa.string()).take(encoded.indices), new


def rejudge(labels: pa.Array, predictions: pa.Array, task: str, rule: Rule) -> Flags:
    """Which predictions are wrong. They have been through `respelled`."""
    if task == "regression":
        return ~within_tolerance(floats_of(labels), floats_of(predictions), rule["tolerance"])
    if task == "text":
        return texts_differ(labels, predictions, rule["case"])
    return np.asarray(pc.not_equal(labels, predictions))


def numbers_of(texts: Texts) -> pa.Array:
    return parse_numbers(whole(texts))[0]


def floats_of(texts: Texts) -> NDArray[np.float64]:
    """NaN where there is no number."""
    return np.asarray(numbers_of(texts).to_numpy(zero_copy_only=False))


def whole(texts: Texts) -> pa.Array:
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
