"""The reader for Parquet. Nested structs become columns named with dots."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from annotations.errors import Refused
from annotations.formats.batches import BATCH_BYTES
from annotations.formats.media.files import suffix_for_content
from annotations.formats.readers.json_records import as_text
from annotations.formats.readers.source_file import SourceFile
from annotations.formats.table import Table, check_size, distinct_names

SIGNATURE = rb"PAR1"
# A file's sizes are those of its encoded values, and a value that repeats is stored only once. So
# rows are read a few at a time, and gathered into batches by their real size.
MAX_ROWS_PER_READ = 512
READ_BUFFER_BYTES = 2**20


def read_parquet(source: SourceFile) -> Table:
    table = Table(source.scratch, lambda row: f"row {row + 1}")
    media_folder = source.scratch / "embedded"
    try:
        with pq.ParquetFile(source.path, buffer_size=READ_BUFFER_BYTES, pre_buffer=False) as file:
            check_size(file.metadata.num_rows, file.metadata.num_columns)
            for batch in _batches(file):
                columns = dict(zip(batch.schema.names, batch.columns, strict=True))
                table.json_columns = {name for name in columns if _becomes_json(columns[name].type)}
                texts = {name: _to_text(column) for name, column in columns.items()}
                if media := _embedded_column(table, columns, media_folder):
                    texts[media] = _extract_media(columns[media], media_folder, table.rows)
                table.append(pa.record_batch(texts))
    except (pa.ArrowException, OSError) as error:
        raise Refused(f"The file cannot be read as Parquet: {error}") from None
    return table


def _batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    gathered: list[pa.RecordBatch] = []
    size = 0
    for rows in map(_flatten_batch, file.iter_batches(_rows_per_read(file), use_threads=False)):
        if gathered and size + rows.nbytes > BATCH_BYTES:
            yield pa.concat_batches(gathered)
            gathered, size = [], 0
        gathered.append(rows)
        size += rows.nbytes
    if gathered:
        yield pa.concat_batches(gathered)


def _rows_per_read(file: pq.ParquetFile) -> int:
    """Read fewer rows at a time if the first row, or the average row, is large."""
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    average = sum(group.total_byte_size for group in groups) // max(file.metadata.num_rows, 1)
    first = next(file.iter_batches(1, use_threads=False), None)
    size = max(1, average, _flatten_batch(first).nbytes if first else 0)
    return int(min(MAX_ROWS_PER_READ, max(1, BATCH_BYTES // size)))


def _flatten_batch(batch: pa.RecordBatch) -> pa.RecordBatch:
    names, columns = zip(*_flatten_columns(batch.schema.names, batch.columns), strict=True)
    return pa.record_batch(list(columns), distinct_names(names))


def _flatten_columns(names: list[str], columns: list[pa.Array]) -> Iterator[tuple[str, pa.Array]]:
    for name, column in zip(names, columns, strict=True):
        if pa.types.is_struct(column.type):
            part_names = [f"{name}.{part.name}" for part in column.type]
            yield from _flatten_columns(part_names, column.flatten())
        elif pa.types.is_dictionary(column.type):
            yield name, column.dictionary_decode()
        else:
            yield name, column


def _is_binary(column: pa.Array) -> bool:
    return bool(pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type))


def _embedded_column(table: Table, columns: dict[str, pa.Array], folder: Path) -> str | None:
    """Find the first binary column of images or audio, as Hugging Face datasets store them."""
    for name, column in columns.items() if table.embedded is None else ():
        if _is_binary(column) and any(map(suffix_for_content, column.drop_null()[:5].to_pylist())):
            table.embedded = (name, folder)
            folder.mkdir()
            break
    return table.embedded and table.embedded[0]


def _extract_media(column: pa.Array, folder: Path, first_row: int) -> pa.Array:
    names = []
    for row, content in enumerate(column.to_pylist(), first_row + 1):
        names.append(content and f"row-{row}{suffix_for_content(content) or '.png'}")
        if content:
            (folder / names[-1]).write_bytes(content)
    return pa.array([name or None for name in names], pa.string())


def _becomes_json(data_type: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_nested)
    return any(test(data_type) for test in tests)


def _to_text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        return as_text(column.to_pylist())
    if _is_binary(column):
        return pc.binary_join_element_wise(pc.binary_length(column).cast(pa.string()), "bytes", " ")
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    return column.cast(pa.string())
