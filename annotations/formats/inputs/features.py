"""An input column as something to count by: numbers, a few values, or the length of a text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.long_texts import character_counts, word_counts
from annotations.formats.values.dates import parse_dates
from annotations.formats.values.numbers import MISSING, NUMBER, Texts, parse_numbers, whole

MOST_VALUES = 1000
FEWEST_NUMBERS = 6
LENGTH, WORDS = "length of ", "words in "


@dataclass(frozen=True)
class Numbers:
    """NaN where a cell is empty."""

    name: str
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Values:
    name: str
    codes: NDArray[np.int64]
    levels: list[str]


@dataclass(frozen=True)
class Dates(Numbers):
    """In seconds."""


Feature = Numbers | Values


def column_features(name: str, column: Texts) -> list[Feature]:
    """Nothing for a column that is a list, an id or the same everywhere."""
    texts = plain(column)
    encoded = texts.dictionary_encode()
    distinct = encoded.dictionary
    if (
        len(distinct) < 2
        or pc.any(pc.match_substring_regex(distinct[:100], r"^\[.*,.*,.*\]$")).as_py()
    ):
        return []
    numbers, unreadable = parse_numbers(distinct)
    if unreadable is None and len(distinct) >= FEWEST_NUMBERS:
        return [Numbers(name, numbers.take(encoded.indices).to_numpy(zero_copy_only=False))]
    is_prose = pc.mean(pc.count_substring(distinct[:1000], " ")).as_py() >= 3
    if len(distinct) <= min(MOST_VALUES, max(len(texts) / 2, FEWEST_NUMBERS)) and not (
        is_prose and len(distinct) > 50
    ):
        return [categorical_feature(name, texts)]
    has_words = pc.any(pc.match_substring_regex(distinct[:1000], r"\s|[^\x00-\x7f]")).as_py()
    return [measured(prefix, name, texts) for prefix in (LENGTH, WORDS)] if has_words else []


def date_feature(name: str, column: Texts) -> Dates | None:
    """None unless every cell that is not empty is a date, and there are more than a few."""
    encoded = plain(column).dictionary_encode()
    distinct = encoded.dictionary
    # The first few settle it for most columns.
    for some in (distinct[:100], distinct):
        seconds = parse_dates(some)
        if len(some) < FEWEST_NUMBERS or not (~np.isnan(seconds) | is_empty(some)).all():
            return None
    return None if np.isnan(seconds).all() else Dates(name, seconds[encoded.indices.to_numpy()])


def is_empty(texts: pa.Array) -> NDArray[np.bool_]:
    """Blank, a word for a missing value, or a number that is not finite."""
    words = pc.utf8_lower(texts)
    missing = pc.is_in(words, pa.array([*MISSING, "nat", "-nan", "+inf", "+infinity"]))
    too_large = pc.and_(pc.match_substring_regex(words, NUMBER), parse_numbers(words)[0].is_null())
    return np.asarray(pc.or_(missing, too_large))


def categorical_feature(name: str, column: Texts) -> Values:
    encoded = whole(column).dictionary_encode()
    return Values(name, encoded.indices.to_numpy().astype(np.int64), encoded.dictionary.to_pylist())


def measured(prefix: str, name: str, texts: pa.Array) -> Numbers:
    counts = character_counts(texts) if prefix == LENGTH else word_counts(texts)
    return Numbers(prefix + name, np.where(pc.equal(texts, ""), 0.0, counts))


def plain(column: Texts, typed: bool = False) -> pa.Array:
    """Without outer space, or the quotes of a JSON string, so that every format reads the same."""
    texts = whole(column).fill_null("")
    if typed:
        texts = pc.replace_substring_regex(texts, r'(?s)^(?:"(.*)"|null)$', r"\1")
    return pc.utf8_trim_whitespace(texts)
