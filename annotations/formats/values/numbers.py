"""Parse columns of numbers, allowing for decimal commas, percentages and missing values."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = pa.Array | pa.ChunkedArray
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
MISSING = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-"]
MISSING += ["inf", "-inf", "infinity", "-infinity"]
ROUNDING_SLACK = 1.001


def parse_numbers(texts: pa.Array) -> tuple[pa.Array, int | None]:
    """Return floats, null where missing or unreadable, and the first unreadable cell's index."""
    try:
        numbers, unreadable = texts.cast(pa.float64()), -1
    except pa.ArrowInvalid:
        trimmed = pc.utf8_trim_whitespace(pc.utf8_normalize(texts.fill_null(""), "NFKC"))
        digits = pc.replace_substring(pc.utf8_rtrim(trimmed, "% "), ",", ".")
        readable = pc.match_substring_regex(digits, NUMBER)
        numbers = pc.if_else(readable, digits, None).cast(pa.float64())
        numbers = pc.if_else(pc.ends_with(trimmed, "%"), pc.divide(numbers, 100.0), numbers)
        missing = pc.is_in(pc.utf8_lower(trimmed), pa.array(MISSING))
        unreadable = pc.index(pc.or_(readable, missing), False).as_py()
    return pc.if_else(pc.is_finite(numbers), numbers, None), None if unreadable < 0 else unreadable


def parse_floats(texts: Texts) -> NDArray[np.float64]:
    """Parse texts as floats, with NaN where there is no number."""
    return np.asarray(parse_numbers(as_array(texts))[0].to_numpy(zero_copy_only=False))


def as_array(texts: Texts) -> pa.Array:
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def parse_confidences(texts: pa.Array) -> tuple[pa.Array, int | None]:
    numbers, unreadable = parse_numbers(texts)
    rounded_up = pc.and_(pc.greater(numbers, 1.0), pc.less(numbers, ROUNDING_SLACK))
    return pc.if_else(rounded_up, 1.0, numbers), unreadable
