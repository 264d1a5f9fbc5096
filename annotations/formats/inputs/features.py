"""Turn an input column into features to slice by: numbers, dates, categories or text length."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.long_texts import character_counts, word_counts
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.dates import parse_dates
from annotations.formats.values.numbers import MISSING, NUMBER, Texts, as_array, parse_numbers

MAX_CATEGORIES = 1000
MIN_DISTINCT_NUMBERS = 6
LENGTH_PREFIX, WORDS_PREFIX = "length of ", "words in "


@dataclass(frozen=True)
class NumericFeature:
    """Empty cells are NaN."""

    name: str
    values: NDArray[np.float64]


@dataclass(frozen=True)
class CategoricalFeature:
    """`codes` index into `levels`."""

    name: str
    codes: NDArray[np.int64]
    levels: list[str]


@dataclass(frozen=True)
class DateFeature(NumericFeature):
    """The values are seconds since 1970."""


Feature = NumericFeature | CategoricalFeature


def column_features(name: str, column: Texts) -> list[Feature]:
    """A column of lists or ids, or a constant column, has no features."""
    texts = clean_cells(column)
    encoded = texts.dictionary_encode()
    distinct = encoded.dictionary
    are_lists = pc.match_substring_regex(distinct[:100], r"^\[.*,.*,.*\]$")
    if len(distinct) < 2 or pc.any(are_lists).as_py():
        return []
    numbers, unreadable = parse_numbers(distinct)
    if unreadable is None and len(distinct) >= MIN_DISTINCT_NUMBERS:
        return [NumericFeature(name, numbers.take(encoded.indices).to_numpy(zero_copy_only=False))]
    is_prose = pc.mean(pc.count_substring(distinct[:1000], " ")).as_py() >= 3
    most_categories = min(MAX_CATEGORIES, max(len(texts) / 2, MIN_DISTINCT_NUMBERS))
    if len(distinct) <= most_categories and not (is_prose and len(distinct) > 50):
        return [categorical_feature(name, texts)]
    has_words = pc.any(pc.match_substring_regex(distinct[:1000], r"\s|[^\x00-\x7f]")).as_py()
    prefixes = (LENGTH_PREFIX, WORDS_PREFIX) if has_words else ()
    return [length_feature(prefix, name, texts) for prefix in prefixes]


def date_feature(name: str, column: Texts) -> DateFeature | None:
    """Return None unless every non-empty cell is a date, and there are more than a few."""
    encoded = clean_cells(column).dictionary_encode()
    distinct = encoded.dictionary
    # The first few settle it for most columns.
    for cells in (distinct[:100], distinct):
        seconds = parse_dates(cells)
        if len(cells) < MIN_DISTINCT_NUMBERS or not (~np.isnan(seconds) | is_empty(cells)).all():
            return None
    indices = encoded.indices.to_numpy()
    return None if np.isnan(seconds).all() else DateFeature(name, seconds[indices])


def is_empty(texts: pa.Array) -> NDArray[np.bool_]:
    """Flag cells that are blank, a word for a missing value, or a non-finite number."""
    words = pc.utf8_lower(texts)
    missing = pc.is_in(words, pa.array([*MISSING, "nat", "-nan", "+inf", "+infinity"]))
    too_large = pc.and_(pc.match_substring_regex(words, NUMBER), parse_numbers(words)[0].is_null())
    return np.asarray(pc.or_(missing, too_large))


def categorical_feature(name: str, column: Texts) -> CategoricalFeature:
    encoded = as_array(column).dictionary_encode()
    codes = encoded.indices.to_numpy().astype(np.int64)
    return CategoricalFeature(name, codes, encoded.dictionary.to_pylist())


def length_feature(prefix: str, name: str, texts: pa.Array) -> NumericFeature:
    counts = character_counts(texts) if prefix == LENGTH_PREFIX else word_counts(texts)
    return NumericFeature(prefix + name, np.where(pc.equal(texts, ""), 0.0, counts))


def clean_cells(column: Texts, is_json: bool = False) -> pa.Array:
    """Strip white space and the quotes of JSON strings, so that all file formats read alike."""
    texts = as_array(column).fill_null("")
    if is_json:
        texts = pc.replace_substring_regex(texts, r'(?s)^(?:"(.*)"|null)$', r"\1")
    return pc.utf8_trim_whitespace(texts)


def input_cells(rows: pa.Table, name: str, json_inputs: Container[str]) -> pa.Array:
    """Return the cleaned cells of one input column of stored rows."""
    return clean_cells(rows[INPUT_PREFIX + name], name in json_inputs)
