"""Parse lists in a cell, as JSON, Python or NumPy print them."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

BRACKETED = r"""(?s)^\s*(\[.*\]|\(\s*(['"].*|\d+\s*,.*)?\)|\{\s*['"\d][^:]*\})\s*$"""
SEPARATORS = r"[;|,]"


def are_lists(values: pa.Array) -> bool:
    distinct = values.unique()
    filled = pc.sum(pc.not_equal(distinct, "")).as_py()
    return bool(pc.sum(pc.match_substring_regex(distinct, BRACKETED)).as_py() > filled / 2)


def parse_list(text: str) -> list[str]:
    return [item for value in _parse_items(text.strip()) if (item := str(value).strip())]


def label_set(names: Iterable[str]) -> str:
    """Serialise a set of labels, so that equal sets give equal text."""
    return json.dumps(sorted(set(names)), ensure_ascii=False)


def parse_vectors(values: pa.Array) -> NDArray[np.float64] | None:
    """Parse cells into a matrix, with NaN for empty ones. None if their lengths differ."""
    cells = values.dictionary_encode()
    with suppress(ValueError):
        rows = [
            [float(item) for item in parse_list(text)] if text else None
            for text in cells.dictionary.to_pylist()
        ]
        [width] = {len(row) for row in rows if row is not None}
        if width > 1:
            distinct = np.array([row or [np.nan] * width for row in rows], np.float64)
            return np.asarray(distinct[cells.indices.to_numpy()])
    return None


def _parse_items(text: str) -> list[object]:
    if not re.match(BRACKETED, text):
        return list(re.split(SEPARATORS, text))
    with suppress(ValueError, RecursionError):
        return list(json.loads(text))
    # NumPy prints an array without commas, which Python would read as one joined string.
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        literal = ast.literal_eval(re.sub(r"""(?<=['"\d.])\s+(?=['"\d-])""", ", ", text))
        return [literal] if isinstance(literal, str) else list(literal)
    return list(re.split(SEPARATORS, text[1:-1]))
