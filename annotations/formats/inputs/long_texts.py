"""Short placeholders for long cells, so that a whole column always fits in memory.

A placeholder holds the text's start and end, its length, its word count and a hash. Two cells are
therefore equal when their placeholders are, and a slice by length gives the same rows either way.
"""

import hashlib

import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.table import INPUT_PREFIX

LONG_BYTES = 2048
# At four bytes a character, a placeholder is still shorter than LONG_BYTES.
KEPT_START, KEPT_END = 300, 30
MARKER = r"…\[(?P<length>\d{1,9}) characters, (?P<words>\d{1,9}) words, [0-9a-f]{16}\]…"


def are_long(texts: pa.Array) -> pa.Array:
    return pc.greater(pc.binary_length(texts), LONG_BYTES).fill_null(False)


def shortened(texts: pa.Array) -> pa.Array:
    """Replace each long cell with a placeholder. White space around such a cell is ignored."""
    long = are_long(texts)
    if not long.true_count:
        return texts
    cells = texts.filter(long).dictionary_encode()
    distinct = pc.utf8_trim_whitespace(cells.dictionary)
    arguments = (distinct, character_counts(distinct), word_counts(distinct))
    placeholders = map(_placeholder, *(array.to_pylist() for array in arguments))
    replacements = pa.array(list(placeholders), pa.string()).take(cells.indices)
    return pc.replace_with_mask(texts, long, replacements)


def shorten_long_inputs(rows: pa.Table) -> pa.Table:
    """Replace the long inputs of stored rows with placeholders."""
    columns = [
        pa.chunked_array(map(shortened, column.chunks), column.type)
        if name.startswith(INPUT_PREFIX)
        else column
        for name, column in zip(rows.column_names, rows.columns, strict=True)
    ]
    return pa.table(columns, rows.column_names)


def character_counts(texts: pa.Array) -> pa.Array:
    """A placeholder gives the count of its original text."""
    return _original_count(texts, "length", pc.utf8_length(texts))


def word_counts(texts: pa.Array) -> pa.Array:
    """A placeholder gives the count of its original text."""
    return _original_count(texts, "words", pc.list_value_length(pc.utf8_split_whitespace(texts)))


def _original_count(texts: pa.Array, name: str, counted: pa.Array) -> pa.Array:
    recorded = pc.struct_field(pc.extract_regex(texts, MARKER), name)
    return pc.coalesce(recorded.cast(counted.type), counted)


def _placeholder(text: str, length: int, word_count: int) -> str:
    content = text.encode()
    if len(content) <= LONG_BYTES:
        return text
    digest = hashlib.sha256(content).hexdigest()[:16]
    marker = f"…[{length} characters, {word_count} words, {digest}]…"
    return text[:KEPT_START] + marker + text[-KEPT_END:]
