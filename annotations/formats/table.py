"""The table that every reader and layout returns, and the limits on its size."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.batches import batch_slices, row_bytes
from annotations.formats.values.storable import storable

# Stored tables put this before the user's column names, so that they cannot clash with ours.
INPUT_PREFIX = "input:"
MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000
MAX_LINE = 16 * 2**20
# The header is looked for in this many rows.
HEADER_ROWS = 30
# Id, label and prediction columns are loaded whole. The larger of these two limits applies.
MAX_COLUMN_BYTES = 250 * 2**20
MAX_COLUMN_BYTES_PER_ROW = 100
# Limits against decompression bombs: see `expansion_limit`.
ALWAYS_ALLOWED_BYTES = 100 * 2**20
MAX_EXPANSION_RATIO = 200
MAX_EXPANDED_BYTES = 50 * 2**30


@dataclass(frozen=True)
class StatedRoles:
    """What a layout knows about its table, so that the import need not guess it."""

    # Import options, such as {"label": "gold", "task": "text"}. The user's options override them.
    options: Mapping[str, str] = field(default_factory=dict)
    # Columns that are not stored as inputs.
    ignored_columns: tuple[str, ...] = ()
    has_totals_rows: bool = False


class Table:
    """A file's rows, kept on disk in batches. Every cell is text, exactly as written.

    `place` describes where a row is in the file, such as "line 7", for error messages.
    """

    def __init__(self, scratch: Path, place: Callable[[int], str]) -> None:
        self.place = place
        self.names: list[str] = []
        self.stated = StatedRoles()
        # Columns whose cells are JSON text, because the file held numbers, booleans or lists.
        self.json_columns: set[str] = set()
        # The column whose media was embedded in the file, and the folder it was extracted to.
        self.embedded: tuple[str, Path] | None = None
        self.rows = 0
        self._bytes = 0
        self._scratch = scratch
        self._files: list[Path] = []

    def append(self, batch: pa.RecordBatch) -> None:
        self.names = list(dict.fromkeys([*self.names, *batch.schema.names]))
        self.rows += batch.num_rows
        check_size(self.rows, len(self.names))
        sizes = row_bytes(batch)
        self._bytes += int(sizes.sum())
        if self._bytes > MAX_EXPANDED_BYTES:
            raise Refused(
                f"The file holds over {MAX_EXPANDED_BYTES // 2**30} GB of text. Import a random "
                "part of it, or leave out its longest columns."
            )
        for part in batch_slices(sizes):
            self._files.append(self._scratch / f"{id(self)}-{len(self._files)}.arrow")
            with pa.ipc.new_file(str(self._files[-1]), batch.schema) as writer:
                writer.write(batch[part])

    def batches(self, names: Sequence[str]) -> Iterator[tuple[int, dict[str, pa.Array]]]:
        """Yield each batch's row count and the named columns."""
        for file in self._files:
            with pa.OSFile(str(file)) as source:
                batch = pa.ipc.open_file(source).get_batch(0)
            present = set(batch.schema.names)
            absent = pa.nulls(batch.num_rows, pa.string())
            yield batch.num_rows, {n: batch[n] if n in present else absent for n in names}

    def column(self, name: str) -> pa.Array:
        limit = max(MAX_COLUMN_BYTES, MAX_COLUMN_BYTES_PER_ROW * self.rows)
        parts, size = [], 0
        for file in self._files:
            with pa.memory_map(str(file)) as source:
                batch = pa.ipc.open_file(source).get_batch(0)
                present = name in batch.schema.names
                part = batch[name] if present else pa.nulls(batch.num_rows, pa.string())
                # A copy, so that the rest of the batch does not stay mapped.
                parts.append(pa.concat_arrays([part]))
            if (size := size + parts[-1].nbytes) > limit:
                raise Refused(
                    f"The column “{name}” holds over {limit // 2**20:,} MB, which is the limit for "
                    "a label, a prediction or an id. Import a random part of the file, or put "
                    "short answers in that column and the full text in another."
                )
        return pa.concat_arrays(parts).fill_null("")

    def part(self, kept: NDArray[np.bool_], without: str) -> "Table":
        """Return a table of the `kept` rows, without one column."""
        rows = np.flatnonzero(kept)
        part = Table(self._scratch, lambda row: self.place(int(rows[row])))
        part.json_columns, part.embedded = self.json_columns, self.embedded
        part.stated = self.stated
        start = 0
        for size, columns in self.batches([name for name in self.names if name != without]):
            part.append(pa.record_batch(columns).filter(kept[start : start + size]))
            start += size
        return part

    def map_cells(self, change: Callable[[pa.Array], pa.Array]) -> "Table":
        """Return a copy with `change` applied to every cell and column name."""
        names = distinct_names(change(pa.array(self.names)).to_pylist())
        changed = Table(self._scratch, self.place)
        for _, columns in self.batches(self.names):
            changed.append(pa.record_batch(list(map(change, columns.values())), names))
        return changed

    def head(self, rows: int) -> dict[str, list[str]]:
        """Return the first non-empty values of each column."""
        values: dict[str, list[str]] = {name: [] for name in self.names}
        for _, columns in self.batches(self.names):
            for name in [name for name, cells in values.items() if not cells]:
                filled = pc.indices_nonzero(pc.binary_length(columns[name]))
                values[name] = columns[name].take(filled[:rows]).to_pylist()
            if all(values.values()):
                break
        return values


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Refused(f"The file has more than {MAX_ROWS:,} rows. Import a random part of it.")
    if columns > MAX_COLUMNS:
        raise Refused(f"The file has more than {MAX_COLUMNS:,} columns. Leave some out.")


def expansion_limit(compressed_size: int) -> int:
    return min(MAX_EXPANDED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION_RATIO * compressed_size))


def check_expansion(compressed_size: int, expanded_size: int) -> None:
    if expanded_size > (limit := expansion_limit(compressed_size)):
        raise Refused(f"The file unpacks to over {limit // 2**20:,} MB, far more than its size.")


def header_index(rows: Sequence[Sequence[str]]) -> int:
    """Find the first row that has about as many filled cells as the rest, to skip a title."""
    if not rows:
        raise Refused("The file is empty.")
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    typical = statistics.median_high(filled)
    return next(
        index
        for index, cells in enumerate(rows)
        if filled[index] > typical / 2 and len(cells) >= min(typical, 3)
    )


def distinct_names(header: Sequence[str]) -> list[str]:
    """Name blank headers as pandas does, and number repeated ones."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for index, cell in enumerate(header):
        name = base = storable(cell).strip() or f"Unnamed: {index}"
        while name in names:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        names[name] = None
    return list(names)
