"""Read a split's open examples: one Parquet file of errors, and one of correct examples."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from annotations.formats.batches import batch_slices, row_bytes
from annotations.formats.inputs.long_texts import shorten_long_inputs
from annotations.store import file_names
from annotations.store.files import move_in, new_folder, open_file, scratch
from annotations.store.long_cells import LongCells
from annotations.store.parquet import Reader

KINDS = file_names.KINDS
CACHE_BYTES = 2**29
# A larger sheet keeps its long inputs on disk.
MAX_IN_MEMORY_BYTES = 64 * 2**20
REFERENCES_PER_CLASS = 5
REFERENCE_CLASSES = 2000
REFERENCE_BATCHES = 5
Positions = NDArray[np.int64]


def table_key(folder: str, kind: str) -> str:
    return f"{folder}/{file_names.table_name(kind)}"


class SheetTable:
    """A sheet's examples in memory, sorted so that a row's position is its index.

    In a large sheet, `table` has placeholders for long inputs (see `formats.inputs.long_texts`).
    The methods always return the full cells.
    """

    def __init__(self, stored: Reader) -> None:
        positions = stored.read(["position"])["position"].to_numpy()
        order = np.argsort(positions)
        self.long_cells = LongCells(len(order)) if stored.size() > MAX_IN_MEMORY_BYTES else None
        # A few columns at a time, so that the table is never held twice.
        names = stored.names
        step = 1 + len(names) // 16
        parts = (
            self._read(stored, names[start : start + step], positions).take(order).combine_chunks()
            for start in range(0, len(names), step)
        )
        self.table = pa.table([column for part in parts for column in part.columns], names)
        # Caches of sort orders and rule results, which the queries fill.
        self.ranks: dict[tuple[str, bool], NDArray[np.int64]] = {}
        self.answers: dict[str, NDArray[np.int8] | None] = {}

    def _read(self, stored: Reader, names: Sequence[str], positions: Positions) -> pa.Table:
        if self.long_cells is None:
            return stored.read(names)
        parts = []
        for batch in stored.batches(names):
            in_batch, positions = np.split(positions, [len(batch)])
            parts.append(self.long_cells.offload(batch, in_batch))
        return pa.concat_tables(parts)

    def take(self, positions: Sequence[int] | Positions, columns: Sequence[str] = ()) -> pa.Table:
        indexes = np.asarray(positions, np.int64)
        rows = (self.table.select(columns) if columns else self.table).take(indexes)
        return self.long_cells.restore(rows, indexes) if self.long_cells else rows

    def batches(self, positions: Positions, columns: Sequence[str] = ()) -> Iterator[pa.Table]:
        """Yield the rows at these positions, in at least one batch."""
        sizes = row_bytes(self.table) + (self.long_cells.row_bytes if self.long_cells else 0)
        for part in list(batch_slices(sizes[positions])) or [slice(0)]:
            yield self.take(positions[part], columns)

    def records(self, positions: Sequence[int] | Positions, *columns: str) -> list[dict[str, Any]]:
        return list(self.take(positions, columns).to_pylist())

    def find(self, example_ids: Sequence[str]) -> dict[str, tuple[int, str]]:
        """Return the position and label of each of these example ids that is on the sheet."""
        ids, requested = self.table["example"], pa.array(example_ids, pa.string())
        wanted = pc.equal(ids, requested[0]) if len(requested) == 1 else pc.is_in(ids, requested)
        rows = self.records(np.flatnonzero(wanted), "example", "position", "label")
        return {row["example"]: (row["position"], row["label"]) for row in rows}

    def containing(self, text: str, rows: int) -> NDArray[np.bool_]:
        """Flag which of the first `rows` rows contain the text in any cell, ignoring case."""
        # RE2 finds a literal several times faster than Arrow's own substring search.
        literal = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", pc.utf8_lower(text).as_py())
        has_text = np.array(pc.match_substring_regex(self._searchable[:rows], literal))
        if self.long_cells:
            for batch in self.batches(np.flatnonzero(self.long_cells.row_bytes[:rows])):
                matches = pc.match_substring_regex(_search_text(batch), literal)
                has_text[batch["position"].to_numpy()] = matches
        return has_text

    @cached_property
    def _searchable(self) -> pa.ChunkedArray:
        return _search_text(self.table)


def _search_text(rows: pa.Table) -> pa.ChunkedArray:
    texts = [column for column in rows.columns if pa.types.is_string(column.type)]
    return pc.utf8_lower(pc.binary_join_element_wise(*texts, "\x1f", null_handling="replace"))


def _cache_size(table: SheetTable) -> int:
    """Count the table's bytes twice, to allow for its search text, up to the whole cache.

    Cells on disk count a little too, so that the cache cannot fill the disk.
    """
    on_disk = int(table.long_cells.row_bytes.sum()) if table.long_cells else 0
    return min(CACHE_BYTES, 2 * int(table.table.nbytes) + on_disk // 16 + 2**16)


@cached(LRUCache(CACHE_BYTES, getsizeof=_cache_size), condition=threading.Condition())
def sheet_table(folder: str, kind: str) -> SheetTable:
    with open_file(table_key(folder, kind)) as file:
        return SheetTable(Reader(file))


def batches(folder: str, kind: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Stream the rows in the order of the imported file."""
    with open_file(table_key(folder, kind)) as file:
        yield from Reader(file).batches(columns)


