"""Short stand-ins for long cells, so that a whole column fits in memory however long its cells are.

A stand-in has the text's start and end, its length, its number of words and a hash. Two cells are
therefore equal when their stand-ins are, and a slice by length gives the same rows either way.
"""

import hashlib

import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.table import INPUT_PREFIX

LONG_BYTES = 2048
# At four bytes a character, a stand-in is still not long itself.
KEPT_START, KEPT_END = 300, 30
MARKER = r"…\[(?P<length>\d{1,9}) characters, (?P<words>\d{1,9}) words, [0-9a-f]{16}\]…"


def are_long(texts: pa.Array) -> pa.Array:
    return pc.greater(pc.binary_length(texts), LONG_BYTES).fill_null(False)


def shortened(texts: pa.Array) -> pa.Array:
    """With a stand-in for each long cell. Space around such a cell is ignored."""
    long = are_long(texts)
    if not long.true_count:
        return texts
    cells = texts.filter(long).dictionary_encode()
    distinct = pc.utf8_trim_whitespace(cells.dictionary)
    facts = (distinct, character_counts(distinct), word_counts(distinct))
    stand_ins = list(map(_stand_in, *(each.to_pylist() for each in facts)))
    return pc.replace_with_mask(texts, long, pa.array(stand_ins, pa.string()).take(cells.indices))


def shorten_long_inputs(rows: pa.Table) -> pa.Table:
    """Stored rows, with stand-ins for their long inputs."""
    columns = [
        pa.chunked_array(map(shortened, column.chunks), column.type)
        if name.startswith(INPUT_PREFIX)
        else column
        for name, column in zip(rows.column_names, rows.columns, strict=True)
    ]
    return pa.table(columns, rows.column_names)


def character_counts(texts: pa.Array) -> pa.Array:
    """A stand-in counts as its whole text."""
    return _whole_count(texts, "length", pc.utf8_length(texts))


def word_counts(texts: pa.Array) -> pa.Array:
    """A stand-in counts as its whole text."""
    return _whole_count(texts, "words", pc.list_value_length(pc.utf8_split_whitespace(texts)))


def _whole_count(texts: pa.Array, name: str, counted: pa.Array) -> pa.Array:
    stated = pc.struct_field(pc.extract_regex(texts, MARKER), name)
    return pc.coalesce(stated.cast(counted.type), counted)


def _stand_in(text: str, length: int, word_count: int) -> str:
    content = text.encode()
    if len(content) <= LONG_BYTES:
        return text
    digest = hashlib.sha256(content).hexdigest()[:16]
    marker = f"…[{length} characters, {word_count} words, {digest}]…"
    return text[:KEPT_START] + marker + text[-KEPT_END:]
