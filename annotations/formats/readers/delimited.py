"""The reader for CSV and TSV."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import Path

import clevercsv
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from annotations.errors import Refused
from annotations.formats.readers.source_file import SourceFile, detect_encoding, numbered_lines
from annotations.formats.table import HEADER_ROWS, Table, check_size, distinct_names, header_index

MAX_ROW_BYTES = 4 * 2**20
DIALECT_SAMPLE = 16_000

csv.field_size_limit(MAX_ROW_BYTES)


@dataclass(frozen=True)
class _CsvFile:
    path: Path
    encoding: str
    delimiter: str

    def records(self, strict: bool = False) -> Iterator[tuple[int, int, list[str]]]:
        """Yield the first line number, last line number and cells of each non-blank row.

        This is much slower than Arrow's parser, which cannot give line numbers.
        """
        lines = (text for _, text in numbered_lines(self.path, self.encoding))
        reader = csv.reader(lines, delimiter=self.delimiter, strict=strict)
        first = 1
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield first, reader.line_num, cells
                first = reader.line_num + 1
        except csv.Error:
            raise Refused(
                f"The row that starts on line {first} has a quote that is not closed, or is over "
                f'{MAX_ROW_BYTES // 2**20} MB. Inside a quoted cell, write a quote as two ("").'
            ) from None

    def check_rows(self, header_line: int, width: int) -> None:
        for line, _, cells in self.records(strict=True):
            if line > header_line and len(cells) != width:
                raise Refused(
                    f"Line {line} has {len(cells)} cells, but the header on line {header_line} has "
                    f"{width}. Put quotes around cells that hold {self.delimiter!r}, and check "
                    "that the file is not cut off."
                )


def read_delimited(source: SourceFile) -> Table:
    encoding = detect_encoding(source.path)
    with source.path.open(encoding=encoding, errors="replace") as text:
        sample = text.read(DIALECT_SAMPLE).replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"))
    file = _CsvFile(source.path, encoding, (dialect and dialect.delimiter) or ",")
    head = list(islice(file.records(), HEADER_ROWS))
    header_line, header_end, header = head[header_index([cells for *_, cells in head])]
    check_size(0, len(header))

    def place(row: int) -> str:
        lines = (line for line, _, _ in file.records() if line > header_end)
        return f"line {next(islice(lines, row, None))}"

    table = Table(source.scratch, place)
    spans_lines = False
    try:
        for batch in _batches(file, distinct_names(header), header_end):
            table.append(_without_blank_rows(batch))
            spans_lines = spans_lines or any(_has_line_break(column) for column in batch.columns)
    except (pa.ArrowInvalid, UnicodeError) as error:
        file.check_rows(header_line, len(header))
        raise Refused(f"The file cannot be read as CSV: {error}") from None
    if spans_lines:
        # Arrow lets a stray quote swallow the rows after it.
        file.check_rows(header_line, len(header))
    return table


def _batches(file: _CsvFile, names: list[str], skipped_lines: int) -> Iterator[pa.RecordBatch]:
    def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
        return "error" if row.text.strip(f' \t"{file.delimiter}') else "skip"

    # Arrow skips a UTF-8 byte order mark itself, and is fastest when it need not transcode.
    encoding = "utf8" if file.encoding.lower().startswith("utf-8") else file.encoding
    if not any(line > skipped_lines for line, _, _ in file.records()):
        return
    with pyarrow.csv.open_csv(
        file.path,
        pyarrow.csv.ReadOptions(
            column_names=names, skip_rows=skipped_lines, encoding=encoding, block_size=MAX_ROW_BYTES
        ),
        pyarrow.csv.ParseOptions(
            delimiter=file.delimiter, newlines_in_values=True, invalid_row_handler=skip_if_blank
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    ) as reader:
        yield from reader


def _without_blank_rows(batch: pa.RecordBatch) -> pa.RecordBatch:
    def filled(column: pa.Array) -> pa.Array:
        return pc.not_equal(pc.utf8_trim_whitespace(column), "")

    if pc.all(filled(batch.column(0))).as_py():
        return batch
    return batch.filter(reduce(pc.or_, map(filled, batch.columns)))


def _has_line_break(column: pa.Array) -> bool:
    text = column.buffers()[2]
    return text is not None and b"\n" in text.to_pybytes()
