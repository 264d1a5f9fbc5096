"""Hash each example's id, label, inputs and media, so that it can be found in another file.

The hashes are stored, so any change to them needs a new `SEALED_HASHES` in `store.file_names`.
"""

import hashlib
import json
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.identity import may_be_model_output
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import as_array
from annotations.stats import splitting
from annotations.stats.findings.shares import Flags

Hashes = NDArray[np.uint64]

# The hash of an empty cell or a missing file. Every other hash is odd.
EMPTY = np.uint64(0)
# Longer whole numbers are ids, which a float would round into each other.
NUMBER = r"^\s*[+-]?(\d{1,15}(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?\s*$"
NUMBER_OR_TIME = r"^[\d\s:./+TZeE-]*$"
# Larger numbers, such as times, need more digits than a float32 has.
MAX_ROUNDED = 2**16
MIN_TEXT_BYTES = 16
SAMPLE_ROWS = 2000
# Limits how many ids exist as Python strings at once.
IDS_PER_CHUNK = 200_000
# To limit memory, only the most varied columns get hashes of their own.
MIN_COLUMNS, MAX_COLUMNS, MAX_CELLS = 3, 32, 2**24
_ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_ASCII_SPACES = string.whitespace.encode()
_ARRAYS = ("exact_ids", "ids", "labels", "media", "all_inputs")


