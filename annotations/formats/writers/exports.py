"""Write exports as CSV, JSON Lines or Parquet, one batch at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from annotations.formats.batches import BATCH_BYTES
from annotations.formats.values.numbers import NUMBER

FORMULA_START = r"^'*(\s*[=+\-@]|[\t\r])"


@dataclass(frozen=True)
class Export:
    """The rows to export, in at least one batch."""

    batches: Iterable[pa.Table]
    # Columns whose cells are JSON text.
    json_columns: frozenset[str]
    # The total row count, so that an export too large for its format is refused at once.
    rows: int = 0
    # Where a format that cannot be streamed keeps its temporary files.
    scratch: Path | None = None
    # For xlsx only: each example's thumbnail, each category's share, and the Findings tab.
    thumbnail: Callable[[str], bytes | None] | None = None
    shares: Mapping[str, float | None] | None = None
    findings: list[list[Any]] | None = None


def write_csv(export: Export) -> Iterator[bytes]:
    for number, batch in enumerate(export.batches):
        names = _escape_formulas(pa.array(batch.column_names)).to_pylist()
        columns = [_escape_formulas(c) if pa.types.is_string(c.type) else c for c in batch.columns]
        output = BytesIO()
        options = pyarrow.csv.WriteOptions(include_header=number == 0)
        pyarrow.csv.write_csv(pa.table(columns, names), output, options)
        yield output.getvalue()


def write_json_lines(export: Export) -> Iterator[bytes]:
    for batch in export.batches:
        records = batch.to_pylist()
        for name in export.json_columns:
            for record in records:
                record[name] = record[name] and orjson.Fragment(record[name])
        yield b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)


def _escape_formulas(texts: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(texts, FORMULA_START)
    if not pc.any(risky).as_py():
        return texts
    formulas = pc.and_not(risky, pc.match_substring_regex(texts, NUMBER))
    return pc.if_else(formulas, pc.binary_join_element_wise("'", texts, ""), texts)


def unescape_formulas(texts: pa.Array) -> pa.Array:
    """Remove the apostrophe that `write_csv` added."""
    escaped = r"^'('*\s*[=+\-@]|'*[\t\r])"
    return pc.replace_substring_regex(texts, escaped, r"\1", max_replacements=1)


def write_parquet(export: Export) -> Iterator[bytes]:
    """Batches go to temporary files first, because a column's type depends on all its values."""

    def write(output: IO[bytes], folder: Path) -> None:
        parts: list[Path] = []
        for batch in export.batches:
            parts.append(folder / f"{len(parts)}.parquet")
            pyarrow.parquet.write_table(batch, parts[-1], write_statistics=False)
        common = {name: _common_type(parts, name) for name in export.json_columns}
        types = {name: data_type for name, data_type in common.items() if data_type is not None}
        fields = pyarrow.parquet.read_schema(parts[0])
        schema = pa.schema((field.name, types.get(field.name, field.type)) for field in fields)
        with pyarrow.parquet.ParquetWriter(output, schema) as writer:
            for batch in map(_read_part, parts):
                columns = [
                    _decode_json(batch[name], types[name]) if name in types else batch[name]
                    for name in schema.names
                ]
                writer.write(pa.table(columns, schema=schema))

    return build_on_disk(write, export.scratch)


def build_on_disk(
    write: Callable[[IO[bytes], Path], None], scratch: Path | None
) -> Iterator[bytes]:
    """Build a whole file before its first byte is sent, so that a refusal can still be an error.

    `write` gets the file to write, and a folder for its own temporary files.
    """

    def chunks() -> Iterator[bytes]:
        with TemporaryFile(dir=scratch) as output:
            with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
                write(output, Path(folder))
            output.seek(0)
            yield from iter(lambda: output.read(BATCH_BYTES), b"")

    content = chunks()
    return chain([next(content)], content)


def _read_part(part: Path, columns: list[str] | None = None) -> pa.Table:
    with pyarrow.parquet.ParquetFile(part) as file:
        return file.read(columns, use_threads=False)


def _decode_json(texts: pa.ChunkedArray, data_type: pa.DataType | None = None) -> pa.Array:
    return pa.array([text and json.loads(text) for text in texts.to_pylist()], data_type)


def _common_type(parts: list[Path], name: str) -> pa.DataType | None:
    """Find the Arrow type that fits every value of a JSON column, if there is one."""
    try:
        data_types = [_decode_json(_read_part(part, [name])[name]).type for part in parts]
        schemas = [pa.schema({name: data_type}) for data_type in data_types]
        common = pa.unify_schemas(schemas, promote_options="permissive").field(name).type
        for part, data_type in zip(parts, data_types, strict=True):
            if data_type != common:
                # This fails for a whole number that is too large to be a float exactly.
                _decode_json(_read_part(part, [name])[name], common)
    except (pa.ArrowException, OverflowError):
        return None
    return common
