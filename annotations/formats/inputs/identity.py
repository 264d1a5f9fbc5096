"""Tell the input columns that identify an example from those that the model wrote."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_numbers

OUTPUT_WORD = re.compile(
    r"y?pred(s|icted|ictions?)?|prob(a|s|as|abilit.*)?|logits?|logprobs?|conf(idence)?|(is)?(in)?correct|wrong|"
    r"errors?|loss|outputs?|guess|hypothesis|entropy|y?hat|residual|perfect"
)
# These words may name a model's output, or a real input such as a credit score.
AMBIGUOUS_WORD = re.compile(
    r"p|y?pred.*|scores?|margin|top|rank|model|ok|hit|miss|match|pass(ed)?|acc|latency"
)
SCORE_NAME = re.compile(
    r"p ?(max|top|true)|max ?p|(.* )?(softmax|bleu|rouge|chrf|wer|cer|iou)( l| f| score)?"
)
DISTINCT_SHARE = 0.9


def is_model_output(column: str) -> bool:
    is_ambiguous = AMBIGUOUS_WORD.fullmatch(column.lower().rstrip("0123456789_"))
    return bool(is_ambiguous) or any(map(OUTPUT_WORD.fullmatch, _words(column)))


def is_score_name(column: str) -> bool:
    """Whether the name suggests a top probability or a metric. Rules may still use it."""
    return bool(SCORE_NAME.fullmatch(" ".join(_words(column))))


def may_be_model_output(column: str) -> bool:
    """A wider test than `is_model_output`, for when a miss costs more than a false alarm."""
    words = _words(column)
    return any(OUTPUT_WORD.fullmatch(word) or AMBIGUOUS_WORD.fullmatch(word) for word in words)


def _words(column: str) -> list[str]:
    return [word.lower() for word in re.findall(r"(?:[A-Z]?[a-z]+|[A-Z]+)", column)]


def shared_inputs(one: Sequence[str], other: Sequence[str]) -> list[str]:
    return [name for name in one if name in other and not may_be_model_output(name)]


def identifying_columns(rows: pa.Table, inputs: Sequence[str]) -> list[str]:
    """Return the columns that are unique in nearly every row, longest first, less row numbers."""
    columns = {name: _texts(rows, name) for name in inputs}
    unique_columns = [
        name
        for name, values in columns.items()
        if len(values.unique()) >= DISTINCT_SHARE * len(values) > 0
        and not pc.all(pc.match_substring_regex(values, r"^\d*$")).as_py()
    ]
    return sorted(unique_columns, key=lambda name: -columns[name].nbytes)


def identifying_text_columns(rows: pa.Table, inputs: Sequence[str]) -> list[str]:
    names = identifying_columns(rows, inputs)
    return [name for name in names if parse_numbers(_texts(rows, name))[1] is not None]


def changed_inputs(
    old: pa.Table, new: pa.Table, inputs: Sequence[str], known_by_media: bool
) -> NDArray[np.bool_]:
    """Flag the examples whose inputs differ between two runs.

    A column that differs on most rows is assumed to be the model's output, unless it is text and
    nothing else identifies the examples.
    """
    differs = {
        name: np.asarray(pc.not_equal(_texts(old, name), _texts(new, name))) for name in inputs
    }
    stable = [name for name in inputs if differs[name].mean() <= 0.5]
    if not known_by_media and not identifying_columns(new, stable):
        stable += identifying_text_columns(new, inputs)
    return reduce(np.logical_or, (differs[name] for name in stable), np.zeros(len(new), bool))


def mostly_relabelled(relabelled: NDArray[np.bool_]) -> bool:
    """Whether more labels differ than cleaning explains, so the ids or class names have changed."""
    return bool(relabelled.sum() > max(0.4 * len(relabelled), 4))


def value_hashes(values: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    """Return a 64-bit hash of each value. The hashes are comparable within one process only."""
    return np.fromiter(map(hash, values.to_numpy(zero_copy_only=False)), np.int64, len(values))


def _texts(rows: pa.Table, name: str) -> pa.Array:
    return pc.utf8_trim_whitespace(rows[INPUT_PREFIX + name].combine_chunks().fill_null(""))
