"""The reader for xlsx, xls and ods."""

import zipfile
import zlib
from itertools import chain, islice
from typing import Any
from xml.parsers.expat import ExpatError

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from annotations.errors import Refused
from annotations.formats.batches import BATCH_BYTES, gather
from annotations.formats.readers.source_file import SourceFile
from annotations.formats.readers.workbook_size import CELL_BYTES, check_workbook_size
from annotations.formats.table import HEADER_ROWS, Table, distinct_names, header_index

# A zip archive (xlsx, ods) or an OLE file (xls).
SIGNATURE = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
# The name of the tab that our own exports add.
FINDINGS_TAB = "Findings"


def read_workbook(source: SourceFile) -> Table:
    try:
        return _read_sheet(source)
    except BaseException as error:
        # Calamine is written in Rust, and the exception class of its panics cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise Refused(
            f"The workbook has a cell that cannot be read, such as an impossible date ({error}). "
            "Correct the cell, or save the sheet as CSV."
        ) from None


def _read_sheet(source: SourceFile) -> Table:
    try:
        if zipfile.is_zipfile(source.path):
            check_workbook_size(source.path)
        with source.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheet = _load_sheet(book, _choose_sheet(book, source.sheet))
    except (CalamineError, ExpatError, zipfile.BadZipFile, zlib.error):
        raise Refused(
            "The file is a zip archive or a damaged workbook. If it holds images, give it as the "
            "media."
        ) from None
    rows = ([_to_text(cell) for cell in row] for row in sheet.iter_rows()) if sheet.height else ()
    filled = ((number, cells) for number, cells in enumerate(rows, 1) if any(map(str.strip, cells)))
    head = list(islice(filled, HEADER_ROWS))
    header_row = header_index([cells for _, cells in head])
    names = distinct_names(head[header_row][1])
    row_numbers: list[int] = []
    table = Table(source.scratch, lambda row: f"row {row_numbers[row]}")
    body = chain(head[header_row + 1 :], filled)
    sized = ((row, CELL_BYTES * len(row[1]) + sum(map(len, row[1]))) for row in body)
    for batch in gather(sized, BATCH_BYTES):
        row_numbers += [number for number, _ in batch]
        columns = zip(*(cells for _, cells in batch), strict=True)
        table.append(pa.record_batch([pa.array(column, pa.string()) for column in columns], names))
    return table


def _load_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _is_table(book: CalamineWorkbook, name: str) -> bool:
    """A sheet of notes is not a table, and neither is the Findings tab of our own export."""
    sheet = _load_sheet(book, name)
    return name != FINDINGS_TAB and sheet.height > 1 and sheet.width > 1


def _choose_sheet(book: CalamineWorkbook, requested: str | None) -> str:
    names = book.sheet_names
    if requested is None:
        tables = [name for name in names if _is_table(book, name)] if len(names) > 1 else names
        if len(tables) > 1:
            raise Refused(
                f"Choose a sheet of the workbook with the sheet option: {', '.join(tables)}."
            )
        return [*tables, *names][0]
    if requested not in names:
        raise Refused(
            f"The sheet option names “{requested}”, but the sheets are: {', '.join(names)}."
        )
    return requested


def _to_text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    # A spreadsheet holds every number as a float, and shows 7.0 as 7.
    return str(int(cell)) if type(cell) is float and cell.is_integer() else str(cell)
