"""Keep the long cells of a sheet that is too large for memory in a temporary file."""

import tempfile
import threading
import weakref

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.conf import settings
from numpy.typing import NDArray

from annotations.formats.inputs.long_texts import are_long, shorten_long_inputs
from annotations.formats.table import INPUT_PREFIX


class LongCells:
    """Reading them from Parquet instead would decompress a row group for each row shown."""

    def __init__(self, rows: int) -> None:
        self._file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._read_lock = threading.Lock()
        # By column, the offset and length of each position's cell. A short cell has length 0.
        self._byte_ranges: dict[str, NDArray[np.int64]] = {}
        self.row_bytes = np.zeros(rows, np.int64)

    def offload(self, batch: pa.Table, positions: NDArray[np.int64]) -> pa.Table:
        """Write the batch's long inputs to the file, and return the batch with placeholders."""
        for name in (name for name in batch.column_names if name.startswith(INPUT_PREFIX)):
            cells = batch[name].combine_chunks()
            long = are_long(cells)
            if long.true_count and name not in self._byte_ranges:
                self._byte_ranges[name] = np.zeros((len(self.row_bytes), 2), np.int64)
            contents = cells.filter(long).cast(pa.binary()).to_pylist()
            for position, content in zip(positions[np.asarray(long)], contents, strict=True):
                self._byte_ranges[name][position] = self._file.tell(), len(content)
                self.row_bytes[position] += self._file.write(content)
        return shorten_long_inputs(batch)

    def restore(self, rows: pa.Table, positions: NDArray[np.int64]) -> pa.Table:
        for name in self._byte_ranges.keys() & rows.column_names:
            byte_ranges = self._byte_ranges[name][positions]
            long = byte_ranges[:, 1] > 0
            contents = [self._read(*byte_range) for byte_range in byte_ranges[long]]
            full_texts = pa.array(contents, pa.string())
            cells = pc.replace_with_mask(rows[name].combine_chunks(), long, full_texts)
            rows = rows.set_column(rows.column_names.index(name), name, cells)
        return rows

    def _read(self, offset: int, length: int) -> bytes:
        with self._read_lock:
            self._file.seek(offset)
            return self._file.read(length)
