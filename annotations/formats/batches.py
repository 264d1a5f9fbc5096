"""Split rows into batches by size in bytes, because one row may hold megabytes."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

BATCH_BYTES = 8 * 2**20
# The overhead counted for each cell, so that rows of empty cells also fill a batch.
CELL_BYTES = 8
Row = TypeVar("Row")


def row_bytes(rows: pa.Table | pa.RecordBatch) -> NDArray[np.int64]:
    sizes = np.full(rows.num_rows, CELL_BYTES * rows.num_columns, np.int64)
    for column in rows.columns:
        if pa.types.is_string(column.type):
            sizes += np.asarray(pc.binary_length(column).fill_null(0))
    return sizes


def batch_slices(sizes: NDArray[np.int64]) -> Iterator[slice]:
    """Yield runs of rows of at most `BATCH_BYTES`. A larger row is a batch by itself."""
    ends, start = np.cumsum(sizes), 0
    while start < len(sizes):
        limit = ends[start] - sizes[start] + BATCH_BYTES
        stop = max(start + 1, int(np.searchsorted(ends, limit, "right")))
        yield slice(start, stop)
        start = stop


def gather(sized_rows: Iterable[tuple[Row, int]], limit: int) -> Iterator[list[Row]]:
    """Group a stream of rows into lists whose sizes just reach the limit."""
    batch, total = [], 0
    for row, size in sized_rows:
        batch.append(row)
        total += size
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
