"""Read stored Parquet files without Arrow's threads.

An Arrow thread that still holds a Python file can abort the process when it exits.
"""

from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from annotations.formats.batches import BATCH_BYTES, CELL_BYTES, batch_slices


class Reader:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = pq.ParquetFile(file, pre_buffer=False)
        self.schema: pa.Schema = self._file.schema_arrow
        self.names: list[str] = self.schema.names

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._file.read(columns, use_threads=False)

    def size(self) -> int:
        """Estimate the table's size in memory, in bytes."""
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        return sum(group.total_byte_size for group in groups)

    def batches(self, columns: Sequence[str] | None) -> Iterator[pa.Table]:
        """Yield as many row groups at a time as fit in a batch, and split larger groups.

        The sizes in the file's metadata are accurate, because inputs are never dictionary-encoded.
        """
        index_of = {name: index for index, name in enumerate(self.names)}
        selected = [index_of[name] for name in columns or self.names if name in index_of]
        groups = list(map(self._file.metadata.row_group, range(self._file.num_row_groups)))
        sizes = np.array([_group_bytes(group, selected) for group in groups], np.int64)
        for part in batch_slices(sizes):
            rows, size = sum(group.num_rows for group in groups[part]), int(sizes[part].sum())
            batch_rows = max(1, min(rows, rows * BATCH_BYTES // max(size, 1)))
            row_groups = range(part.start, part.stop)
            batches = self._file.iter_batches(batch_rows, row_groups, columns, use_threads=False)
            yield from map(pa.table, batches)


def _group_bytes(group: pq.RowGroupMetaData, columns: Sequence[int]) -> int:
    stored = sum(group.column(index).total_uncompressed_size for index in columns)
    return int(stored + CELL_BYTES * group.num_rows * len(columns))
