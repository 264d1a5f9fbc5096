"""The reader for JSON and JSON Lines. Nested objects become columns named with dots."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

from annotations.errors import Refused
from annotations.formats.batches import gather
from annotations.formats.readers.source_file import SourceFile, detect_encoding, numbered_lines
from annotations.formats.table import MAX_LINE, Table, check_size
from annotations.formats.values.storable import storable

# A bracket or brace, after any byte order mark and white space.
SIGNATURE = rb"[\xef\xbb\xbf\xff\xfe\x00 \t\r\n]*[{\[]"
# A document is held in memory whole, at about ten times its size.
MAX_DOCUMENT_BYTES = 250 * 2**20
BATCH_RECORDS = 20_000
BATCH_CHARACTERS = 4 * 2**20
MAX_DEPTH = 32
Record = dict[str, Any]
# Keys that match are column names, which shows whether a document is keyed by row or by column.
LIKELY_COLUMN_NAME = re.compile("label|pred|correct", re.IGNORECASE)


def read_json(source: SourceFile) -> Table:
    path, scratch = source.path, source.scratch
    encoding = detect_encoding(path)
    with path.open(encoding=encoding, errors="replace") as file:
        lines = (line.strip() for line in iter(lambda: file.readline(MAX_LINE), ""))
        head = list(islice(filter(None, lines), 2))
    if len(head) == 2 and head[0].endswith("}") and head[1].startswith("{"):
        return _read_json_lines(path, scratch, encoding)
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise Refused(
            f"A JSON document can have {MAX_DOCUMENT_BYTES // 2**20} MB. Save it as JSON Lines."
        )
    try:
        lines = (line for _, line in numbered_lines(path, encoding, MAX_DOCUMENT_BYTES))
        document = json.loads("".join(lines))
    except json.JSONDecodeError as error:
        raise Refused(f"Line {error.lineno} is not valid JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        raise Refused("The JSON is nested too deeply, or holds too large a number.") from None
    records = _records(document)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise Refused(f'Record {number} must be a JSON object, such as {{"label": "cat"}}.')
    starts = range(0, len(records), BATCH_RECORDS)
    batches = (records[start : start + BATCH_RECORDS] for start in starts)
    return table_of_records(batches, Table(scratch, lambda row: f"record {row + 1}"))


def _records(document: Any) -> list[Record]:
    """Accept a list of records, or an object in any orientation that pandas writes."""
    if isinstance(document, list):
        return document
    values = list(document.values())
    if {"columns", "data"} <= document.keys():
        return _split_orient(document)
    objects = [value for value in values if isinstance(value, dict)]
    lists = [value for value in values if isinstance(value, list)]
    if len(objects) == len(values) > 1 and all(v.keys() == values[0].keys() for v in values):
        is_column_name = LIKELY_COLUMN_NAME.search
        if any(map(is_column_name, values[0])) and not any(map(is_column_name, document)):
            return [{"": key} | record for key, record in document.items()]
        columns = document.items()
        return [{"": key} | {name: cells[key] for name, cells in columns} for key in values[0]]
    if len(lists) == len(values) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    # Such as {"model": "v1", "results": [...]}, unless it is itself one example.
    wrapped = [items for items in lists if items and isinstance(items[0], dict)]
    is_example = any(
        "pred" in key.lower() and not isinstance(value, list) for key, value in document.items()
    )
    is_wrapper = len(wrapped) == 1 and not is_example and "role" not in wrapped[0][0]
    return wrapped[0] if is_wrapper else [document]


def _split_orient(document: Record) -> list[Record]:
    try:
        rows, columns = document["data"], document["columns"]
        records = [dict(zip(map(str, columns), row, strict=True)) for row in rows]
        index = document.get("index", range(len(records)))
        return [{"": key} | record for key, record in zip(index, records, strict=True)]
    except (TypeError, ValueError):
        raise Refused("Each row of “data” must have a value for each of “columns”.") from None


def _read_json_lines(path: Path, scratch: Path, encoding: str) -> Table:
    def lines() -> Iterator[tuple[int, str]]:
        return (line for line in numbered_lines(path, encoding) if not line[1].isspace())

    table = Table(scratch, lambda row: f"line {next(islice(lines(), row, None))[0]}")
    return table_of_records(gather(_parse_lines(lines()), BATCH_CHARACTERS), table)


def table_of_records(batches: Iterable[list[Record]], table: Table) -> Table:
    string_columns: set[str] = set()
    for records in batches:
        columns = dict(_columns(records))
        string_columns.update(name for name in columns if str in set(map(type, columns[name])))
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


def _parse_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[Record, int]]:
    """Yield each line's record and length."""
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
        yield record, len(line)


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
            objects = [value if type(value) is dict else {} for value in values]
            yield from _columns(objects, f"{name}.", depth + 1)
            values = [None if type(value) is dict else value for value in values]
            if all(value is None for value in values):
                continue
        yield name, values