def split_schema(folder: str) -> pa.Schema:
    """Every table of a split has the same columns."""
    with open_file(table_key(folder, "errors")) as file:
        return Reader(file).schema


def open_rows(folder: str, columns: Sequence[str]) -> pa.Table:
    """Read the errors and then the correct examples, with placeholders for long inputs."""
    return pa.concat_tables(
        shorten_long_inputs(batch) for kind in KINDS for batch in batches(folder, kind, columns)
    )


def open_sample(
    folder: str,
    rows: int,
    size: int,
    seed: int,
    columns: Sequence[str] | None = None,
    whole: bool = True,
) -> pa.Table:
    """Sample `size` of the `rows` open examples. `whole=False` shortens long inputs."""
    chosen = np.zeros(rows, bool)
    chosen[np.random.default_rng(seed).choice(rows, min(size, rows), replace=False)] = True
    parts = []
    for kind in KINDS:
        for batch in batches(folder, kind, columns):
            in_batch, chosen = np.split(chosen, [len(batch)])
            sampled = batch.filter(in_batch)
            parts.append(sampled if whole else shorten_long_inputs(sampled))
    return pa.concat_tables(parts)


def new_derived_key(folder: str) -> str:
    """Return a key for a table that an analysis computed from a split's open rows.

    The clean-up deletes it unless `queries.operations.stored_files` finds the key in an analysis.
    """
    return new_folder(f"{folder}/{file_names.DERIVED}")


def measures_key(folder: str, kind: str) -> str:
    return f"{folder}/{file_names.measures_name(kind)}"


def save(key: str, table: pa.Table) -> None:
    with scratch() as path:
        pq.write_table(table, path / "table")
        move_in(path / "table", key)


@lru_cache(maxsize=8)
def read_derived(key: str) -> pa.Table:
    with open_file(key) as file:
        return Reader(file).read().combine_chunks()


@lru_cache(maxsize=16)
def class_names(folder: str) -> list[str]:
    names: set[str] = set()
    for kind in KINDS:
        for batch in batches(folder, kind, ["label", "prediction"]):
            names.update(*(column.unique().to_pylist() for column in batch.columns))
    return sorted(names - {""})


@lru_cache(maxsize=8)
def references(folder: str) -> dict[str, list[dict[str, Any]]]:
    """Return the first few correct examples of each class, without loading them all."""
    by_class: dict[str, list[dict[str, Any]]] = {}
    for batch in islice(batches(folder, "correct"), REFERENCE_BATCHES):
        indexes = []
        seen = Counter({label: len(rows) for label, rows in by_class.items()})
        for index, label in enumerate(batch["label"].to_pylist()):
            seen[label] += 1
            if seen[label] <= REFERENCES_PER_CLASS and len(seen) <= REFERENCE_CLASSES:
                indexes.append(index)
        for row in batch.take(np.array(indexes, np.int64)).to_pylist():
            by_class.setdefault(row["label"], []).append(row)
    return by_class