@dataclass(frozen=True)
class ExampleHashes:
    """Each array has one entry per example. `texts` names the columns of free text.

    `exact_ids` hashes the ids as written. `ids` and the other cells go through `hash_cells`.
    """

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

    @cached_property
    def column_variety(self) -> dict[str, float]:
        return {name: variety(hashes) for name, hashes in self.columns.items()}

    def select(self, rows: Flags) -> "ExampleHashes":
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
    """Hash batches of rows in their stored form. `media` has each row's `hash_file`."""
    arrays: dict[str, list[Hashes]] = defaultdict(list)
    columns: dict[str, list[Hashes]] = {name: [] for name in inputs}
    text_votes: Counter[str] = Counter()
    features = {name for name in inputs if name != media_column and not may_be_model_output(name)}
    max_columns = min(MAX_COLUMNS, max(MIN_COLUMNS, MAX_CELLS // max(1, len(media))))
    rows_seen = 0

    def priority(name: str) -> tuple[bool, bool, bool, int]:
        distinct = len(pd.unique(np.concatenate(columns[name])))
        return name == media_column, text_votes[name] > 0, name in features, distinct

    for batch in batches:
        ids = as_array(batch["example"])
        arrays["exact_ids"].append(_hash_bytes(ids.cast(pa.binary()).to_numpy(False)))
        arrays["ids"].append(hash_cells(ids))
        arrays["labels"].append(hash_cells(as_array(batch["label"])))
        arrays["all_inputs"].append(row := np.zeros(len(batch), np.uint64))
        for name in inputs:
            cells = as_array(batch[INPUT_PREFIX + name])
            hashes = hash_cells(cells)
            if name in features:
                row += mix_with_column(name, hashes)
            if name in columns:
                columns[name].append(hashes)
                text_votes[name] += _text_votes(cells[:100]) if name != media_column else 0
        rows_seen += len(batch)
        if len(columns) > max_columns and rows_seen >= min(SAMPLE_ROWS, len(media)):
            kept = set(sorted(columns, key=priority, reverse=True)[:max_columns])
            columns = {name: parts for name, parts in columns.items() if name in kept}
    return ExampleHashes(
        media=media,
        columns={name: np.concatenate(parts) for name, parts in columns.items()},
        texts=[name for name in columns if text_votes[name] > 0],
        media_column=media_column,
        **{name: np.concatenate(parts) for name, parts in arrays.items()},
    )


def id_draws(ids: pa.Array | pa.ChunkedArray, salt: str) -> NDArray[np.float64]:
    """Hash each id to a number in [0, 1), which decides whether it is eyeball or blackbox."""
    return np.concatenate([np.zeros(0), *(splitting.draws(chunk, salt) for chunk in _chunks(ids))])


def ids_and_labels_digest(ids: pa.Array, labels: pa.Array) -> str:
    """Two splits have the same digest if they have the same ids and labels, in any order."""
    total = sum(map(splitting.content_digest, _chunks(ids), _chunks(labels)))
    return f"{total % 2**64:016x}"


def _chunks(texts: pa.Array | pa.ChunkedArray) -> Iterator[NDArray[np.object_]]:
    for start in range(0, len(texts), IDS_PER_CHUNK):
        yield np.asarray(texts[start : start + IDS_PER_CHUNK].cast(pa.string()), object)


def variety(values: Hashes) -> float:
    """Return the share of distinct values among those that are not empty."""
    filled = values[values != EMPTY]
    return len(pd.unique(filled)) / max(1, len(filled))


def hash_file(content: bytes) -> int:
    return int.from_bytes(hashlib.sha256(content).digest()[:8]) | 1 if content else 0


def hash_cells(cells: pa.Array) -> Hashes:
    """Hash cells regardless of letter case, spacing, Unicode form and number format."""
    encoded = cells.fill_null("").dictionary_encode()
    values = encoded.dictionary
    hashes = np.zeros(len(values), np.uint64)
    numeric = np.asarray(pc.match_substring_regex(values, NUMBER))
    numbers = pc.utf8_trim_whitespace(values.filter(numeric)).cast(pa.float64()).to_numpy()
    hashes[numeric] = hash_numbers(numbers)
    hashes[~numeric] = _hash_bytes(_normalized_texts(values.filter(~numeric)))
    return hashes.take(np.asarray(encoded.indices))


def hash_numbers(numbers: NDArray[np.float64]) -> Hashes:
    # One tool writes a float32 with 8 digits, and another with 17.
    small = np.abs(numbers) < MAX_ROUNDED
    numbers = np.where(small, (numbers * small).astype(np.float32), numbers) + 0.0
    return pd.util.hash_array(numbers) | np.uint64(1)


def mix_with_column(column: str, hashes: Hashes) -> Hashes:
    """Mix the column's name into its hashes, so that several columns can be added up."""
    mixed = pd.util.hash_array(hashes ^ np.uint64(hash_file(column.casefold().encode())))
    return np.where(hashes == EMPTY, EMPTY, mixed)


def _normalized_texts(texts: pa.Array) -> NDArray[np.object_]:
    """Lower the case and remove white space. ASCII is done in one call, which is much faster."""
    # No UTF-8 text holds the byte FF.
    as_list = pa.ListArray.from_arrays([0, len(texts)], texts.cast(pa.binary()))
    joined = pc.binary_join(as_list, b"\xff")
    parts = joined[0].as_py().translate(_ASCII_LOWER, _ASCII_SPACES).split(b"\xff")
    normalized = np.array(parts[: len(texts)], object)
    non_ascii = np.flatnonzero(~np.asarray(pc.string_is_ascii(texts)))
    for index, text in zip(non_ascii, texts.take(non_ascii).to_pylist(), strict=True):
        normalized[index] = "".join(unicodedata.normalize("NFKC", text).casefold().split()).encode()
    return normalized


def _hash_bytes(values: NDArray[np.object_]) -> Hashes:
    hashes = pd.util.hash_array(values, categorize=False) | np.uint64(1)
    return np.where(values == b"", EMPTY, hashes)


def _text_votes(cells: pa.Array) -> int:
    """Count the cells that look like free text, minus the other non-empty cells."""
    cells = cells.fill_null("")
    sizes = np.asarray(pc.binary_length(cells))
    text = (sizes >= MIN_TEXT_BYTES) & ~np.asarray(pc.match_substring_regex(cells, NUMBER_OR_TIME))
    return int(2 * text.sum() - (sizes > 0).sum())
