"""JSON Lines: one object per line. Nested objects become columns named with dots."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

from annotations.errors import Refused
from annotations.formats.readers.encoding import numbered_lines
from annotations.formats.table import Table, check_size
from annotations.formats.values.storable import storable

BATCH_CHARACTERS = 4 * 2**20
MAX_DEPTH = 32
Record = dict[str, Any]


def read_json_lines(path: Path, scratch: Path, encoding: str) -> Table:
    def lines() -> Iterator[tuple[int, str]]:
        return (line for line in numbered_lines(path, encoding) if not line[1].isspace())

    table = Table(scratch, lambda row: f"line {next(islice(lines(), row, None))[0]}")
    return table_of_records(_batches(lines()), table)


def table_of_records(batches: Iterable[list[Record]], table: Table) -> Table:
    string_columns: set[str] = set()
    for records in batches:
        columns = dict(_columns(records))
        string_columns.update(
            name for name, values in columns.items() if str in set(map(type, values))
        )
        table.append(pa.record_batch({name: as_text(values) for name, values in columns.items()}))
    table.json_columns = set(table.names) - string_columns
    return table


def as_text(values: list[Any]) -> pa.Array:
    """Keep strings as they are, and write any other value as strict JSON."""
    texts = [value if value is None or type(value) is str else _json(value) for value in values]
    try:
        return pa.array(texts, pa.string())
    except UnicodeEncodeError:
        return pa.array([text and storable(text) for text in texts], pa.string())


def _json(value: Any) -> str | None:
    if type(value) is int:
        return str(value)
    try:
        text = orjson.dumps(value, default=str).decode()
    except orjson.JSONEncodeError:
        raise Refused(f"The value {str(value)[:60]!r} is too large or too deeply nested.") from None
    return None if text == "null" else text


def _batches(lines: Iterator[tuple[int, str]]) -> Iterator[list[Record]]:
    records: list[Record] = []
    size = 0
    for number, line in lines:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            raise Refused(
                f"Line {number} is not valid JSON ({cause}). Each line must hold one whole object."
            ) from None
        if not isinstance(record, dict):
            raise Refused(f'Line {number} must be a JSON object, such as {{"label": "cat"}}.')
        records.append(record)
        size += len(line)
        if size >= BATCH_CHARACTERS:
            yield records
            records, size = [], 0
    if records:
        yield records


def _columns(
    records: list[Record], prefix: str = "", depth: int = 1
) -> Iterator[tuple[str, list[Any]]]:
    keys = dict.fromkeys(key for record in records for key in record)
    check_size(0, len(keys))
    if depth > MAX_DEPTH:
        raise Refused(f"The field “{prefix[:60]}…” is nested more than {MAX_DEPTH} levels deep.")
    for key in keys:
        name = prefix + storable(key) or "Unnamed: 0"
        values = [record.get(key) for record in records]
        if dict in set(map(type, values)):
            yield from _columns(
                [v if type(v) is dict else {} for v in values], f"{name}.", depth + 1
            )
            values = [None if type(value) is dict else value for value in values]
            if all(value is None for value in values):
                continue
        yield name, values
