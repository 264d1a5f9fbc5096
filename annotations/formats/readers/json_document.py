"""The reader for JSON: a list of records, any orientation that pandas writes, or JSON Lines."""

import json
import re
from itertools import islice
from typing import Any

from annotations.errors import Refused
from annotations.formats.readers.encoding import detect_encoding, numbered_lines
from annotations.formats.readers.json_lines import Record, read_json_lines, table_of_records
from annotations.formats.readers.source_file import SourceFile
from annotations.formats.table import MAX_LINE, Table

# A bracket or brace, after any byte order mark and white space.
SIGNATURE = rb"[\xef\xbb\xbf\xff\xfe\x00 \t\r\n]*[{\[]"
# A document is held in memory whole, at about ten times its size.
MAX_DOCUMENT_BYTES = 250 * 2**20
BATCH_RECORDS = 20_000
# Keys that match are column names, which shows whether a document is keyed by row or by column.
LIKELY_COLUMN_NAME = re.compile("label|pred|correct", re.IGNORECASE)


def read_json(source: SourceFile) -> Table:
    path, scratch = source.path, source.scratch
    encoding = detect_encoding(path)
    with path.open(encoding=encoding, errors="replace") as file:
        lines = (line.strip() for line in iter(lambda: file.readline(MAX_LINE), ""))
        head = list(islice(filter(None, lines), 2))
    if len(head) == 2 and head[0].endswith("}") and head[1].startswith("{"):
        return read_json_lines(path, scratch, encoding)
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise Refused(
            f"A JSON document can have {MAX_DOCUMENT_BYTES // 2**20} MB. Save it as JSON Lines."
        )
    try:
        document = json.loads(
            "".join(line for _, line in numbered_lines(path, encoding, MAX_DOCUMENT_BYTES))
        )
    except json.JSONDecodeError as error:
        raise Refused(f"Line {error.lineno} is not valid JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        raise Refused("The JSON is nested too deeply, or holds too large a number.") from None
    records = _records(document)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise Refused(f'Record {number} must be a JSON object, such as {{"label": "cat"}}.')
    batches = (
        records[start : start + BATCH_RECORDS] for start in range(0, len(records), BATCH_RECORDS)
    )
    return table_of_records(batches, Table(scratch, lambda row: f"record {row + 1}"))


def _records(document: Any) -> list[Record]:
    if isinstance(document, list):
        return document
    values = list(document.values())
    if {"columns", "data"} <= document.keys():
        return _split_orient(document)
    if len(values) > 1 and all(
        isinstance(value, dict) and value.keys() == values[0].keys() for value in values
    ):
        if any(map(LIKELY_COLUMN_NAME.search, values[0])) and not any(
            map(LIKELY_COLUMN_NAME.search, document)
        ):
            return [{"": key} | record for key, record in document.items()]
        return [
            {"": key} | {name: column[key] for name, column in document.items()}
            for key in values[0]
        ]
    if len(values) > 1 and all(
        isinstance(value, list) and len(value) == len(values[0]) for value in values
    ):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    # Such as {"model": "v1", "results": [...]}, unless it is itself one example.
    wrapped = [
        value
        for value in values
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    is_example = any(
        "pred" in key.lower() and not isinstance(value, list) for key, value in document.items()
    )
    return (
        wrapped[0]
        if len(wrapped) == 1 and not is_example and "role" not in wrapped[0][0]
        else [document]
    )


def _split_orient(document: Record) -> list[Record]:
    try:
        records = [
            dict(zip(map(str, document["columns"]), row, strict=True)) for row in document["data"]
        ]
        index = document.get("index", range(len(records)))
        return [{"": key} | record for key, record in zip(index, records, strict=True)]
    except (TypeError, ValueError):
        raise Refused("Each row of “data” must have a value for each of “columns”.") from None
