"""Hashes of what each example is, so that it can be found again in another file.

They are stored, so a change to how they are made needs a new file name in `store.layout`.
"""

import hashlib
import json
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.identity import may_be_model_output
from annotations.formats.table import INPUT_PREFIX
from annotations.task_kinds.base import Flags

Hashes = NDArray[np.uint64]

EMPTY = np.uint64(0)
# Longer whole numbers are ids, which a float would round into each other.
NUMBER = r"^\s*[+-]?(\d{1,15}(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?\s*$"
NUMBER_OR_TIME = r"^[\d\s:./+TZeE-]*$"
# Larger numbers, such as times, need more digits than a float32 has.
MAX_ROUNDED = 2**16
MIN_TEXT_BYTES = 16
SAMPLE_ROWS = 2000
# Beside the hash of the whole row, only the most varied columns are kept, to bound memory.
MIN_COLUMNS, MAX_COLUMNS, MAX_CELLS = 3, 32, 2**24
_ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_ASCII_SPACES = string.whitespace.encode()
_ARRAYS = ("exact_ids", "ids", "labels", "media", "all_inputs")


@dataclass(frozen=True)
class ExampleHashes:
    """Each array has an entry for each example. `texts` names the columns of free text."""

    exact_ids: Hashes
    ids: Hashes
    labels: Hashes
    media: Hashes
    all_inputs: Hashes
    columns: dict[str, Hashes]
    texts: list[str]
    media_column: str

    def __len__(self) -> int:
        return len(self.ids)

    def only(self, rows: Flags) -> "ExampleHashes":
        if rows.all():
            return self
        columns = {name: hashes[rows] for name, hashes in self.columns.items()}
        return replace(self, columns=columns, **{n: getattr(self, n)[rows] for n in _ARRAYS})

    def to_table(self) -> pa.Table:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {INPUT_PREFIX + name: hashes for name, hashes in self.columns.items()}
        return pa.table(arrays, metadata={"roles": json.dumps([self.texts, self.media_column])})

    @classmethod
    def from_table(cls, table: pa.Table) -> "ExampleHashes":
        texts, media_column = json.loads(table.schema.metadata[b"roles"])
        columns = {
            name.removeprefix(INPUT_PREFIX): table[name].to_numpy()
            for name in table.column_names
            if name.startswith(INPUT_PREFIX)
        }
        arrays = {name: table[name].to_numpy() for name in _ARRAYS}
        return cls(columns=columns, texts=texts, media_column=media_column, **arrays)


def hash_examples(
    batches: Iterable[pa.RecordBatch | pa.Table],
    inputs: Sequence[str],
    media_column: str,
    media: Hashes,
) -> ExampleHashes:
    """The batches are in the form that is stored, and `media` has `hash_file` of each row's."""
    arrays: dict[str, list[Hashes]] = defaultdict(list)
    columns: dict[str, list[Hashes]] = {name: [] for name in inputs}
    text_votes: Counter[str] = Counter()
    features = {name for name in inputs if name != media_column and not may_be_model_output(name)}
    limit = min(MAX_COLUMNS, max(MIN_COLUMNS, MAX_CELLS // max(1, len(media))))
    done = 0
    for batch in batches:
        ids = _whole(batch["example"])
        arrays["exact_ids"].append(_hash_bytes(ids.cast(pa.binary()).to_numpy(False)))
        arrays["ids"].append(hash_cells(ids))
        arrays["labels"].append(hash_cells(_whole(batch["label"])))
        arrays["all_inputs"].append(row := np.zeros(len(batch), np.uint64))
        for name in inputs:
            cells = _whole(batch[INPUT_PREFIX + name])
            hashes = hash_cells(cells)
            if name in features:
                row += combinable(name, hashes)
            if name in columns:
                columns[name].append(hashes)
                text_votes[name] += _text_votes(cells[:100]) if name != media_column else 0
        done += len(batch)
        if len(columns) > limit and done >= min(SAMPLE_ROWS, len(media)):
            ranks = {
                name: (name == media_column, text_votes[name] > 0, name in features, _count(parts))
                for name, parts in columns.items()
            }
            kept = set(sorted(columns, key=ranks.__getitem__, reverse=True)[:limit])
            columns = {name: parts for name, parts in columns.items() if name in kept}
    return ExampleHashes(
        media=media,
        columns={name: np.concatenate(parts) for name, parts in columns.items()},
        texts=[name for name in columns if text_votes[name] > 0],
        media_column=media_column,
        **{name: np.concatenate(parts) for name, parts in arrays.items()},
    )


def hash_file(content: bytes) -> int:
    return int.from_bytes(hashlib.sha256(content).digest()[:8]) | 1 if content else 0


def hash_cells(cells: pa.Array) -> Hashes:
    """The same whatever a text's case, spacing and Unicode form, or how a number is written."""
    encoded = cells.fill_null("").dictionary_encode()
    values = encoded.dictionary
    hashes = np.zeros(len(values), np.uint64)
    numeric = np.asarray(pc.match_substring_regex(values, NUMBER))
    numbers = pc.utf8_trim_whitespace(values.filter(numeric)).cast(pa.float64()).to_numpy()
    hashes[numeric] = hash_numbers(numbers)
    hashes[~numeric] = _hash_bytes(_plain_texts(values.filter(~numeric)))
    return hashes.take(np.asarray(encoded.indices))


def hash_numbers(numbers: NDArray[np.float64]) -> Hashes:
    # One tool writes a float32 with 8 digits, and another with 17.
    small = np.abs(numbers) < MAX_ROUNDED
    numbers = np.where(small, (numbers * small).astype(np.float32), numbers) + 0.0
    return pd.util.hash_array(numbers) | np.uint64(1)


def combinable(column: str, hashes: Hashes) -> Hashes:
    """A form to add up over columns, in which a value counts differently in each column."""
    mixed = pd.util.hash_array(hashes ^ np.uint64(hash_file(column.casefold().encode())))
    return np.where(hashes == EMPTY, EMPTY, mixed)


def _plain_texts(texts: pa.Array) -> NDArray[np.object_]:
    """In lower case and without spaces. ASCII is done in one piece, which is much faster."""
    # No UTF-8 text holds the byte FF.
    whole = pc.binary_join(
        pa.ListArray.from_arrays([0, len(texts)], texts.cast(pa.binary())), b"\xff"
    )
    parts = whole[0].as_py().translate(_ASCII_LOWER, _ASCII_SPACES).split(b"\xff")
    plain = np.array(parts[: len(texts)], object)
    other = ~np.asarray(pc.string_is_ascii(texts))
    for at, text in zip(np.flatnonzero(other), texts.filter(other).to_pylist(), strict=True):
        plain[at] = "".join(unicodedata.normalize("NFKC", text).casefold().split()).encode()
    return plain


def _hash_bytes(values: NDArray[np.object_]) -> Hashes:
    hashes = pd.util.hash_array(values, categorize=False) | np.uint64(1)
    return np.where(values == b"", EMPTY, hashes)


def _text_votes(cells: pa.Array) -> int:
    """The cells that look like free text, less the other filled ones."""
    cells = cells.fill_null("")
    sizes = np.asarray(pc.binary_length(cells))
    text = (sizes >= MIN_TEXT_BYTES) & ~np.asarray(pc.match_substring_regex(cells, NUMBER_OR_TIME))
    return int(2 * text.sum() - (sizes > 0).sum())


def _count(parts: list[Hashes]) -> int:
    return len(pd.unique(np.concatenate(parts)))


def _whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
